"""Holds a case's exports against its truth. README.md in this folder says what each key asks."""

import json
import math
import re
import zipfile
from functools import cached_property

import lxml.html
import openpyxl
from markdown_it import MarkdownIt

from pageloom.document.model.text import squeeze

FORMATS = {
    "md": ".md",
    "json": ".json",
    "docx": ".docx",
    "xlsx": ".xlsx",
    "html": ".html",
    "chunks": ".jsonl",
}
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _tight(text):
    return re.sub(r"\s", "", text)


def _shown(element):
    return " ".join(element.text_content().split())


class Exports:
    """One method for each key of a truth, which says whether one of its values holds."""

    def __init__(self, folder, name):
        self._files = {form: folder / (name + suffix) for form, suffix in FORMATS.items()}
        self._source = self._files["md"].read_text("utf-8")
        self._page = lxml.html.fragment_fromstring(_MARKDOWN.render(self._source), create_parent=True)
        for element in self._page.iter("br", "p", "li", "td", "th"):
            element.tail = " " + (element.tail or "")
        self._text = _shown(self._page)
        self._letters = squeeze(self._text)

    @cached_property
    def findings(self):
        return json.loads(self._files["json"].read_bytes())["findings"]

    def failures(self, truth):
        return [
            f"{key}: {json.dumps(value, ensure_ascii=False)}"
            for key, values in truth.items()
            if key != "what"
            for value in ([values] if key in ("either", "finding") else values)
            if not getattr(self, key)(value)
        ]

    def contains(self, phrase):
        return squeeze(phrase) in self._letters

    def absent(self, phrase):
        return not self.contains(phrase)

    def order(self, phrases):
        first, second = map(squeeze, phrases)
        return -1 < self._letters.find(first) < self._letters.rfind(second)

    def words(self, text):
        return text in self._text

    def exact(self, text):
        return any(_tight(text) in _tight(whole) for whole in (self._text, self._source))

    @cached_property
    def _rows(self):
        return [list(filter(None, map(_shown, row))) for row in self._page.iter("tr")]

    def rows(self, cells):
        return cells in self._rows

    def cells(self, wanted):
        patterns = (re.escape(_tight(c).removesuffix("*")) + r"\S*" * c.endswith("*") for c in wanted)
        in_turn = re.compile(" " + r" (?:\S+ )*".join(patterns) + " ")
        return any(in_turn.search(f" {' '.join(map(_tight, row))} ") for row in self._rows)

    def headings(self, title):
        found = self._page.iter(*(f"h{level}" for level in range(1, 7)))
        return any(squeeze(_shown(heading)) == squeeze(title) for heading in found)

    def not_headings(self, title):
        return not self.headings(title)

    def _tables_with(self, phrase):
        return {table for table in self._page.iter("table") if squeeze(phrase) in squeeze(_shown(table))}

    def same_table(self, phrases):
        return bool(set.intersection(*map(self._tables_with, phrases)))

    def other_tables(self, phrases):
        return all(map(self._tables_with, phrases)) and not self.same_table(phrases)

    def either(self, truths):
        return not all(map(self.failures, truths))

    def numbers(self, number):
        sheets = openpyxl.load_workbook(self._files["xlsx"]) if self._files["xlsx"].exists() else []
        cells = (value for sheet in sheets for row in sheet.values for value in row)
        return any(isinstance(value, int | float) and math.isclose(value, number) for value in cells)

    def not_numbers(self, number):
        return not self.numbers(number)

    def _recoverable(self, form):
        """With and without its markup, which can hold a phrase or cut it in two."""
        path = self._files[form]
        if form == "xlsx" and not path.exists():
            return ""
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as package:
                text = "".join(package.read(n).decode() for n in package.namelist() if n.endswith(".xml"))
        else:
            text = path.read_text("utf-8")
        return squeeze(text + re.sub("<[^>]*>", "", text))

    def in_word(self, phrase):
        return squeeze(phrase) in self._recoverable("docx")

    def secret(self, phrase):
        return not any(squeeze(phrase) in self._recoverable(form) for form in FORMATS)

    def finding(self, is_wanted):
        return bool(self.findings) or not is_wanted
