"""What the model host is asked to do, inside its process."""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from threading import Event
from typing import Any

from pageloom.inference import loaded, progress
from pageloom.inference.backlog import Backlog, Task
from pageloom.inference.hardware import Hardware
from pageloom.inference.planning import Plan
from pageloom.jobs import models
from pageloom.jobs.questions import Ask, Orders, Result, Served, Work
from pageloom.jobs.request import Models

_REPORTING = 0.05  # seconds between reports, each of which may bring new requests
_hardware = Hardware()  # which keeps what was free before any model was loaded
_thread = ThreadPoolExecutor(1)


def without_vulkan(work: Work[Result], ask: Ask) -> Result:
    """Its loader would start the graphics driver even for a model on the CPU."""
    os.environ["VK_LOADER_DRIVERS_DISABLE"] = "*"
    return work(ask)


def choose(wanted: Models, ask: Ask) -> models.Selection:
    return models.select(wanted, _hardware)


def load(plan: Plan, ask: Ask) -> None:
    _watched(lambda: loaded.load(plan), ask)


def serve(plan: Plan, ask: Ask) -> None:
    """Requests join while others are under way, and each reply goes back as soon as it is written."""
    runtime, backlog, cancel = loaded.load(plan), Backlog(), Event()
    tasks: dict[int, Task] = {}
    running: Future[None] | None = None
    while True:
        ended = running if running and running.done() else None
        done = [number for number, task in tasks.items() if task.reply.done()]
        orders: Orders = ask(Served(progress.steps(), {n: tasks.pop(n).reply.result() for n in done}))
        if ended:
            running = ended.result()
        for number in orders.unwanted:
            tasks.pop(number).reply.cancel()
        if orders.unwanted and not tasks:
            cancel.set()
            backlog, cancel = Backlog(), Event()
        tasks.update(zip(orders.requests, backlog.add(orders.requests.values()), strict=True))
        if not running and not tasks:
            return
        running = running or _thread.submit(runtime.serve, backlog, plan.batch_size, cancel)
        awaited: list[Future[Any]] = [running, *(task.reply for task in tasks.values())]
        wait(awaited, _REPORTING, FIRST_COMPLETED)


def unload(plan: Plan, ask: Ask) -> None:
    _watched(lambda: loaded.unload(plan), ask)


def _watched(work: Callable[[], object], ask: Ask) -> None:
    future = _thread.submit(work)
    while not wait([future], _REPORTING).done:
        ask(Served(progress.steps()))
    future.result()
