"""What the work on a file tells the queue, and asks of it. These values cross between processes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from pageloom.document.model.reading import PageReading
from pageloom.library.conversions import ConversionRecord
from pageloom.messages import Message

if TYPE_CHECKING:  # which would load Pillow into processes that never see a picture
    from pageloom.inference.protocol import Reply, Request

Result = TypeVar("Result")
Ask = Callable[[Any], Any]  # waits for the answer
Work = Callable[[Ask], Result]


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    activity: Message | None = None


@dataclass(frozen=True)
class Opening:
    """What is needed to clean up after the worker, should it be lost over this file."""

    sha256: str
    record: ConversionRecord


@dataclass(frozen=True)
class OfferPages:
    """Puts a file's pages into the queue. `helper` lets another worker read some."""

    pages: list[int]
    helper: Work[None] | None


@dataclass(frozen=True)
class TakePages:
    """From the worker that has the file. The answer is a Share, which is empty once all are read."""

    most: int


@dataclass(frozen=True)
class SwapPages:
    """From a helper: what it has read, for more to read. The answer is a Share without readings."""

    readings: list[PageReading]
    most: int


@dataclass(frozen=True)
class Share:
    pages: list[int]  # to read now
    readings: list[PageReading]  # that helpers have made
    threads: int  # worth using meanwhile


@dataclass(frozen=True)
class WhichModels:
    """The answer has a ModelFacts for each role that a model fills."""


@dataclass(frozen=True)
class ModelFacts:
    identify: Callable[[], str]
    is_fast: bool
    batch_size: int


@dataclass(frozen=True)
class Generate:
    """The answer has a Reply for each request, and the ModelFacts that hold from then on.

    It is None if the model must wait for its turn in memory.
    """

    role: str
    requests: "list[Request]"


@dataclass(frozen=True)
class Postponed:
    """What work ends in when it must wait for a model's turn. `sequel` finishes it."""

    role: str
    sequel: Work[object]
    size: int  # bytes that the sequel holds


@dataclass(frozen=True)
class Served:
    """From the process of the models, many times a second. The answer is Orders."""

    steps: int  # that the models have taken so far
    replies: "dict[int, Reply]" = field(default_factory=dict)  # by the number of the request


@dataclass(frozen=True)
class Orders:
    requests: "dict[int, Request]" = field(default_factory=dict)
    unwanted: list[int] = field(default_factory=list)
