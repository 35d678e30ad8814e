"""Training examples for the four subtasks.

The engine's own structurer is run with the labels in the model's place,
so prompts and pictures are exactly those of inference.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from pageloom.document.model.structure import TableJoin
from pageloom.document.model.table import Table
from pageloom.inference.protocol import Reply, Request, Stop
from pageloom.structure.popo import table_wire, wire
from pageloom.structure.popo.asking import Scope
from pageloom.structure.popo.chunking import Budget
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.structurer import build_structure
from pageloom_training.labelled import Labelled, Shelved, Subtask

_TASKS = {wire.TITLES: Subtask.TITLES, wire.TRUNCATION: Subtask.JOINS, wire.ASSOCIATION: Subtask.LINKS}


def subtask_of(request: Request) -> Subtask:
    return _TASKS.get(request.prompt.removeprefix("<image>\n").partition(":")[0], Subtask.TABLES)


def exchanges(document: Shelved, budget: Budget) -> list[tuple[Request, str]]:
    labelled = document.load()
    oracle = Oracle(labelled)
    build_structure(labelled.readings, document.source(), PopoStructurer(oracle, budget, Scope.UNAIDED))
    return [
        (request, reply) for request, reply in oracle.exchanges if subtask_of(request) in labelled.subtasks
    ]


class Oracle:
    identity, is_fast, batch_size = "labels", True, 1

    def __init__(self, labelled: Labelled) -> None:
        blocks, truth = [block for reading in labelled.readings for block in reading.blocks], labelled.truth
        numbers = {block.id: number for number, block in enumerate(blocks)}
        self._levels = {numbers[level.block]: level.level for level in truth.heading_levels}
        self._links = {
            task: {numbers[link.source]: numbers[link.target] for link in links}
            for task, links in (
                (Subtask.JOINS, truth.text_joins),
                (Subtask.LINKS, truth.attachments + truth.sections),
            )
        }
        # A table's prompt names no block, so each one that could be asked is worked out beforehand.
        joins, tables = {join.lower: join for join in truth.table_joins}, [b for b in blocks if b.table]
        self._tables = {
            table_wire.prompt(upper.table, lower.table, repeated): _table_reply(
                joins.get(lower.id), lower.table, repeated
            )
            for upper, lower in pairwise(tables)
            if upper.table and lower.table and upper.page != lower.page
            for repeated in range(min(lower.table.row_count, 5) + 1)
        }
        self.exchanges: list[tuple[Request, str]] = []

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        answered = [(request, self._answer(request)) for request in requests]
        self.exchanges += answered
        return [Reply(text=text, stop=Stop.END) for _, text in answered]

    def _answer(self, request: Request) -> str:
        task, asked = subtask_of(request), [int(n) for n in re.findall(r"<\|id\|>(\d+)", request.prompt)]
        if task is Subtask.TABLES:
            return self._tables[request.prompt]
        if task is Subtask.TITLES:  # each chunk counts from its own top
            top = min((self._levels[n] for n in asked if n in self._levels), default=1)
            return wire.level_reply(
                {n: self._levels[n] - top + 1 if n in self._levels else wire.NOT_A_TITLE for n in asked}
            )
        return wire.link_reply((n, target) for n in asked if (target := self._links[task].get(n)) in asked)


def _table_reply(join: TableJoin | None, lower: Table, repeated: int) -> str:
    if join is None:
        return "[]"
    return str([int(cell.column in join.cut_columns) for cell in lower.visible_in(repeated)] or [0])
