"""Failures that users can act on. Each message is one line that gives the cause."""


class PageloomError(Exception):
    """Base of every expected failure."""


class UsageError(PageloomError):
    """The options make no sense, whatever the input."""


class InputError(PageloomError):
    """A source file cannot be read."""


class PasswordError(InputError):
    """A PDF needs a password, or another one."""


class OutputError(PageloomError):
    """A result cannot be written, or writing it would destroy something."""


class LibraryError(PageloomError):
    """The library cannot be opened or written."""


class ModelError(PageloomError):
    """A model cannot be fetched, checked, loaded or run."""
