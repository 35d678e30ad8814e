"""The runtimes that this process holds. Each stays until it fails, or another needs its memory."""

import atexit
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Protocol

from pageloom.inference.backlog import Backlog
from pageloom.inference.planning import Plan, fit_together
from pageloom.inference.runtime import Runtime

_loaded: dict[str, tuple[Plan, Runtime]] = {}


def load(plan: Plan) -> Runtime:
    if plan.key not in _loaded:
        for other, _ in list(_loaded.values()):
            if not fit_together([plan, *(each for each, _ in _loaded.values())]):
                unload(other)
        _loaded[plan.key] = plan, plan.load()
    return _loaded[plan.key][1]


def unload(plan: Plan) -> None:
    if plan.key in _loaded:
        _loaded.pop(plan.key)[1].close()


@atexit.register
def _unload_all() -> None:
    """llama.cpp's Metal back end aborts the process at its exit if anything is still loaded."""
    for plan, _ in list(_loaded.values()):
        unload(plan)


class Runner(Protocol):
    """Where plans are carried out: in this process, or in another. Failures are ModelErrors."""

    def load(self, plan: Plan) -> None: ...

    def serve(self, plan: Plan, backlog: Backlog) -> None: ...

    def unload(self, plan: Plan) -> None: ...


class LocalRunner:
    def load(self, plan: Plan) -> None:
        load(plan)

    def serve(self, plan: Plan, backlog: Backlog) -> None:
        """In a thread, so that Ctrl+C need not wait for a long native call, but can cancel it."""
        cancel = Event()
        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(load(plan).serve, backlog, plan.batch_size, cancel).result()
            finally:
                cancel.set()

    def unload(self, plan: Plan) -> None:
        unload(plan)
