"""Runs engine code in another process, so that a crash or a hang costs only the work at hand."""

import gc
import logging
import multiprocessing
import os
import pkgutil
import signal
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from threading import Event, Lock, Thread
from typing import Any, Self, TypeVar

import psutil

from pageloom.errors import CancelledError, HangError, LibraryError, PageloomError, WorkerError, message_of
from pageloom.jobs.confinement import adopt, confine_self
from pageloom.jobs.questions import Ask, Work
from pageloom.messages import Code

Result = TypeVar("Result")

_log = logging.getLogger("pageloom")
_FIRST_WINDOWS_FAULT = 0x8000_0000  # among exit statuses; these are looked up in hexadecimal
_starting = Lock()  # multiprocessing reaps its children whenever it starts one, which is not safe for threads


@dataclass(frozen=True)
class Deferred:
    """A function by its dotted name. Only the worker imports it, so that the window never loads MuPDF."""

    name: str

    def __call__(self, *arguments: object, **keywords: object) -> Any:  # noqa: ANN401
        return pkgutil.resolve_name(self.name)(*arguments, **keywords)


class Patience:
    def __init__(self, seconds: float | None) -> None:
        self._seconds, self._waited, self._last = seconds, 0.0, time.monotonic()

    def check(self, has_advanced: bool) -> None:
        """To be called several times a second. A longer gap means that the computer slept."""
        now = time.monotonic()
        self._waited, self._last = 0 if has_advanced else self._waited + min(now - self._last, 1), now
        if self._seconds and self._waited > self._seconds:
            raise HangError(Code.NO_PROGRESS(seconds=self._seconds))


@dataclass(frozen=True)
class _Answer:
    """To a piece of work, or to a question from it."""

    result: Any = None
    error: PageloomError | None = None

    def unwrapped(self) -> Any:  # noqa: ANN401
        if self.error:
            raise self.error
        return self.result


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
        with _starting:
            return self._running is not None and self._running[0].is_alive()

    def run(
        self,
        work: Work[Result],
        answer: Ask | None = None,
        patience: float | None = None,
        cancel: Event | None = None,
    ) -> Result:
        """`work` must be picklable. `patience` is the seconds that it may go without asking anything.

        A PageloomError of `answer` is raised in the work, unless it is a WorkerError: that ends the process.
        """
        if cancel and cancel.is_set():
            raise CancelledError
        try:
            finished = self._await(work, answer or (lambda question: None), Patience(patience), cancel)
        except BaseException:
            self.stop()
            raise
        return finished.unwrapped()  # type: ignore[no-any-return]

    def call(self, function: Callable[[], Result], patience: float | None = None) -> Result:
        return self.run(partial(_without_asking, function), patience=patience)

    def _await(self, work: Work[object], answer: Ask, patience: Patience, cancel: Event | None) -> _Answer:
        connection = self._connection()
        _send(connection, work)
        while not (cancel and cancel.is_set()):
            try:
                is_heard = connection.poll(0.05)
                message = connection.recv() if is_heard else None
            except (EOFError, OSError):
                raise WorkerError(Code.WORKER_CRASHED(cause=self._cause_of_death())) from None
            if isinstance(message, _Answer):
                return message
            if isinstance(message, _Logged):
                _log.log(message.level, message.message)
            elif is_heard:
                _send(connection, _answered(answer, message))
            patience.check(has_advanced=is_heard)
        raise CancelledError

    def _connection(self) -> Connection:
        if self._running is None or not self.is_alive:
            self.stop()
            context = multiprocessing.get_context("spawn")  # a fork would inherit Qt and open databases
            with _starting:
                ours, theirs = context.Pipe()
                process = context.Process(target=partial(_serve, theirs, self._background), daemon=True)
                process.start()
                theirs.close()
                adopt(process.pid or 0)
            self._running = process, ours
        return self._running[1]

    def _cause_of_death(self) -> str:
        assert self._running
        process = self._running[0]
        wait([process.sentinel], 5)
        with _starting:
            process.join(1)
        if (process.exitcode or 0) >= _FIRST_WINDOWS_FAULT:
            return Code.STATUS(status=f"0x{process.exitcode:X}")
        if not process.exitcode or process.exitcode > 0:
            return Code.STATUS(status=process.exitcode)
        name = str(signal.strsignal(-process.exitcode))
        return Code.PERHAPS_MEMORY(signal=name) if process.exitcode == -9 else name

    def stop(self) -> None:
        """At once: whatever a worker has committed is whole, and whatever it has not is done again."""
        if self._running:
            (process, connection), self._running = self._running, None
            process.kill()
            wait([process.sentinel])
            with _starting:
                process.join()
            connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()


def _without_asking(function: Callable[[], Result], ask: Ask) -> Result:
    return function()


def _send(connection: Connection, message: object) -> None:
    with suppress(OSError):  # if it has died, reading will show that
        connection.send(message)


def _answered(answer: Ask, question: object) -> _Answer:
    try:
        return _Answer(answer(question))
    except WorkerError:
        raise
    except PageloomError as error:
        return _Answer(error=error)


class _Parent(logging.Handler):
    """The worker's end of the connection. Any thread may log; only the main one asks."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self._connection, self._sending = connection, Lock()

    def send(self, message: object) -> None:
        with self._sending:
            self._connection.send(message)

    def ask(self, question: object) -> Any:  # noqa: ANN401
        self.send(question)
        try:
            return self._connection.recv().unwrapped()
        except (EOFError, ConnectionError):  # an interruption, so what was stored stays to be resumed
            os._exit(1)

    def emit(self, record: logging.LogRecord) -> None:
        self.send(_Logged(record.levelno, record.getMessage() if record.args else record.msg))


def _serve(connection: Connection, background: bool) -> None:
    _set_up_process(background)
    _log.addHandler(parent := _Parent(connection))
    _log.setLevel(logging.INFO)
    _log.propagate = False
    with suppress(EOFError, ConnectionError):
        while True:
            parent.send(_attempt(connection.recv(), parent.ask))


def _set_up_process(background: bool) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the other cores have workers of their own
    gc.set_threshold(50_000)  # imports and pages make many objects, and few cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on
    Thread(target=_die_with_parent, daemon=True).start()
    confine_self()
    if background:
        with suppress(psutil.Error):
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def _attempt(work: Work[object], ask: Ask) -> _Answer:
    try:
        return _Answer(work(ask))
    except PageloomError as error:
        return _Answer(error=error)
    except sqlite3.Error as error:
        return _Answer(error=LibraryError(Code.LIBRARY_UNWRITTEN(detail=error)))
    except Exception as error:
        return _Answer(error=WorkerError(message_of(error)))


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
