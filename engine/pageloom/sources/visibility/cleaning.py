"""The recipe that leaves a page with only the text that shows."""

from dataclasses import replace

import numpy as np
import pymupdf

from pageloom.document.model.text import squeeze
from pageloom.sources.page import HiddenText, PageView, Paint, rounded
from pageloom.sources.visibility.annotations import erase_quotes, flatten_holders, held_glyphs
from pageloom.sources.visibility.content import new_stream
from pageloom.sources.visibility.glyphs import Glyphs, Mask
from pageloom.sources.visibility.removal import remove_glyphs
from pageloom.sources.visibility.sight import Sight
from pageloom.sources.visibility.suspects import find_suspects

_PICTURE_SCALE = 300 / 72
_LEAST_NEWS = 2  # letters and digits


def without_hidden_text(view: PageView, for_copy: bool = False) -> PageView:
    """Changes the page in memory. A copy also loses its OCR layer, and what is clipped or off the page."""
    suspects = find_suspects(view.paint, everything=for_copy)
    if suspects is None:
        return view
    glyphs, sight, page = suspects.glyphs, Sight(view, suspects), view.page
    if sight.hidden.any():
        if flatten_holders(page, glyphs, sight.hidden):
            return without_hidden_text(PageView.of(page), for_copy)
        sight.hidden &= ~held_glyphs(page, glyphs)
    unwanted = sight.hidden | sight.layer if for_copy else sight.hidden
    hidden = _described(glyphs, sight)
    if not (unwanted & (sight.on_page | for_copy)).any():  # readers pass over what is off the page anyway
        return replace(view, hidden=hidden)
    remove_glyphs(page, glyphs, _with_inner_spaces(glyphs, unwanted))
    erase_quotes(page, hidden)
    cleaned = PageView(Paint(page), hidden=hidden)
    if hidden.words and _count(Glyphs.of(cleaned.paint).is_alnum) > _count(glyphs.is_alnum & ~unwanted):
        _make_picture(view)
        return PageView(Paint(page), hidden=replace(hidden, layer=frozenset()))
    return cleaned


def _count(mask: Mask) -> int:
    return int(mask.sum())


def _make_picture(view: PageView) -> None:
    """The last resort, for text in a place that cannot be rewritten, such as a pattern."""
    page = view.page
    contents = Paint(page)
    contents.display_list = page.get_displaylist(annots=False)
    picture = PageView(contents, -page.rotation).image(_PICTURE_SCALE)
    page.parent.xref_set_key(page.xref, "Resources", "<<>>")
    page.set_contents(new_stream(page.parent, b" "))
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, picture.width, picture.height, picture.tobytes(), False)
    page.insert_image(page.rect * page.derotation_matrix, pixmap=pixmap, keep_proportion=False)


def _with_inner_spaces(glyphs: Glyphs, unwanted: Mask) -> Mask:
    """Or those of a covered line would cut the words that were typed over it."""
    spread = unwanted.copy()
    for first, then in ((np.s_[1:], np.s_[:-1]), (np.s_[:-1], np.s_[1:])):
        spread[first] |= glyphs.is_space[first] & unwanted[then]
    return spread


def _described(glyphs: Glyphs, sight: Sight) -> HiddenText:
    shown = ~(sight.hidden | sight.layer | glyphs.is_unpainted)
    words = glyphs.words(sight.hidden & sight.is_news)
    # Many producers paint a text, paint over it, and paint it again.
    news = [word for word in words if not _is_repeated(glyphs, word, shown)]
    if sum(int(glyphs.is_alnum[word].sum()) for word in news) < _LEAST_NEWS:
        news = []
    seen = set(map(rounded, glyphs.origins[shown].tolist())) if sight.layer.any() else set()
    return HiddenText(
        places=tuple(map(glyphs.box, news)),
        words=tuple(map(glyphs.spelling, news)),
        blacked_out=tuple(
            glyphs.box(word)
            for word in news
            if sight.on_black[word].all() and not _lies_under(glyphs, word, shown)
        ),
        layer=frozenset(map(rounded, glyphs.origins[sight.layer].tolist())) - seen,
    )


def _lies_under(glyphs: Glyphs, word: list[int], shown: Mask) -> bool:
    near = glyphs.within(glyphs.box(word), 0.5)
    return bool((shown[near] & glyphs.is_alnum[near]).any())


def _is_repeated(glyphs: Glyphs, word: list[int], shown: Mask) -> bool:
    near = glyphs.within(glyphs.box(word).grown(glyphs.sizes[word[0]]))
    return squeeze(glyphs.spelling(word)) in squeeze(glyphs.spelling(near[shown[near]].tolist()))
