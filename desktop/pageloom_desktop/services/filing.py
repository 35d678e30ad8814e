"""The library's queue as Qt sees it: its news as signals, and its slow steps in the background."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, QTimer, Signal
from sqlite_utils import Database

from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.intake import Intake, enqueue
from pageloom.jobs.library_queue import LibraryQueue
from pageloom.jobs.outcomes import Outcome
from pageloom.jobs.pool import Pool
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from pageloom.library.entry import Entry, KeptReading
from pageloom.library.loading import bring_back
from pageloom_desktop.services.background import Background
from pageloom_desktop.services.preferences import Preferences

_MANY = 20  # changed entries, beyond which the whole list is quicker to load


class Filing(QObject):
    changed = Signal(int)  # one entry
    listed = Signal()  # which entries there are, or many of them
    many_changed = Signal()  # just before `listed`
    finished = Signal(int)
    locked = Signal(int)
    trouble = Signal(object)

    def __init__(self, parent: QObject, entries: Entries, pool: Pool, preferences: Preferences) -> None:
        super().__init__(parent)
        self._background = Background(self)
        self.passed_over: dict[object, Outcome] = {}  # files that got no entry, for the report
        self.queue = LibraryQueue(entries, pool, preferences, self)
        self._lookout = QTimer(self, interval=1000)
        self._lookout.timeout.connect(self.queue.catch_up)
        self._lookout.start()
        QTimer.singleShot(0, self, self.queue.advance)

    def later(self, call: Callable[[], None]) -> None:
        self._background.deliver(self, lambda nothing: call(), None)

    def entries_changed(self, entries: Sequence[int]) -> None:
        if len(entries) > _MANY:
            self.many_changed.emit()
            self.listed.emit()
        else:
            for entry in entries:
                self.changed.emit(entry)

    def entry_ended(self, entry: int, needs_password: bool) -> None:
        (self.locked if needs_password else self.finished).emit(entry)

    def list_changed(self) -> None:
        self.listed.emit()

    def add(
        self,
        find_jobs: Callable[[Database], Sequence[Job]],
        formats: Sequence[str] = (),
        done: Callable[[Intake], object] = lambda intake: None,
        only_new: bool = False,
        options: ExportOptions = USUAL_OPTIONS,
    ) -> None:
        def added(taken: Intake | None) -> None:
            intake = taken or Intake()
            self.passed_over |= {outcome.source: outcome for outcome in intake.passed_over}
            done(intake)

        self._in_background(lambda db: enqueue(Entries(db), find_jobs(db), formats, only_new, options), added)

    def remove(self, entries: Sequence[int]) -> None:
        self.queue.withdraw(entries, lambda: self._in_background(lambda db: Entries(db).remove(*entries)))

    def bring_back(self, entry: Entry, reading: KeptReading) -> None:
        self._in_background(lambda db: bring_back(db, entry, reading))

    def _in_background(
        self, work: Callable[[Database], object], done: Callable[..., object] = lambda result: None
    ) -> None:
        """After a failure, `done` is called with None."""

        def with_library() -> object:
            with open_library() as db:
                return work(db)

        def ended(result: object) -> None:
            self.queue.catch_up()
            done(result)

        def failed(error: Exception) -> None:
            self.trouble.emit(error)
            ended(None)

        self._background.run(self, with_library, ended, failed)

    def close(self) -> None:
        self._lookout.stop()
        self._background.close()
