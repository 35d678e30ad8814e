"""Letter-spaced words, whose gaps are not spaces."""

import math
import re
import unicodedata
from itertools import groupby, pairwise
from statistics import median_low

from pageloom.document.model.text import CJK
from pageloom.reading.builtin.lines import WORD_GAP
from pageloom.reading.builtin.text_layer.glyphs import Glyph

_WIDEST_TRACKING = 0.65  # ems between the letters of one word


def close_up(glyphs: list[Glyph]) -> None:
    """Widens each of their letters to reach the next."""
    printed = [glyph for glyph in glyphs if glyph.text != " "]
    if sum(len(glyph.text) == 1 for glyph in printed) < 4:
        return
    gaps = [
        (b.left - a.right) / a.size if len(a.text + b.text) == 2 else math.inf for a, b in pairwise(printed)
    ]
    wide = "".join("x" if WORD_GAP < gap < _WIDEST_TRACKING else " " for gap in gaps)
    if "xxx" not in wide:
        return
    typed = {id(a) for a, b in pairwise(glyphs) if b.text == " " and not b.is_guess}
    tight = (n for n, gap in enumerate(gaps) if gap <= WORD_GAP and printed[n + 1].text.isalnum())
    touching = {n + side for n in tight for side in (0, 1)}
    closed: set[int] = set()
    for stretch in re.finditer("x{3,}", wide):
        tracking = median_low(gaps[stretch.start() : stretch.end()])
        for is_even, group in groupby(range(*stretch.span()), key=lambda n: abs(gaps[n] - tracking) < 0.09):
            run = list(group)
            # A letter that touches a neighbour ends or starts an ordinary word.
            run = [n for n in run if n not in touching and n + 1 not in touching]
            if (
                is_even
                and run
                and _is_one_word(printed[run[0] : run[-1] + 2], typed, follows_another=bool(closed))
            ):
                closed.update(run)
    for index in closed:
        printed[index].right = printed[index + 1].left


def _is_one_word(letters: list[Glyph], typed: set[int], follows_another: bool) -> bool:
    """As opposed to "a b c d" or "x y z w". `typed` holds the glyphs that have a real space after them."""
    text = "".join(glyph.text for glyph in letters)
    has_spaces = any(id(glyph) in typed for glyph in letters[:-1])
    if follows_another and not has_spaces:
        return True
    is_series = all(ord(b) - ord(a) == 1 for a, b in pairwise(text))
    bare = unicodedata.normalize("NFD", text.casefold())
    is_spoken = re.search("[aeiouyаеиоуыэюяαεηιουω]", bare) and re.fullmatch(r"[^\W\d_]+[.,:;!?]?", text)
    return bool(is_spoken) and len(text) >= 4 + has_spaces and not is_series and not CJK.search(text)
