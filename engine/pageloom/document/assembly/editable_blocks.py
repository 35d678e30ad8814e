"""Readings and structure as one flat, changeable sequence: what corrections act on."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import compress, filterfalse
from operator import is_not

from pageloom.document.model.edits import USER
from pageloom.document.model.findings import Finding
from pageloom.document.model.reading import FURNITURE, Block, Kind, PageReading
from pageloom.document.model.structure import Relabel, Structure, TableJoin


def relabelled(blocks: Iterable[Block], relabels: Iterable[Relabel]) -> list[Block]:
    kinds = {relabel.block: relabel.kind for relabel in relabels}
    return [replace(block, kind=kinds[block.id]) if block.id in kinds else block for block in blocks]


class MisfitError(Exception):
    """The change has no place in this reading. Nothing was changed."""


class EditableBlocks:
    """Every mapping is by block id."""

    def __init__(self, readings: Sequence[PageReading], structure: Structure) -> None:
        read = [block for reading in readings for block in reading.blocks]
        self.as_read = {block.id: block for block in read}
        self.blocks = {block.id: block for block in relabelled(read, structure.relabels)}
        self.pages = {reading.page.number: reading.page for reading in readings}
        self.moved: set[str] = set()  # by the user
        self.order = list(self.blocks)
        self.on_page = {r.page.number: tuple(block.id for block in r.blocks) for r in readings}
        self.levels = {level.block: level.level for level in structure.heading_levels + structure.list_levels}
        self.table_joins: dict[str, TableJoin] = {join.lower: join for join in structure.table_joins}
        preceding = {link.target: link.source for link in structure.text_joins}  # at most one each
        self.following = {source: target for target, source in preceding.items()}
        self.following |= {join.upper: join.lower for join in structure.table_joins}
        self.preceding = {target: source for source, target in self.following.items()}
        self.owners = {link.source: link.target for link in structure.attachments}
        self.footnotes: dict[str, tuple[str, ...]] = {}  # the blocks that carry each one's mark
        for link in structure.footnotes:
            self.footnotes[link.source] = (*self.footnotes.get(link.source, ()), link.target)
        self.word_breaks = frozenset(structure.word_breaks)
        self.findings: list[Finding] = [*self._without_repeats(readings), *structure.findings]
        self.pictures = {name: data for reading in readings for name, data in reading.pictures.items()}
        # Only a figure that belongs elsewhere than where it stands needs its link.
        linked, starts = {link.source: link.target for link in structure.sections}, structure.document_starts
        self.sections = {
            block: linked[block]
            for block, above in self._under_headings()
            if linked.get(block, above) != above
            and bisect(starts, self.blocks[block].page) == bisect(starts, self.blocks[linked[block]].page)
        }
        self.deciders: dict[str, tuple[str, ...]] = {}
        for block, by in (
            *((d.block, d.by) for d in structure.relabels),
            *((d.block, d.by) for d in structure.heading_levels + structure.list_levels),
            *((d.source, d.by) for d in structure.text_joins + structure.attachments + structure.sections),
            *((d.upper, d.by) for d in structure.table_joins),
        ):
            self.credit(block, by)

    def _without_repeats(self, readings: Sequence[PageReading]) -> Iterator[Finding]:
        """What is in doubt about a running header is said once, not on every page."""
        seen = set()
        for finding in (finding for reading in readings for finding in reading.findings):
            block = self.blocks.get(finding.block or "")
            doubt = (finding.message, finding.readings)
            if not (block and block.kind in FURNITURE and finding.readings):
                yield finding
            elif doubt not in seen:
                seen.add(doubt)
                yield finding

    def copy(self) -> "EditableBlocks":
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def differences(self, other: "EditableBlocks") -> set[str]:
        """The blocks whose nodes would not be the same in both."""
        names: set[str] = set()
        for facts in ("blocks", "levels", "deciders", "following", "preceding", "table_joins", "footnotes"):
            ours, theirs = getattr(self, facts), getattr(other, facts)
            names.update(compress(ours, map(is_not, ours.values(), map(theirs.get, ours))))
            names.update(filterfalse(ours.__contains__, theirs))
        return names.union(
            *(editable.footnotes.get(name, ()) for editable in (self, other) for name in names)
        )

    def put(self, block: Block) -> None:
        """As the user changed it."""
        self.blocks[block.id] = block
        self.credit(block.id, USER)

    def credit(self, block: str, by: str) -> None:
        known = self.deciders.get(block, ())
        if by not in known:
            self.deciders[block] = tuple(sorted((*known, by)))

    def chain(self, block: str) -> list[str]:
        """The blocks that are joined with this one, from the first."""
        while block in self.preceding:
            block = self.preceding[block]
        chain = [block]
        while chain[-1] in self.following:
            chain.append(self.following[chain[-1]])
        return chain

    def join(self, first: str, second: str) -> None:
        self.cut_after(first)
        self.cut_before(second)
        self.following[first], self.preceding[second] = second, first

    def cut_before(self, block: str) -> None:
        if block in self.preceding:
            self.cut_after(self.preceding[block])

    def cut_after(self, block: str) -> None:
        if (rest := self.following.pop(block, None)) is None:
            return
        del self.preceding[rest]
        self.table_joins.pop(rest, None)
        if self.blocks[rest].kind is Kind.HEADING:
            self.levels[rest] = self.levels.get(self.chain(block)[0], 1)

    def unlink(self, block: str) -> None:
        """Drop the links that hold only for what the block was."""
        for links in (self.owners, self.sections):
            for source in [source for source, target in links.items() if block in (source, target)]:
                del links[source]
        self.footnotes.pop(block, None)

    def succeed(self, old: str, new: str) -> None:
        """Hand a block's level and links on to another."""

        def renamed(block: str) -> str:
            return new if block == old else block

        if old in self.levels:
            self.levels[new] = self.levels[old]
        self.owners = {renamed(caption): renamed(owner) for caption, owner in self.owners.items()}
        self.footnotes = {renamed(note): tuple(map(renamed, at)) for note, at in self.footnotes.items()}
        for first, second in ((self.preceding.get(old), old), (old, self.following.get(old))):
            if first and second:
                join = self.table_joins.get(second)
                self.join(renamed(first), renamed(second))
                if join:  # a new grid may have other rows, so none is dropped or rejoined unseen
                    self.table_joins[renamed(second)] = TableJoin(renamed(first), renamed(second), join.by)

    def add(self, block: Block, index: int) -> None:
        self.as_read[block.id] = self.blocks[block.id] = block
        self.order.insert(index, block.id)
        self.on_page[block.page] += (block.id,)

    def heading_level(self, block: str) -> int | None:
        starts_heading = self.blocks[block].kind is Kind.HEADING and block not in self.preceding
        return self.levels.get(block, 1) if starts_heading else None

    def _under_headings(self) -> Iterator[tuple[str, str | None]]:
        heading = None
        for block in self.order:
            heading = block if self.heading_level(block) else heading
            yield block, heading
