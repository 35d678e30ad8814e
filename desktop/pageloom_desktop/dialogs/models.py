"""The model manager."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from pageloom.errors import CancelledError
from pageloom.home import models_folder
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import catalogue
from pageloom.inference.files.install import Download
from pageloom.inference.hardware import EXTRAS, Hardware
from pageloom.inference.roles import SUMMARY
from pageloom.jobs.questions import Progress, Result, Work
from pageloom.jobs.workers import Deferred
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import STRETCH, button, column, configured, confirm, frame, row
from pageloom_desktop.widgets.plain import ElidedLabel, label
from pageloom_desktop.words import sentence


class ModelInfo(NamedTuple):
    name: str
    title: str
    size: str
    is_size_exact: bool
    gain: str


def describe_models() -> list[ModelInfo]:
    gains = {
        "ovis": QCoreApplication.translate(
            "Models", "Reads formulas, handwriting, hard tables and more scripts."
        ),
        "popo": QCoreApplication.translate(
            "Models",
            "Decides heading levels and what goes on across pages. "
            "Without a graphics card it decides only the doubtful cases.",
        ),
    }
    published = []
    for name, entry in catalogue().items():
        least, most = entry.download_sizes(Hardware().possible_formats())
        between = QCoreApplication.translate("Models", "{:.0f} to {:.0f} GB").format(
            least / 1e9, math.ceil(most / 1e9)
        )
        size = store.gigabytes(least) if least == most else between
        published.append(ModelInfo(name, entry.title, size, least == most, gains[name]))
    title = QCoreApplication.translate("Models", "Summary model")
    gain = QCoreApplication.translate(
        "Models", "Any instruction model of yours writes the summaries for search and chunks."
    )
    return [*published, ModelInfo(SUMMARY, title, "", True, gain)]


class ModelCard(QFrame):
    def __init__(self, dialog: "ModelsDialog", model: ModelInfo) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._model, self.state = model, label(role="muted")
        self.download = button(
            self.tr("Download {}").format(model.size), lambda: dialog.download([model.name])
        )
        self.bring = button(self.tr("Import…"), lambda: dialog.bring(model.name == SUMMARY))
        self.verify = button(self.tr("Verify"), lambda: dialog.verify(model.name))
        question = self.tr("Delete {} from this computer?").format(model.title)
        self.remove = button(
            self.tr("Remove"),
            lambda: confirm(self, question, self.tr("Remove"), lambda: dialog.remove(model.name)),
        )
        for each in (self.download, self.bring, self.verify, self.remove):
            each.setAccessibleDescription(model.title)
        controls = row(self.download, self.bring, self.verify, self.remove, STRETCH)
        self.setLayout(
            column(
                row(label(model.title, "heading"), STRETCH, self.state),
                label(model.gain, "muted", True),
                controls,
                margin=14,
            )
        )

    def refresh(self) -> None:
        size = sum(
            file.size for manifest in store.manifests(self._model.name).values() for file in manifest.files
        )
        self.state.setText(
            self.tr("Installed, {}").format(store.gigabytes(size)) if size else self.tr("Not installed")
        )
        self.download.setHidden(bool(size) or not self._model.size)
        self.verify.setHidden(not size)
        self.remove.setHidden(not (models_folder() / self._model.name).exists())


class ModelsDialog(Dialog):
    """Closing it leaves a download running, so there is one for the window's life."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, lasting=True)
        self.entitle(self.tr("Models"))
        self._workspace, self._cancel = workspace, Event()
        self.cards = {model.name: ModelCard(self, model) for model in describe_models()}
        self.activity, self._bar = (
            ElidedLabel(),
            configured(QProgressBar(textVisible=False), accessibleName=self.tr("Progress")),
        )
        meter = column(self.activity, self._bar, spacing=4)
        self._working = frame(row(meter, button(self.tr("Stop"), lambda: self._cancel.set()), grows=meter))
        self.verdict = label(wraps=True)
        source = self.tr(
            "Downloads come from huggingface.co, and resume where they were stopped. No document is sent."
        )
        lacks_runtime = not any(map(Hardware().has, EXTRAS))
        advice = self.tr(
            "This installation has no runtime for models. Install Pageloom with the extra “gguf” or “cuda”."
        )
        notes = [label(advice, "problem", True)] * lacks_runtime
        self.fill(label(source, "muted", True), *notes, *self.cards.values(), self._working, self.verdict)
        self._set_busy(False)

    def download(self, names: Sequence[str]) -> None:
        self._start(partial(Deferred("pageloom.jobs.installing.plan_downloads"), names), self._planned)

    def _planned(self, plans: Sequence[Download]) -> None:
        """The button could not always say how large it is."""
        start = partial(self._start, partial(Deferred("pageloom.jobs.installing.download"), plans))
        names = {plan.name for plan in plans}
        if all(model.is_size_exact for model in describe_models() if model.name in names):
            start()
            return
        question = self.tr("The download has {size}, and takes {space} of disk to install.").format(
            size=store.gigabytes(sum(plan.size for plan in plans)),
            space=store.gigabytes(sum(plan.disk_space for plan in plans)),
        )
        self.show()
        confirm(self, question, self.tr("Download"), start)

    def bring(self, for_summaries: bool = False) -> None:
        pickers.folder(
            self,
            lambda path: self._start(
                partial(Deferred("pageloom.jobs.installing.bring_in"), path, for_summaries)
            ),
        )

    def verify(self, name: str) -> None:
        self._start(partial(Deferred("pageloom.jobs.installing.verify"), name), self._verified)

    def remove(self, name: str) -> None:
        self._start(partial(Deferred("pageloom.jobs.installing.remove"), name))

    def _verified(self, damaged: object) -> None:
        self.object_to(
            self.tr("Some files are missing or changed. Remove the model and install it again.")
            * bool(damaged)
        )
        self.verdict.setText(self.tr("All files match their checksums.") * (not damaged))
        self.verdict.setHidden(bool(damaged))

    def _start(self, task: Work[Result], then: Callable[[Result], object] = lambda result: None) -> None:
        def done(result: Result) -> None:
            self._ended(None)
            then(result)

        self.object_to("")
        self._set_busy(True)
        self._progressed(Progress(0, 0))
        self._cancel = self._workspace.installer.send(self, task, done, self._ended, self._progressed)

    def _progressed(self, progress: Progress) -> None:
        amounts = f" · {store.gigabytes(progress.done)} / {store.gigabytes(progress.total)}" * bool(
            progress.total
        )
        self.activity.setText((sentence(progress.activity) or self.tr("Starting…")) + amounts)
        self._bar.setRange(0, 1000 * bool(progress.total))
        self._bar.setValue(1000 * progress.done // max(progress.total, 1))

    def _ended(self, error: Exception | None) -> None:
        self._set_busy(False)
        self._workspace.installer.rest()
        self._workspace.models_changed()
        if error and not isinstance(error, CancelledError):
            self.object_to(sentence(error))
            if not self.isVisible():
                self._workspace.trouble.emit(error)

    def _set_busy(self, busy: bool) -> None:
        self._working.setVisible(busy)
        self.verdict.hide()
        for card in self.cards.values():
            card.setEnabled(not busy)
            card.refresh()
