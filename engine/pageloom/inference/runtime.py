"""What runs a model's weights, here or on a server."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

from pageloom.inference.backlog import Backlog, Task
from pageloom.inference.protocol import Reply, Request, Stop


class Runtime(ABC):
    @abstractmethod
    def serve(self, backlog: Backlog, batch_size: int, cancel: Event) -> None:
        """Decode greedily until nothing waits, and drop each task whose reply is no longer wanted.

        A fault of one request is in its reply; a fault of the runtime is raised.
        """

    def generate(self, requests: Sequence[Request], cancel: Event) -> list[Reply]:
        """All at once."""
        tasks = (backlog := Backlog()).add(requests)
        self.serve(backlog, max(len(tasks), 1), cancel)
        return [task.reply.result() if task.reply.done() else Reply(stop=Stop.CANCELLED) for task in tasks]

    @abstractmethod
    def close(self) -> None: ...


class BatchRuntime(Runtime):
    """Its batch lasts as long as the longest reply, and so is made of like ones."""

    @abstractmethod
    def decode(self, requests: Sequence[Request], is_unwanted: Callable[[], bool]) -> list[Reply]: ...

    def serve(self, backlog: Backlog, batch_size: int, cancel: Event) -> None:
        while not cancel.is_set() and (tasks := backlog.take(batch_size, alike=True)):
            for task in tasks:
                task.begin()
            replies = self.decode([task.request for task in tasks], partial(_is_unwanted, tasks, cancel))
            for task, reply in zip(tasks, replies, strict=True):
                task.finish(reply)


def _is_unwanted(tasks: Sequence[Task], cancel: Event) -> bool:
    return cancel.is_set() or all(task.reply.done() for task in tasks)
