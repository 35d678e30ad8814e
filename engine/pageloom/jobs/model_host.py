"""The one process in which the models run, for all workers, from file to file."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from pageloom.errors import CancelledError, WorkerError
from pageloom.inference.roles import ROLES
from pageloom.jobs.host_process import HostProcess, HostRunner
from pageloom.jobs.questions import Generate, ModelFacts, WhichModels, Work
from pageloom.jobs.request import PATIENCE, Models, Setup
from pageloom.jobs.workers import Deferred
from pageloom.messages import Code

if TYPE_CHECKING:  # a conversion without models need not load them
    from pageloom.inference.backlog import Backlog
    from pageloom.inference.fallback import FallbackModel
    from pageloom.inference.protocol import Reply, Request
    from pageloom.jobs.models import Selection

Result = TypeVar("Result")

_LINGERING = 600.0  # seconds without a request, after which the models give back their memory
_TURN = 60.0  # seconds for which a model takes new requests, before another may run


class ModelHost:
    """Safe for any thread. The models take turns, and in each turn one serves all files that want it."""

    def __init__(self, background: bool = False) -> None:
        self._worker, self._closing, self._lock = HostProcess(background), Event(), Lock()
        self._calls: SimpleQueue[tuple[Callable[[], object], Future[Any]] | None] = SimpleQueue()
        self._thread: Thread | None = None
        self._selections: dict[Models, Selection] = {}
        self._backlogs: WeakKeyDictionary[FallbackModel, Backlog] = WeakKeyDictionary()

    def select(self, models: Models, cancel: Event | None = None) -> "Selection | None":
        """Raises UsageError if a model that was asked for cannot be used."""
        if not models.may_be_used:
            return None
        known = self._selections.get(models)
        return known or _await([self._submit(partial(self._select, models))], cancel).result()

    def _select(self, models: Models) -> "Selection":
        if models not in self._selections:
            self._selections = {**self._selections, models: self._choose(models)}
        return self._selections[models]

    def _choose(self, models: Models) -> "Selection":
        """Looking for a GPU starts its driver, and a faulty one must not cost the models on the CPU."""
        self._worker.avoids_gpu = models.device == "cpu"
        try:
            work: Work[Selection] = partial(Deferred("pageloom.jobs.hosted.choose"), models)
            return self._worker.run(self._worker.starting(work), None, PATIENCE, self._closing)
        except WorkerError as error:
            if models.device != "auto":
                raise
            logging.getLogger("pageloom").warning(Code.GPU_SEARCH_FAILED(cause=error.message))
            return self._choose(replace(models, device="cpu"))

    def setup(self, models: Models) -> Setup:
        return selection.setup if (selection := self.select(models)) else Setup()

    @property
    def memory(self) -> float:
        """The bytes of main memory that the models may take."""
        return max((selection.memory for selection in self._selections.values()), default=0)

    def generate(
        self, model: "FallbackModel", requests: Sequence["Request"], patience: float, cancel: Event
    ) -> list["Reply"]:
        from pageloom.inference.backlog import Backlog

        with self._lock:
            backlog = self._backlogs.setdefault(model, Backlog())
        tasks = backlog.add(requests)

        def take_turn() -> None:
            if not all(task.reply.done() for task in tasks):  # or they were part of an earlier turn
                backlog.start_turn(_TURN)
                model.serve(backlog, HostRunner(self._worker, patience, backlog, self._closing))

        try:
            turn: Future[Any] = self._submit(take_turn)
            for task in tasks:
                _await([task.reply, turn], cancel).result()
            return [task.reply.result() for task in tasks]
        finally:
            for task in tasks:
                task.reply.cancel()

    def forget(self) -> None:
        """Unload the models and choose afresh, once the requests that are waiting have been served."""
        self._selections = {}
        if self._thread:
            self._calls.put((self._rest, Future()))

    def _rest(self) -> None:
        self._worker.stop()
        self._selections = {}

    def _submit(self, function: Callable[[], Result]) -> Future[Result]:
        with self._lock:
            if self._closing.is_set():
                raise CancelledError
            if self._thread is None:
                self._thread = Thread(target=self._serve, daemon=True)
                self._thread.start()
            self._calls.put((function, future := Future[Result]()))
        return future

    def _serve(self) -> None:
        with self._worker:
            while True:
                try:
                    call = self._calls.get(timeout=_LINGERING)
                except Empty:
                    call = self._rest, Future()
                if call is None:
                    return
                try:
                    call[1].set_result(call[0]())
                except Exception as error:
                    call[1].set_exception(error)

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            self._calls.put(None)
        if self._thread:
            self._thread.join()


class ModelAccess:
    """Answers the questions about models for one file or box, whose workers all get the same ones."""

    def __init__(self, host: ModelHost, models: Models, patience: float, cancel: Event) -> None:
        self._host, self._models, self._patience, self._cancel = host, models, patience, cancel
        self._selection: Selection | None = None

    def has_turn(self, role: str, turn: str | None) -> bool:
        """Where the models do not fit in memory together, a file begins in the turn of the first."""
        if self._selection is None or self._selection.fit_together:
            return True
        return ROLES.index(role) <= ROLES.index(turn or next(iter(self._selection.models)))

    def answer(self, question: WhichModels | Generate) -> object:
        self._selection = self._selection or self._host.select(self._models, self._cancel)
        chosen = self._selection.models if self._selection else {}
        if isinstance(question, WhichModels):
            return {role: _facts(model) for role, model in chosen.items()}
        model = chosen[question.role]
        return self._host.generate(model, question.requests, self._patience, self._cancel), _facts(model)


def _facts(model: "FallbackModel") -> ModelFacts:
    return ModelFacts(partial(model.plan.identity, model.title), model.is_fast, model.batch_size)


def _await(futures: list[Future[Result]], cancel: Event | None) -> Future[Result]:
    """The first of them that is done."""
    while not wait(futures, 0.1, FIRST_COMPLETED).done:
        if cancel and cancel.is_set():
            raise CancelledError
    return next(future for future in futures if future.done())
