"""Where a page's lines stand and what is painted around them: what it takes to set the page again.

Lengths are points on the page as it was read, which is `Page.zoom` times its stated size.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from pageloom.document.model.geometry import Box, union

ASCENT, DESCENT = 0.78, 0.22  # ems: the box of a level word or phrase is one em high
THICKEST_RULE = 4.5  # points
PICTURE_MARGIN = 2.0  # points around a block, that its picture shows too
WHITE = 0xFFFFFF
_FLUSH, _CENTRED = 0.25, 0.6  # ems by which edges or middles may differ
_SET_IN = 3.0  # ems from the margin, of a lone line that is centred
_NARROWEST = 8.0  # ems, of justified text
_USUAL_PITCH = 1.2  # ems


class Alignment(StrEnum):
    LEFT = "left"
    CENTER = "center"
    RIGHT = "right"
    JUSTIFIED = "justify"


class Phrase(NamedTuple):
    """The words of a printed line up to a gap that is more than a space."""

    text: str
    box: Box
    spaces: float = 0.0  # their width together
    angle: int = 0  # degrees clockwise

    @property
    def baseline(self) -> float:
        return self.box.bottom - DESCENT * self.box.height


PrintedLine = tuple[Phrase, ...]  # in reading order


class Mark(NamedTuple):
    """A rule, a shaded area, or a picture that lies under the text."""

    box: Box
    color: int = 0
    picture: str | None = None

    @property
    def is_rule(self) -> bool:
        return not self.picture and min(self.box.width, self.box.height) < THICKEST_RULE


def channels(color: int) -> tuple[int, int, int]:
    return color >> 16, color >> 8 & 0xFF, color & 0xFF


def lightness(color: int) -> float:
    """To the eye, from 0 to 1."""
    red, green, blue = channels(color)
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 0xFF


def box_of(lines: Sequence[PrintedLine]) -> Box:
    return union(phrase.box for line in lines for phrase in line)


def moved_lines(lines: Sequence[PrintedLine], x: float, y: float) -> tuple[PrintedLine, ...]:
    return tuple(tuple(phrase._replace(box=phrase.box.moved(x, y)) for phrase in line) for line in lines)


def continued(upper: tuple[PrintedLine, ...], lower: tuple[PrintedLine, ...]) -> tuple[PrintedLine, ...]:
    """The lines of a text that a page or column break divided, as they would stand without it."""
    if not (upper and lower):
        return upper + lower
    last, first = upper[-1][-1], lower[0][-1]
    pair = upper[-2:] if upper[1:] else lower[:2]
    pitch = pair[1][-1].baseline - pair[0][-1].baseline if pair[1:] else _USUAL_PITCH * last.box.height
    above, below = box_of(upper[-1:]), box_of(lower)
    is_in_line = len(upper) == 1 and above.overlap_x(below) > 0  # a first line may be indented
    x = 0 if is_in_line else above.left - below.left
    return upper + moved_lines(lower, x, last.baseline + pitch - first.baseline)


def alignment_of(lines: Sequence[Box], em: float, area: Box) -> Alignment:
    """By the lines' edges, or by the place of a lone one between the area's sides."""
    if len(lines) == 1:
        before, after = lines[0].left - area.left, area.right - lines[0].right
        if abs(before - after) < 2 * _CENTRED * em and before > _SET_IN * em:
            return Alignment.CENTER
        return Alignment.RIGHT if abs(after) < _FLUSH * em and before > area.width / 2 else Alignment.LEFT
    lefts, rights, middles = ([getattr(box, side) for box in lines] for side in ("left", "right", "center_x"))
    is_set_in = lefts[0] - area.left > _SET_IN * em and abs(middles[0] - area.center_x) < _CENTRED * em
    if _spread(middles) < _CENTRED * em and (_spread(lefts[len(lines) > 2 :]) > em or is_set_in):
        return Alignment.CENTER
    if _spread(rights) < _FLUSH * em and _spread(lefts[len(lines) > 2 :]) > _CENTRED * em:
        return Alignment.RIGHT
    # Two ragged lines often end near each other by chance.
    is_flush = (
        _spread(rights[:-1]) < _FLUSH * em / (1 + 2 * (len(lines) == 3))
        and rights[-1] < rights[0] + _FLUSH * em
    )
    return (
        Alignment.JUSTIFIED
        if len(lines) > 2 and is_flush and lines[0].width > _NARROWEST * em
        else Alignment.LEFT
    )


def _spread(values: Sequence[float]) -> float:
    return max(values) - min(values)


def turned(box: Box, angle: int) -> Box:
    """As it lies once text at that angle, 90 or -90, has been turned level."""
    left, top, right, bottom = box
    return Box(top, -right, bottom, -left) if angle > 0 else Box(-bottom, left, -top, right)


def levelled(lines: tuple[PrintedLine, ...], angle: int) -> tuple[PrintedLine, ...]:
    """Each turned phrase is a line."""
    phrases = [Phrase(phrase.text, turned(phrase.box, angle)) for line in lines for phrase in line]
    return tuple((phrase,) for phrase in sorted(phrases, key=lambda phrase: phrase.box.top))
