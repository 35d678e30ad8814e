"""Compares a piece with what the built-in reader saw in its place, and corrects or flags it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from pageloom.document.findings import Doubt, Finding
from pageloom.document.text import CJK, Span, Spans, coalesce, plain
from pageloom.reading.ovis.terms import Term, extent, joined, sliced, trimmed
from pageloom.reading.ovis.witness import Witness

_LONG = 5  # terms: more than a misreading

CORRECTED = "The model read this differently; the PDF's own text is used."
DIFFERS = "The model and the built-in reader differ here; the model's reading is used."
RESTORED = "The model skipped this; it was restored from the built-in reading."
UNSUPPORTED = "The model wrote this, but the built-in reader finds nothing like it on the page."


@dataclass
class Verdict:
    parts: list[Spans]
    findings: list[Finding] = field(default_factory=list)
    missing: list[int] = field(default_factory=list)  # terms of the page for which a table has no cell
    has_addition: bool = False  # text that stays although the page does not bear it out


def crosscheck(
    parts: list[Spans], terms: list[Term], seen: Sequence[int], witness: Witness, trusted: bool
) -> Verdict:
    """`trusted` says that the witness is a sound text layer, which then wins."""
    verdict = Verdict(list(parts))
    edits: list[tuple[int, int, int, Spans]] = []
    for first, end, printed in _differences(terms, seen, witness, in_table=len(parts) > 1):
        ours, theirs = terms[first:end], [witness.terms[n] for n in printed]
        part = terms[min(first, len(terms) - 1)].part
        start, stop = (
            _place(parts[part], terms, first, end) if len({term.part for term in ours}) < 2 else (0, 0)
        )
        written, page = (
            plain(sliced(parts[part], start, stop)).strip() or " ".join(t.key for t in ours),
            witness.spans(printed),
        )
        readings = (written, plain(page))
        skipped = len(theirs) >= len(ours) + _LONG or (
            not ours and (trusted or len(joined(theirs).encode()) > 3)
        )
        if any(term.math for term in ours) or (
            not ours and any(t.math for t in terms[max(first - 1, 0) : first + 1]) and len(theirs) < _LONG
        ):
            if skipped and ours:
                verdict.missing += printed
            elif _digits(ours) != _digits(theirs):
                verdict.findings.append(Finding(Doubt.READERS_DISAGREE, DIFFERS, readings=readings))
        elif len(ours) >= len(theirs) + _LONG or (not theirs and not trusted and len(ours) > 2):
            verdict.has_addition = True
            verdict.findings.append(Finding(Doubt.UNSUPPORTED_TEXT, UNSUPPORTED, readings=readings))
        elif len(parts) > 1 and (not ours or start == stop) and theirs:
            verdict.missing += printed
        elif skipped or trusted:
            edits.append((part, start, stop, page))
            kind, message = (
                (Doubt.TEXT_RESTORED, RESTORED) if skipped else (Doubt.READERS_DISAGREE, CORRECTED)
            )
            verdict.findings.append(Finding(kind, message, readings=readings[::-1]))
        elif (ours and theirs) or _digits([*ours, *theirs]):
            verdict.findings.append(Finding(Doubt.READERS_DISAGREE, DIFFERS, readings=readings))
    for part, start, stop, page in reversed(edits):
        verdict.parts[part] = _spliced(verdict.parts[part], start, stop, page)
    return verdict


def _differences(
    terms: list[Term], seen: Sequence[int], witness: Witness, in_table: bool
) -> Iterator[tuple[int, int, list[int]]]:
    """Each as a range of the model's terms and the page's terms that stand in their place."""
    ours, theirs = [term.key for term in terms], [witness.terms[n].key for n in seen]
    surplus, lack = Counter(ours) - Counter(theirs), Counter(theirs) - Counter(ours)
    for tag, first, end, start, stop in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if tag == "equal" or "".join(ours[first:end]) == "".join(theirs[start:stop]):
            continue
        if not in_table:
            yield first, end, list(seen[start:stop])
        elif end - first == stop - start:  # cell by cell
            pairs = zip(range(first, end), range(start, stop), strict=True)
            yield from ((a, a + 1, [seen[b]]) for a, b in pairs if surplus[ours[a]] and lack[theirs[b]])
        else:  # two grids of one table can give its words in different orders
            extra = [n for n in range(first, end) if surplus[ours[n]]]
            absent = [seen[n] for n in range(start, stop) if lack[theirs[n]]]
            if extra or absent:
                yield (extra[0], extra[-1] + 1, absent) if extra else (first, first, absent)


def _place(spans: Spans, terms: list[Term], first: int, end: int) -> tuple[int, int]:
    """The characters of the terms, or where text would go if there are none."""
    if first < end:
        return extent(spans, terms, first, end)
    at = extent(spans, terms, first, first + 1)[0] if first < len(terms) else len(plain(spans))
    return at, at


def _spliced(spans: Spans, start: int, stop: int, new: Spans) -> Spans:
    result: list[Span] = []
    for side in map(trimmed, (sliced(spans, 0, start), new, sliced(spans, stop))):
        if result and side and not (CJK.match(result[-1].text[-1]) or CJK.match(side[0].text)):
            result.append(Span(" "))
        result += side
    return coalesce(result)


def _digits(terms: Sequence[Term]) -> list[str]:
    return sorted(character for term in terms for character in term.key if character.isdigit())
