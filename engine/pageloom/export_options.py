"""The user's choices of how the formats are written."""

from dataclasses import dataclass

from pageloom.errors import UsageError, check_type
from pageloom.messages import Code

WORD_STYLES = ("source", "plain")
DECIMAL_MARKS = {"auto": None, "point": ".", "comma": ","}


@dataclass(frozen=True)
class ExportOptions:
    """The command line's options of the same names."""

    word_styles: str = "source"  # a Word file looks like its source, or has the same plain styles as any
    decimal_mark: str = "auto"  # for the numbers of which the document cannot tell it
    pdf_a: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("word_styles", WORD_STYLES), ("decimal_mark", tuple(DECIMAL_MARKS))):
            if getattr(self, name) not in choices:
                raise UsageError(Code.UNKNOWN_CHOICE(name=name, choices=", ".join(choices)))
        check_type("pdf_a", self.pdf_a, bool, "True or False")


USUAL_OPTIONS = ExportOptions()
