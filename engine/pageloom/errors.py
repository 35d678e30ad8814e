"""Failures that users can act on. Each message is one line that gives the cause."""

from typing import Any

from pageloom.messages import Code, Message


class PageloomError(Exception):
    """Base of every expected failure."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message if isinstance(message, Message) else Code.TEXT(text=message)


class UsageError(PageloomError):
    """The options make no sense, whatever the input."""


class InputError(PageloomError):
    """A source file cannot be read."""


class PasswordError(InputError):
    """A PDF needs a password, or another one."""


class SourceMovedError(InputError):
    """The file that a document was read from is gone, or is another one now."""


class WorkerError(PageloomError):
    """A worker process crashed, or failed in a way that we did not foresee."""


class HangError(WorkerError):
    """A worker process made no progress for too long."""


class OutputError(PageloomError):
    """A result cannot be written, or writing it would destroy something."""


class FormatError(OutputError):
    """One format cannot hold the document. The others can still be written."""


class NothingToWriteError(FormatError):
    """The document has nothing of what one format is for, which is no failure."""


class InTheWayError(OutputError):
    """A file of the user's stands where a result should go."""

    def __str__(self) -> str:
        return Code.USE_OVERWRITE(cause=self.message)


class LibraryError(PageloomError):
    """The library cannot be opened or written."""


class ModelError(PageloomError):
    """A model cannot be fetched, checked, loaded or run."""


class CancelledError(Exception):
    """The work was stopped because someone asked for that."""


def message_of(error: Exception) -> Message:
    if isinstance(error, PageloomError):
        return error.message
    if isinstance(error, OSError):
        return Code.TEXT(text=error)
    return Code.UNEXPECTED(detail=" ".join(f"{type(error).__name__}: {error}".split())[:200])


def check_type(name: str, value: object, kind: Any, expected: str) -> None:  # noqa: ANN401
    """Of an argument to the Python API."""
    if not isinstance(value, kind):
        raise UsageError(Code.WRONG_TYPE(name=name, expected=expected, found=type(value).__name__))
