"""Gathers all the text of a page, taking each part from the text layer or from OCR."""

from dataclasses import dataclass, field, replace

from pageloom.document.model.clusters import cluster
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Sheet
from pageloom.messages import Code
from pageloom.reading.builtin.blackouts import blackout_marks, solid_bars
from pageloom.reading.builtin.line_numbers import split_off_line_numbers
from pageloom.reading.builtin.lines import (
    PROSE_WIDTH,
    FontStyle,
    Line,
    Word,
    chain_words,
    group_rows,
    words_of,
)
from pageloom.reading.builtin.ocr.drawings import without_drawings
from pageloom.reading.builtin.ocr.legibility import is_legible, sift
from pageloom.reading.builtin.ocr.lettering import is_rich_in_text
from pageloom.reading.builtin.ocr.line import OcrLine
from pageloom.reading.builtin.ocr.lines import read_lines, scripts_seen
from pageloom.reading.builtin.ocr.page import Scan, picture_of, picture_of_words
from pageloom.reading.builtin.ocr.recognition import read_scan
from pageloom.reading.builtin.text_layer.forms import with_form_values
from pageloom.reading.builtin.text_layer.glyphs import UNKNOWN
from pageloom.reading.builtin.text_layer.hidden_layer import reconcile
from pageloom.reading.builtin.text_layer.outlines import outlined_lines
from pageloom.reading.builtin.text_layer.soundness import FontChecker, with_unknown_characters_read
from pageloom.reading.builtin.text_layer.tick_boxes import with_tick_boxes
from pageloom.reading.builtin.text_layer.vertical import with_columns_whole
from pageloom.reading.builtin.text_layer.words import TextLayer
from pageloom.scripts import Scripts
from pageloom.sources.flattening import flattened
from pageloom.sources.page import PageView

_USUAL_WIDTH = 600.0
_MOST_IMAGES = 400
_LINE_HEIGHTS = (6.0, 17.0)  # points, of a picture that may be one line of text
_SOME_TEXT = 400  # characters


@dataclass
class VisiblePage:
    """An upright page with its text, before anything is known of its layout."""

    view: PageView
    lines: list[Line]
    images: list[Box] = field(default_factory=list)  # those that are pictures rather than scanned text
    answer_places: list[Box] = field(default_factory=list)  # a form's fields, and blanks that were typed over
    blanks: list[Box] = field(default_factory=list)  # the latter, whose underscores are gone from the text
    line_numbers: list[Word] = field(default_factory=list)
    unread: list[Box] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    scanned: bool = False
    photo: tuple[float, Sheet] | None = None  # how it was turned and flattened into the view
    scripts: Scripts = None  # that its pictures are read in

    def part(self, side: Box) -> "VisiblePage":
        """The left or the right one of two facing pages."""

        def holds(box: Box) -> bool:
            return (box.center_x < side.right) if not side.left else (box.center_x >= side.left)

        return replace(
            self,
            lines=[line for line in self.lines if holds(line.box)],
            line_numbers=[word for word in self.line_numbers if holds(word.box)],
            images=list(filter(holds, self.images)),
            unread=list(filter(holds, self.unread)),
        )


def gather(view: PageView, fonts: FontChecker, scripts: Scripts = None) -> VisiblePage:
    layer = TextLayer(view.paint)
    view = replace(view, rotation=layer.upright_rotation())
    if (
        max(view.bounds.width, view.bounds.height) > 3000
        and min(view.bounds.width, view.bounds.height) > 1500
    ):
        view = replace(view, zoom=1500 / min(view.bounds.width, view.bounds.height))
    words, images = layer.words(view), _images(view)
    lines = chain_words(_shown(view, words))
    garbled = fonts.garbled_fonts(view, lines, layer.shapes)
    sound = [word for word in words_of(lines) if word.style.font not in garbled]

    if _is_scan(view, sound, words, images):
        visible_page = _from_scan(view, layer, garbled, scripts)
    else:
        visible_page = VisiblePage(view, [], scripts=scripts)
        sound = _repaired(visible_page, lines, garbled)
        for image in images:
            sound += _read_image(visible_page, image, sound, [word for word in words if word.hidden])
        outlined = sift(outlined_lines(view, sound, scripts))[0]
        visible_page.scanned |= len(outlined) > len(sound)
        sound += outlined + blackout_marks(view, solid_bars(view, is_scan=False), sound)
        visible_page.lines = lines if sound == words_of(lines) else chain_words(sound)
    view = visible_page.view
    visible_page.line_numbers, rest = split_off_line_numbers(words_of(visible_page.lines), view.bounds)
    visible_page.answer_places = [view.place(widget.rect) for widget in view.paint.fields] + layer.blanks
    visible_page.blanks = layer.blanks
    if visible_page.line_numbers:
        visible_page.lines = chain_words(rest)
    if garbled:
        visible_page.findings.append(Finding(FindingKind.TEXT_LAYER_REPLACED, Code.TEXT_LAYER_REPLACED()))
    return visible_page


def _shown(view: PageView, stated: list[Word]) -> list[Word]:
    words = with_columns_whole([word for word in stated if not word.hidden])
    return with_tick_boxes(view, with_form_values(view, words))


def _images(view: PageView) -> list[Box]:
    """Where images are, with the strips into which some producers cut them put together again."""
    boxes = sorted((box for box in view.images if box.area), key=lambda box: -box.area)[:_MOST_IMAGES]
    whole = [union(parts) for parts in cluster(boxes, _are_one_image)]
    return [box for box in whole if min(box.width, box.height) > 6]


def _are_one_image(a: Box, b: Box) -> bool:
    return (
        a.distance(b) < 1
        and union([a, b]).area < 1.1 * (a.area + b.area)
        and (abs(a.width - b.width) < 2 or abs(a.height - b.height) < 2)
    )


def _is_scan(view: PageView, sound: list[Word], stated: list[Word], images: list[Box]) -> bool:
    """Whether nearly all the text must come from OCR. A stamp or a page number does not count."""
    count = sum(len(word.text) for word in sound)
    if count < 0.3 * sum(len(word.text) for word in stated) or not count:
        return True
    covered = any(image.area > 0.7 * view.bounds.area for image in images)
    in_margins = all(not 0.1 < word.box.center_y / view.bounds.height < 0.9 or word.angle for word in sound)
    return covered and in_margins


def _from_scan(view: PageView, layer: TextLayer, garbled: set[str], scripts: Scripts) -> VisiblePage:
    scan = Scan(_at_usual_size(view)).find_lines().straightened()
    rotation, words = scan.view.rotation, layer.words(scan.view)
    is_bare = not (words or view.page.annot_xrefs() or view.hidden.words)  # those would not move with it
    if sheet := scan.sheet() if is_bare else None:
        scan = Scan(_at_usual_size(flattened(scan.view, sheet))).find_lines(is_photo=True)
    if bars := solid_bars(scan.view, is_scan=True):  # which the OCR would take for letters
        scan = Scan(scan.view, known=bars).find_lines(is_photo=bool(sheet))
    view, seen = scan.view, read_scan(scan, scripts)
    visible = _shown(view, [word for word in words if word.style.font not in garbled])
    # The detector can miss a lone word, but even a garbled text layer says where it stands.
    stated = chain_words([w for w in words if w.style.font in garbled and not (w.hidden or w.angle)])
    passed_over = [line for line in stated if all(line.box.distance(s.box) for s in seen)]
    seen += read_lines([picture_of_words(view, line.words) for line in passed_over], scripts_seen(seen))
    seen = [line for line in seen if not _is_stated(line, visible)]
    visible = [word for word in visible if not any(line.box.holds_center_of(word.box) for line in seen)]
    seen, adopted = reconcile(seen, [word for word in words if word.hidden])
    seen, signatures = without_drawings(seen, view.bounds)
    read, unread = sift(seen)
    words = visible + adopted + read
    lines = chain_words(words + blackout_marks(view, bars, words))
    return VisiblePage(
        view, lines, signatures, unread=unread, scanned=True, photo=(rotation, sheet) if sheet else None
    )


def _at_usual_size(view: PageView) -> PageView:
    """The stated size of a scan means little."""
    short = min(view.bounds.width, view.bounds.height)
    if 0.8 < short / _USUAL_WIDTH < 1.5:
        return view
    return replace(view, zoom=view.zoom * min(_USUAL_WIDTH * (1 + (short > _USUAL_WIDTH) / 2) / short, 3))


def _is_stated(line: OcrLine, visible: list[Word]) -> bool:
    return (
        sum(line.box.overlap_x(w.box) for w in visible if line.box.holds_center_of(w.box))
        > 0.6 * line.box.width
    )


def _repaired(visible_page: VisiblePage, lines: list[Line], garbled: set[str]) -> list[Word]:
    view, repaired = visible_page.view, []
    spoilt = [
        line for line in lines if garbled and any(w.style.font in garbled and not w.angle for w in line.words)
    ]
    pictures = [picture_of_words(view, line.words) for line in spoilt]
    seen = dict(zip(spoilt, read_lines(pictures, visible_page.scripts), strict=True))
    for line in lines:
        if line not in seen:
            repaired += _with_glyphs_named(view, line)
            continue
        words, unread = sift([seen[line]])
        visible_page.unread += unread
        repaired += [replace(word, style=line.words[0].style, size=line.size) for word in words]
    return repaired


def _with_glyphs_named(view: PageView, line: Line) -> list[Word]:
    first = line.words[0]
    if first.text == "o" and first.style.mono and not any(word.style.mono for word in line.words[1:]):
        first.text, first.style = "◦", FontStyle()  # Word's second-level bullet is a Courier "o"
    return with_unknown_characters_read(view, line) if UNKNOWN in line.text else line.words


def _read_image(visible_page: VisiblePage, image: Box, known: list[Word], hidden: list[Word]) -> list[Word]:
    """The text in an image. Unless it is scanned text, the image is noted as a picture."""
    if (
        _LINE_HEIGHTS[0] < image.height < _LINE_HEIGHTS[1]
        and 2 * image.height < image.width < 60 * image.height
    ):
        area = image.grown(0.1 * image.height).clipped(visible_page.view.bounds)
        is_clear = not any(image.holds_center_of(word.box) for word in known)
        line = (
            read_lines([picture_of(visible_page.view, area, -2)], visible_page.scripts)[0]
            if is_clear
            else None
        )
        if line and is_legible(line) and line.confidence > 0.9 and line.marks > 2:
            return line.words
    if image.width < 100 or image.height < 12 or _is_illustration(visible_page.view, image, known):
        visible_page.images.append(image)
        return []
    near = [word.box for word in known if not word.box.distance(image) and not word.angle]
    seen = read_scan(Scan(visible_page.view, image, near).find_lines(), visible_page.scripts)
    seen, adopted = reconcile(seen, [word for word in hidden if image.holds_center_of(word.box)])
    words, unread = sift(without_drawings(seen, visible_page.view.bounds)[0])
    lines = chain_words(words + adopted)
    if _is_scanned_text(image, lines, unread):
        visible_page.unread += unread
        visible_page.scanned = True
        return words + adopted
    visible_page.images.append(image)
    # A lone character in a picture is more often made up from a shape than printed.
    labels = [line for line in lines if min(word.confidence for word in line.words) > 0.6]
    return words_of(labels) if any(len(line.text) > 1 for line in labels) else []


def _is_illustration(view: PageView, image: Box, known: list[Word]) -> bool:
    """Beside the page's own text, with at most a few labels."""
    has_text = sum(len(word.text) for word in known) > _SOME_TEXT
    return has_text and image.area < 0.4 * view.bounds.area and not is_rich_in_text(view, image)


def _is_scanned_text(image: Box, lines: list[Line], unread: list[Box]) -> bool:
    """Prose or a table, as opposed to the title and labels of a chart, or a sign in a photograph."""
    long = [line.box for line in lines if line.box.width > PROSE_WIDTH * line.size]
    prose = sum(box.area for box in long + [box for box in unread if box.width > 0.4 * image.width])
    is_prose = prose > 0.2 * image.area or len(long) > max(2, 0.4 * len(lines))
    rows = group_rows(lines)
    wide_rows = sum(row.box.width > 0.6 * image.width for row in rows)
    is_table = (
        wide_rows > max(2, 0.75 * len(rows)) and sum(row.box.height for row in rows) > 0.25 * image.height
    )
    return image.width > 200 and (is_prose or is_table)
