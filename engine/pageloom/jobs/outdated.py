"""Whether reading a document of the library again could improve it."""

from pageloom.fingerprint import fingerprint
from pageloom.jobs.request import Setup
from pageloom.library.entry import Due, Entry
from pageloom.messages import Code, Message


def why_outdated(entry: Entry, setup: Setup | None = None) -> Message | None:
    """`setup` is what would read it now."""
    if entry.reading is None or entry.queue.due is Due.MODELS:
        return None
    made = entry.reading.provenance
    if entry.reading.had_outage:
        return Code.MODEL_WAS_DOWN()
    if made is None or any(m.code != fingerprint(*m.modules) for m in (made.reader, made.structurer)):
        return Code.OLDER_READER()
    if setup and setup.reader and made.reader.name == "builtin" and entry.queue.reader != "builtin":
        return Code.READ_WITHOUT_MODEL(model=setup.reader)
    if setup and setup.structurer and made.structurer.name == "rules" and entry.has_pages:
        return Code.READ_WITHOUT_MODEL(model=setup.structurer)
    return None
