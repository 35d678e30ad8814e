"""The reader, the structurer and the summary writer of a conversion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pageloom.audit.document import audit_document
from pageloom.audit.page import audit_page
from pageloom.cores import usable_cores
from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.provenance import Maker, Provenance
from pageloom.document.model.reading import PageReading
from pageloom.document.model.structure import Structure
from pageloom.enrichment.writer import SummaryWriter
from pageloom.errors import InputError
from pageloom.fingerprint import fingerprint
from pageloom.inference.protocol import Model, Reply, Request
from pageloom.inference.roles import OVIS, POPO, SUMMARY
from pageloom.jobs.postponing import NotItsTurn
from pageloom.jobs.questions import Ask, Generate, ModelFacts, WhichModels
from pageloom.jobs.request import Models
from pageloom.messages import Code
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.reader import Reader
from pageloom.reading.remarks import with_remarks
from pageloom.scripts import scripts_of
from pageloom.sources.source import Source, open_source
from pageloom.structure.rules import RuleStructurer
from pageloom.structure.structurer import Structurer, build_structure

_RUNTIMES = "pageloom.inference.planning"  # which imports each of them


@dataclass(frozen=True)
class Tools:
    reader: Reader = field(default_factory=BuiltinReader)
    structurer: Structurer = field(default_factory=RuleStructurer)
    summary_writer: SummaryWriter | None = None
    structurer_required: bool = False

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance(
            _maker(self.reader, with_remarks.__module__, audit_page.__module__),
            _maker(self.structurer, build_structure.__module__, audit_document.__module__),
        )

    def with_rules(self) -> "Tools":
        return replace(self, structurer=RuleStructurer())


def _maker(tool: Reader | Structurer, *shared: str) -> Maker:
    modules = (type(tool).__module__, *shared, *[_RUNTIMES] * (tool.name in (OVIS, POPO)))
    return Maker(tool.name, modules, fingerprint(*modules), tool.settings)


def tools_with(found: Mapping[str, Model], models: Models, workers: int = 1) -> Tools:
    """Each model's code is imported only if it is used, to spare most conversions the time."""
    builtin = BuiltinReader(scripts_of(models.languages))
    tools = Tools(builtin, structurer_required=models.requires(POPO))
    if OVIS in found:
        from pageloom.reading.ovis.reader import OvisReader

        tools = replace(tools, reader=OvisReader(found[OVIS], models.reader == OVIS, workers, builtin))
    if POPO in found:
        from pageloom.structure.popo.asking import Scope
        from pageloom.structure.popo.structurer import PopoStructurer

        scope = Scope.EVERYTHING if models.structure == POPO else Scope.DOUBTS
        tools = replace(tools, structurer=PopoStructurer(found[POPO], scope=scope))
    return replace(tools, summary_writer=SummaryWriter(found[SUMMARY])) if SUMMARY in found else tools


def hosted_tools(models: Models, ask: Ask) -> Tools:
    """For a worker, whose models are in the host process."""
    found = {role: _HostedModel(role, facts, ask) for role, facts in ask(WhichModels()).items()}
    return tools_with(found, models, usable_cores())


class _HostedModel:
    def __init__(self, role: str, facts: ModelFacts, ask: Ask) -> None:
        self._role, self._identify, self._ask = role, facts.identify, ask
        self.is_fast, self.batch_size = facts.is_fast, facts.batch_size

    @cached_property
    def identity(self) -> str:
        return self._identify()

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        if (answer := self._ask(Generate(self._role, list(requests)))) is None:
            raise NotItsTurn(self._role)
        replies, facts = answer
        self.is_fast, self.batch_size = facts.is_fast, facts.batch_size  # it may have stepped down
        return list(replies)


def open_input(path: Path, result: Path | None, password: str | None, tools: Tools) -> tuple[Source, Tools]:
    """Another tool's `result` takes the reader's place; `path` is then its original, or itself."""
    if result is None:
        return open_source(path, password), tools
    from pageloom.reading.imports.reader import ImportReader  # slow to load, and seldom needed

    reader = ImportReader(result)
    if path != result:
        return reader.checked(open_source(path, password)), replace(tools, reader=reader)
    if tools.structurer_required:
        raise InputError(Code.POPO_NEEDS_PAGES())
    return reader.blank_source(), replace(tools, reader=reader).with_rules()


def audited_structure(pages: Sequence[PageReading], source: Source, tools: Tools) -> Structure:
    """The audit's findings are stored with it, so that they can be settled like any others."""
    structure = build_structure(pages, source, tools.structurer)
    found = audit_document(assemble(source.origin, pages, structure))
    return replace(structure, findings=(*structure.findings, *found))
