"""The printed words that tell what kind of value stands beside or beneath them."""

import re

from pageloom.document.model.amounts import CURRENCY

_TOTAL = re.compile(
    r"\b(?:sub-? ?)?totals?\b|\btotale?s?\b|\bsum\b|summe\b|\bgesamt|\b(?:sub)?totaal|итого|всего"
    r"|合计|总计|小计|合計|總計|\b(?:amount|balance) (?:due|payable)\b|\b(?:ending|closing|new) balance\b"
    r"|\b(?:net|gross) (?:pay|earnings|amount)\b|\b(?:end|rechnungs|netto|brutto)betrag\b"
    r"|\bnet à payer\b|\bcarried forward\b|\bübertrag\b",
    re.IGNORECASE,
)
_LONGEST_LABEL = 90  # characters
DATE_LABEL = re.compile(
    r"\bdate|datum|\bdue\b|\bposted|\bissued|fecha|\bdata\b|valuta|buchung|\b(?:day|tag)\b|дата|日期|日付|일자",
    re.IGNORECASE,
)
UNTIL = re.compile(r"\s*(?:[-–—~至]|to|through|thru|until|bis(?: zum)?|au|al?|по)\s*", re.IGNORECASE)
OPENING_BALANCE = re.compile(
    r"\b(?:opening|beginning|starting|previous) balance\b|\b(?:brought|balance) forward\b"
    r"|anfangssaldo|(?:alter|neuer) (?:kontostand|saldo)|(?:ancien|nouveau) solde|期[初末]余额",
    re.IGNORECASE,
)
MONEY_LABEL = re.compile(
    rf"(?<![A-Za-z]){CURRENCY}(?![A-Za-z])"
    r"|(?i:\b(?:amounts?|salary|wages?|earnings|deductions?|allowances?|pay|payments?|balance|debit|credit"
    r"|income|revenue|tax|vat|gehalt|lohn|saldo|montant|salaire|solde|importe|sueldo|importo|bedrag|сумма)\b"
    r"|betrag\b|金额|金額|余额|工资|給与|금액)"
)
FINE_CURRENCY = re.compile(r"\b(?:KWD|KD|BHD|OMR|JOD|TND|LYD|(?i:dinars?))\b")  # with three decimals
QUANTITY_LABEL = re.compile(
    r"qty|quantit|menge|anzahl|hours|units|cantidad|qté|aantal|数量|кол", re.IGNORECASE
)
UNIT_PRICE_LABEL = re.compile(
    r"price|\brates?\b|preis|prix|precio|prezzo|prijs|unit cost|单价|цена", re.IGNORECASE
)
UNIT_LINE = re.compile(
    r"\b(?:thousands|millions|billions|lakhs|crores|tausend|millionen|milliers|miles de|millones|migliaia"
    r"|milioni|T(?:EUR|CHF|USD)|Mio)\b|[$£€'’]\s?000\b|тыс\.|млн|[单單]位\s*[:：]|単位|단위"
    rf"|\b(?:amounts?|figures|values|prices|angaben|beträge|montants)\b.{{0,20}}\b(?:in|en) "
    rf"(?:{CURRENCY}|.{{0,12}}dollars|pounds)|^\W*(?:in|en) (?:{CURRENCY}|%|per ?cent)\W*$",
    re.IGNORECASE,
)
# Of the facts that say which document a table is from.
NAMING_LABEL = re.compile(
    r"\b(?:account|acct|iban|period|invoice|statement|receipt|currency|date$|konto|rechnung|datum|währung"
    r"|employee|staff|customer|policy|mitarbeiter|kunde|compte|facture|période|cuenta|factura|periodo|fecha$|conto|fattura|factuur"
    r"|счет|период)"
    r"|zeitraum|账号|账户|期间|发票|币种|日期",
    re.IGNORECASE,
)


def is_total(label: str) -> bool:
    return len(label) < _LONGEST_LABEL and _TOTAL.search(label) is not None
