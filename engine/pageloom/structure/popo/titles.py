"""Heading levels by Popo."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial

from pageloom.document.model.findings import Answer, Question
from pageloom.document.model.reading import Block
from pageloom.document.model.structure import Level
from pageloom.messages import Code
from pageloom.structure.candidates import heading_candidates
from pageloom.structure.context import RULES, Context
from pageloom.structure.headings.deciding import Headings, demotion
from pageloom.structure.popo import wire
from pageloom.structure.popo.asking import POPO, Asker, Chunk, Scope
from pageloom.structure.popo.auditing import unlike_headings
from pageloom.structure.popo.chunking import chunks, synchronise
from pageloom.structure.popo.wire import NOT_A_TITLE, PromptLine

_MOST_REPAIRS = 5  # rounds of putting headings back, before all are left to the rules


def decide_titles(context: Context, ruled: Headings, asker: Asker) -> Headings:
    is_unaided = asker.scope is Scope.UNAIDED
    if _are_stated(ruled) and not is_unaided:
        return ruled
    chains = _chains(context, ruled)
    items = [_item(chain, asker) for chain in chains.values()]
    by_rules = {level.block: level.level for level in ruled.levels}
    answers: list[dict[int, int]] = []
    deciders: dict[int, str] = {}
    asked = chunks(items, asker.budget)
    for chunk, answer in asker.by_chunk(wire.TITLES, asked, partial(_draft, by_rules), wire.parse_levels):
        answers.append(answer or _as_ruled({} if is_unaided else by_rules, chunk))
        deciders = dict.fromkeys(answers[-1], POPO if answer else RULES) | deciders
    settled = synchronise(answers)
    levels = {
        item.block.id: Level(
            item.block.id, settled.get(item.number, NOT_A_TITLE), deciders.get(item.number, RULES)
        )
        for item in items
    }
    if is_unaided:
        return _headings(levels, chains, ruled)
    levels = _restored(levels, {item.block.id for item in items if item.number not in settled}, ruled)
    sound = _passing_audit(levels, chains, ruled, context)
    headings, answered = _headings(sound, chains, ruled), _headings(levels, chains, ruled)
    # Compared by parent: one extra title at the top shifts every level, but is one difference.
    common, blocks = (
        by_rules.keys() & {level.block for level in headings.levels},
        {i.block.id: i.block for i in items},
    )
    ours, theirs, popos = (parents_of(each.levels, common) for each in (headings, ruled, answered))
    for name, block in blocks.items():
        used, rules, popo = (_place_in_words(block, parents, blocks) for parents in (ours, theirs, popos))
        if sound[name].by == POPO:
            question = Question.PARENT if name in theirs else Question.IS_HEADING
            asker.note_disagreement(
                block, Code.THIS_HEADING(), used, rules, Answer(question, theirs.get(name))
            )
        elif levels[name].by == POPO and popo != used:
            asker.note_fallback(Code.THIS_HEADING(), Code.REPLY_FAILS_AUDIT(), block)
    return headings


def settle_ranks(context: Context, ruled: Headings, asker: Asker) -> Headings:
    """Popo is shown only the pages of two headings whose ranks the audit doubts, and may make them equal."""
    if _are_stated(ruled):
        return ruled
    levels, chains = {level.block: level.level for level in ruled.levels}, _chains(context, ruled)
    items = {name: _item(chains[name], asker) for name in levels}
    pairs = [pair for pair in unlike_headings(context, ruled) if items.keys() >= set(pair)]
    pages = [{items[name].block.page for name in pair} for pair in pairs]
    asked = [[item for item in items.values() if item.block.page in own] for own in pages]
    headings, answers = ruled, asker.by_chunk(wire.TITLES, asked, partial(_draft, levels), wire.parse_levels)
    for (odd, like), (_, answer) in zip(pairs, answers, strict=False):
        first, second = ((answer or {}).get(items[name].number, NOT_A_TITLE) for name in (odd, like))
        if first == second != NOT_A_TITLE:
            moved = replace(headings, levels=_made_level(headings.levels, odd, like))
            if len(unlike_headings(context, moved)) < len(unlike_headings(context, headings)):
                headings = moved
    return headings


def _are_stated(ruled: Headings) -> bool:
    """The author's bookmarks or tags beat any guess."""
    return any(level.by != RULES for level in ruled.levels)


def _chains(context: Context, ruled: Headings) -> dict[str, list[Block]]:
    """The blocks of each candidate, by its first."""
    blocks = {block.id: block for block in heading_candidates(context)}
    following = {link.source: link.target for link in ruled.joins}
    later = set(following.values())
    chains = {name: [block] for name, block in blocks.items() if name not in later}
    for chain in chains.values():
        while chain[-1].id in following:
            chain.append(blocks[following[chain[-1].id]])
    return chains


def _item(chain: Sequence[Block], asker: Asker) -> PromptLine:
    return asker.item(chain[0], wire.opening(" ".join(block.text for block in chain)))


def _as_ruled(by_rules: Mapping[str, int], chunk: Chunk) -> dict[int, int]:
    return {item.number: by_rules.get(item.block.id, NOT_A_TITLE) for item in chunk}


def _draft(by_rules: Mapping[str, int], chunk: Chunk) -> str:
    return wire.level_reply(_as_ruled(by_rules, chunk))


def _headings(levels: Mapping[str, Level], chains: Mapping[str, list[Block]], ruled: Headings) -> Headings:
    rejected = [level for level in levels.values() if level.level == NOT_A_TITLE]
    return Headings(
        _without_gaps([level for level in levels.values() if level.level != NOT_A_TITLE]),
        ruled.joins,
        [demotion(block, level.by) for level in rejected for block in chains[level.block]],
    )


def _passing_audit(
    levels: dict[str, Level], chains: Mapping[str, list[Block]], ruled: Headings, context: Context
) -> dict[str, Level]:
    """A heading that fails the audit where the rules' passes goes back to where they put it."""
    excused = {name for pair in unlike_headings(context, ruled) for name in pair}
    for _ in range(_MOST_REPAIRS):
        pairs = unlike_headings(context, _headings(levels, chains, ruled))
        if not (failing := {name for pair in pairs if excused.isdisjoint(pair) for name in pair}):
            return levels
        levels = _restored(levels, failing, ruled)
    return _restored(levels, levels.keys(), ruled)


def _restored(levels: Mapping[str, Level], names: Collection[str], ruled: Headings) -> dict[str, Level]:
    """With each of these under the parent that the rules gave it, at whichever level that now is."""
    restored, parents = dict(levels), parents_of(ruled.levels, set(levels))
    for name in (name for name in levels if name in names):
        above = parents.get(name)
        while above and restored[above].level == NOT_A_TITLE:
            above = parents[above]
        level = NOT_A_TITLE if name not in parents else restored[above].level + 1 if above else 1
        restored[name] = Level(name, level, RULES)
    return restored


def _made_level(levels: list[Level], odd: str, like: str) -> list[Level]:
    """The odd heading takes the other's level, and its subsections with it."""
    places = {level.block: index for index, level in enumerate(levels)}
    start, own = places[odd], levels[places[odd]].level
    end = next((n for n in range(start + 1, len(levels)) if levels[n].level <= own), len(levels))
    shift = levels[places[like]].level - own
    moved = (Level(level.block, level.level + shift, POPO) for level in levels[start:end])
    return _without_gaps([*levels[:start], *moved, *levels[end:]])


def _place_in_words(heading: Block, parents: dict[str, str | None], blocks: dict[str, Block]) -> str:
    if heading.id not in parents:
        return Code.NO_HEADING()
    parent = parents[heading.id]
    return Code.UNDER_HEADING(heading=blocks[parent].text) if parent else Code.TOP_HEADING()


def _without_gaps(levels: list[Level]) -> list[Level]:
    path: list[int] = []
    closed = []
    for level in levels:
        path = [above for above in path if above < level.level] + [level.level]
        closed.append(replace(level, level=len(path)))
    return closed


def parents_of(levels: Sequence[Level], eligible: set[str]) -> dict[str, str | None]:
    path: list[Level] = []
    parents = {}
    for level in levels:
        path = [above for above in path if above.level < level.level]
        parents[level.block] = next(
            (above.block for above in reversed(path) if above.block in eligible), None
        )
        path.append(level)
    return parents
