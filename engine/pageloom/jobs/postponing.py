"""A file whose next model must wait for its turn in memory is put aside, with what has been read of it."""

import pickle
from dataclasses import dataclass

from pageloom.document.model.reading import PageReading
from pageloom.document.model.structure import Structure


class NotItsTurn(BaseException):
    """Like an interruption, it is no failure of the file, and what was stored of it stays."""

    def __init__(self, role: str) -> None:
        self.role = role


@dataclass
class WorkSoFar:
    """The pipeline fills it in as it goes."""

    sha256: str = ""
    pages: tuple[PageReading, ...] = ()
    structure: Structure | None = None

    def start(self, sha256: str) -> None:
        """The file may have changed while it waited."""
        if self.sha256 != sha256:
            self.sha256, self.pages, self.structure = sha256, (), None

    def packed(self) -> bytes:
        """For the parent, which only counts the bytes and hands them on to the next worker."""
        return pickle.dumps(self)

    @staticmethod
    def unpacked(data: bytes) -> "WorkSoFar":
        return pickle.loads(data) if data else WorkSoFar()
