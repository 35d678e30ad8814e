"""The printed words that announce a caption, a note, a list item or a page number."""

import re

_HAN_NUMBER = "[〇零一二三四五六七八九十百]+"
_TABLE_WORDS = r"table|tab\.|tabelle|tableau|tabla|tabella|tabela|tabel|таблица|جدول|附表|表|표"
_FIGURE_WORDS = (
    r"figure|fig\.?|abbildung|abb\.|bild|figura|figuur|chart|graph|diagram|scheme|plate|photo|map"
    r"|illustration|рисунок|рис\.|شكل|附图|图|圖|図|그림"
)
_LABEL_NUMBER = (
    rf"\s*(?P<number>(?:[A-Z]{{1,2}}[-.]?)?\d+(?:[-.–]\d+)*[a-z]?|(?-i:[IVX]+|[A-Z])\b|{_HAN_NUMBER})"
)
TABLE_LABEL = re.compile(rf"(?:{_TABLE_WORDS}){_LABEL_NUMBER}", re.IGNORECASE)
FIGURE_LABEL = re.compile(rf"(?:{_FIGURE_WORDS}){_LABEL_NUMBER}", re.IGNORECASE)
CAPTION_LABEL = re.compile(
    rf"[•■▪▲►\s]*(?:{_TABLE_WORDS}|{_FIGURE_WORDS}|exhibit|图表){_LABEL_NUMBER}", re.IGNORECASE
)
NOTE_LABEL = re.compile(
    r"(?:notes?|sources?|key|legend|quelle|anmerkung|fuente|fonte|注|註|备注|说明|(?:资料|数据)?来源)"
    r"\s*\d?\s*[:：.]|[*†‡]",
    re.IGNORECASE,
)
CONTINUED = re.compile(
    r"\bcontinued\b|\(cont(?:\.|['’]?d\.?)?\)|\bfortsetzung\b|\(suite\)|[(（][续續].{0,2}[)）]|^[续續]上?表",
    re.IGNORECASE,
)
CONTENTS_TITLE = re.compile(
    r"(?:table\s*of\s*)?contents?|inhalt(?:sverzeichnis)?"
    r"|sommaire|table des matières|[íi]ndice|目\s*[录錄次]",
    re.IGNORECASE,
)
PAGE_AT_END = re.compile(r"[\s.·…]+(?:\d{1,4}|[ivxl]{1,6})$")  # of a contents entry
BULLETS = "•◦⚫▪▫■□●○‣⁃∙·◆◇♦❖➢➤►▶✓✔"
TICK_BOXES = "☐☑☒□"
_AMOUNT_AHEAD = (
    r"\s+(?:[$€£¥]\s?\d|\d[\d.,'’]*\d{2}\b|\d[.,]\d|\d+\s*(?:[%$€£°]|$))"  # before which a dash is a minus
)
LIST_MARKER = re.compile(
    rf"(?![□■].*[{TICK_BOXES}■])[{BULLETS}]|[-–—](?=\s)(?!{_AMOUNT_AHEAD})|\*(?=\s)|[①-⑳]"
    rf"|[(（](?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,5}}|{_HAN_NUMBER})[)）]|\[\d{{1,3}}\]"
    rf"|\d{{1,3}}(?:[.．](?![\d.])|[)）、])|(?:[a-zA-Z]|[ivx]{{2,5}})[.)](?=\s)|{_HAN_NUMBER}、"
)
FOOTNOTE_SIGN = "[①-⑳†‡]|[¹²³⁴-⁹⁰]+"  # a mark wherever it stands, even if it is not raised
FOOTNOTE_MARKER = re.compile(
    rf"[*∗†‡§]+|{FOOTNOTE_SIGN}|[(\[（]\d{{1,3}}[)\]）]"
    r"|\d{1,3}(?:[.)]?(?=\s|$)|(?=[^\W\d_a-z年月日时点号个元万]|[“\"]|https?:|www\.))"
)
PAGE_OF = re.compile(
    r"(?:\b(?:page|seite|blatt|p[aá]gina|pag\.|p\.|стр\.)|第)\s*:?\s*(?P<number>\d{1,4})\s*[页頁]?"
    r"(?:[,，\s]*(?:of|von|de|sur|di|van|из|/|共)\s*(?P<count>\d{1,4})\s*[页頁]?)?",
    re.IGNORECASE,
)
# What names a document or whom it is for, with the number or name that follows.
IDENTIFIER = re.compile(
    r"(?P<label>\b(?:account|acct|invoice|receipt|order|policy|claim|contract|customer|client|member|employee"
    r"|staff|patient|payslip|statement|reference|ref|iban|konto|rechnung|beleg|kunde|auftrag|vertrag|personal"
    r"|facture|compte|commande|factura|cuenta|fattura|conto|factuur)[^\W\d]{0,9}|账号|账户|发票号码?|编号|工号)"
    r"(?:[\s.:：#°º-]|\b(?:no|nr|n|num|number|nummer|id)\b)*"
    r"(?P<value>[A-Z]{0,5}[-/]?\d[\dA-Z/-]{2,}+(?: \d{2,4}\b(?![.,/]))*)(?![.,]\d)"
    r"|(?P<role>\b(?:name|employee|customer|patient|insured|account holder|mitarbeiter|kunde)|姓名|户名)"
    r"\s*[:：]\s*(?P<name>[^\W\d_]+(?: [^\W\d_]+)?)",
    re.IGNORECASE,
)
SALUTATION = re.compile(r"(?:Dear|Sehr geehrte[rs]?|Estimad[oa]s?|Gentile|Geachte)\s|Madame, Monsieur|尊敬的")
PAGE_NUMBER = re.compile(
    r"[-–—|·\[(\s]*(?:(?:page|seite|p[aá]gina|pag\.|p\.|стр\.)\s*\|?\s*|[第页頁]\s*)?"
    r"(?P<number>(?:[A-Z]{1,2}[-–])?\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))"
    r"(?:\s*[页頁]?[,，\s]*(?:of|von|de|sur|di|/|共)\s*\d{1,4})?\s*[页頁]?[-–—|·\])\s]*",
    re.IGNORECASE,
)


def starts_caption(text: str) -> bool:
    """True for "Table 2: Sales", false for "Table 2 shows sales"."""
    label = CAPTION_LABEL.match(text)
    if label is None:
        return False
    rest = text[label.end() :].lstrip()
    return not (rest[:1].islower() or re.match(r"[,，)]|所示|中|[显给列表][示出明]|[为是]", rest))
