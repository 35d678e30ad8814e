"""Follows the files that were added together, until the last has ended."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from pageloom.library.entries import Entries
from pageloom.library.entry import State, Writes
from pageloom_desktop.services.filing import Filing

_UNDER_WAY = (State.QUEUED, State.READING, State.PAUSED)


class Batches(QObject):
    """What is added while a batch is under way joins it."""

    changed = Signal()

    def __init__(self, parent: QObject, entries: Entries, filing: Filing) -> None:
        super().__init__(parent)
        self._entries = entries
        self.finished: list[int] = []  # the last batch, once it has ended or is paused
        waiting = (entry for state in _UNDER_WAY for entry in entries.in_state(state))
        self._members = [entry.id for entry in waiting if entry.queue.writes is Writes.EXPORT]
        if self._members:  # it was cut off by a restart
            added = {entry.added for entry in map(entries.get, self._members)} - {None}
            self._members = [e.id for e in entries.all() if e.added in added or e.id in self._members]
        filing.changed.connect(self._check)
        filing.listed.connect(self._check)

    def add(self, entries: Iterable[int]) -> None:
        if fresh := list(entries):
            self._members = list(dict.fromkeys([*self._members, *fresh]))
            self.forget()
            self._check()

    def forget(self) -> None:
        self.finished = []
        self.changed.emit()

    def _check(self) -> None:
        if not self._members:
            return
        is_going = not self._entries.numbers_in(State.QUEUED, State.READING).isdisjoint(self._members)
        before, self.finished = self.finished, [] if is_going else self._members
        if not is_going and self._entries.numbers_in(State.PAUSED).isdisjoint(self._members):
            self._members = []
        if self.finished != before:
            self.changed.emit()
