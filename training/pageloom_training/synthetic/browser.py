"""Renders HTML in the Chromium on the path, cut off from the network, and measures it."""

import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import pymupdf
from PIL import Image
from playwright.sync_api import Browser, Error, Page, Route, sync_playwright

from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span
from pageloom.errors import UsageError

_HERE = Path(__file__).parent
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src https://pages.invalid"
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
_SHARPNESS = 1.5  # 144 dpi


class BadPageError(Exception):
    """Its message is the reason, in a form that can be counted."""


@dataclass(frozen=True)
class MeasuredCell:
    spans: list[Span]
    tall: int
    wide: int
    box: Box


@dataclass(frozen=True)
class Measured:
    kind: Kind
    frames: list[Box]  # the room that it takes in each column
    box: Box  # of its content
    spans: list[Span]
    rows: list[list[MeasuredCell]]
    header_rows: int
    size: float
    bold: bool
    visible: bool
    level: int = 1
    name: str = ""
    of: str = ""  # the name of a caption's owner
    continues: bool = False
    cut: int | None = None


@dataclass(frozen=True)
class MeasuredPage:
    width: float
    height: float
    elements: list[Measured]
    unlabelled: bool


@dataclass(frozen=True)
class _Layout:
    pages: list[MeasuredPage] = field(default_factory=list)
    fault: str = ""


class Renderer:
    def __init__(self, page: Page) -> None:
        self._page, self._font = page, pymupdf.Font("cjk").buffer
        self._head = f'<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        self._head += f"<style>{(_HERE / 'base.css').read_text()}</style>"
        page.route("**/*", self._serve)

    def _serve(self, route: Route) -> None:
        """Chinese needs no font on the computer: MuPDF has one."""
        if route.request.url == "https://pages.invalid/fallback.ttf":
            route.fulfill(
                body=self._font, content_type="font/ttf", headers={"Access-Control-Allow-Origin": "*"}
            )
        else:
            route.abort()

    def render(
        self, html: str, most_pages: int = 1, repeats_header: bool = True
    ) -> list[tuple[Image.Image, MeasuredPage]]:
        try:
            self._page.set_content(self._head + html)
            options = {"most": most_pages, "repeatsHeader": repeats_header}
            layout = msgspec.convert(
                self._page.evaluate((_HERE / "lay_out.js").read_text(), options), _Layout, strict=False
            )
            if layout.fault or not all(0 < page.width * page.height < 16e6 for page in layout.pages):
                raise BadPageError(layout.fault or "page of no size, or too large")
            shots = [
                self._page.locator(".page").nth(index).screenshot() for index in range(len(layout.pages))
            ]
        except (Error, msgspec.ValidationError) as error:
            raise BadPageError("does not render") from error
        return [
            (Image.open(io.BytesIO(shot)).convert("RGB"), page)
            for shot, page in zip(shots, layout.pages, strict=True)
        ]


@contextmanager
def chromium() -> Iterator[Browser]:
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        raise UsageError("synthetic pages need Chromium on the path")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_QUIET) as browser,
    ):
        yield browser


@contextmanager
def renderer() -> Iterator[Renderer]:
    with chromium() as browser:
        page = browser.new_page(device_scale_factor=_SHARPNESS, viewport={"width": 900, "height": 1200})
        page.set_default_timeout(20_000)
        yield Renderer(page)
