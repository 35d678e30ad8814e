from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from threading import Barrier, Event, Thread
from types import SimpleNamespace

import psutil
import pytest

from pageloom.errors import CancelledError, WorkerError
from pageloom.jobs import pool
from pageloom.jobs.batch import Batch
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.originals import Original
from pageloom.jobs.outcomes import Status
from pageloom.jobs.pool import Pool, pool_size
from pageloom.jobs.questions import OfferPages, Postponed, SwapPages, TakePages
from pageloom.jobs.queue import Ended, InProcess, Queue, Ticket
from pageloom.jobs.request import Models, Request
from pageloom.jobs.sharing import help_with
from printing import typeset
from processes import wait_for

GB = 10**9


@contextmanager
def served(workers):
    """A queue with threads for workers. `add` returns a function that waits for the file's end."""
    queue, stop = Queue(lambda: workers), Event()

    def serve():
        while not stop.is_set():
            queue.serve(InProcess(), 0.05)

    def add(work, **options):
        ends = SimpleQueue()
        queue.add(
            ticket := Ticket(work, lambda event: isinstance(event, Ended) and ends.put(event), **options)
        )
        return SimpleNamespace(end=partial(ends.get, timeout=30), cancel=partial(queue.cancel, ticket))

    threads = [Thread(target=serve) for _ in range(workers)]
    for thread in threads:
        thread.start()
    try:
        yield add
    finally:
        stop.set()
        queue.close()
        for thread in threads:
            thread.join()


def file_of(pages, read, helpers_read=None):
    def helper(ask):
        readings = []
        while (share := ask(SwapPages(readings, 1))).pages:
            readings = list(map(helpers_read or read, share.pages))

    def work(ask):
        ask(OfferPages(list(pages), helper))
        readings = []
        while (share := ask(TakePages(1))).pages or share.readings:
            readings += [*share.readings, *map(read, share.pages)]
        return sorted(readings)

    return work


def together(count):
    """Reads a page only once that many are being read at the same time."""
    barrier = Barrier(count, timeout=20)
    return lambda page: (barrier.wait(), page)[1]


def test_one_long_file_uses_every_worker():
    with served(6) as add:
        assert add(file_of(range(18), together(6))).end() == Ended(list(range(18)))


def test_so_do_many_short_ones():
    read = together(6)
    with served(6) as add:
        files = [add(file_of([number], read)) for number in range(12)]
        assert [file.end().result for file in files] == [[number] for number in range(12)]


def test_a_helper_that_is_lost_costs_only_its_file():
    lost = Event()

    def crash(page):
        lost.set()
        raise WorkerError("crashed")

    with served(2) as add:
        assert str(add(file_of(range(9), lambda page: lost.wait(20), crash)).end().error) == "crashed"
        assert add(file_of(range(4), together(2))).end().result == [0, 1, 2, 3]


@pytest.mark.parametrize("options", [{"key": "a.pdf"}, {"size": GB}])
def test_files_that_cannot_run_together_wait_and_can_be_cancelled_meanwhile(options):
    release, order = Event(), []
    with served(2) as add:
        first = add(lambda ask: (release.wait(20), order.append("first")), **options)
        second, third = (
            add(lambda ask, name=name: order.append(name), **options) for name in ("second", "third")
        )
        release.wait(0.2)
        second.cancel()
        assert isinstance(second.end().error, CancelledError)
        release.set()
        assert (first.end().error, third.end().error, order) == (None, None, ["first", "third"])


def test_a_helper_leaves_a_changed_file_to_the_worker_that_has_it(letter):
    asked = []
    help_with(Original(letter, "the hash that it had"), Models(), asked.append)
    assert asked == []


@pytest.mark.parametrize(
    ("cores", "free", "size"), [(16, 64 * GB, 16), (16, 8 * GB, 6), (2, 64 * GB, 2), (8, 0, 1)]
)
def test_the_pool_goes_by_cores_and_free_memory(cores, free, size):
    assert pool_size(cores, free) == size


def test_the_pool_grows_with_the_work_and_leaves_no_process(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "pool_size", lambda cores, free: 4)
    typeset(*(f"<p>This is page {n}.</p>" for n in range(40))).save(tmp_path / "long.pdf")

    def workers():
        return [child for child in psutil.Process().children() if "spawn_main" in " ".join(child.cmdline())]

    before = len(workers())
    with Pool() as four:
        (batch := Batch(four, Request())).add(Job.of(tmp_path / "long.pdf", tmp_path))
        while not (ended := batch.wait(60)):
            pass
        assert (ended[1].status, len(workers()) - before) == (Status.CONVERTED, 4)
    assert len(workers()) == before


def test_a_postponed_file_waits_for_the_others_and_can_be_cancelled_meanwhile():
    release, order = Event(), []

    def postponing(name):
        return lambda ask: (
            order.append(name),
            Postponed("popo", lambda ask: order.append(f"{name} again"), 0),
        )[1]

    with served(2) as add:
        slow = add(lambda ask: (release.wait(20), order.append("slow")))
        first, second = add(postponing("first"), key="a.pdf"), add(postponing("second"))
        twin = add(lambda ask: order.append("twin"), key="a.pdf")
        wait_for(lambda: "second" in order)
        second.cancel()
        assert isinstance(second.end().error, CancelledError)
        release.set()
        assert [each.end().error for each in (slow, first, twin)] == [None] * 3
    assert order == ["first", "second", "slow", "first again", "twin"]
