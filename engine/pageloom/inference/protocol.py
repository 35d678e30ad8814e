"""Image and prompt in; streamed text, token probabilities and a stop reason out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from PIL import Image

from pageloom.errors import ModelError
from pageloom.inference import progress
from pageloom.messages import Code, Message


class Stop(StrEnum):
    END = "end"  # the only one after which the text is complete
    LENGTH = "length"
    TIME = "time"
    WATCHER = "watcher"
    CANCELLED = "cancelled"
    ERROR = "error"


class OutOfMemoryError(ModelError):
    pass


class OutageError(ModelError):
    """A server is down or overloaded, which may pass."""


@dataclass(frozen=True)
class Needs:
    context_size: int  # tokens
    working_memory: int  # bytes for one request, beside the weights
    request_memory: int  # bytes for each further one in a batch
    quantization: str


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # empty while a character is incomplete
    probability: float | None = None


@dataclass(frozen=True)
class Request:
    """One user message: the image, already at the size that the model should see, then the prompt."""

    prompt: str
    image: Image.Image | None = None
    max_tokens: int = 1024
    grammar: str | None = None  # GBNF, followed where the runtime can
    watcher: Callable[["Reply"], bool] | None = None  # sees the reply after each token; True stops it
    draft: str = ""  # a guess at the reply, which can speed it up but never changes it
    seconds: float | None = None  # of the model's work, after which it is given up


@dataclass
class Reply:
    tokens: list[Token] = field(default_factory=list)
    text: str = ""
    stop: Stop | None = None
    error: Message | None = None
    seconds: float = 0  # that the model worked on it

    @property
    def fault(self) -> Message | None:
        """Why the text is not complete, if it is not."""
        reasons = {
            Stop.LENGTH: Code.REPLY_CUT_SHORT(),
            Stop.TIME: Code.TIMED_OUT(),
            Stop.WATCHER: Code.REPLY_LOOPED(),
        }
        return (
            None
            if self.stop is Stop.END
            else self.error or reasons.get(self.stop or Stop.ERROR, Code.REPLY_CANCELLED())
        )

    def add(self, token: Token, request: Request) -> None:
        progress.advance()
        self.tokens.append(token)
        self.text += token.text
        if request.watcher and request.watcher(self):
            self.stop = Stop.WATCHER


@dataclass(frozen=True)
class SelfTest:
    """A question with a known answer. A faulty GPU back end gives garbage, not an error."""

    request: Request
    passes: Callable[[str], bool]


class Model(Protocol):
    """What a reader or structurer holds: a runtime that is loaded when needed and replaced when it fails."""

    @property
    def identity(self) -> str:
        """Which weights, and what runs them. A server is asked, and so may raise ModelError."""

    @property
    def is_fast(self) -> bool:
        """On a GPU or a server, where every page can be afforded."""

    @property
    def batch_size(self) -> int: ...

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        """Once no way of running it is left, a model that the user asked for raises ModelError.

        One that `auto` chose gives replies with an error and no stop, so that the work goes on without it.
        """
