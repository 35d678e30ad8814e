"""What became of each file."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from pageloom.document.model.tree import printable
from pageloom.errors import PageloomError
from pageloom.jobs.batch import write_report
from pageloom.jobs.outcomes import REPORT_NAME, Outcome, Status
from pageloom.library.entry import Entry, OutputState, State
from pageloom.messages import Code
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import button, frame, row
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.widgets.two_lines import Lines, TwoLineList
from pageloom_desktop.words import sentence, status_name

_NOTES = {OutputState.EMPTY: Code.NO_WORKBOOK, OutputState.WITHHELD: Code.WITHHELD}


def outcome_of(entry: Entry, latest: Outcome | None) -> Outcome:
    """`latest` knows what else there was to say of the files."""
    if entry.queue.state not in (State.DONE, State.FAILED, State.LOCKED):
        return Outcome(entry.path, Status.SKIPPED, Code.UNFINISHED())
    status = (
        Status.FAILED if entry.queue.error else Status.WITH_FINDINGS if entry.findings else Status.CONVERTED
    )
    outputs = tuple(output.path for output in entry.outputs if output.state is OutputState.WRITTEN)
    findings = {"findings": entry.findings} if entry.findings else {}
    outcome = Outcome(entry.path, status, entry.queue.error, entry.page_count, findings, outputs)
    states = {output.state for output in entry.outputs}
    notes = [note() for state, note in _NOTES.items() if state in states]
    notes += [note for note in (latest.format_notes if latest else ()) if note.code not in _NOTES.values()]
    return outcome.noting_formats(*notes)


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, outcomes: Sequence[Outcome]) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Report"))
        self._outcomes = outcomes
        counts = Counter(outcome.status for outcome in outcomes)
        self.list = TwoLineList(self.tr("Report"), self._describe)
        self.list.show_items(sorted(outcomes, key=lambda outcome: -list(Status).index(outcome.status)), 0)
        save = button(self.tr("Save as CSV…"), lambda: pickers.new_csv(self, REPORT_NAME, self._save))
        self.buttons.addButton(save, QDialogButtonBox.ButtonRole.ActionRole)
        tally = "  ·  ".join(f"{status_name(status)}: {counts[status]}" for status in Status)
        listing = frame(row(self.list, margin=3), "card")
        self.fill(label(tally, "heading"), listing, grows=listing)
        self.resize(780, 500)

    def _describe(self, outcome: Outcome) -> Lines:
        colors = theme.colors()
        color = dict(zip(Status, (colors.good, colors.warning, colors.muted, colors.bad), strict=True))[
            outcome.status
        ]
        place = outcome.outputs[0] if outcome.outputs else outcome.source
        detail = " · ".join(map(sentence, filter(None, (outcome.reason, *outcome.format_notes))))
        detail = detail or printable(place.parent)
        return Lines(printable(outcome.source.name), detail, status_name(outcome.status), color)

    def _save(self, path: Path) -> None:
        try:
            write_report(self._outcomes, path)
        except PageloomError as error:
            self.object_to(sentence(error))
