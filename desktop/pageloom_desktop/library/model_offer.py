"""The offer of the optional models, with what they would add on this computer."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from pageloom.inference.prospects import Prospect, prospect_without_gpu
from pageloom.jobs.workers import Deferred
from pageloom_desktop.dialogs.models import describe_models
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import STRETCH, button, column, row, rule
from pageloom_desktop.widgets.plain import label

_IDLE = 1500  # milliseconds before a GPU is looked for, which takes a core for seconds


class ModelOffer(QWidget):
    def __init__(self, workspace: Workspace, get_models: Callable[[str], object]) -> None:
        """`get_models` takes "import", or the names of those to download."""
        super().__init__()
        self._workspace, self._wanted = workspace, ""
        self.text = label(role="muted", wraps=True)
        self.download = button("", lambda: get_models(self._wanted))
        self._bring = button(self.tr("Import from a Folder…"), lambda: get_models("import"))
        answers = row(self.download, self._bring, STRETCH, button(self.tr("Not Now"), self._decline))
        self.setLayout(column(rule(), self.text, answers))
        self._prospect = prospect_without_gpu()
        self.describe(None if self._prospect is not Prospect.NO_RUNTIME else self._prospect)
        workspace.setup_changed.connect(self._refresh)
        QTimer.singleShot(_IDLE, self, self._look_for_gpu)

    @property
    def is_due(self) -> bool:
        return not (self._workspace.has_models or self._workspace.preferences.text("models/offer"))

    def _look_for_gpu(self) -> None:
        if self.is_due and self._prospect is not Prospect.NO_RUNTIME and self._workspace.entries.is_empty():
            installer = self._workspace.installer
            work = Deferred("pageloom.jobs.installing.prospect")
            installer.send(self, work, self.describe, lambda error: self.describe(self._prospect))
            installer.rest()
        else:
            self.describe(self._prospect)

    def describe(self, prospect: Prospect | None) -> None:
        ovis, popo = describe_models()[:2]
        gain = self.tr("Optional: {ovis} ({size}) would add formulas, handwriting and hard tables.")
        here = {
            None: self.tr("Checking how fast it would be here…"),
            Prospect.GPU: self.tr(
                "{popo} ({popo_size}) would add a second opinion on headings and page breaks. "
                "Both would run on this computer's graphics card, in seconds a page."
            ),
            Prospect.CPU: self.tr(
                "This computer has no graphics card that it can use, so each such page may take minutes. "
                "Typed letters, contracts and invoices do not need it."
            ),
            Prospect.LITTLE_MEMORY: self.tr("This computer has too little free memory to run it well."),
            Prospect.NO_RUNTIME: self.tr("This installation cannot run it: it lacks a runtime for models."),
        }[prospect]
        names = {"ovis": ovis.title, "size": ovis.size, "popo": popo.title, "popo_size": popo.size}
        self.text.setText(f"{gain} {here}".format_map(names))
        takes_both = prospect is Prospect.GPU
        self._wanted = f"{ovis.name} {popo.name}" if takes_both else ovis.name
        self.download.setText(
            self.tr("Download Both") if takes_both else self.tr("Download {}").format(ovis.title)
        )
        self.download.setVisible(prospect is not Prospect.NO_RUNTIME)

    def _decline(self) -> None:
        self._workspace.preferences.store("models/offer", "declined")
        self._refresh()

    def _refresh(self) -> None:
        self.setVisible(self.is_due)
