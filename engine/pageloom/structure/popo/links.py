"""Paragraph joins, and the links of captions, figures and tables, by Popo."""

from collections.abc import Mapping, Sequence

from pageloom.document.model.findings import Answer, Question
from pageloom.document.model.labels import TABLE_LABEL
from pageloom.document.model.reading import VISUALS, Block, Kind
from pageloom.document.model.structure import Link, Structure
from pageloom.document.model.styles import style_of
from pageloom.document.model.text import ends_sentence
from pageloom.messages import Code
from pageloom.structure.candidates import TextPair, association_candidates, continuation_candidates
from pageloom.structure.context import Context
from pageloom.structure.popo import wire
from pageloom.structure.popo.asking import POPO, Asker, Chunk, Scope
from pageloom.structure.popo.chunking import chunks
from pageloom.structure.popo.wire import PromptLine

_FULL_LINE = 3.0  # ems left free at the end of a line that counts as full


def join_texts(context: Context, ruled: Structure, asker: Asker) -> list[Link]:
    """Code and footnotes, which Popo was not trained on, stay as the rules have them."""
    by_rules = {link.source: link for link in ruled.text_joins}
    pairs = [
        pair
        for pair in continuation_candidates(context)
        if pair.first.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM)
        and len(pair.first.text) >= 10
        and not ends_sentence(pair.first.text)
        and not (pair.first.text[0].isdigit() and pair.second.text[0].isdigit())
    ]
    if asker.scope is Scope.DOUBTS:
        doubted = {finding.block for finding in ruled.findings}
        pairs = [
            p for p in pairs if p.second.id in doubted or (p.first.id not in by_rules and _breaks_off(p))
        ]
    asker.breaks |= {pair.first.id for pair in pairs}
    items = {
        block.id: asker.item(block, wire.head_and_tail(block.text))
        for pair in pairs
        for block in (pair.first, pair.second)
    }
    allowed = {items[pair.first.id].number: [items[pair.second.id].number] for pair in pairs}
    in_order = sorted(items.values(), key=lambda item: item.number)
    answers = _ask_links(wire.TRUNCATION, in_order, allowed, by_rules, asker)
    decided = asker.breaks if asker.scope is Scope.UNAIDED else answers
    links = [link for link in ruled.text_joins if link.source not in decided]
    targets = {link.target for link in links}
    for source, target in answers.items():
        if target and target not in targets:
            targets.add(target)
            links.append(Link(source, target, POPO))
        popo, rules = (
            Code.GOES_ON() if joined else Code.ENDS_HERE() for joined in (target, source in by_rules)
        )
        answer = Answer(Question.CONTINUATION, by_rules[source].target if source in by_rules else None)
        asker.note_disagreement(items[source].block, Code.THIS_PARAGRAPH(), popo, rules, answer)
    return links


def _breaks_off(pair: TextPair) -> bool:
    """Running text that fills its last line where a page or a column ends."""
    first, second, style = pair.first, pair.second, style_of(pair.first)
    at_break = first.page != second.page or second.box.bottom < first.box.top
    return at_break and style.lines > 2 and style.room < _FULL_LINE


def associate(context: Context, ruled: Sequence[Link], headings: set[str], asker: Asker) -> list[Link]:
    """Where Popo gives no link, that of the rules stands: a caption is never left to float."""
    blocks = {
        block.id: block
        for block in association_candidates(context)
        if block.kind is not Kind.HEADING or block.id in headings
    }
    links = {link.source: link for link in ruled}
    items = [
        asker.item(
            block,
            "None" if block.kind in VISUALS else wire.opening(block.text),
            _type_of(block, blocks, links),
        )
        for block in blocks.values()
    ]
    titles, visuals = (
        [item for item in items if item.block.kind in kinds] for kinds in ({Kind.HEADING}, VISUALS)
    )
    allowed = {
        item.number: [title.number for title in titles if title.block.page <= item.block.page]
        if item.block.kind in VISUALS
        else [visual.number for visual in visuals if abs(visual.block.page - item.block.page) <= 1]
        for item in items
        if item.block.kind is not Kind.HEADING
    }
    for source, target in _ask_links(wire.ASSOCIATION, items, allowed, links, asker).items():
        earlier = links.get(source)
        if target:
            owner = earlier.target if earlier else None
            answer = None if blocks[source].kind in VISUALS else Answer(Question.OWNER, owner)
            asker.note_disagreement(
                blocks[source], Code.THIS_LINK(), target, owner or Code.NO_OWNER(), answer
            )
            links[source] = Link(source, target, POPO)
    return [link for link in links.values() if link.by == POPO or asker.scope is not Scope.UNAIDED]


def _type_of(block: Block, blocks: Mapping[str, Block], links: Mapping[str, Link]) -> str:
    if block.kind not in (Kind.CAPTION, Kind.NOTE):
        return {Kind.HEADING: "title", Kind.TABLE: "table"}.get(block.kind, "image")
    of_table = blocks[links[block.id].target].table if block.id in links else TABLE_LABEL.match(block.text)
    return f"{'table' if of_table else 'image'}_{'caption' if block.kind is Kind.CAPTION else 'footnote'}"


def _ask_links(
    task: str,
    items: Sequence[PromptLine],
    allowed: dict[int, list[int]],
    by_rules: Mapping[str, Link],
    asker: Asker,
) -> dict[str, str | None]:
    """For each source that a usable reply covered, its target or None. An impossible one is no answer."""
    ids = {item.number: item.block.id for item in items}

    def within(chunk: Chunk) -> dict[int, list[int]]:
        numbers = {item.number for item in chunk}
        options = ((item.number, [n for n in allowed.get(item.number, []) if n in numbers]) for item in chunk)
        return {source: targets for source, targets in options if targets}

    def draft(chunk: Chunk) -> str:
        return wire.link_reply(
            (source, target)
            for source, targets in within(chunk).items()
            for target in targets
            if (link := by_rules.get(ids[source])) and link.target == ids[target]
        )

    answers: dict[str, str | None] = {}
    asked = list(filter(within, chunks(items, asker.budget)))
    for chunk, links in asker.by_chunk(task, asked, draft, wire.parse_links):
        for source, targets in within(chunk).items() if links is not None else ():
            named = [target for start, target in links or () if start == source]
            chosen = next((ids[target] for target in named if target in targets), None)
            if chosen or not named:
                answers[ids[source]] = answers.get(ids[source]) or chosen
    return answers
