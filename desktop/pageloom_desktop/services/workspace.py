"""What all screens share."""

import logging
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from sqlite_utils import Database

from pageloom.inference.files import store
from pageloom.jobs.pool import Pool
from pageloom.jobs.request import Setup
from pageloom.jobs.workers import Deferred
from pageloom.library.entries import Entries
from pageloom.library.entry_outputs import outdate_workbooks
from pageloom_desktop.services.background import Background, WorkerClient
from pageloom_desktop.services.batches import Batches
from pageloom_desktop.services.filing import Filing
from pageloom_desktop.services.garbage import Collector
from pageloom_desktop.services.preferences import Preferences
from pageloom_desktop.services.watcher import Watcher


class _Notices(logging.Handler):
    """The engine's warnings, such as a model stepping down from the GPU."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(logging.WARNING)
        self._workspace = workspace

    def emit(self, record: logging.LogRecord) -> None:
        self._workspace.trouble.emit(record.getMessage() if record.args else record.msg)


class Workspace(QObject):
    trouble = Signal(object)  # an error, a message of the engine's, or text
    setup_changed = Signal()
    look_changed = Signal()
    decimal_mark_changed = Signal()
    drop_changed = Signal()

    def __init__(self, db: Database) -> None:
        super().__init__()
        self.db, self.entries, self.preferences = db, Entries(db), Preferences()
        self.collector = Collector(self)
        self.background, self._choosing, self.pool = Background(self), Background(self), Pool(background=True)
        self.renderer, self.worker, self.installer = (
            WorkerClient(self),
            WorkerClient(self),
            WorkerClient(self),
        )
        self.filing = Filing(self, self.entries, self.pool, self.preferences)
        self.filing.trouble.connect(self.trouble)
        self.queue = self.filing.queue
        self.batches = Batches(self, self.entries, self.filing)
        self.disk = Background(self)  # for looks at the user's folders
        self.watcher = Watcher(self, self.filing, self.preferences)
        self.setup: Setup | None = Setup()  # None while it is not known
        self._notices = _Notices(self)
        logging.getLogger("pageloom").addHandler(self._notices)
        self.models_changed()
        QTimer.singleShot(500, self, self.forget_original)

    def forget_original(self) -> None:
        """The renderer holds it in memory. A new one starts at once, to be ready for the next."""
        self.renderer.rest()
        self.renderer.send(
            self, Deferred("pageloom.jobs.rendering.warm_up"), lambda result: None, lambda error: None
        )

    def set_decimal_mark(self, mark: str) -> None:
        self.preferences.store("decimal_mark", mark)
        self.filing.entries_changed(outdate_workbooks(self.db, mark))
        self.decimal_mark_changed.emit()

    @property
    def has_models(self) -> bool:
        return any(store.manifests(name) for name in ("ovis", "popo"))

    def models_changed(self) -> None:
        self.pool.host.forget()
        models = self.preferences.models
        self._described(None if models.may_be_used else Setup())
        if models.may_be_used:
            self._choosing.run(
                self, partial(self.pool.host.setup, models), self._described, self.trouble.emit
            )

    def _described(self, setup: Setup | None) -> None:
        self.setup = setup
        self.setup_changed.emit()

    def close(self) -> None:
        logging.getLogger("pageloom").removeHandler(self._notices)
        for timer in self.findChildren(QTimer):
            timer.stop()
        services = (
            self.renderer,
            self.worker,
            self.installer,
            self.filing,
            self.pool,
            self.background,
            self._choosing,
            self.disk,
        )
        for service in services:
            service.close()
        self.collector.close()
