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
        for index, theirs in enumerate(aligned(first, reading)):
            if all(knows(c.text) for c in places[index]):
                ballots[index].append(theirs)
    return [character for ballot in ballots if any(ballot) for character in _winner(ballot)]


def aligned(first: Sequence[Character], other: Sequence[Character]) -> list[list[Character]]:
    """What the other has before the first character, in its place, after it, and so on."""
    places: list[list[Character]] = [[] for _ in range(2 * len(first) + 1)]
    for step in Levenshtein.opcodes([c.text for c in first], [c.text for c in other]):
        for offset, character in enumerate(other[step.dest_start : step.dest_end]):
            places[2 * step.src_start + (0 if step.tag == "insert" else 2 * offset + 1)].append(character)
    return places


def _winner(ballot: list[list[Character]]) -> list[Character]:
    shares: dict[str, float] = defaultdict(float)
    for vote in ballot:
        shares[text_of(vote)] += min((c.confidence for c in vote), default=_SILENCE) / len(ballot)
        for text, chance in vote[0].rivals if len(vote) == 1 else ():
            shares[text] += chance / len(ballot)
    best = max(ballot, key=lambda vote: shares[text_of(vote)])
    share = shares.pop(text_of(best))
    rivals = tuple(each for each in shares.items() if len(each[0]) < 2 and each[0] != " " and len(best) == 1)
    return [c._replace(confidence=share, rivals=rivals) for c in best]


def text_of(characters: Sequence[Character]) -> str:
    return "".join([character.text for character in characters])
