"""The choice of which documents to export, which of their pages, and under which name."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QProgressBar, QWidget

from pageloom.errors import PageloomError
from pageloom.export.formats import FORMATS
from pageloom.jobs.files.dropping import export_bases
from pageloom.jobs.files.naming import planned_outputs
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.jobs.page_ranges import PageRanges
from pageloom.jobs.request import Clash, Request
from pageloom.library.entry import Entry
from pageloom.messages import Code
from pageloom.platform_files import usable_name
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.dialogs.delivery import DeliveryForm
from pageloom_desktop.dialogs.exporting import Exporting, Task
from pageloom_desktop.dialogs.originals import ask_to_unprotect
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import choice, configured
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import sentence

_ONE_WORKBOOK = "export/one_workbook"
_NOT_IN_NAMES = re.compile(r'[/\\:*?"<>|\x00-\x1f]|^\.*$')  # on some system
_LONGEST_RANGES = 40  # characters in a name


class ExportDialog(Dialog):
    exported = Signal(object)  # the outcomes

    def __init__(
        self, parent: QWidget, workspace: Workspace, chosen: Sequence[Entry], everything: Sequence[Entry] = ()
    ) -> None:
        """`everything` is offered besides the `chosen`, if it is more."""
        super().__init__(parent)
        self.entitle(self.tr("Export"), self.tr("Export"))
        self._workspace, self._scopes = workspace, {"chosen": chosen, "all": everything}
        self._exporting: Exporting | None = None
        self.form = DeliveryForm(workspace.preferences.delivery())
        self.one_workbook = configured(
            QCheckBox(self.tr("Gather all the tables in one workbook")),
            checked=bool(workspace.preferences.text(_ONE_WORKBOOK)),
        )
        self.form.add_option("xlsx", self.one_workbook)
        self._progress = configured(
            QProgressBar(textVisible=False), visible=False, accessibleName=self.tr("Progress")
        )
        self._title = label(role="title", wraps=True)
        self._make_fields(chosen, everything)
        corrected = label(self.tr("Every format includes your corrections."), "muted")
        self.fill(self._title, corrected, self._fields, self.form, self._progress)
        self.setTabOrder(self.form.pdf_a, self.one_workbook)
        for signal in (
            self.scope.currentIndexChanged,
            self.one_workbook.toggled,
            self.form.boxes["xlsx"].toggled,
        ):
            signal.connect(self._refresh)
        self.pages.textChanged.connect(self._refresh)
        self._refresh()

    def _make_fields(self, chosen: Sequence[Entry], everything: Sequence[Entry]) -> None:
        scopes = {
            "chosen": self.tr("The %n selected", "", len(chosen)),
            "all": self.tr("All %n in the list", "", len(everything)),
        }
        self.scope = choice(self.tr("Documents"), scopes, "chosen")
        self.name = configured(QLineEdit(), accessibleName=self.tr("File name"))
        self.pages = configured(
            QLineEdit(placeholderText=self.tr("All. Or give pages, such as 1-5, 9")),
            accessibleName=self.tr("Pages"),
        )
        self._rows = QFormLayout(horizontalSpacing=16)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._fields = configured(QWidget(), layout=self._rows)
        for field in (self.scope, self.name, self.pages):
            self._rows.addRow(field.accessibleName(), field)
        self._rows.setRowVisible(self.scope, len(everything) > len(chosen))

    @property
    def _entries(self) -> Sequence[Entry]:
        return self._scopes[self.scope.currentData()]

    @property
    def _gathers(self) -> bool:
        return (
            len(self._entries) > 1 and self.one_workbook.isChecked() and self.form.boxes["xlsx"].isChecked()
        )

    @property
    def _ending(self) -> str:
        """So that some pages do not pass for the whole."""
        pages = re.sub(r"\s", "", self.pages.text())[:_LONGEST_RANGES]
        return f"-pages-{pages}" * bool(pages)

    def _refresh(self) -> None:
        entries = self._entries
        is_single = len(entries) == 1
        self._title.setText(entries[0].name if is_single else self.tr("%n document(s)", "", len(entries)))
        self.one_workbook.setVisible(not is_single)
        self.name.setEnabled(is_single or self._gathers)
        if not self.name.isEnabled():
            self.name.setText("")
        elif not self.name.isModified():
            self.name.setText((entries[0].place.name if is_single else self.tr("All tables")) + self._ending)
        self.name.setPlaceholderText(
            "" if self.name.isEnabled() else self.tr("Each is named after its original")
        )

    @property
    def _stem(self) -> str:
        """Without the suffix of a chosen format, which people tend to type."""
        name = self.name.text().strip()
        if not self.name.isModified():
            return name
        suffixes = (FORMATS[each].suffix for each in self.form.formats)
        return next((name[: -len(suffix)] for suffix in suffixes if name.lower().endswith(suffix)), name)

    def _ranges(self) -> PageRanges:
        ranges = PageRanges.of(self.pages.text().strip() or None)
        if len(self._entries) == 1 and self.pages.text().strip():
            ranges.select(self._workspace.entries.last_page(self._entries[0]))
        return ranges

    def _problem(self) -> str:
        try:
            self._ranges()
        except PageloomError as error:
            self.pages.setFocus()
            return sentence(error)
        if self.name.isEnabled() and self.name.isModified() and _NOT_IN_NAMES.search(self._stem):
            self.name.setFocus()
            return self.tr('Give a file name, without any of / \\ : * ? " < > |')
        return self.form.problem

    def accept(self) -> None:
        if not self.form.isEnabled() or self.object_to(self._problem()):
            return
        preferences = self._workspace.preferences
        preferences.set_delivery(self.form.delivery)
        if len(self._entries) > 1:
            preferences.store(_ONE_WORKBOOK, "yes" * self.one_workbook.isChecked())
        if protected := [entry for entry in self._entries if any(map(entry.withholds, self.form.formats))]:
            ask_to_unprotect(self, self._workspace, protected, self._start, self._start)
        else:
            self._start()

    def _start(self) -> None:
        folder = self.form.delivery.folder
        entries = list(filter(None, (self._workspace.entries.find(entry.id) for entry in self._entries)))
        named = folder / usable_name(Path(self._stem))
        if len(self._entries) == 1:
            bases = [named] * len(entries)
        else:
            bases = [
                b.with_name(b.name + self._ending) for b in export_bases(self._workspace.db, entries, folder)
            ]
        tasks = list(map(self._task, entries, bases))
        workbook = named.with_name(named.name + FORMATS["xlsx"].suffix) if self._gathers else None
        for part in (self._fields, self.form, self.main_button):
            part.setEnabled(False)
        self._progress.setRange(0, len(tasks) if len(tasks) > 1 else 0)
        self._progress.show()
        self._exporting = Exporting(self, self._workspace, tasks, workbook)
        self._exporting.progressed.connect(self._progress.setValue)
        self._exporting.ended.connect(self._end)
        self._exporting.advance()

    def _task(self, entry: Entry, base: Path) -> Task:
        delivery = self.form.delivery
        allowed = [name for name in delivery.formats if not entry.withholds(name)]
        gathers = self._gathers and "xlsx" in allowed
        formats = [name for name in allowed if not (gathers and name == "xlsx")]
        outputs = tuple(planned_outputs(entry.path, base, formats, delivery.options))
        task = Task(entry, None)
        if len(allowed) < len(delivery.formats):
            task.outcome = Outcome(entry.path, Status.SKIPPED).noting_formats(Code.WITHHELD())
        if allowed:
            request = Request(formats=(), reads=False, gathers=gathers, outputs=outputs, clash=Clash.ASK)
            task.request = replace(request, pages=self._ranges(), options=delivery.options)
        return task

    def _end(self, outcomes: list[Outcome]) -> None:
        super().accept()
        self.exported.emit(outcomes)

    def reject(self) -> None:
        if self._exporting:
            self._exporting.stop()
        super().reject()
