"""The options with which an entry is exported once it is read."""

from typing import Self

from pageloom.export_options import ExportOptions
from pageloom.library.records.base import Record


class ExportOptionsRecord(Record, frozen=True):
    word_styles: str = "source"
    decimal_mark: str = "auto"
    pdf_a: bool = False

    @classmethod
    def of(cls, options: ExportOptions) -> Self:
        return cls(options.word_styles, options.decimal_mark, options.pdf_a)

    def value(self) -> ExportOptions:
        return ExportOptions(self.word_styles, self.decimal_mark, self.pdf_a)
