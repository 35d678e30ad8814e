"""The dots that lead the eye to a number, and the dashes that stand in for a rule."""

import re
from dataclasses import replace

from pageloom.reading.builtin.lines import Line

_LEADER = re.compile(r"[.·…_]{4,}$|^[.·…]$")
_TYPED_RULE = re.compile(r"[-=_─━]{5,}")
_DASHES = re.compile(r"[-=─━+| ]{12,}")
_ANY = re.compile(r"[-=_─━.·…]{4}|[.·…] ?[.·…] [.·…]|[.·…] [.·…]$")
_CHARACTER_WIDTH = 0.55  # ems


def without_leaders(segment: Line) -> Line | None:
    if not _ANY.search(segment.text):
        return segment
    kept = []
    for word in segment.words:
        leader = _LEADER.search(word.text)
        if leader and leader.start():
            width = min(word.box.width, _CHARACTER_WIDTH * word.size * leader.start())
            kept.append(
                replace(
                    word, text=word.text[: leader.start()], box=word.box._replace(right=word.box.left + width)
                )
            )
        elif not leader and not _TYPED_RULE.fullmatch(word.text):
            kept.append(word)
    return Line(kept) if kept else None


def is_typed_rule(line: Line) -> bool:
    return _DASHES.fullmatch(line.text) is not None and len(line.text) > 5 * len(line.words)
