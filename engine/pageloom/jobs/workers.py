"""Runs engine code in another process, so that a crash or a hang costs only the task at hand."""

import ctypes
import gc
import logging
import multiprocessing
import os
import signal
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Event, Lock, Thread
from typing import Any, TypeVar

import psutil

from pageloom.errors import HangError, LibraryError, PageloomError, WorkerError

Result = TypeVar("Result")

_log = logging.getLogger("pageloom")
_SET_PARENT_DEATH_SIGNAL = 1
_sending = Lock()
_parent: Connection | None = None


class CancelledError(Exception):
    pass


@dataclass(frozen=True)
class _Finished:
    result: Any = None
    error: PageloomError | None = None


@dataclass(frozen=True)
class _Logged:
    level: int
    message: str


class Worker:
    """One process, started when needed and again when lost. It is for one thread, which must outlast it."""

    def __init__(self, background: bool = False) -> None:
        """A worker in the `background` gives way to the user's programs."""
        self._background = background
        self._running: tuple[BaseProcess, Connection] | None = None

    @property
    def is_alive(self) -> bool:
        return self._running is not None and self._running[0].is_alive()

    def run(
        self,
        task: Callable[[], Result],
        on_event: Callable[[Any], object] = lambda event: None,
        patience: float | None = None,
        cancel: Event | None = None,
    ) -> Result:
        """`task` must be picklable. `patience` is the seconds that it may go without telling anything."""
        try:
            finished = self._await(task, on_event, patience, cancel)
        except BaseException:
            self.stop()
            raise
        if finished.error:
            raise finished.error
        return finished.result  # type: ignore[no-any-return]

    def _await(
        self,
        task: Callable[[], object],
        on_event: Callable[[Any], object],
        patience: float | None,
        cancel: Event | None,
    ) -> _Finished:
        process, connection = self.start()
        silence, last = 0.0, time.monotonic()
        with suppress(OSError):  # if it has died, reading will show that
            connection.send(task)
        while not (cancel and cancel.is_set()):
            try:
                message = connection.recv() if connection.poll(0.1) else None
            except (EOFError, OSError):
                process.join(5)
                raise WorkerError(
                    f"the worker process crashed ({_cause_of_death(process.exitcode)})"
                ) from None
            # A long gap means that the computer slept, not that the worker did.
            silence = silence + min(time.monotonic() - last, 1) if message is None else 0
            last = time.monotonic()
            if isinstance(message, _Finished):
                return message
            if isinstance(message, _Logged):
                _log.log(message.level, "%s", message.message)
            elif message is not None:
                on_event(message)
            elif patience and silence > patience:
                raise HangError(hang_message(patience))
        raise CancelledError

    def start(self) -> tuple[BaseProcess, Connection]:
        if self._running is None or not self.is_alive:
            self.stop()
            context = multiprocessing.get_context("spawn")  # a fork would inherit Qt and open databases
            ours, theirs = context.Pipe()
            process = context.Process(target=partial(_serve, theirs, self._background), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        return self._running

    def stop(self) -> None:
        """At once: whatever a worker has committed is whole, and whatever it has not is done again."""
        if self._running:
            (process, connection), self._running = self._running, None
            _kill_with_helpers(process)
            connection.close()

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def _kill_with_helpers(process: BaseProcess) -> None:
    """One that hangs in native code would not notice that its parent is gone."""
    helpers = []
    with suppress(psutil.Error):
        helpers = psutil.Process(process.pid).children()
    process.kill()
    for helper in helpers:
        with suppress(psutil.Error):
            helper.kill()
    process.join()


def hang_message(patience: float) -> str:
    return f"stopped after {patience:g} seconds without progress"


def tell(event: object) -> None:
    """From within a task, to whoever runs it."""
    if _parent:
        with _sending:
            _parent.send(event)


class _Forwarder(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(_Logged(record.levelno, record.getMessage()))


def _serve(connection: Connection, background: bool) -> None:
    global _parent
    _parent = connection
    _set_up_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    Thread(target=_die_with_parent, daemon=True).start()
    _log.addHandler(_Forwarder())
    _log.setLevel(logging.DEBUG)
    _log.propagate = False
    if background:
        with suppress(psutil.Error):
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))
    with suppress(EOFError, BrokenPipeError, ConnectionError):
        while True:
            tell(_attempt(connection.recv()))


def _set_up_process() -> None:
    multiprocessing.current_process().daemon = False  # or it could have no helpers
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # its idle threads spin from the moment it loads
    gc.set_threshold(50_000)  # imports and pages make many objects, and few cycles
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump of a crash would hold the document
    if sys.platform == "linux":  # which works even while native code hangs
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def _attempt(task: Callable[[], object]) -> _Finished:
    try:
        return _Finished(task())
    except PageloomError as error:
        return _Finished(error=error)
    except sqlite3.Error as error:
        return _Finished(error=LibraryError(f"the library cannot be written: {error}"))
    except OSError as error:
        return _Finished(error=WorkerError(str(error)))
    except Exception as error:
        return _Finished(error=WorkerError(f"unexpected failure ({type(error).__name__}: {error})"))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _cause_of_death(status: int | None) -> str:
    if status and status < 0:
        return (
            f"{signal.strsignal(-status)}, perhaps for lack of memory"
            if status == -9
            else str(signal.strsignal(-status))
        )
    return f"status {status}"
