"""Opens an input by its content, and says plainly why when it cannot."""

import hashlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import pymupdf
from PIL import Image, UnidentifiedImageError

from pageloom import limits
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Bookmark
from pageloom.document.model.tree import Origin
from pageloom.errors import InputError, PasswordError, SourceMovedError
from pageloom.messages import Code
from pageloom.platform_files import reachable
from pageloom.sources.attachments import Attachment, attachments_of, is_portfolio
from pageloom.sources.files import full_path, read_file
from pageloom.sources.images import ImageFile
from pageloom.sources.page import HiddenText, PageView
from pageloom.sources.signatures import is_signed
from pageloom.sources.syllables import with_exact_syllables
from pageloom.sources.visibility.annotations import carry_out_redactions
from pageloom.sources.visibility.cleaning import without_hidden_text
from pageloom.sources.xfa import answers_as_pdf, is_placeholder

# MuPDF draws what it can of a broken page and carries on; these messages mean that content was lost.
_LOST_CONTENT = re.compile(
    r"zlib error|premature end|read error|content stream is not a stream|cannot load (object|image)"
    r"|too many syntax errors|cannot find XObject|padding truncated image|non-page object",
    re.IGNORECASE,
)

_DEEPEST_PORTFOLIO = 3

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)


@dataclass(frozen=True, eq=False)
class Source:
    """An open input. It works on a copy in memory, so the file may change or vanish meanwhile."""

    origin: Origin
    content: pymupdf.Document | ImageFile
    bookmarks: tuple[Bookmark, ...] = ()
    size: int = 0  # bytes
    password: str | None = field(default=None, repr=False)
    is_protected: bool = False
    document_starts: tuple[int, ...] = ()  # in a portfolio: the first pages of its later files
    _warnings: list[str] = field(default_factory=list, repr=False)  # set aside since `page` was last called
    _hidden: dict[int, HiddenText] = field(default_factory=dict, repr=False)  # of each page, once it is off
    _latest: dict[int, PageView] = field(default_factory=dict, repr=False)  # by its number

    @property
    def page_count(self) -> int:
        return int(self.content.page_count)

    @property
    def is_signed(self) -> bool:
        return not isinstance(self.content, ImageFile) and is_signed(self.content)

    def page(self, number: int) -> PageView:
        """As if it were the first: MuPDF would draw pictures from its cache, and report damage once."""
        warnings = pymupdf.TOOLS.mupdf_warnings(reset=True)
        is_clean = bool(self._latest) and not any(view.paint.images for view in self._latest.values())
        if warnings or any(self._warnings) or not is_clean:  # or else its fonts need not be loaded again
            pymupdf.TOOLS.store_shrink(100)
        self._warnings.clear()
        self._latest.clear()
        if isinstance(self.content, ImageFile):
            return PageView.of(self.content.as_pdf(number - 1)[0])
        return _view(self.content, number)

    def visible_page(self, number: int) -> PageView:
        """With only the text that shows. What was taken off is in the view's `hidden`."""
        if number in self._latest:  # as when it is audited after being read
            return self._latest[number]
        view = self.page(number)
        if number not in self._hidden:
            view = with_exact_syllables(without_hidden_text(view))
            self._hidden[number] = view.hidden
        self._latest[number] = replace(view, hidden=self._hidden[number])
        return self._latest[number]

    @contextmanager
    def other_page(self, number: int) -> Iterator[PageView]:
        """Of a PDF, for a look that leaves no trace on the page that is being read."""
        self._warnings.append(pymupdf.TOOLS.mupdf_warnings(reset=True))
        try:
            yield _view(self._twin, number)
        finally:
            pymupdf.TOOLS.mupdf_warnings(reset=True)

    @cached_property
    def _twin(self) -> pymupdf.Document:
        assert not isinstance(self.content, ImageFile)
        return _open_pdf(self.content.stream, self.password)

    def damage(self) -> str | None:
        """What was found broken since `page` was last called."""
        self._warnings.append(pymupdf.TOOLS.mupdf_warnings(reset=True))
        lost = _LOST_CONTENT.search("\n".join(self._warnings))
        if lost:
            self._latest.clear()  # so that another reading meets the damage too
        return lost[0] if lost else None


def _view(pdf: pymupdf.Document, number: int) -> PageView:
    page = pdf[number - 1]
    for _, _, width, height, *_ in page.get_images():
        limits.check(width * height, limits.EMBEDDED_PIXELS, Code.PICTURE_TOO_LARGE)
    return PageView.of(pdf[number - 1] if carry_out_redactions(page) else page)


def open_source(path: Path, password: str | None = None) -> Source:
    data = read_file(path)
    return _opened(data, Origin(full_path(path), hashlib.sha256(data).hexdigest()), password, depth=0)


def _opened(data: bytes, origin: Origin, password: str | None, depth: int) -> Source:
    if b"%PDF-" not in data[:1024]:
        image = _open_image(data)
        return Source(replace(origin, page_count=image.page_count), image, size=len(data))
    pdf = _open_pdf(data, password)
    is_protected = bool(pdf.metadata.get("encryption"))
    findings = [Finding(FindingKind.FILE_REPAIRED, Code.FILE_REPAIRED())] * pdf.is_repaired
    attachments, starts = attachments_of(pdf), []
    unread = [attachment.name for attachment in attachments]
    if attachments and is_portfolio(pdf) and depth < _DEEPEST_PORTFOLIO:
        members, unread = _members(attachments, origin, password, depth + 1)
        findings += [finding for member in members for finding in member.origin.findings]
        starts = list(accumulate((member.page_count for member in members), initial=1))[1:-1]
        is_protected |= any(member.is_protected for member in members)
        pdf = _open_pdf(_joined(members), None)
    elif is_placeholder(pdf):
        pdf = _open_pdf(answers_as_pdf(pdf), None)
        findings.append(Finding(FindingKind.FORM_DATA, Code.FORM_DATA()))
    if unread:
        findings.append(Finding(FindingKind.ATTACHMENT, Code.ATTACHMENTS(names=", ".join(unread))))
    return Source(
        replace(origin, findings=tuple(findings), page_count=pdf.page_count),
        pdf,
        tuple(Bookmark(level, title, page) for level, title, page in pdf.get_toc()),
        len(data),
        password,
        is_protected=is_protected,
        document_starts=tuple(starts),
    )


def _members(
    attachments: list[Attachment], origin: Origin, password: str | None, depth: int
) -> tuple[list[Source], list[str]]:
    """The files of a portfolio that can be read, and the names of the others."""
    members, unread = [], []
    for name, read in attachments:
        try:
            members.append(_opened(read(), origin, password, depth))
        except PasswordError:
            raise
        except (InputError, pymupdf.mupdf.FzErrorBase):
            unread.append(name)
        limits.check(sum(member.page_count for member in members), limits.PAGES, Code.TOO_MANY_PAGES)
    if not members:
        raise InputError(Code.PORTFOLIO_UNREADABLE(names=", ".join(unread)))
    return members, unread


def _joined(members: list[Source]) -> bytes:
    whole = pymupdf.open()
    for content in (member.content for member in members):
        whole.insert_pdf(content.as_one_pdf() if isinstance(content, ImageFile) else content)
    return bytes(whole.tobytes(no_new_id=True))


def reopen(path: Path, sha256: str, password: str | None) -> Source:
    """The very file that a document was read from."""
    if not reachable(path).exists():
        raise SourceMovedError(Code.ORIGINAL_GONE(path=path))
    source = open_source(path, password)
    if source.origin.sha256 != sha256:
        raise SourceMovedError(Code.ORIGINAL_CHANGED(path=path))
    return source


def _open_image(data: bytes) -> ImageFile:
    try:
        return ImageFile(io.BytesIO(data))
    except UnidentifiedImageError as error:
        raise InputError(Code.FILE_UNKNOWN()) from error
    except Image.DecompressionBombError as error:
        raise InputError(Code.IMAGE_TOO_LARGE(limit=limits.IMAGE_PIXELS)) from error
    except InputError:
        raise
    except Exception as error:  # each decoder has its own types
        raise InputError(Code.IMAGE_DAMAGED(detail=error)) from error


def _open_pdf(data: bytes, password: str | None) -> pymupdf.Document:
    truncated = InputError(Code.PDF_TRUNCATED())
    has_end = b"%%EOF" in data.rstrip(b"\0")[-1024:]
    try:
        pdf = pymupdf.open(stream=data, filetype="pdf")
    except RuntimeError as error:
        raise (InputError(Code.PDF_DAMAGED()) if has_end else truncated) from error
    if pdf.is_repaired and not has_end:
        raise truncated
    if pdf.needs_pass and not password:
        raise PasswordError(Code.PASSWORD_NEEDED())
    if pdf.needs_pass and not pdf.authenticate(password):
        raise PasswordError(Code.PASSWORD_WRONG())
    if not pdf.page_count:
        raise InputError(Code.PDF_EMPTY())
    limits.check(pdf.page_count, limits.PAGES, Code.TOO_MANY_PAGES)
    return pdf
