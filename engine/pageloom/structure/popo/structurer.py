"""Answers the four subtasks with MinerU-Popo."""

from dataclasses import dataclass, field, replace

from pageloom.document.assembly.editable_blocks import relabelled
from pageloom.document.model.reading import VISUALS
from pageloom.document.model.structure import Structure
from pageloom.inference.protocol import Model
from pageloom.sources.source import Source
from pageloom.structure.context import RULES, Context
from pageloom.structure.headings.deciding import decide_headings
from pageloom.structure.popo import links, tables, titles
from pageloom.structure.popo.asking import POPO, Asker, Scope
from pageloom.structure.popo.chunking import Budget
from pageloom.structure.rules import decide_links


@dataclass(frozen=True)
class PopoStructurer:
    """Where the model is fast, it is asked everything, whatever the scope."""

    model: Model
    budget: Budget = field(default_factory=Budget)
    scope: Scope = Scope.EVERYTHING
    breaks: set[str] = field(default_factory=set)  # those of the last document that were put to the model

    name = POPO

    @property
    def settings(self) -> str:
        return f"{self.model.identity}/{self.budget}/{self.scope.name}"

    def decide(self, context: Context, source: Source) -> Structure:
        scope = Scope.EVERYTHING if self.scope is Scope.DOUBTS and self.model.is_fast else self.scope
        asker = Asker(self.model, self.budget, scope, context, source)
        headings = decide_headings(context)
        if scope is not Scope.DOUBTS:
            headings = titles.decide_titles(context, headings, asker)
        settled = replace(context, blocks=relabelled(context.blocks, headings.demoted))
        ruled = decide_links(settled, headings)
        # The cheapest questions come first, since the time may run out.
        table_joins = tables.join_tables(settled, ruled, asker)
        text_joins = links.join_texts(settled, ruled, asker)
        ties = list(ruled.attachments + ruled.sections)
        if scope is Scope.DOUBTS:
            headings = titles.settle_ranks(context, headings, asker)
        else:
            ties = links.associate(settled, ties, {level.block for level in headings.levels}, asker)
        self.breaks.clear()
        self.breaks.update(asker.breaks)
        visuals = {block.id for block in settled.body if block.kind in VISUALS}
        still_ruled = {j.target for j in text_joins if j.by == RULES} | {
            j.lower for j in table_joins if j.by == RULES
        }
        return replace(
            ruled,
            structurer=POPO if asker.has_answers or scope is not Scope.DOUBTS else RULES,
            heading_levels=tuple(headings.levels),
            text_joins=tuple(text_joins),
            table_joins=tuple(table_joins),
            attachments=tuple(link for link in ties if link.source not in visuals),
            sections=tuple(link for link in ties if link.source in visuals),
            findings=(
                *asker.findings,
                *(finding for finding in ruled.findings if finding.block in still_ruled),
            ),
        )
