"""The built-in reader's recipe for a page."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import PageReading
from pageloom.errors import message_of
from pageloom.messages import Code
from pageloom.reading.builtin.blocks.finishing import finish
from pageloom.reading.builtin.blocks.painting import highlight
from pageloom.reading.builtin.ink.tracing import trace
from pageloom.reading.builtin.layout.dividing import lay_out
from pageloom.reading.builtin.lines import LAYOUT, words_of
from pageloom.reading.builtin.text_layer.soundness import FontChecker
from pageloom.reading.builtin.visible_page import gather
from pageloom.reading.reader import failed_page
from pageloom.scripts import LATIN, Scripts
from pageloom.sources.page import PageView
from pageloom.sources.source import Source


@dataclass(frozen=True)
class Survey:
    """A reading with what another reader needs to build on it. A page that failed has no view."""

    reading: PageReading
    view: PageView | None = None
    rows: dict[str, list[tuple[Box, str]]] = field(default_factory=dict)  # each block's printed lines


class BuiltinReader:
    name, batch_size = "builtin", 1

    def __init__(self, scripts: Scripts = None) -> None:
        self._scripts = scripts

    @property
    def settings(self) -> str:
        return "" if self._scripts is None else "+".join(script.name for script in (LATIN, *self._scripts))

    def read(self, source: Source, pages: Iterable[int]) -> Iterator[PageReading]:
        return (survey.reading for survey in self.survey(source, pages))

    def survey(self, source: Source, pages: Iterable[int]) -> Iterator[Survey]:
        for number in pages:
            try:
                survey = survey_page(source, number, self._scripts)
            except Exception as error:  # whatever breaks one page must not cost the others
                survey = Survey(failed_page(number, LAYOUT, message_of(error)))
            yield survey


def survey_page(source: Source, number: int, scripts: Scripts = None) -> Survey:
    visible_page = gather(source.visible_page(number), FontChecker(source, number), scripts)
    ink = highlight(words_of(visible_page.lines), trace(visible_page))
    pending_blocks = lay_out(visible_page, ink)
    reading = finish(number, visible_page, ink, pending_blocks)
    if damage := source.damage():
        return Survey(failed_page(number, LAYOUT, Code.PAGE_DAMAGED(detail=damage), reading))
    rows = {
        block.id: [(visible_page.view.share(row.box), row.text) for row in pending.rows]
        for block, pending in zip(reading.blocks, pending_blocks, strict=True)
    }
    return Survey(reading, visible_page.view, rows)
