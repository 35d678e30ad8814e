"""Pictures of a kept document's pages, made in a worker for the window."""

from functools import lru_cache

from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Page
from pageloom.jobs.originals import Original, Picture
from pageloom.jobs.questions import Ask
from pageloom.sources.flattening import as_read
from pageloom.sources.page import PageView
from pageloom.sources.source import Source, reopen


@lru_cache(maxsize=1)
def _opened(original: Original) -> Source:
    return reopen(original.path, original.sha256, original.password)


@lru_cache(maxsize=2)
def view_of(original: Original, page: Page) -> PageView:
    return as_read(_opened(original).page(page.number), page)


def warm_up(ask: Ask) -> None:
    """Importing this module is the work."""


def render(original: Original, page: Page, width: int, area: Box, ask: Ask) -> Picture:
    view = view_of(original, page)
    part = area.scaled(view.bounds.width, view.bounds.height)
    image = view.image(width / part.width, part)
    return Picture(image.width, image.height, image.tobytes())
