"""The requests that wait for a model or are under way, from whichever files they come."""

import math
import time
from collections.abc import Iterable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock, Timer

from pageloom.inference.protocol import Reply, Request, Stop


@dataclass(eq=False)
class Task:
    """Whoever no longer wants the reply cancels it."""

    request: Request
    reply: Future[Reply] = field(default_factory=Future)
    added: float = field(default_factory=time.monotonic)
    begun: float | None = None

    def begin(self) -> None:
        """The runtime has turned to it. The wait before that is no part of its time."""
        self.begun = time.monotonic()
        if self.request.seconds is not None:
            timer = Timer(self.request.seconds, self.finish, [Reply(stop=Stop.TIME)])
            timer.daemon = True
            self.reply.add_done_callback(lambda reply: timer.cancel())
            timer.start()

    def finish(self, outcome: Reply | Exception) -> None:
        if self.begun is not None and isinstance(outcome, Reply):
            outcome = replace(outcome, seconds=time.monotonic() - self.begun)
        with suppress(InvalidStateError):
            if isinstance(outcome, Exception):
                self.reply.set_exception(outcome)
            else:
                self.reply.set_result(outcome)


class Backlog:
    """Safe for any thread."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._waiting: list[Task] = []
        self._taken: list[Task] = []
        self._turn_ends = math.inf

    def add(self, requests: Iterable[Request]) -> list[Task]:
        tasks = [Task(request) for request in requests]
        with self._lock:
            self._waiting += tasks
        return tasks

    def start_turn(self, seconds: float) -> None:
        """What is added later than that waits for the next turn, so that another model gets one too."""
        self._turn_ends = time.monotonic() + seconds

    @property
    def has_work(self) -> bool:
        with self._lock:
            return bool(self._due())

    @property
    def is_wanted(self) -> bool:
        """Whether anyone still waits for a reply."""
        with self._lock:
            return bool(_open(self._taken + self._waiting))

    def take(self, most: int | None = None, alike: bool = False) -> list[Task]:
        """The oldest, or the oldest and those whose replies should be `alike` in length."""
        with self._lock:
            due = self._due()
            if due and alike:
                length = len(due[0].request.draft)
                due.sort(key=lambda task: abs(len(task.request.draft) - length))
            taken = due[:most]
            self._waiting = [task for task in _open(self._waiting) if task not in taken]
            self._taken = _open(self._taken) + taken
            return taken

    def put_back(self) -> None:
        """What was taken and not finished comes first again."""
        with self._lock:
            self._waiting, self._taken = _open(self._taken) + self._waiting, []

    def _due(self) -> list[Task]:
        return [task for task in _open(self._waiting) if task.added <= self._turn_ends]


def _open(tasks: list[Task]) -> list[Task]:
    return [task for task in tasks if not task.reply.done()]
