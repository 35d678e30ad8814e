"""The built-in reader's recipe for a page."""

from collections.abc import Iterator, Sequence

from pageloom.document.reading import PageReading
from pageloom.reading.builtin.blocks import finish
from pageloom.reading.builtin.layout import lay_out
from pageloom.reading.builtin.lines import LAYOUT
from pageloom.reading.builtin.sheet import gather
from pageloom.reading.builtin.soundness import FontChecker
from pageloom.reading.reader import failed_page
from pageloom.sources.source import Source


class BuiltinReader:
    name = "builtin/1"

    def read(self, source: Source, pages: Sequence[int]) -> Iterator[PageReading]:
        fonts = FontChecker()
        for number in pages:
            try:
                reading = read_page(source, number, fonts)
            except Exception as error:  # whatever breaks one page must not cost the others
                reading = failed_page(
                    number, LAYOUT, " ".join(f"{type(error).__name__}: {error}".split())[:200]
                )
            yield reading


def read_page(source: Source, number: int, fonts: FontChecker) -> PageReading:
    sheet = gather(source.page(number), fonts)
    reading = finish(number, sheet, lay_out(sheet))
    if damage := source.damage():
        return failed_page(number, LAYOUT, f"its data is damaged ({damage})", reading)
    return reading
