"""A workbook's sheets and their names."""

import io
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from itertools import count, takewhile
from textwrap import shorten

from xlsxwriter import Workbook

from pageloom.errors import FormatError
from pageloom.export.xlsx.sheet import Sheet
from pageloom.messages import Code

LONGEST_NAME = 31  # UTF-16 units
_RESERVED_NAME = "history"


def workbook_of(fill: Callable[["Book"], None]) -> bytes:
    workbook = Workbook(file := io.BytesIO(), {"in_memory": True})
    workbook.set_properties({"created": datetime(2000, 1, 1)})  # so that the same tree gives the same file
    fill(book := Book(workbook))
    for sheet in book.sheets:
        sheet.finish()
    workbook.close()
    return file.getvalue()


class Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook, self.sheets = workbook, list[Sheet]()
        self._formats = cache(lambda items: workbook.add_format(dict(items)))
        self._names = {_RESERVED_NAME}

    def free_name(self, wanted: str, otherwise: str) -> str:
        """As much of it as a sheet's name can hold."""
        # Without underscores, since _x0041_ is how the file writes an A.
        words = " ".join(re.findall(r"[\w.,、&()%-]+", wanted.replace("_", " "))) or otherwise
        for copy in count(1):
            ending = f" ({copy})" * (copy > 1)
            room = LONGEST_NAME - len(ending)
            whole_words = shorten(words, room, placeholder="", break_long_words=True)
            start = whole_words if len(whole_words) > room // 2 else words
            name = start.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore").strip() + ending
            if name.casefold() not in self._names:
                break
        self._names.add(name.casefold())
        return name

    def add_sheet(self, name: str, rows: int, columns: int) -> Sheet:
        """The library would leave out what lies beyond a sheet's end without a word."""
        worksheet = self._workbook.add_worksheet(name)
        if rows > worksheet.xls_rowmax or columns > worksheet.xls_colmax:
            raise FormatError(Code.SHEET_TOO_LARGE(rows=worksheet.xls_rowmax, columns=worksheet.xls_colmax))
        worksheet.set_comments_author("Pageloom")
        self.sheets.append(Sheet(worksheet, lambda style: self._formats(tuple(style.items()))))
        return self.sheets[-1]

    def add_list(self, name: str, heads: Sequence[str], rows: int) -> Sheet:
        (sheet := self.add_sheet(name, rows + 1, len(heads))).write_heads(heads, rows)
        return sheet

    def name_range(self, name: str, sheet_name: str, cells: str) -> None:
        self._workbook.define_name(name, f"='{sheet_name}'!{cells}")


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many items all of them begin with."""
    return sum(1 for _ in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False)))


def pages_in_words(pages: tuple[int, int]) -> str:
    return "–".join(map(str, dict.fromkeys(pages)))
