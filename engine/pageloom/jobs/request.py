"""What a conversion is asked to do. These values cross to the worker processes."""

import os
from dataclasses import dataclass, field
from enum import Enum, auto

from pageloom.errors import UsageError, check_type
from pageloom.export.formats import FORMATS, check_formats
from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.home import models_folder
from pageloom.inference.addresses import host_of, is_address
from pageloom.inference.roles import OVIS, POPO, ROLES, SUMMARY
from pageloom.jobs.page_ranges import PageRanges
from pageloom.library.entry import Output
from pageloom.messages import Code
from pageloom.scripts import scripts_of

CHOICES = {
    "reader": ("auto", "builtin", "ovis"),
    "structure": ("auto", "rules", "popo"),
    "device": ("auto", "cuda", "cpu"),
    "runtime": ("auto", "llama", "transformers"),
    "summaries": ("auto", "extractive", "model"),
}
_ASKING_FOR = {OVIS: "ovis", POPO: "popo", SUMMARY: "model"}
PATIENCE = 300.0  # seconds without progress after which a worker or a model is taken to hang


@dataclass(frozen=True)
class Models:
    """The command line's options of the same names. A model is a folder or a server's `/v1` address."""

    reader: str = "auto"
    structure: str = "auto"
    device: str = "auto"
    runtime: str = "auto"
    ocr_model: str | None = None
    structure_model: str | None = None
    summaries: str = "auto"
    summary_model: str | None = None
    languages: str | None = None  # of scans, as in "ru,en"; otherwise their scripts are detected

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(Code.UNKNOWN_CHOICE(name=name, choices=", ".join(choices)))
        for name in ("ocr_model", "structure_model", "summary_model"):
            check_type(name, place := getattr(self, name), str | os.PathLike | None, "a path or an address")
            object.__setattr__(self, name, place and os.fspath(place))
        check_type("languages", self.languages, str | None, 'text such as "ru,en"')
        scripts_of(self.languages)

    def for_role(self, role: str) -> tuple[str, str | None]:
        """The choice that was made for it, and any folder or address that was given."""
        return {
            OVIS: (self.reader, self.ocr_model),
            POPO: (self.structure, self.structure_model),
            SUMMARY: (self.summaries, self.summary_model),
        }[role]

    def allows(self, role: str) -> bool:
        return self.for_role(role)[0] in ("auto", _ASKING_FOR[role])

    def requires(self, role: str) -> bool:
        wish, source = self.for_role(role)
        return wish == _ASKING_FOR[role] or (wish == "auto" and bool(source))

    def built_in(self) -> "Models":
        return Models("builtin", "rules", summaries="extractive", languages=self.languages)

    @property
    def may_be_used(self) -> bool:
        """If not, nothing about models need be loaded."""
        return any(self.requires(r) or (self.allows(r) and (models_folder() / r).exists()) for r in ROLES)

    @property
    def servers(self) -> list[str]:
        """The hosts to which pages or text would be sent."""
        used = (self.for_role(role)[1] for role in ROLES if self.allows(role))
        return list(dict.fromkeys(host_of(source) for source in used if source and is_address(source)))


@dataclass(frozen=True)
class Setup:
    """What those options come to here: each model's title, or None for the built-in reader and the rules."""

    reader: str | None = None
    structurer: str | None = None
    on_gpu: bool = False


class Clash(Enum):
    """What is done where a file is in the way of a library document's."""

    KEEP_BOTH = auto()
    REPLACE = auto()
    ASK = auto()  # the outcome lists it as blocked


@dataclass(frozen=True)
class Request:
    models: Models = field(default_factory=Models)
    formats: tuple[str, ...] = ("md",)
    pages: PageRanges = field(default_factory=PageRanges)
    password: str | None = field(default=None, repr=False)
    keep: bool = False
    overwrite: bool = False
    again: bool = False
    timeout: float = PATIENCE
    reads: bool = True  # otherwise the library's reading is written as it is
    options: ExportOptions = USUAL_OPTIONS
    gathers: bool = False  # the outcome brings the tables along, for a workbook of many files
    outputs: tuple[Output, ...] = ()  # in place of `formats`: files that the job's entry keeps track of
    clash: Clash = Clash.KEEP_BOTH
    is_second_look: bool = False  # by the models, at an entry that the user may be working on

    def __post_init__(self) -> None:
        if self.formats or not (self.keep or self.gathers or self.outputs):
            check_formats(self.formats)

    @property
    def _all_formats(self) -> tuple[str, ...]:
        return (*self.formats, *(output.format for output in self.outputs))

    @property
    def may_make_workbook(self) -> bool:
        return self.keep or self.gathers or "xlsx" in self._all_formats

    @property
    def wants_summaries(self) -> bool:
        return self.keep or any(FORMATS[name].has_summaries for name in self._all_formats)
