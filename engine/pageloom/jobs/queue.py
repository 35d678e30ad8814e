"""The files that wait or are under way, and which worker takes which file or page next.

A worker that takes a file runs its whole recipe, and puts its pages here. Workers without a file help to
read those. Whatever goes wrong in either costs only that file.
"""

from collections import deque
from collections.abc import Callable, Hashable, MutableSequence, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Condition, Event
from typing import Protocol

from pageloom.cores import usable_cores
from pageloom.document.model.reading import PageReading
from pageloom.errors import CancelledError
from pageloom.jobs.questions import Ask, OfferPages, Postponed, Share, SwapPages, TakePages, Work

_OPEN_BYTES_A_WORKER = 300_000_000  # of files, since each worker holds a copy of the one that it reads
# When so much is postponed, no new file is begun: results must come, and memory must not fill.
_MOST_POSTPONED, _MOST_HELD_BYTES = 50, 300_000_000


class Runner(Protocol):
    def run(
        self, work: Work[object], answer: Ask, patience: float | None, cancel: Event | None
    ) -> object: ...


class InProcess:
    """Runs work in the calling thread, where nothing can stop it."""

    def run(self, work: Work[object], answer: Ask, patience: float | None, cancel: Event | None) -> object:
        return work(answer)


@dataclass(frozen=True)
class Started:
    pass


@dataclass(frozen=True)
class Ended:
    result: object = None
    error: Exception | None = None


@dataclass(eq=False)
class Ticket:
    """One file. `listener` gets Started, Postponed, Ended, and all that its workers say besides pages."""

    work: Work[object]
    listener: Ask
    key: Hashable = None  # no two with the same one run together
    size: int = 0  # bytes
    patience: float | None = None  # seconds
    cancel: Event = field(default_factory=Event)
    turn: str | None = None  # the model that it was postponed for; only those of one turn run together
    held: int = 0  # bytes of what it had done by then


@dataclass(eq=False)
class _Run:
    ticket: Ticket
    helper: Work[None] | None = None
    helpers: int = 0
    waiting: deque[int] = field(default_factory=deque)
    lent: int = 0  # pages that helpers are reading
    readings: list[PageReading] = field(default_factory=list)
    failure: Exception | None = None  # of a helper


class Queue:
    def __init__(
        self, capacity: Callable[[], int] = lambda: 1, on_demand: Callable[[], None] = lambda: None
    ) -> None:
        """`capacity` is how many workers there can be. `on_demand` is called when more could be used."""
        self._capacity, self._on_demand = capacity, on_demand
        self._changed = Condition()
        self._waiting: deque[Ticket] = deque()
        self._postponed: list[Ticket] = []
        self._turn: str | None = None
        self._runs: list[_Run] = []
        self._is_closed = False

    @property
    def demand(self) -> int:
        """How many workers could be kept busy."""
        with self._changed:
            shared = sum(len(run.waiting) for run in self._runs if run.helper)
            return len(self._due()) + self._busy + shared

    @property
    def _busy(self) -> int:
        return sum(1 + run.helpers for run in self._runs)

    def add(self, ticket: Ticket) -> None:
        with self._changed:
            self._waiting.append(ticket)
            self._changed.notify_all()
        self._on_demand()

    def cancel(self, ticket: Ticket) -> None:
        """It ends with CancelledError once its worker has let go of it."""
        with self._changed:
            ticket.cancel.set()
            self._changed.notify_all()
            if ticket not in (line := self._line_of(ticket)):
                return
            line.remove(ticket)
        ticket.listener(Ended(error=CancelledError()))

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._waiting.clear()
            self._postponed.clear()
            for run in self._runs:
                run.ticket.cancel.set()
            self._changed.notify_all()

    def serve(self, runner: Runner, wait: float = 0) -> bool:
        """Do the next thing that there is to do, and say whether there was one within `wait` seconds."""
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed or self._next_file() or self._next_to_help(), wait)
            if ticket := self._next_file():
                self._line_of(ticket).remove(ticket)
                self._turn = ticket.turn
                self._runs.append(run := _Run(ticket))
            elif helped := self._next_to_help():
                run = helped
                run.helpers += 1
            else:
                return False
        (self._convert if ticket else self._help)(run, runner)
        return True

    def _next_file(self) -> Ticket | None:
        """Files come before pages: they keep every worker busy without a second copy of anything."""
        taken = {run.ticket.key for run in self._runs}
        taken = (taken | {each.key for each in self._postponed}) - {None}
        ticket = next((each for each in self._due() if each.turn or each.key not in taken), None)
        if ticket is None and not self._runs:  # all that wait do so for the same files, which are postponed
            return next(iter(self._postponed), None)
        return ticket if ticket and (not self._runs or self._has_room_for(ticket)) else None

    def _due(self) -> Sequence[Ticket]:
        """Models that do not fit in memory together take long turns, since loading one takes seconds."""
        postponed = self._postponed
        is_full = len(postponed) >= _MOST_POSTPONED or sum(t.held for t in postponed) > _MOST_HELD_BYTES
        fresh = () if is_full else self._waiting
        same = [each for each in postponed if each.turn == self._turn] if self._turn else fresh
        if same or self._runs:
            return same
        return [each for each in postponed if each.turn == postponed[0].turn] or fresh

    def _line_of(self, ticket: Ticket) -> MutableSequence[Ticket]:
        return self._postponed if ticket.turn else self._waiting

    def _next_to_help(self) -> _Run | None:
        needy = (r for r in self._runs if r.helper and r.waiting and not r.ticket.cancel.is_set())
        return next((run for run in needy if self._has_room_for(run.ticket)), None)

    def _has_room_for(self, ticket: Ticket) -> bool:
        held = sum(run.ticket.size * (1 + run.helpers) for run in self._runs)
        return held + ticket.size <= _OPEN_BYTES_A_WORKER * self._capacity()

    def _convert(self, run: _Run, runner: Runner) -> None:
        ticket = run.ticket
        try:
            ticket.listener(Started())
            ended = Ended(runner.run(ticket.work, partial(self._answer, run), ticket.patience, ticket.cancel))
        except Exception as error:
            ended = Ended(error=run.failure or error)
            ticket.cancel.set()  # which stops its helpers
        except BaseException:
            self._leave(run)
            raise
        if isinstance(postponed := ended.result, Postponed):
            ticket.listener(postponed)
            if self._leave(run, postponed):
                self._on_demand()
                return
            ended = Ended(error=CancelledError())
        else:
            self._leave(run)
        ticket.listener(ended)

    def _leave(self, run: _Run, postponed: Postponed | None = None) -> bool:
        """Whether it waits again."""
        with self._changed:
            self._runs.remove(run)
            self._changed.notify_all()
            if postponed is None or (ticket := run.ticket).cancel.is_set():
                return False
            ticket.work, ticket.turn, ticket.held = postponed.sequel, postponed.role, postponed.size
            self._postponed.append(ticket)
            return True

    def _help(self, run: _Run, runner: Runner) -> None:
        ticket, helper, has_asked = run.ticket, run.helper, Event()

        def answer(question: object) -> object:
            if isinstance(question, SwapPages):
                has_asked.set()
            return self._answer(run, question)

        try:
            if helper:
                runner.run(helper, answer, ticket.patience, ticket.cancel)
        except Exception as error:
            if not ticket.cancel.is_set():
                run.failure = error
                ticket.cancel.set()
        with self._changed:
            run.helpers -= 1
            run.helper = run.helper if has_asked.is_set() else None  # it could not open the file
            self._changed.notify_all()

    def _answer(self, run: _Run, question: object) -> object:
        if not isinstance(question, OfferPages | TakePages | SwapPages):
            return run.ticket.listener(question)
        with self._changed:
            self._changed.notify_all()
            if isinstance(question, TakePages):
                return self._take(run, question.most)
            if isinstance(question, SwapPages):
                return self._swap(run, question)
            run.waiting, run.helper = deque(question.pages), question.helper
        self._on_demand()
        return None

    def _take(self, run: _Run, most: int) -> Share:
        self._changed.wait_for(
            lambda: run.waiting or run.readings or not run.lent or run.ticket.cancel.is_set()
        )
        if run.ticket.cancel.is_set():
            raise CancelledError
        readings, run.readings = run.readings, []
        return Share(_first(run.waiting, most), readings, self._threads())

    def _swap(self, run: _Run, swap: SwapPages) -> Share:
        run.readings += swap.readings
        pages = [] if self._next_file() else _first(run.waiting, swap.most)
        run.lent += len(pages) - len(swap.readings)
        return Share(pages, [], self._threads())

    def _threads(self) -> int:
        """Twice a fair share, so that the cores stay in use when another worker finishes first."""
        return max(2 * usable_cores() // max(self._busy, 1), 1)


def _first(pages: deque[int], most: int) -> list[int]:
    return [pages.popleft() for _ in range(min(most, len(pages)))]
