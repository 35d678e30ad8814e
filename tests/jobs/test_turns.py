"""Two models that do not fit in memory together take long turns."""

from collections import Counter
from functools import partial

import pytest

from pageloom.inference.fallback import FallbackModel
from pageloom.inference.planning import Memory, Plan
from pageloom.jobs import queue
from pageloom.jobs.batch import Batch
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.models import Selection
from pageloom.jobs.pool import Pool
from pageloom.jobs.request import Models, Request
from pageloom.library.database import open_library
from printing import PROSE, typeset
from scripted import Drafting

MODELS = Models(reader="ovis", structure="popo")


def selection(log, free):
    def model(role):
        load = partial(Drafting, role, log)
        return FallbackModel(role, [Plan(role, load, True, 4, memory=Memory.CARD, least=6, free=free)], True)

    return Selection({role: model(role) for role in ("ovis", "popo")})


@pytest.mark.parametrize(("free", "most_postponed", "loads"), [(16, 50, 1), (8, 50, 1), (8, 10, 2)])
def test_twenty_files_load_each_model_rarely_and_ask_nothing_twice(
    tmp_path, monkeypatch, free, most_postponed, loads
):
    monkeypatch.setattr(queue, "_MOST_POSTPONED", most_postponed)
    with Pool() as pool:
        pool.host._selections = {MODELS: selection(tmp_path / "log", free)}
        batch = Batch(pool, Request(MODELS, again=True))
        for number in range(20):
            typeset(f"<h1>Letter {number}</h1><p>{PROSE}</p>").save(path := tmp_path / f"{number}.pdf")
            batch.add(Job.of(path, tmp_path / "out"))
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
