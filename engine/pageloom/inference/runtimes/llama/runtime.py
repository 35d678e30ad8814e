"""Decodes several replies together, and starts the next as soon as one ends."""

import codecs
import ctypes
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import NamedTuple

import llama_cpp as llama
import numpy as np
from llama_cpp import mtmd_cpp as mtmd
from numpy.typing import NDArray

from pageloom.cores import usable_cores
from pageloom.inference import progress
from pageloom.inference.backlog import Backlog, Task
from pageloom.inference.drafting import Drafter, cpu_cost, gpu_cost, guess_together, longest_guess
from pageloom.inference.protocol import OutOfMemoryError, Reply, Request, Stop, Token
from pageloom.inference.runtime import Runtime
from pageloom.inference.runtimes.llama.choosing import choose
from pageloom.inference.runtimes.llama.library import Handle, failure, own
from pageloom.inference.runtimes.llama.weights import Weights

_STEP_TOKENS = 512


@dataclass
class _Sequence:
    """A reply that is being written."""

    number: int  # in llama.cpp's memory
    task: Task
    drafter: Drafter
    owned: ExitStack = field(default_factory=ExitStack)
    grammar: Handle = None
    reply: Reply = field(default_factory=Reply)
    decoder: codecs.IncrementalDecoder = field(
        default_factory=lambda: codecs.getincrementaldecoder("utf-8")("replace")
    )
    written: list[int] = field(default_factory=list)
    most: int = 0  # tokens
    last: int = 0  # the token that was chosen, and is not yet decoded
    position: int = 0  # of that token


class _Run(NamedTuple):
    """Tokens of one sequence in a step."""

    number: int
    position: int
    tokens: Sequence[int]


def _key(request: Request) -> int:
    return hash((request.prompt, request.draft))


class LlamaRuntime(Runtime):
    def __init__(self, weights: Path, projector: Path | None, on_gpu: bool, context_size: int) -> None:
        self._on_gpu, self._context_size = on_gpu, context_size
        self._cancel, self._batch_size = Event(), 0
        self._starting: Task | None = None
        self._interrupted: dict[int, list[int]] = {}
        self._on_text_step = llama.ggml_abort_callback(lambda data: self._is_cancelled())
        with ExitStack() as owned:
            self._weights = Weights(weights, projector, on_gpu, self._is_cancelled, owned)
            batch = llama.llama_batch_init(_STEP_TOKENS, 0, 1)
            self._batch = own(owned, batch, llama.llama_batch_free, "make a batch")
            self._context_owner = owned.enter_context(ExitStack())
            self._owned = owned.pop_all()

    def _is_cancelled(self) -> bool:
        """llama.cpp asks between its steps, which also shows that it is getting on."""
        progress.advance()
        return self._cancel.is_set() or (self._starting is not None and self._starting.reply.done())

    def close(self) -> None:
        self._owned.close()

    def serve(self, backlog: Backlog, batch_size: int, cancel: Event) -> None:
        self._cancel = cancel
        self._make_context(batch_size)
        sequences: dict[int, _Sequence] = {}
        try:
            while sequences or (backlog.has_work and not cancel.is_set()):
                free = [number for number in range(batch_size) if number not in sequences]
                if free and not cancel.is_set() and (tasks := backlog.take(1)):
                    sequences[free[0]] = _Sequence(free[0], tasks[0], self._drafter(tasks[0].request))
                    self._start(sequences[free[0]])
                elif sequences:
                    self._step([sequences[number] for number in sorted(sequences)])
                for ended in [each for each in sequences.values() if each.reply.stop]:
                    sequences.pop(ended.number).owned.close()
                    ended.task.finish(ended.reply)
            self._interrupted.clear()
        except OutOfMemoryError:
            self._interrupted |= {_key(each.task.request): each.written for each in sequences.values()}
            raise
        finally:
            for sequence in sequences.values():
                sequence.owned.close()

    def _drafter(self, request: Request) -> Drafter:
        """What was written before memory ran out is the best draft for the second try."""
        draft = self._weights.tokens(request.draft, is_prompt=False)
        written = self._interrupted.pop(_key(request), []) if draft and self._interrupted else []
        return Drafter(written + draft)

    def _make_context(self, batch_size: int) -> None:
        if batch_size == self._batch_size:
            return
        self._context_owner.close()
        self._batch_size = 0
        settings, guesses = llama.llama_context_default_params(), longest_guess(batch_size)
        settings.n_seq_max, settings.n_ctx = batch_size, batch_size * (self._context_size + guesses)
        settings.n_batch = settings.n_ubatch = _STEP_TOKENS
        settings.n_outputs_max = batch_size * (1 + guesses)
        settings.n_threads = settings.n_threads_batch = usable_cores()
        settings.offload_kqv = settings.op_offload = self._on_gpu
        settings.n_rs_seq = guesses  # copies of the recurrent state, to go back to after a wrong guess
        settings.abort_callback = self._on_text_step
        context = llama.llama_init_from_model(self._weights.model, settings)
        self._context = own(self._context_owner, context, llama.llama_free, "make a context")
        self._batch_size = batch_size

    def _start(self, sequence: _Sequence) -> None:
        request = sequence.task.request
        sequence.task.begin()
        self._forget(sequence.number, 0)
        self._starting = sequence.task
        try:
            read = self._read_prompt if self._weights.vision else self._read_text_prompt
            length, end = read(request, sequence.number)
        finally:
            self._starting = None
        sequence.most, sequence.position = min(request.max_tokens, self._context_size - length), end - 1
        if request.grammar is not None:
            sequence.grammar = self._weights.grammar(request.grammar, sequence.owned)
        self._write(sequence, -1, [])

    def _read_prompt(self, request: Request, number: int) -> tuple[int, int]:
        """Its length in tokens, and the next position, which with an image is far smaller."""
        with ExitStack() as owned:
            chunks = self._weights.chunks(request, owned)
            length, end = mtmd.mtmd_helper_get_n_tokens(chunks), llama.llama_pos()
            if length < self._context_size and not self._is_cancelled():
                status = mtmd.mtmd_helper_eval_chunks(
                    self._weights.vision,
                    self._context,
                    chunks,
                    0,
                    number,
                    _STEP_TOKENS,
                    True,
                    ctypes.byref(end),
                )
                if status and not self._is_cancelled():
                    raise failure("read the prompt")
        return length, end.value

    def _read_text_prompt(self, request: Request, number: int) -> tuple[int, int]:
        tokens = self._weights.tokens(self._weights.chat("", request.prompt), is_prompt=True)
        for start in range(0, len(tokens) if len(tokens) < self._context_size else 0, _STEP_TOKENS):
            self._decode([_Run(number, start, tokens[start : start + _STEP_TOKENS])], every_answer=False)
        return len(tokens), len(tokens)

    def _step(self, sequences: list[_Sequence]) -> None:
        """Tokens guessed from the drafts are scored too, and stand for as long as they are best."""
        drafters, cost = [each.drafter for each in sequences], gpu_cost if self._on_gpu else cpu_cost
        guesses = guess_together(drafters, cost, longest_guess(self._batch_size))
        pairs = list(zip(sequences, guesses, strict=True))
        self._decode(
            [_Run(s.number, s.position, [s.last, *guessed]) for s, guessed in pairs], every_answer=True
        )
        for index, (sequence, guessed) in enumerate(pairs):
            self._write(sequence, index * (1 + len(guessed)), guessed)

    def _write(self, sequence: _Sequence, first_answer: int, guessed: list[int]) -> None:
        reply = sequence.reply
        if self._cancel.is_set() or sequence.task.reply.done():  # what was computed since may be cut off
            reply.stop = Stop.CANCELLED
            return
        for answer, guess in enumerate([*guessed, None], first_answer):
            if len(reply.tokens) >= sequence.most:
                reply.stop = Stop.LENGTH
                return
            token, probability = self._choose(sequence, answer)
            if (piece := self._weights.piece(token)) is None:
                reply.stop = Stop.END
                return
            reply.add(Token(sequence.decoder.decode(piece), probability), sequence.task.request)
            sequence.drafter.follow(token)
            sequence.written.append(token)
            sequence.last, sequence.position = token, sequence.position + 1
            if reply.stop or guess is None:
                return
            if token != guess:
                self._forget(sequence.number, sequence.position)
                return

    def _choose(self, sequence: _Sequence, answer: int) -> tuple[int, float]:
        return choose(self.next_logits(answer), sequence.grammar)

    def next_logits(self, answer: int = -1) -> NDArray[np.float32]:
        logits = llama.llama_get_logits_ith(self._context, answer)
        return np.ctypeslib.as_array(logits, (self._weights.vocabulary_size,))

    def _forget(self, number: int, position: int) -> None:
        """All of the sequence from there on."""
        if not llama.llama_memory_seq_rm(llama.llama_get_memory(self._context), number, position, -1):
            raise failure("take back a wrong guess")

    def _decode(self, runs: Sequence[_Run], every_answer: bool) -> None:
        """With logits for every token, or for the last alone."""
        batch, index = self._batch, 0
        for run in runs:
            for position, token in enumerate(run.tokens, run.position):
                batch.token[index], batch.pos[index], batch.logits[index] = token, position, every_answer
                batch.n_seq_id[index], batch.seq_id[index][0] = 1, run.number
                index += 1
        batch.n_tokens, batch.logits[index - 1] = index, True
        if llama.llama_decode(self._context, batch) and not self._is_cancelled():
            raise failure("decode")
