"""Puts a subtask's questions to the model, and notes those that the rules had to answer."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import islice
from typing import TypeVar

from PIL import Image

from pageloom.document.model.findings import Answer, Finding, FindingKind
from pageloom.document.model.reading import Block
from pageloom.inference.protocol import Model, Reply, Request, Stop
from pageloom.inference.qwen import fit_image
from pageloom.messages import Code, Message
from pageloom.sources.source import Source
from pageloom.structure.context import Context
from pageloom.structure.popo import wire
from pageloom.structure.popo.chunking import Budget, reply_tokens
from pageloom.structure.popo.stitch import stitch
from pageloom.structure.popo.wire import PromptLine, UnusableReplyError

T = TypeVar("T")
Chunk = list[PromptLine]

POPO = "popo"
DOUBT_SECONDS = 120.0  # of the model's work on the doubts of one file
_DOUBT_PIXELS = 768**2  # of the image for one of them
_LEAST_PIXELS = 3136
_QUESTIONS = {
    wire.TITLES: Code.TITLES_UP_TO,
    wire.TRUNCATION: Code.TRUNCATION_UP_TO,
    wire.ASSOCIATION: Code.ASSOCIATION_UP_TO,
}


class Scope(Enum):
    DOUBTS = auto()  # only what the rules or the audit are unsure of, for a limited time
    EVERYTHING = auto()
    UNAIDED = auto()  # everything, and nothing stands in for a missing or wrong answer: for scoring the model


class Asker:
    def __init__(self, model: Model, budget: Budget, scope: Scope, context: Context, source: Source) -> None:
        self._model, self.scope, self._context, self._source = model, scope, context, source
        self._seconds_left = DOUBT_SECONDS if scope is Scope.DOUBTS else None
        self.budget = replace(budget, pixels=_DOUBT_PIXELS) if scope is Scope.DOUBTS else budget
        self._numbers = {block.id: number for number, block in enumerate(context.blocks)}
        self.findings: list[Finding] = []
        self.has_answers = False
        self.breaks: set[str] = set()  # asked about: each text before a break, and each table after one

    def item(self, block: Block, content: str, kind: str = "") -> PromptLine:
        return PromptLine(self._numbers[block.id], block, content, kind)

    def replies(self, requests: Iterable[Request]) -> Iterator[Reply]:
        """They end once the time is up. A request is made only when due, since that renders pages."""
        waiting = iter(requests)
        while self._seconds_left is None and (batch := list(islice(waiting, 2 * self._model.batch_size))):
            self.has_answers = True
            yield from self._model.generate(batch)
        while self._seconds_left and (request := next(waiting, None)):
            (reply,) = self._model.generate([replace(request, seconds=self._seconds_left)])
            self._seconds_left = 0 if reply.stop is Stop.TIME else max(self._seconds_left - reply.seconds, 0)
            if reply.stop is not Stop.TIME:
                self.has_answers = True
                yield reply

    def by_chunk(
        self,
        task: str,
        chunks: Sequence[Chunk],
        draft: Callable[[Chunk], str],
        parse: Callable[[str, set[int]], T],
    ) -> Iterator[tuple[Chunk, T | None]]:
        """None for a chunk without a usable answer. `draft` is the rules' answer, which speeds decoding."""
        grammar = wire.LEVEL_GRAMMAR if task == wire.TITLES else wire.LINK_GRAMMAR
        requests = (
            Request(
                wire.prompt(task, each), self._image(each), reply_tokens(each), grammar, draft=draft(each)
            )
            for each in chunks
        )
        for chunk, reply in zip(chunks, self.replies(requests), strict=False):
            try:
                yield chunk, parse(usable_text(reply), {item.number for item in chunk})
            except UnusableReplyError as error:
                self.note_fallback(_QUESTIONS[task](page=chunk[-1].block.page), error.message, chunk[0].block)
                yield chunk, None

    def note_fallback(self, question: Message, cause: Message, block: Block) -> None:
        message = Code.POPO_FELL_BACK(question=question, cause=cause)
        self.findings.append(Finding(FindingKind.MODEL_FALLBACK, message, block.page, block.id))

    def note_disagreement(
        self, block: Block, subject: Message, popo: str, rules: str, answer: Answer | None
    ) -> None:
        if popo != rules:
            message = Code.POPO_DIFFERS(subject=subject)
            self.findings.append(
                Finding(
                    FindingKind.STRUCTURERS_DISAGREE, message, block.page, block.id, (popo, rules), answer
                )
            )

    def _image(self, chunk: Chunk) -> Image.Image:
        pages = (self._context.pages[number] for number in sorted({item.block.page for item in chunk}))
        return fit_image(stitch(self._source, pages), _LEAST_PIXELS, self.budget.pixels)


def usable_text(reply: Reply) -> str:
    if reply.fault:
        raise UnusableReplyError(reply.fault)
    return reply.text
