"""Writes the files of a library document one by one, so that none costs another."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from pageloom.document.model.edits import Edit
from pageloom.document.model.tree import Document
from pageloom.document.values.findings import options_for
from pageloom.errors import InputError, InTheWayError, OutputError, PasswordError, SourceMovedError
from pageloom.export.formats import Rendered, output_paths, render_files
from pageloom.jobs.files.naming import base_of, drop_folder, is_there, other_bases
from pageloom.jobs.files.publish import publish
from pageloom.jobs.outcomes import Outcome
from pageloom.jobs.request import Clash, Request
from pageloom.library.entry import Entry, Output, OutputState
from pageloom.library.entry_outputs import record_output
from pageloom.library.outputs import OutputRecord
from pageloom.messages import Code
from pageloom.platform_files import reachable


@dataclass(frozen=True)
class Delivery:
    entry: Entry
    document: Document
    edits: Sequence[Edit]
    edition: str
    request: Request
    record: OutputRecord

    def carry_out(self, outcome: Outcome) -> Outcome:
        locked = None
        for output in self.request.outputs:
            try:
                outcome = self._deliver(output, outcome)
            except PasswordError as error:
                locked = error
            except InTheWayError as error:
                outcome = replace(outcome, blocked=(*outcome.blocked, (output, error.message)))
            except (OutputError, InputError) as error:
                if error.message != outcome.reason:
                    outcome = outcome.without_format(error.message)
        if locked:
            raise locked
        return outcome

    def _deliver(self, output: Output, outcome: Outcome) -> Outcome:
        entry = self.entry
        if self.request.is_second_look and not self._is_worth_replacing(output):
            return outcome
        if entry.withholds(output.format):
            self._remember(replace(output, state=OutputState.WITHHELD))
            return (
                outcome
                if Code.WITHHELD() in outcome.format_notes
                else outcome.noting_formats(Code.WITHHELD())
            )
        if output.path.parent == entry.path.parent and not os.path.lexists(reachable(entry.path.parent)):
            raise SourceMovedError(Code.ORIGINAL_GONE(path=entry.path))  # its folder is not made anew
        path, rendered = self._write(output)
        state = OutputState.WRITTEN if rendered.formats else OutputState.EMPTY
        self._remember(replace(output, path=path, state=state))
        outcome = replace(outcome, outputs=outcome.outputs + (path,) * len(rendered.formats))
        return outcome.noting_formats(*rendered.notes)

    def _is_worth_replacing(self, output: Output) -> bool:
        """The models may have changed nothing, or the user have taken the file away meanwhile."""
        last = self.entry.output(output.format)
        return bool(last and last.is_stale and (last.state is OutputState.EMPTY or is_there(last.path)))

    def _write(self, output: Output) -> tuple[Path, Rendered]:
        first = base_of(output)
        if self.request.clash is not Clash.KEEP_BOTH:
            return self._write_as(output, first)
        for base in chain([first], other_bases(output)):
            (path,) = output_paths(base, [output.format])
            if not (os.path.lexists(reachable(path)) and self.record.objection(path)):
                with suppress(InTheWayError):
                    return self._write_as(output, base)
        raise AssertionError("the names have no end")

    def _write_as(self, output: Output, base: Path) -> tuple[Path, Rendered]:
        (path,) = output_paths(base, [output.format])
        options = options_for(self.edits, output.options)
        rendered = render_files(self.document, base, [output.format], self.request.password, options)
        if rendered.failures:
            raise rendered.failures[0]
        # Any other file of ours may hold corrections that this entry lacks.
        last = self.entry.output(output.format)
        is_own = last and last.path == path and last.state is OutputState.WRITTEN and not self.record.excerpt
        overwrite = self.request.clash is Clash.REPLACE
        publish(rendered.files, self.record, overwrite, only_new=not (is_own or overwrite))
        return path, rendered

    def _remember(self, output: Output) -> None:
        entry, last = self.entry, self.entry.output(output.format)
        if self.record.excerpt:
            if last and last.path == output.path:  # some pages have replaced the whole
                record_output(self.record.db, entry.id, last, "")
        elif self.request.keep or not (last and self._is_further_copy(last, output)):
            record_output(self.record.db, entry.id, output, self.edition)

    def _is_further_copy(self, last: Output, exported: Output) -> bool:
        """The file of a drop must not go stale unseen because a copy was exported elsewhere."""
        dropped = drop_folder(self.entry)
        return last.state is OutputState.WRITTEN and dropped == last.path.parent != exported.path.parent
