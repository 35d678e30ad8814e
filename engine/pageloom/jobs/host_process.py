"""The parent's end of the process in which the models run. `hosted` is the other."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from threading import Event
from typing import TYPE_CHECKING

from pageloom.errors import CancelledError, ModelError, WorkerError
from pageloom.jobs.questions import Orders, Result, Served, Work
from pageloom.jobs.request import PATIENCE
from pageloom.jobs.workers import Deferred, Patience, Worker

if TYPE_CHECKING:  # a conversion without models need not load them
    from pageloom.inference.backlog import Backlog, Task
    from pageloom.inference.planning import Plan
    from pageloom.inference.protocol import Reply

_CANCELLING = 5.0  # seconds that a model is given to stop, before its process is ended


class HostProcess(Worker):
    avoids_gpu = False  # its driver may be what crashed the last one

    def starting(self, work: Work[Result]) -> Work[Result]:
        """For work that may be the first to load a runtime."""
        return partial(Deferred("pageloom.jobs.hosted.without_vulkan"), work) if self.avoids_gpu else work


class HostRunner:
    """A crash or a standstill of the host is a failure of the plan, from which a model can step down."""

    def __init__(self, worker: HostProcess, patience: float, backlog: "Backlog", closing: Event) -> None:
        self._worker, self._patience, self._backlog, self._closing = worker, patience, backlog, closing

    def load(self, plan: "Plan") -> None:
        # Reading gigabytes from a slow disk shows no steps.
        work = self._worker.starting(partial(Deferred("pageloom.jobs.hosted.load"), plan))
        self._run(work, max(self._patience, PATIENCE))

    def serve(self, plan: "Plan", backlog: "Backlog") -> None:
        sent: dict[int, Task] = {}
        numbers = count()

        def orders(replies: "dict[int, Reply]") -> Orders:
            for number, reply in replies.items():
                sent.pop(number).finish(reply)
            unwanted = [number for number, task in sent.items() if task.reply.done()]
            for number in unwanted:
                del sent[number]
            new = {next(numbers): task for task in backlog.take(2 * plan.batch_size - len(sent))}
            sent.update(new)
            return Orders({number: task.request for number, task in new.items()}, unwanted)

        self._run(partial(Deferred("pageloom.jobs.hosted.serve"), plan), self._patience, orders)

    def unload(self, plan: "Plan") -> None:
        if self._worker.is_alive:
            with suppress(ModelError):  # then it went with its process
                self._run(partial(Deferred("pageloom.jobs.hosted.unload"), plan), self._patience)

    def _run(
        self, work: Work[None], seconds: float, orders: "Callable[[dict[int, Reply]], Orders] | None" = None
    ) -> None:
        patience, grace, seen = Patience(seconds), Patience(_CANCELLING), -1

        def answer(served: Served) -> Orders | None:
            nonlocal seen
            patience.check(has_advanced=served.steps != seen)
            grace.check(has_advanced=self._backlog.is_wanted)
            seen = served.steps
            return orders(served.replies) if orders else None

        try:
            self._worker.run(work, answer, seconds, self._closing)
        except WorkerError as error:
            if self._backlog.is_wanted:
                raise ModelError(error.message) from error
            raise CancelledError from error
