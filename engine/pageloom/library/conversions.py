"""What was made of each file the last time, so that an unchanged one can be skipped. It holds no text."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from pageloom.library.outputs import content_hash, path_hash
from pageloom.library.records.base import Record, decode, encode
from pageloom.library.records.findings import MessageRecord

if TYPE_CHECKING:  # the command line need not wait for it
    from sqlite_utils import Database


class Conversion(Record, frozen=True):
    pages: int = 0
    findings: dict[str, int] = msgspec.field(default_factory=dict)
    files: tuple[str, ...] = ()  # the hashes of the main outputs
    pictures: tuple[str, ...] = ()  # their names, which are hashes too
    hung_after: float | None = None  # seconds
    differs: bool = False  # from the library's reading of the file
    ending: str = ""  # added to the outputs' name, which was taken
    formats: tuple[str, ...] = ()  # that there was something to write in
    notes: tuple[MessageRecord, ...] = ()


@dataclass(frozen=True)
class ConversionRecord:
    """`recipe` is a hash of all that decides the outputs."""

    source: Path
    base: Path
    recipe: str

    @property
    def _slot(self) -> str:
        return content_hash((path_hash(self.source) + path_hash(self.base)).encode())

    def recall(self, db: "Database") -> Conversion | None:
        query = "SELECT conversion FROM conversions WHERE slot = ? AND recipe = ?"
        row = db.execute(query, [self._slot, self.recipe]).fetchone()
        return decode(row[0], Conversion) if row else None

    def remember(self, db: "Database", conversion: Conversion) -> None:
        db.execute("REPLACE INTO conversions VALUES (?, ?, ?)", [self._slot, self.recipe, encode(conversion)])
