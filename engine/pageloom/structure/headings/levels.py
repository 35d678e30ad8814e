"""Heading levels of any depth, from stated levels, numbering and type style, in that order."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from pageloom.document.model.labels import CONTENTS_TITLE
from pageloom.document.model.numbering import DECIMAL, Number, number_of, ordinal
from pageloom.document.model.reading import Block
from pageloom.document.model.styles import compare_size, same_style, style_of
from pageloom.document.model.text import squeeze
from pageloom.structure.headings.style import is_capitals

_FRONT_MATTER = re.compile(
    r"abstract|preface|foreword|(executive )?summary|key\s?words|前\s*言|摘\s*要|序言?", re.IGNORECASE
)
_BACK_MATTER = re.compile(r"references|bibliography|acknowledge?ments?|参考文献|致\s*谢", re.IGNORECASE)


@dataclass(eq=False)
class _Heading:
    block: Block
    number: Number | None
    stated: int | None
    capitals: bool = False
    level: int = 0
    has_sibling: bool = False
    parent: "_Heading | None" = None

    @property
    def parts(self) -> tuple[str, ...]:
        return self.number.parts if self.number else ()

    @property
    def pattern(self) -> tuple[str, int] | None:
        return (self.number.scheme, len(self.number.parts)) if self.number else None


def nest(blocks: list[Block], stated: dict[str, int]) -> dict[str, int]:
    headings = [_Heading(block, number_of(block.text), stated.get(block.id)) for block in blocks]
    _settle_letters(headings)
    _settle_capitals(headings)
    names = Counter(squeeze(block.text) for block in blocks)
    latest: dict[object, _Heading] = {}  # of each pattern
    path: list[_Heading] = []  # the last heading and its ancestors
    for heading, upcoming in zip(headings, _next_subsections(headings), strict=True):
        if heading.stated:
            depth = _depth_as_stated(heading, path)
        elif _BACK_MATTER.fullmatch(heading.block.text) and names[squeeze(heading.block.text)] == 1:
            depth = min(
                [_depth(heading, path), *(index for index, other in enumerate(path) if other.has_sibling)]
            )
        else:
            depth = max(_depth(heading, path), _depth_of_parent(upcoming, path) if not heading.parts else 0)
        depth = _beside_forerunner(heading, latest.get(heading.pattern), path, depth)
        latest[heading.pattern] = heading
        heading.has_sibling = depth < len(path)
        del path[depth:]
        heading.level, heading.parent = depth + 1, path[-1] if path else None
        if not CONTENTS_TITLE.fullmatch(heading.block.text):  # a contents list has no subsections
            path.append(heading)
    return {heading.block.id: heading.level for heading in headings}


def _beside_forerunner(heading: _Heading, earlier: _Heading | None, path: list[_Heading], depth: int) -> int:
    """ "28." stays level with "27.", whatever unnumbered heading has come between them."""
    if heading.stated or earlier is None or not _counts_on(heading, earlier):
        return depth
    if earlier.parent in path[depth:]:
        return earlier.level - 1
    between = path[earlier.level - 1 : depth]
    return earlier.level - 1 if between and not any(other.number for other in between) else depth


def _settle_capitals(headings: list[_Heading]) -> None:
    """Capitals make a style only where several headings have them; a short one may be an abbreviation."""
    capitals = [h for h in headings if is_capitals(h.block)]
    long = [h for h in capitals if len(h.block.text) > 7 and "_" not in h.block.text][:50]
    for heading in capitals:
        heading.capitals = sum(same_style(heading.block, other.block) for other in long) > 1


def _settle_letters(headings: list[_Heading]) -> None:
    """ "I." after "H." is a letter, not a Roman numeral."""
    last: dict[str, str] = {}
    for heading in headings:
        if number := heading.number:
            letter, scheme = number.label.strip("(). "), {"I.": "A.", "(i)": "(a)"}.get(number.scheme, "")
            if len(letter) == 1 and last.get(scheme) == chr(ord(letter) - 1):
                heading.number = number = replace(number, scheme=scheme)
            last[number.scheme] = letter


def _next_subsections(headings: list[_Heading]) -> list[_Heading | None]:
    """For each heading, the next one with a decimal number."""
    upcoming: list[_Heading | None] = [None]
    for heading in reversed(headings[1:]):
        upcoming.append(heading if heading.parts else upcoming[-1])
    return upcoming[::-1][: len(headings)]


def _depth_as_stated(heading: _Heading, path: list[_Heading]) -> int:
    above = [
        index + 1 for index, other in enumerate(path) if other.stated and other.stated < (heading.stated or 0)
    ]
    return max(above, default=0)


def _depth_of_parent(heading: _Heading | None, path: list[_Heading]) -> int:
    """How much of the path reaches down to the open "2.1" for a "2.1.3"; 0 if none is open."""
    if heading is None or len(heading.parts) < 2:
        return 0
    for depth in range(len(path), 0, -1):
        other = path[depth - 1]
        if other.parts and other.parts == heading.parts[: len(other.parts)] and other.parts != heading.parts:
            return depth
        if (
            other.number
            and other.number.rank
            and other.number.label.split()[-1].strip("第章") == heading.parts[0]
        ):
            return depth
    return 0


def _depth(heading: _Heading, path: list[_Heading]) -> int:
    """How many headings of the path are its ancestors."""
    if parent := _depth_of_parent(heading, path):
        return parent
    peers = [depth for depth, other in enumerate(path) if _are_peers(heading, other)]
    if peers:
        return next((depth for depth in reversed(peers) if _counts_on(heading, path[depth])), peers[-1])
    depth = len(path)
    while depth and not _stands_above(path[depth - 1], heading):
        depth -= 1
    return depth


def _counts_on(heading: _Heading, earlier: _Heading) -> bool:
    ours, theirs = (ordinal(each.number) if each.number else None for each in (heading, earlier))
    return theirs is not None and ours == theirs + 1


def _are_peers(a: _Heading, b: _Heading) -> bool:
    if a.pattern != b.pattern:
        return False
    if a.number and (a.number.rank or len(a.parts) > 1 or _counts_on(a, b)):
        return not (len(a.parts) == 1 and abs(_prominence(a, b)) == 2 and style_of(a.block).font)
    return same_style(a.block, b.block) and not _prominence(a, b)


def _prominence(a: _Heading, b: _Heading) -> int:
    """Positive if `a` is set the more strongly: 2 by size, 1 by weight, capitals or being upright."""
    x, y = style_of(a.block), style_of(b.block)
    weight = x.bold - y.bold if x.font and y.font else 0
    return 2 * compare_size(x, y) or weight or (a.capitals - b.capitals) or (y.italic - x.italic)


def _stands_above(upper: _Heading, lower: _Heading) -> bool:
    prominence = _prominence(upper, lower)
    if lower.number and not upper.number and _FRONT_MATTER.fullmatch(upper.block.text):
        return False
    if not (upper.number and lower.number):
        return prominence > 0 if prominence else not same_style(upper.block, lower.block)
    if upper.number.rank and lower.number.rank:
        if {upper.number.scheme, lower.number.scheme} == {"article", "section"}:
            return prominence >= 0  # Europe nests articles in sections, America the other way round
        return upper.number.rank < lower.number.rank
    if upper.number.scheme == lower.number.scheme == DECIMAL:
        if len(upper.parts) == len(lower.parts):
            return prominence > 0
        restarts = lower.parts == ("1",) and prominence >= 0
        return len(upper.parts) < len(lower.parts) or restarts or (len(lower.parts) == 1 and prominence == 2)
    if (lower.number.rank or 9) < 3:
        return prominence == 2
    return prominence > -2 and not (upper.pattern == lower.pattern and prominence <= 0)
