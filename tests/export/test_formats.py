import html
import io
import json
import re
import zipfile
from dataclasses import replace

import docx
import pytest
from lxml import etree
from lxml import html as html_parser

from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Table
from pageloom.document.model.text import Span
from pageloom.export.formats import FORMATS, Setting, render
from readings import block, figure, heading, item, paragraph, structured, table
from words import PLAIN
from workbooks import cells_of, workbook

AWKWARD = [
    "=1+1",
    "<script>alert(1)</script>",
    "*",
    "a | b",
    "$5 and $6",
    "../x",
    "<r>&amp;</r>",
    "_x0041_",
    "@SUM(A1)",
    "+49 30",
    "-x",
]


def word_part(document, name="document"):
    with zipfile.ZipFile(io.BytesIO(render(document, "docx", Setting()))) as archive:
        return etree.fromstring(archive.read(f"word/{name}.xml"))


def found(xml, path):
    return xml.xpath(path, namespaces={prefix: name for prefix, name in xml.nsmap.items() if prefix})


def chunks(document):
    return [json.loads(line) for line in render(document, "chunks", Setting()).splitlines()]


def spanned(rows, **changes):
    """A table whose first cell covers its neighbour."""
    made = table(rows)
    covered = (0, 1) if "column_span" in changes else (1, 0)
    first, *rest = (cell for cell in made.table.cells if (cell.row, cell.column) != covered)
    return replace(made, table=Table((replace(first, **changes), *rest), 1))


@pytest.mark.parametrize("text", AWKWARD)
def test_text_comes_out_as_the_same_text(text):
    document = structured(
        [heading(f"1 Title {text}", 16), paragraph(text), table([["Name", "Value"], ["a", text]])]
    )
    word = docx.Document(io.BytesIO(render(document, "docx", Setting())))
    assert [p.text for p in word.paragraphs[:2]] + [word.tables[0].cell(1, 1).text] == [
        f"1 Title {text}",
        text,
        text,
    ]
    cell = cells_of(workbook(document))[1][1]
    assert (cell.value, cell.data_type) == (text, "s")
    page = html_parser.fromstring(render(document, "html", Setting()))
    assert [page.xpath(f"string({path})") for path in ("//main/p", "//td[2]", "//nav//a")] == [
        text,
        text,
        f"1 Title {text}",
    ]
    assert [(c["headings"], c["text"]) for c in chunks(document)] == [
        ([f"1 Title {text}"], t) for t in (text, f"Name | Value\na | {text}")
    ]
    (section,) = json.loads(render(document, "popo", Setting()))["children"]
    assert section["content"] == text
    assert f"<td>{html.escape(text, quote=False)}</td>" in section["children"][0]["content"]


@pytest.mark.parametrize("name", [name for name in FORMATS if name != "pdf"])
def test_the_same_tree_gives_the_same_file_even_with_control_characters(sample, name, monkeypatch):
    document = replace(
        sample, body=(*structured([paragraph("a\x0bb\x00"), block(Kind.FORMULA, "x\x01")]).body, *sample.body)
    )
    first = render(document, name, Setting())
    monkeypatch.setattr("time.time", lambda: 1e9)
    assert render(document, name, Setting()) == first


def test_plain_docx_uses_words_own_features(sample):
    word = docx.Document(io.BytesIO(render(sample, "docx", PLAIN)))
    styles = {p.text: p.style.name for p in word.paragraphs}
    assert (styles["1.1 Weather"], styles["Table 1: Yield of each plot"], styles["a mild autumn"]) == (
        "Heading 3",
        "Caption",
        "List Paragraph",
    )
    assert (len(word.tables[0].rows), len(word.inline_shapes), word.core_properties.author) == (33, 1, "")
    assert len(found(word_part(sample), "//w:tr[w:trPr/w:tblHeader]")) == 1


def test_docx_merged_cells():
    wide, tall = (spanned([["A", "B"], ["c", "d"]], **{side: 2}) for side in ("column_span", "row_span"))
    xml = word_part(structured([wide, paragraph(), tall]))
    assert (found(xml, "//w:gridSpan/@w:val"), found(xml, "//w:vMerge/@w:val")) == (
        ["2"],
        ["restart", "continue"],
    )


def test_docx_lists_keep_their_printed_numbers():
    document = structured(
        [item("3. three", 0.1), item("4. four", 0.1), item("9. nine", 0.1), item("(iv) other", 0.1)]
    )
    lists, numbering = found(word_part(document), "//w:numId/@w:val"), word_part(document, "numbering")
    assert lists[0] == lists[1] != lists[2]
    shown = [
        found(
            numbering,
            f"//w:abstractNum[@w:abstractNumId={n}]/w:lvl[last()]/*[self::w:start or self::w:lvlText]/@w:val",
        )
        for n in lists[1:]
    ]
    assert [(start, text[-4:].lstrip("%123")) for start, text in shown] == [
        ("3", "."),
        ("9", "."),
        ("4", "(%1)"),
    ]


@pytest.mark.parametrize(("mark", "is_custom"), [("1", False), ("12", True)])
def test_docx_footnotes_keep_their_marks(mark, is_custom):
    note = block(Kind.FOOTNOTE, f"{mark} Since May.", (0.1, 0.85, 0.9, 0.87), marker=mark, size=8)
    document = structured([paragraph([Span("It is down."), Span(mark, superscript=True)]), note])
    assert bool(found(word_part(document), "//w:footnoteReference[@w:id=1]")[0].keys()[1:]) == is_custom
    assert (
        "".join(found(word_part(document, "footnotes"), "//w:t/text()")) == mark * is_custom + " Since May."
    )
    assert "Since May" not in "".join(word_part(document).itertext())


@pytest.mark.parametrize(
    ("latex", "part"),
    [
        (r"\frac{a}{2}", "m:f"), (r"\sqrt{x}", "m:degHide"), (r"\sum_{i=1}^n i", "m:nary"), (r"\hat{x}", "m:acc"),
        (r"\begin{aligned}a&=1\\b&=2\end{aligned}", "m:mr"), (r"\underbrace{a+b}_{n}", "m:groupChr"),
        (r"\left(\frac12\right)", "m:d"), (r"\begin{cases}1&x<0\\2&\text{否则}\end{cases}", "m:m"),
    ],
)  # fmt: skip
def test_docx_equations_are_native(latex, part):
    xml = word_part(structured([block(Kind.FORMULA, [Span(latex, math=True)])]))
    assert found(xml, f"//m:oMathPara//{part}")
    assert sorted(re.findall(r"\d", "".join(found(xml, "//m:t/text()")))) == sorted(re.findall(r"\d", latex))


def test_docx_falls_back_to_a_picture_and_then_to_the_latex():
    xml = word_part(structured([block(Kind.FORMULA, r"\cancel{x}+1"), block(Kind.FORMULA, r"\nosuch{3}")]))
    assert (found(xml, "//wp:docPr/@descr"), found(xml, "//w:t/text()")) == (
        [r"\cancel{x}+1"],
        [r"\nosuch{3}"],
    )


def test_html_asks_for_nothing_outside_itself(sample):
    hostile = block(
        Kind.FORMULA, r"\href{http://example.invalid}{x}\text{<img src=x>}\style{background:url(y)}{z}"
    )
    page = html_parser.fromstring(
        render(replace(sample, body=(*sample.body, *structured([hostile]).body)), "html", Setting())
    )
    targets = page.xpath("//@src | //@href | //@style[contains(., 'url')]")
    assert {target[0] if target[0] == "#" else target[:11] for target in targets} == {"#", "data:image/"}
    assert all(page.xpath(f"//*[@id='{target[1:]}']") for target in targets if target[0] == "#")
    assert (len(page.xpath("//math")), page.xpath("//script | //link")) == (1, [])


def test_long_sections_and_tables_are_split_without_loss():
    texts = [f"Paragraph {n} " + "goes on and on " * 14 + "to its end." for n in range(7)]
    rows = [[f"Row {n}", "a rather long description of it", str(n)] for n in range(120)]
    document = structured(
        [heading("1 Long", 16), *map(paragraph, texts)], [table([["Name", "Text", "Count"], *rows]), figure()]
    )
    prose, grids = ([c for c in chunks(document) if c["kind"] == kind] for kind in ("text", "table"))
    assert (len(prose), [text for c in prose for text in c["text"].split("\n\n")]) == (3, texts)
    assert len(grids) > 2
    assert {c["text"].splitlines()[0] for c in grids} == {"Name | Text | Count"}
    assert [line.split(" | ") for c in grids for line in c["text"].splitlines()[1:]] == rows
    assert len({c["id"] for c in prose + grids}) == len(prose + grids)
    assert all(c["summary"]["by"] == "extractive" and c["summary"]["text"] in c["text"] for c in prose)
    (section,) = json.loads(render(document, "popo", Setting()))["children"]
    assert [(s["type"], s["title"], s["block_ids"][0]) for s in section["subnode"]] == [
        ("sub_text", f"1 Long_{k}", 1) for k in (1, 2, 3)
    ]


def test_popo_tree_marks_joins_and_lists_running_lines_last(sample):
    root = json.loads(render(sample, "popo", Setting()))
    plots = root["children"][0]["children"][1]
    assert (root["type"], plots["title"], plots["level"]) == ("root", "2 The plots", 2)
    assert plots["children"][0]["content"].count("<|txt_contd|>") == 1
    yields = plots["children"][1]
    assert (yields["children"][0]["type"], yields["children"][0]["level"]) == (
        "table",
        yields["block_ids"][0],
    )
    assert re.fullmatch(r"Page 3 - \w+", root["children"][-1]["title"])
    assert "children" not in root["children"][-1]
