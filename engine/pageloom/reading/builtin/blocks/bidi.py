"""From the order in which words are printed to the order in which they are read."""

from collections.abc import Sequence
from itertools import groupby

from pageloom.document.model.text import direction


def reading_order(texts: Sequence[str], right_to_left: bool) -> list[int]:
    """Indices of a line's words, which are given from left to right."""
    directions = [direction(text) for text in texts]
    if right_to_left:
        directions.reverse()
    foreign = "L" if right_to_left else "R"
    letters = [index for index, name in enumerate(directions) if name in ("L", "R")]
    embedded = [name == foreign for name in directions]
    for start, end in zip(letters, [*letters[1:], len(directions)], strict=False):
        if directions[start] == foreign and end < len(directions) and directions[end] == foreign:
            embedded[start:end] = [True] * (end - start)
    if right_to_left:  # the number in "Windows 10" belongs to the Latin word on its left
        for index in range(len(directions) - 2, -1, -1):
            embedded[index] |= directions[index] == "N" and directions[index + 1] == "L"
    order: list[int] = []
    for is_embedded, group in groupby(range(len(texts)), key=embedded.__getitem__):
        indices = list(group)
        order += indices[::-1] if is_embedded else indices
    return [len(texts) - 1 - index for index in order] if right_to_left else order


def has_mirrored_brackets(text: str) -> bool:
    """Some producers record the shape of a bracket, not its meaning, which shows as ")word(" when read."""
    brackets = [character for character in text if character in "()[]{}"]
    return len(brackets) > 1 and brackets[0] in ")]}" and brackets[-1] in "([{"
