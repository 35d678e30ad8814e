"""Makes one reading out of several, character by character."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from rapidfuzz.distance import Levenshtein

from pageloom.reading.builtin.ocr.engine import Character

Voter = tuple[Sequence[Character], Callable[[str], bool]]  # a reading, and the characters that it could hold

_SILENCE = 0.7  # the weight of a vote for nothing, against confidences


def voted(first: Sequence[Character], others: Sequence[Voter]) -> list[Character]:
    """Each character's confidence is its share of the vote. Nobody votes on what they could not have read."""
    places: list[list[Character]] = [[]]  # the gaps and the characters of the first, in turn
    for character in first:
        places += [[character], []]
    ballots = [[place] for place in places]
    for reading, knows in others:
        for index, theirs in enumerate(_aligned(first, reading)):
            if all(knows(c.text) for c in places[index]):
                ballots[index].append(theirs)
    return [character for ballot in ballots if any(ballot) for character in _winner(ballot)]


def _aligned(first: Sequence[Character], other: Sequence[Character]) -> list[list[Character]]:
    places: list[list[Character]] = [[] for _ in range(2 * len(first) + 1)]
    for kind, start, _, begin, end in Levenshtein.opcodes([c.text for c in first], [c.text for c in other]):
        for offset, character in enumerate(other[begin:end]):
            places[2 * start if kind == "insert" else 2 * (start + offset) + 1].append(character)
    return places


def _winner(ballot: list[list[Character]]) -> list[Character]:
    weights: dict[str, float] = defaultdict(float)
    for vote in ballot:
        weights[text_of(vote)] += min((c.confidence for c in vote), default=_SILENCE)
    best = max(ballot, key=lambda vote: weights[text_of(vote)])
    return [c._replace(confidence=weights[text_of(best)] / len(ballot)) for c in best]


def text_of(characters: Sequence[Character]) -> str:
    return "".join([character.text for character in characters])
