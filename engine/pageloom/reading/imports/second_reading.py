"""A scan has no text layer to hold another tool's result against, so our own reading of it stands in."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import FURNITURE, Block, PageReading
from pageloom.document.model.text import DIGITS, squeeze
from pageloom.messages import Code

_MOST_SLIPS = 2  # digits by which two readings of one number differ
_SHORTEST_LINE = 12  # letters and digits, of one that can be missed
_LEAST_LIKENESS = 70  # per cent, of a line and the text that stands for it


def differences(imported: Sequence[Block], own: PageReading) -> Iterator[Finding]:
    """Numbers that differ, and lines that a block lacks. The audit finds print outside all blocks."""
    printed = [
        line for b in own.blocks if not b.picture and b.kind not in FURNITURE for line in b.scanned_lines
    ]
    written = " ".join(block.all_text for block in imported)
    spare = _numbers(" ".join(block.all_text for block in own.blocks))
    lacking, letters = spare - _numbers(written), squeeze(written)
    for block in imported:
        lines = [
            (box, text) for box, text in printed if block.box_estimated or block.box.holds_center_of(box)
        ]
        seen = [number for _, text in lines for number in DIGITS.findall(text)]
        for number in DIGITS.findall(block.all_text):
            if spare[squeeze(number)]:
                spare[squeeze(number)] -= 1
            elif other := _likest(number, [each for each in seen if lacking[squeeze(each)]]):
                lacking[squeeze(other)] -= 1
                yield Finding(
                    FindingKind.READERS_DISAGREE, Code.IMPORT_DIFFERS(), block.page, block.id, (number, other)
                )
        if block.picture or any(span.math for part in block.parts for span in part):
            continue
        for box, text in lines:
            if _is_missing(text, letters):
                printed.remove((box, text))
                yield Finding(
                    FindingKind.TEXT_MISSING, Code.WORDS_MISSING(), block.page, block.id, (text,), box=box
                )


def _numbers(text: str) -> Counter[str]:
    return Counter(map(squeeze, DIGITS.findall(text)))


def _likest(number: str, others: list[str]) -> str | None:
    slips = {other: Levenshtein.distance(squeeze(number), squeeze(other)) for other in others}
    return min((other for other in slips if slips[other] <= _MOST_SLIPS), key=slips.__getitem__, default=None)


def _is_missing(line: str, letters: str) -> bool:
    """A line of a table runs across its cells, so its words need not stand together."""
    own = squeeze(line)
    found = sum(len(word) for word in map(squeeze, line.split()) if word in letters)
    return (
        len(own) >= _SHORTEST_LINE
        and 100 * found < _LEAST_LIKENESS * len(own)
        and (len(letters) < len(own) or fuzz.partial_ratio(own, letters) < _LEAST_LIKENESS)
    )
