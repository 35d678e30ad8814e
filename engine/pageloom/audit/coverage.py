"""Every word that shows is in the result once, and no patch of print is unexplained."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median

import numpy as np

from pageloom.audit.printed import PrintedPage, PrintedWord, box_of, grouped, phrases_of, rows_of
from pageloom.document.model.clusters import cluster
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.text import BLACKOUT, direction, squeeze
from pageloom.messages import Code
from pageloom.sources.page import Pixels

_NUMBER = re.compile(r"(?<![\w)\]-])-?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*")
_DASHES = str.maketrans("−–‐‑", "----")
_LEAST_LETTERS = 2  # that may differ without a digit among them
_SHORTEST_PATCH = 2.2  # of its height
_TALLEST_WORD = 40  # points; a taller one is a watermark, under which print may lie
_MOST_PATCHES = 200
_PATCH_PIXELS, _FINEST = 24, 3.0  # of a patch's height, and at most to a point
_OVERPRINTED_SHARE = 0.6  # of a word's area
_MOST_QUOTED = 12  # words
_EXPLAINED = (
    FindingKind.TEXT_LAYER_REPLACED,
    FindingKind.UNKNOWN_CHARACTERS,
    FindingKind.READERS_DISAGREE,
    FindingKind.UNSUPPORTED_TEXT,
)


def word_findings(page: PrintedPage) -> Iterator[Finding]:
    """Against the text layer or, where that was not used, against the lines that the OCR saw."""
    doubted = _doubted(page)
    plain = [block for block in page.blocks if block.id not in doubted and not _is_transcribed(block)]
    if page.stated and None not in doubted:
        blocks = [block for block in plain if not block.scanned_lines]
        exempt = {word for block in page.blocks if block not in blocks for word in page.words_in[block.id]}
        fields = [page.view.place(widget.rect) for widget in page.view.paint.fields]
        words = grouped([word for word in page.stated if word not in exempt], fields).get(-1, [])
        yield from _compared(page, words, blocks, {b.id for b in blocks if _may_say_more(page, b, fields)})
    for block in plain:
        if block.scanned_lines and block.reader.startswith("builtin"):
            lines = ((page.place(box), line) for box, line in block.scanned_lines)
            yield from _compared(
                page, [PrintedWord(box, text) for box, line in lines for text in line.split()], [block], set()
            )


def _doubted(page: PrintedPage) -> set[str | None]:
    """The blocks whose words the reader itself doubts, and None if it doubts the whole text layer."""
    return {finding.block for finding in page.reading.findings if finding.kind in _EXPLAINED}


def _is_transcribed(block: Block) -> bool:
    """Or kept as a picture, so that its words need not be the printed ones."""
    is_picture = block.picture and not (block.text and block.kind is Kind.FIGURE)
    return (
        bool(is_picture)
        or block.kind is Kind.FORMULA
        or any(span.math for part in block.parts for span in part)
    )


def _may_say_more(page: PrintedPage, block: Block, fields: list[Box]) -> bool:
    """Than the text layer: from a picture of text, or from a field's value."""
    inked = page.inked if block.box_estimated else [word for word in page.words_in[block.id] if not word.text]
    return bool(inked or block.picture) or any(not field.distance(page.place(block.box)) for field in fields)


def _compared(
    page: PrintedPage, words: list[PrintedWord], blocks: list[Block], open_ended: set[str]
) -> Iterator[Finding]:
    """Where the two have the same characters, they differ at most in how they part words."""
    printed, written = " ".join(word.text for word in words), " ".join(block.all_text for block in blocks)
    expected, found = _characters(printed), _characters(written)
    for block in (block for block in blocks if block.id in open_ended):
        found -= _characters(block.all_text) - _characters(
            "".join(w.text for w in _within(page, block, words))
        )
    lacking, surplus, run_together = expected - found, found - expected, "".join(_plain(written).split())
    altered = {number for number in _numbers(printed) - _numbers(written) if number not in run_together}
    missing: dict[Block | None, list[PrintedWord]] = defaultdict(list)
    for owner, word in _unmatched(page, words, blocks) if lacking or altered else ():
        if owner and _is_overprinted(word, words) and squeeze(word.text) in squeeze(owner.all_text):
            continue
        if _take(word.text, lacking) or not altered.isdisjoint(_numbers(word.text)):
            missing[owner].append(word)
    for owner, lost in missing.items():
        if _matters(text := " ".join(word.text for row in rows_of(lost) for word in row)):
            yield page.finding(
                FindingKind.TEXT_MISSING, Code.WORDS_MISSING(), box_of(lost), owner, [_shortened(text)]
            )
    for block in (
        block for block in blocks if surplus and block.id not in open_ended and block not in missing
    ):
        beneath = _within(page, block, words if block.scanned_lines else page.stated)
        under = squeeze("".join(word.text for row in rows_of(beneath) for word in row))
        added = []
        for text in block.all_text.split():
            under, is_printed = _without(under, squeeze(text))
            added += [text] * (not is_printed and _take(text, surplus))
        if _matters(text := " ".join(added)):
            yield page.finding(
                FindingKind.TEXT_ADDED, Code.WORDS_ADDED(), page.place(block.box), block, [_shortened(text)]
            )


def _unmatched(
    page: PrintedPage, words: list[PrintedWord], blocks: list[Block]
) -> Iterator[tuple[Block | None, PrintedWord]]:
    """The words that the blocks on top of them do not have. Long ones are looked for first."""
    texts = {block.id: squeeze(block.all_text) for block in blocks}
    boxes = [
        (page.view.bounds if block.box_estimated else page.place(block.box).grown(3), block)
        for block in blocks
    ]
    boxes.sort(key=lambda pair: pair[0].area)
    whole = " ".join(_plain(block.all_text) for block in blocks).replace(" ", "")
    for word in sorted(words, key=lambda word: -len(squeeze(word.text))):
        over, found = [block for box, block in boxes if box.holds_center_of(word.box)], False
        for block in over:
            if not found:
                texts[block.id], found = _without(texts[block.id], squeeze(word.text))
        if not found or any(number not in whole for number in _numbers(word.text)):
            yield next(iter(over), None), word


def _is_overprinted(word: PrintedWord, words: list[PrintedWord]) -> bool:
    """Type may be made bold by printing it several times, in pieces that are cut differently each time."""
    return sum(word.box.share_in(other.box) for other in words if other is not word) > _OVERPRINTED_SHARE


def _within(page: PrintedPage, block: Block, words: list[PrintedWord]) -> list[PrintedWord]:
    box = page.view.bounds if block.box_estimated else page.place(block.box).grown(3)
    return [word for word in words if box.holds_center_of(word.box)]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_DASHES)


def _characters(text: str) -> Counter[str]:
    """Accents may be printed apart from their letters."""
    apart = unicodedata.normalize("NFKD", squeeze(text).replace("ı", "i"))
    return Counter({c: n for c, n in Counter(apart).items() if unicodedata.category(c) not in ("Lm", "Mn")})


def _numbers(text: str) -> Counter[str]:
    return Counter(
        number
        for word in _plain(text).split()
        if not word.isalpha() and direction(word) != "R"
        for number in _NUMBER.findall(word)
    )


def _without(text: str, part: str) -> tuple[str, bool]:
    return text.replace(part, " ", 1), part in text


def _take(text: str, spare: Counter[str]) -> bool:
    """Whether the word accounts for some of the characters by which the two differ."""
    own = _characters(text)
    shared = own & spare
    if not shared or not (
        any(map(str.isdigit, shared)) or 2 * shared.total() > own.total() or shared.total() > 2
    ):
        return False
    spare -= shared
    return True


def _matters(text: str) -> bool:
    """One letter, however often, is mostly a bullet or a tick in a font of symbols."""
    return len(set(squeeze(text))) >= _LEAST_LETTERS or any(map(str.isdigit, text))


def _shortened(text: str) -> str:
    words = text.split()
    return " ".join(words[:_MOST_QUOTED]) + " …" * (len(words) > _MOST_QUOTED)


def ink_findings(page: PrintedPage) -> Iterator[Finding]:
    """Print that is in no picture, and in no line that was read."""
    # Where the text layer was not trusted, nothing is known of its words but their places.
    is_doubted = None in _doubted(page)
    unplaced = [word for word in page.words_in[None] if word.text and is_doubted]
    if not (page.inked or unplaced) or any(block.box_estimated for block in page.blocks):
        return
    explained = [word.box for word in page.stated if word.box.height < _TALLEST_WORD]
    for block in page.blocks:
        by_lines = block.scanned_lines and not block.picture and block.reader.startswith("builtin")
        if by_lines or block.picture or not block.reader.startswith("builtin") or BLACKOUT in block.all_text:
            shares = [box for box, _ in block.scanned_lines] if by_lines else [block.box]
            explained += [page.place(share).grown(2) for share in shares]
    loose = grouped(page.inked, explained).get(-1, []) + unplaced
    patches = [
        phrase
        for row in rows_of(loose)
        for phrase in phrases_of(row)
        if phrase.box.width > _SHORTEST_PATCH * phrase.box.height
    ]
    for group in cluster(
        _on_paper(page, patches)[:_MOST_PATCHES], lambda a, b: a.box.distance(b.box) < 3 * a.box.height
    ):
        yield page.finding(FindingKind.TEXT_MISSING, Code.PRINT_UNREAD(), box_of(group), None)


def _on_paper(page: PrintedPage, patches: list[PrintedWord]) -> list[PrintedWord]:
    """Rendered together, since each rendering decodes the page's pictures anew."""
    if not patches or not (area := box_of(patches).clipped(page.view.bounds)).area:
        return []
    scale = page.view.affordable(min(_PATCH_PIXELS / median(p.box.height for p in patches), _FINEST), area)
    pixels, found = page.view.render(scale, area), []
    for patch in patches:
        left, top, right, bottom = (max(round(scale * v), 0) for v in patch.box.moved(-area.left, -area.top))
        found += [patch] * _is_print(pixels[top:bottom, left:right].min(axis=2))
    return found


def _is_print(grey: Pixels) -> bool:
    """Print has two tones, and many strokes along its line. A photograph, a rule or a barcode has not."""
    if not grey.size:
        return False
    dark, paper = map(float, np.percentile(grey, (3, 70)))
    ink = grey < (dark + paper) / 2
    strokes, bars = int((ink[:, 1:] & ~ink[:, :-1]).sum()), int((ink[1:] & ~ink[:-1]).sum())
    is_plain = (np.abs(grey.astype(int) - paper) < 20).mean() > 0.5
    return bool(
        is_plain and paper - dark > 70 and 0.3 < bars / max(strokes, 1) < 2 and strokes > 1.1 * ink.shape[1]
    )
