"""Two models that do not fit in memory together take long turns."""

from collections import Counter
from functools import partial
from queue import SimpleQueue
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from pageloom.export_options import USUAL_OPTIONS
from pageloom.inference.fallback import FallbackModel
from pageloom.inference.planning import Memory, Plan
from pageloom.jobs import queue
from pageloom.jobs.batch import Batch
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.intake import enqueue
from pageloom.jobs.library_queue import LibraryQueue
from pageloom.jobs.models import Selection
from pageloom.jobs.pool import Pool
from pageloom.jobs.request import Models, Request
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from printing import PROSE, typeset
from scripted import Drafting

MODELS = Models(reader="ovis", structure="popo")


def selection(log, free):
    def model(role):
        load = partial(Drafting, role, log)
        return FallbackModel(role, [Plan(role, load, True, 4, memory=Memory.CARD, least=6, free=free)], True)

    return Selection({role: model(role) for role in ("ovis", "popo")})


def letters(folder):
    for number in range(20):
        typeset(f"<h1>Letter {number}</h1><p>{PROSE}</p>").save(folder / f"{number}.pdf")
    return [Job.of(folder / f"{number}.pdf", folder / "out") for number in range(20)]


@pytest.mark.parametrize(("free", "most_postponed", "loads"), [(16, 50, 1), (8, 50, 1), (8, 10, 2)])
def test_twenty_files_load_each_model_rarely_and_ask_nothing_twice(
    tmp_path, monkeypatch, free, most_postponed, loads
):
    monkeypatch.setattr(queue, "_MOST_POSTPONED", most_postponed)
    with Pool() as pool:
        pool.host._selections = {MODELS: selection(tmp_path / "log", free)}
        batch = Batch(pool, Request(MODELS, again=True))
        for job in letters(tmp_path):
            batch.add(job)
        while batch.unfinished:
            if ended := batch.wait(1):
                assert ended[1].status == "converted", ended
    events = Counter((tmp_path / "log").read_text().splitlines())
    assert events == {"load ovis": loads, "load popo": loads, "ask ovis": 20, "ask popo": 20}
    assert [(tmp_path / "out" / f"{n}.md").read_text().split("\n")[0] for n in range(20)] == [
        f"# Letter {n}" for n in range(20)
    ]
    with open_library() as db:
        assert db.table("pages").count == 0


def test_the_librarys_queue_does_not_count_postponed_files_as_under_way(tmp_path):
    calls, settings = SimpleQueue(), SimpleNamespace(models=MODELS, options=USUAL_OPTIONS)
    observer = Mock(later=calls.put)
    with Pool() as pool, open_library() as db:
        pool.host._selections, entries = {MODELS: selection(tmp_path / "log", 8)}, Entries(db)
        enqueue(entries, letters(tmp_path), ["md"])
        LibraryQueue(entries, pool, settings, observer).advance()
        while not all(
            entry.reading and entry.reading.provenance.structurer.name == "popo" for entry in entries.all()
        ):
            calls.get(timeout=120)()
    events = Counter((tmp_path / "log").read_text().splitlines())
    assert (events["load ovis"] <= 2 >= events["load popo"], events["ask ovis"], events["ask popo"]) == (
        True,
        20,
        20,
    )
