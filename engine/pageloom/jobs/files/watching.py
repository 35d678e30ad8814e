"""Tells which files of a folder have finished arriving. It looks, since shared drives send no events."""

import time
from pathlib import Path

from pageloom.jobs.files.inputs import NO_INPUTS, Job, plan
from pageloom.platform_files import reachable
from pageloom.sources.files import is_folder

SETTLING = 3.0  # seconds


class Arrivals:
    def __init__(self, folder: Path, output: Path | None, settling: float = SETTLING) -> None:
        self._folder, self._output, self._settling = folder, output, settling
        self._seen: dict[Path, tuple[object, float]] = {}  # each file's state, and since when it has been so
        self._handed_out: dict[Path, object] = {}

    def poll(self) -> list[Job]:
        """Those that have stopped changing. A file is handed out again whenever it has changed."""
        now = time.monotonic()
        jobs = plan([self._folder], self._output) if is_folder(self._folder) else []
        states = {job: _state(job) for job in jobs if job.problem != NO_INPUTS}
        earlier, self._seen = self._seen, {}
        for job, state in states.items():
            known = earlier.get(job.source)
            self._seen[job.source] = known if known and known[0] == state else (state, now)
        self._handed_out = {path: state for path, state in self._handed_out.items() if path in self._seen}
        ready = [
            job
            for job, state in states.items()
            if now - self._seen[job.source][1] >= self._settling and self._handed_out.get(job.source) != state
        ]
        self._handed_out |= {job.source: states[job] for job in ready}
        return ready

    def __contains__(self, path: Path) -> bool:
        return path in self._seen


def _state(job: Job) -> object:
    try:
        status = (source := reachable(job.source)).stat()
        if source.is_file() and not job.skip_reason:
            source.open("rb").close()  # Windows refuses while a copy is under way
    except OSError as error:
        return error.errno
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
