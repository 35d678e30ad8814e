"""Runs one model on the bundled pages, in a worker of its own so that its memory can be told."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from threading import Event, Thread

import psutil

from pageloom.inference.fallback import FallbackModel
from pageloom.inference.hardware import Hardware
from pageloom.inference.planning import Plan
from pageloom.inference.protocol import Reply, Request
from pageloom.inference.roles import OVIS
from pageloom.jobs.checking.answers import Scores, known_answers, reading_scores, structure_scores
from pageloom.jobs.models import Choice, consider, self_test_of
from pageloom.jobs.questions import Ask
from pageloom.jobs.request import Models
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.ovis.reader import OvisReader
from pageloom.sources.source import open_source
from pageloom.structure.popo.asking import Scope
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.rules import RuleStructurer
from pageloom.structure.structurer import build_structure
from pageloom_resources import MODEL_CHECK

_SAMPLING = 0.1  # seconds between looks at the memory
_LONGEST_REPLY = 1024  # tokens; the right ones have a quarter of that
_LEAST_SCORE = 0.75  # on average, of a model that works


@dataclass
class Trial:
    """The scores are the model's own: nothing corrects it, and nothing answers in its place."""

    plan: Plan | None = None  # by which it ran in the end
    passes_self_test: bool = False
    scores: Scores = field(default_factory=dict)
    built_in_scores: Scores = field(default_factory=dict)
    pages: int = 0
    starting_seconds: float = 0  # of loading, with the self-test
    seconds: float = 0
    built_in_seconds: float = 0
    memory: int = 0  # bytes at the peak
    gpu_memory: int = 0
    replies: list[Reply] = field(default_factory=list)

    @property
    def works(self) -> bool:
        return self.passes_self_test and fmean(self.scores.values()) >= _LEAST_SCORE


class _Recorded:
    identity = ""

    def __init__(self, model: FallbackModel, trial: Trial) -> None:
        self._model, self._trial = model, trial
        self.is_fast, self.batch_size = model.is_fast, model.batch_size

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        start = time.perf_counter()
        replies = self._model.generate(requests)
        self._trial.seconds += time.perf_counter() - start
        self._trial.replies += replies
        plan = self._trial.plan = self._model.plan
        if plan.gpu and (now := Hardware().gpu(plan.runtime)):  # both runtimes keep what they have taken
            self._trial.gpu_memory = max(self._trial.gpu_memory, plan.gpu.free - now.free)
        return replies


def choose(role: str, models: Models, ask: Ask) -> Choice:
    return consider(role, models, Hardware())


def run(role: str, model: FallbackModel, ask: Ask) -> Trial:
    """Raises ModelError if it cannot run at all."""
    trial, ended = Trial(), Event()
    recorded, test = _Recorded(model.for_trial(), trial), self_test_of(role)
    Thread(target=_watch_memory, args=(trial, ended), daemon=True).start()
    try:
        (reply,) = recorded.generate([test.request])
        trial.passes_self_test, trial.starting_seconds, trial.seconds = (
            test.passes(reply.text),
            trial.seconds,
            0,
        )
        (_read if role == OVIS else _structure)(recorded, trial)
    finally:
        ended.set()
    return trial


def _watch_memory(trial: Trial, ended: Event) -> None:
    process = psutil.Process()
    while not ended.is_set():
        trial.memory = max(trial.memory, process.memory_info().rss)
        ended.wait(_SAMPLING)


def _read(model: _Recorded, trial: Trial) -> None:
    source, answers, start = open_source(MODEL_CHECK / "reading.pdf"), known_answers(), time.perf_counter()
    surveys = list(BuiltinReader().survey(source, range(1, source.page_count + 1)))
    trial.pages, trial.built_in_seconds = len(surveys), time.perf_counter() - start
    reader = OvisReader(model, every_page=True)
    requests = [attempt.request for survey in surveys for attempt in reader.first_attempts(survey)]
    replies = model.generate([replace(request, max_tokens=_LONGEST_REPLY) for request in requests])
    trial.scores = reading_scores([reply.text for reply in replies], answers)
    trial.built_in_scores = reading_scores([request.draft for request in requests], answers)


def _structure(model: _Recorded, trial: Trial) -> None:
    source, answers = open_source(MODEL_CHECK / "structure.pdf"), known_answers()
    readings = list(BuiltinReader().read(source, range(1, source.page_count + 1)))
    blocks, start = [block for reading in readings for block in reading.blocks], time.perf_counter()
    ruled = build_structure(readings, source, RuleStructurer())
    trial.pages, trial.built_in_seconds = len(readings), time.perf_counter() - start
    unaided = build_structure(readings, source, PopoStructurer(model, scope=Scope.UNAIDED))
    trial.scores, trial.built_in_scores = (
        structure_scores(blocks, each, answers) for each in (unaided, ruled)
    )
