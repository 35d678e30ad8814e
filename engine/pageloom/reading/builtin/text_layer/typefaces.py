"""Tells serif fonts from others, so that a fitting one can stand in for them."""

from pageloom.sources.page import Paint

_NARROW, _ROUND = ord("i"), ord("e")
# Serifs take room: an i is this share of an e or more, unless all letters are equally wide.
_SERIF_WIDTHS = (0.54, 0.9)


def generic_families(paint: Paint) -> dict[str, str]:
    """ "serif" or "sans", by the font's name. The flags that a file gives its fonts are often wrong."""
    widths: dict[str, dict[int, float]] = {}
    for span in paint.text:
        known = widths.setdefault(span["font"], {})
        if len(known) < 2 and span["dir"] == (1, 0) and span["size"]:
            for code, _, _, box in span["chars"]:
                if code in (_NARROW, _ROUND) and box[2] > box[0]:
                    known[code] = (box[2] - box[0]) / span["size"]
    shares = {font: known[_NARROW] / known[_ROUND] for font, known in widths.items() if len(known) == 2}
    least, most = _SERIF_WIDTHS
    return {font: "sans" if share < least else "serif" for font, share in shares.items() if share < most}
