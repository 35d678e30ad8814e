"""What a document asks of the user, if anything."""

from enum import Enum, auto

from pageloom.library.entry import Entry, Output, OutputState, State
from pageloom.messages import Code


class Standing(Enum):
    UNFINISHED = auto()
    NEEDS_A_LOOK = auto()
    FAILED = auto()
    DONE = auto()


def standing_of(entry: Entry) -> Standing:
    state = entry.queue.state
    if state is State.DONE:
        is_open = entry.findings or entry.queue.error or is_stale(entry) or is_withheld(entry)
        return Standing.NEEDS_A_LOOK if is_open else Standing.DONE
    return {State.LOCKED: Standing.NEEDS_A_LOOK, State.FAILED: Standing.FAILED}.get(
        state, Standing.UNFINISHED
    )


def written(entry: Entry) -> list[Output]:
    return [output for output in entry.outputs if output.state is OutputState.WRITTEN]


def is_stale(entry: Entry) -> bool:
    """A correction may have made the table that a workbook lacked."""
    return any(output.is_stale and output.state is not OutputState.WITHHELD for output in entry.outputs)


def could_not_be_written(entry: Entry) -> bool:
    error = entry.queue.error
    return entry.queue.state is State.FAILED and error is not None and error.code is Code.CANNOT_WRITE


def is_withheld(entry: Entry) -> bool:
    return any(output.state is OutputState.WITHHELD for output in entry.outputs)
