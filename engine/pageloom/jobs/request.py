"""What a conversion is asked to do. These values cross to the worker processes."""

from dataclasses import dataclass, field

from pageloom.errors import UsageError
from pageloom.export.formats import check_formats
from pageloom.inference.addresses import host_of, is_address
from pageloom.jobs.page_ranges import PageRanges

CHOICES = {
    "reader": ("auto", "builtin", "ovis"),
    "structure": ("auto", "rules", "popo"),
    "device": ("auto", "cuda", "cpu"),
    "runtime": ("auto", "llama", "transformers"),
    "summaries": ("auto", "extractive", "model"),
}
PATIENCE = 300.0  # seconds without progress after which a worker is taken to hang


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

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise UsageError(f"{name} must be one of {', '.join(choices)}")

    @property
    def servers(self) -> list[str]:
        """The hosts to which pages or text would be sent."""
        roles = (
            (self.reader, self.ocr_model),
            (self.structure, self.structure_model),
            (self.summaries, self.summary_model),
        )
        used = (source for wish, source in roles if source and wish not in ("builtin", "rules", "extractive"))
        return list(dict.fromkeys(host_of(source) for source in used if is_address(source)))


@dataclass(frozen=True)
class Setup:
    """What those options come to here: each model's title, or None for the built-in reader and the rules."""

    reader: str | None = None
    structurer: str | None = None
    on_gpu: bool = False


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

    def __post_init__(self) -> None:
        if self.formats or not self.keep:
            check_formats(self.formats)
