"""The strip that says how the last batch went, and leads to what is left to do."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from pageloom.library.entry import Entry, State
from pageloom_desktop.library.file_actions import FileActions
from pageloom_desktop.library.files import Command
from pageloom_desktop.library.model import LibraryModel
from pageloom_desktop.library.standing import Standing, is_stale, is_withheld, standing_of, written
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.banner import Banner


class BatchSummary(Banner):
    look_wanted = Signal(object)  # at this entry
    failures_wanted = Signal()

    def __init__(self, workspace: Workspace, model: LibraryModel, actions: FileActions) -> None:
        super().__init__()
        self._batches, self._model, self._actions = workspace.batches, model, actions
        self._batches.changed.connect(self.refresh)
        self.dismissed.connect(self._batches.forget)

    def refresh(self) -> None:
        found = filter(None, map(self._model.find, self._batches.finished))
        entries = [entry for entry in found if entry.queue.state is not State.CANCELLED]
        counts = Counter(map(standing_of, entries))
        if not entries:
            self.hide()
            return
        done = [entry for entry in entries if entry.queue.state is State.DONE]
        converted = sum(bool(written(entry)) for entry in done)
        paused = sum(entry.queue.state is State.PAUSED for entry in entries)
        looks, failed = counts[Standing.NEEDS_A_LOOK], counts[Standing.FAILED]
        parts = (
            self.tr("%n file(s) converted.", "", converted) * bool(converted),
            self.tr("%n file(s) read, with nothing written.", "", len(done) - converted)
            * (len(done) > converted),
            self.tr("%n need(s) a look.", "", looks) * bool(looks),
            self.tr("%n failed.", "", failed) * bool(failed),
            self.tr("%n paused.", "", paused) * bool(paused),
        )
        text = " ".join(filter(None, parts))
        self.warn(text, *self._next_step(entries), role="warning" if looks or failed else "notice")

    def _next_step(self, entries: list[Entry]) -> tuple[str, Callable[[], object] | None]:
        waiting = [entry for entry in entries if standing_of(entry) is Standing.NEEDS_A_LOOK]
        for entry in waiting:
            if entry.findings or entry.queue.error:
                return self.tr("Look at the First"), partial(self.look_wanted.emit, entry)
        if any(map(is_withheld, waiting)):
            return self.tr("Write Unprotected…"), partial(self._actions.ask_to_unprotect, waiting)
        if any(map(is_stale, waiting)):
            return self.tr("Update the Files"), partial(self._actions.bring_up_to_date, waiting)
        if any(standing_of(entry) is Standing.FAILED for entry in entries):
            return self.tr("Show What Failed"), self.failures_wanted.emit
        for entry in entries:
            for link in self._model.files.links(entry):
                if link.command is Command.SHOW_FOLDER:
                    return self.tr("Show the Folder"), partial(self._actions.follow, entry, link)
        return "", None
