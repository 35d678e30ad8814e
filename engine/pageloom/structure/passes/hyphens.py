"""Which hyphens at line ends only break a word, and which belong to it."""

import re
from collections import Counter
from collections.abc import Iterator

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Block
from pageloom.document.model.structure import Structure
from pageloom.document.model.text import Spans, broken_word, join_lines, plain
from pageloom.lexicon import is_word, language_of
from pageloom.messages import Code
from pageloom.structure.context import Context

_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie", "och", "og"})
_PREFIXES = frozenset({"self", "ex", "well", "all", "quasi", "vice", "anti", "non", "ci", "sous"})
_HABIT = 4  # broken words, from which a document is taken to break its words as a rule


def find_word_breaks(context: Context, decided: Structure) -> tuple[list[str], list[Finding]]:
    """The document's own spellings count first, then a word list of its language."""
    passages = list(_passages(context, decided))
    broken = {
        broken_word(spans, i): block
        for block, spans in passages
        for i, span in enumerate(spans)
        if span.line_end_hyphen
    }
    if not broken:
        return [], []
    text = " ".join(
        "".join("\0" if s.line_end_hyphen else s.text for s in spans) for _, spans in passages
    ).lower()
    words = Counter(word for word in re.findall(r"[\w\0]+", text) if "\0" not in word)
    compounds = Counter(re.findall(r"(?=\b(\w+-\w+))", text))
    language = language_of(words)
    verdicts = {word: _is_break(word, words, compounds, language) for word in broken}
    breaks = [word for word, verdict in verdicts.items() if verdict]
    doubts = {word: broken[word] for word, verdict in verdicts.items() if verdict is None}
    if len(breaks) + len(doubts) < _HABIT:
        return sorted(breaks), [_kept(word, block) for word, block in doubts.items()]
    return sorted([*breaks, *doubts]), _dropped(doubts)


def _kept(word: str, block: Block) -> Finding:
    readings = word.replace("|", "-"), word.replace("|", "")
    return Finding(FindingKind.READERS_DISAGREE, Code.HYPHEN_KEPT(), block.page, block.id, readings)


def _dropped(doubts: dict[str, Block]) -> list[Finding]:
    """One for the whole document, since nearly all of them are right."""
    readings = tuple(word.replace("|", "-") for word in doubts)
    return [
        Finding(FindingKind.DOUBTFUL_STRUCTURE, Code.HYPHENS_DROPPED(), block.page, block.id, readings)
        for block in list(doubts.values())[:1]
    ]


def _passages(context: Context, decided: Structure) -> Iterator[tuple[Block, Spans]]:
    blocks = {block.id: block for block in context.blocks}
    for block in context.blocks:
        yield from ((block, part) for part in block.parts)
    for link in decided.text_joins:
        if plain(upper := blocks[link.source].spans).endswith(("-", "‐")):
            yield blocks[link.source], join_lines(upper, blocks[link.target].spans)
    for join in decided.table_joins:
        above, below = blocks[join.upper].table, blocks[join.lower].table
        if above and below and join.cut_columns:
            heads = {cell.column: cell.spans for cell in below.visible_in(join.repeated_rows)}
            for cell in above.visible_in(above.row_count - 1):
                if cell.column in join.cut_columns and cell.text.endswith(("-", "‐")):
                    yield blocks[join.upper], join_lines(cell.spans, heads[cell.column])


def _is_break(word: str, words: Counter[str], compounds: Counter[str], language: str | None) -> bool | None:
    """None where only a word list that we lack could tell."""
    before, after = word.split("|")
    first, second = before.rsplit("-", 1)[-1], after.split("-")[0]
    if not (first.isalpha() and second.isalpha()) or len(first) < 2:
        return False
    if first.lower() == first.upper():  # scripts without capitals do not break their words
        return False
    changes_case = first[-1].isupper() != second[0].isupper()
    is_german_noun = language == "de" and first[0].isupper()  # whose parts are written as one word
    first, second = first.lower(), second.lower()
    if words[first + second] != compounds[f"{first}-{second}"]:
        return words[first + second] > compounds[f"{first}-{second}"]
    if changes_case or second in _CONJUNCTIONS:
        return False
    if is_german_noun or is_word(first + second, language or "en"):
        return True
    shortest = 3 if language in ("en", "fr") else 4  # or syllables would pass for words
    is_first = first in _PREFIXES or (
        (language == "en" or len(first) >= shortest) and is_word(first, language or "en")
    )
    if is_first and len(second) >= shortest and is_word(second, language or "en"):
        return False
    if language:
        return True
    return False if any(each.startswith(f"{first}-") for each in compounds) else None
