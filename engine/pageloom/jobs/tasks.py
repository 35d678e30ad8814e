"""What a worker is asked to do with documents. Those who ask name these through `Deferred`."""

from functools import partial

from pageloom.jobs import pipeline
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.outcomes import Outcome
from pageloom.jobs.postponing import NotItsTurn, WorkSoFar
from pageloom.jobs.questions import Ask, Postponed
from pageloom.jobs.request import Request
from pageloom.jobs.tools import Tools, hosted_tools
from pageloom.jobs.workers import Deferred
from pageloom.library import loading
from pageloom.library.database import open_library


def warm_up(ask: Ask) -> None:
    """Importing this module is the work."""


def convert(job: Job, request: Request, ask: Ask, earlier: bytes = b"") -> Outcome | Postponed:
    tools = hosted_tools(request.models, ask) if request.reads or request.keep else Tools()
    so_far = WorkSoFar.unpacked(earlier)
    try:
        with open_library() as db:
            return pipeline.convert(job, request, tools, ask, db, so_far)
    except NotItsTurn as wait:
        packed = so_far.packed()
        sequel = partial(Deferred("pageloom.jobs.tasks.convert"), job, request, earlier=packed)
        return Postponed(wait.role, sequel, len(packed))


def refresh_index(ask: Ask) -> None:
    with open_library() as db:
        loading.refresh_index(db)
