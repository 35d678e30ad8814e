"""Scores a structurer: on labelled documents, or on MinerU-Popo's own title benchmark."""

import glob
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path, PurePosixPath
from statistics import fmean

from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.findings import FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Kind, PageReading
from pageloom.document.model.structure import Link, Structure
from pageloom.errors import InputError
from pageloom.jobs.tools import Tools, open_input
from pageloom.structure.popo.asking import Scope
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.structurer import Structurer, build_structure
from pageloom_training.files import read_json
from pageloom_training.labelled import Shelved, Subtask, untagged
from pageloom_training.metrics.retrieval import evidence_recall, flat_chunks, tree_chunks
from pageloom_training.metrics.titles import Title, title_teds
from pageloom_training.pairing import result_for

_CANDIDATE = re.compile(
    r"<\|id\|>(\d+)<\|page\|>(\d+)<\|box\|>([^<]+)<\|content\|>(.*?)(?=\n<\|id\|>|\Z)", re.DOTALL
)


class Tally:
    def __init__(self) -> None:
        self._values: dict[str, list[float]] = defaultdict(list)
        self._fallbacks = 0

    def add_links(self, name: str, truth: Sequence[Link], found: Sequence[Link]) -> None:
        true, claimed = ({(link.source, link.target) for link in links} for links in (truth, found))
        self._values[f"{name}_precision"] += [link in true for link in claimed]
        self._values[f"{name}_recall"] += [link in claimed for link in true]

    def add(
        self,
        readings: Sequence[PageReading],
        truth: Structure,
        found: Structure,
        subtasks: Sequence[Subtask],
        asked: Collection[str] | None = None,
    ) -> None:
        """Of the breaks in texts and tables, only those count that a model was `asked` about."""
        blocks = [block for reading in readings for block in reading.blocks]
        if Subtask.TITLES in subtasks:
            self._values["title_teds"].append(
                title_teds(_titles(blocks, truth, True), _titles(blocks, found, False))
            )
        if Subtask.JOINS in subtasks:
            joins = (
                [j for j in each.text_joins if asked is None or j.source in asked] for each in (truth, found)
            )
            self.add_links("join", *joins)
        if Subtask.LINKS in subtasks:
            self.add_links("link", truth.attachments + truth.sections, found.attachments + found.sections)
        true, claimed = (
            {join.lower: join.cut_columns for join in each.table_joins} for each in (truth, found)
        )
        breaks = [b.id for a, b in pairwise(block for block in blocks if block.table) if b.page == a.page + 1]
        unusable = [finding.block for finding in found.findings if finding.kind is FindingKind.MODEL_FALLBACK]
        for lower in (b for b in breaks if Subtask.TABLES in subtasks and (asked is None or b in asked)):
            is_right = (lower in true) == (lower in claimed) and lower not in unusable
            self._values["table_merge_accuracy"].append(is_right)
            self._values["cut_cell_accuracy"] += (
                [true[lower] == claimed[lower]] if lower in true.keys() & claimed else []
            )
        self._fallbacks += len(unusable)

    def add_recall(self, name: str, recall: float) -> None:
        self._values[name].append(recall)

    def summary(self) -> dict[str, float]:
        """`model_fallbacks` counts the model's replies that could not be used, and so scored nothing."""
        return {name: fmean(values) for name, values in self._values.items() if values} | {
            "model_fallbacks": self._fallbacks
        }


def _titles(blocks: Sequence[Block], structure: Structure, with_rejected: bool) -> list[Title]:
    levels = {level.block: level.level for level in structure.heading_levels}
    wanted = (b for b in blocks if b.id in levels or (with_rejected and b.kind is Kind.HEADING))
    return [Title(block.page, block.box, block.text, levels.get(block.id, -1)) for block in wanted]


def _unaided(structurer: Structurer) -> Structurer:
    """Or the rules would answer for a model that cannot."""
    return replace(structurer, scope=Scope.UNAIDED) if isinstance(structurer, PopoStructurer) else structurer


def evaluate_documents(documents: Sequence[Shelved], structurer: Structurer) -> dict[str, float]:
    tally, structurer = Tally(), _unaided(structurer)
    for document in documents:
        labelled, source = document.load(), document.source()
        found = build_structure(labelled.readings, source, structurer)
        asked = structurer.breaks if isinstance(structurer, PopoStructurer) else None
        tally.add(labelled.readings, labelled.truth, found, labelled.subtasks, asked)
        chunkings = {
            "tree": tree_chunks(assemble(source.origin, labelled.readings, found)),
            "flat": flat_chunks(labelled.readings),
        }
        for question in labelled.questions:
            for name, chunks in chunkings.items():
                tally.add_recall(f"evidence_recall_{name}", evidence_recall(chunks, question))
    return tally.summary() | {"documents": len(documents)}


@dataclass(frozen=True)
class _Turn:
    value: str


@dataclass(frozen=True)
class _Conversation:
    image: str
    conversations: tuple[_Turn, _Turn]


def evaluate_titles(truth: Path, originals: Path, results: Path | None, tools: Tools) -> dict[str, float]:
    """With `results`, another tool has read the pages. A document's bookmarks are not used."""
    scores = []
    for each in read_json(truth, list[_Conversation]):
        name = PurePosixPath(each.image).stem
        original = next(originals.rglob(f"{glob.escape(name)}.pdf"), None)
        if original is None:
            raise InputError(f"{originals} has no {name}.pdf")
        source, own = open_input(original, results and result_for(name, results), None, tools)
        source = replace(source, bookmarks=())
        readings = untagged(own.reader.read(source, range(1, source.page_count + 1)))
        found = build_structure(readings, source, _unaided(own.structurer))
        scores.append(
            title_teds(
                _benchmark_titles(each), _titles([b for r in readings for b in r.blocks], found, False)
            )
        )
    return {"title_teds": fmean(scores or [0]), "documents": len(scores)}


def _benchmark_titles(conversation: _Conversation) -> list[Title]:
    prompt, reply = (turn.value for turn in conversation.conversations)
    levels = dict(re.findall(r"<\|id\|>(\d+)<\|level\|>(-?\d+)", reply))
    titles = []
    for number, page, place, text in _CANDIDATE.findall(prompt):
        top, left, bottom, right = (float(value) / 1000 for value in place.split())
        titles.append(Title(int(page), Box(left, top, right, bottom), text, int(levels.get(number, -1))))
    return titles
