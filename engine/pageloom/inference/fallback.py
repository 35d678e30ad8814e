"""Runs a model by the best plan that works, stepping down when one fails and losing no request."""

import hashlib
import logging
import platform
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path

from pageloom.errors import ModelError
from pageloom.home import models_folder
from pageloom.inference.backlog import Backlog
from pageloom.inference.loaded import LocalRunner, Runner
from pageloom.inference.planning import Plan
from pageloom.inference.protocol import OutageError, OutOfMemoryError, Reply, Request, SelfTest
from pageloom.messages import Code, Message

_log = logging.getLogger("pageloom")
_LEAST_REST = 5.0  # seconds before a model that is down is tried again
_REST_FACTOR = 10  # times what the failure took, so that a model that stays down costs a tenth of the time


class FallbackModel:
    def __init__(
        self,
        title: str,
        plans: Sequence[Plan],
        required: bool,
        self_test: Callable[[], SelfTest] | None = None,
        bears_outages: bool = False,
    ) -> None:
        """The work fails with a model that is `required`, unless it `bears_outages` and a server is down."""
        self.title = title
        self._all_plans, self._plans = tuple(plans), list(plans)
        self._required, self._self_test, self._bears_outages = required, self_test, bears_outages
        self._is_fatal = required
        self._tested: set[str] = set()
        self._reported: set[Message] = set()
        self._failure: Message | None = None
        self._down_until = 0.0

    @property
    def plan(self) -> Plan:
        """The one that will be tried next."""
        return (self._plans or self._all_plans)[0]

    @property
    def identity(self) -> str:
        return self.plan.identity(self.title)

    @property
    def is_fast(self) -> bool:
        return self.plan.is_fast

    @property
    def batch_size(self) -> int:
        return self.plan.batch_size

    def limit_batch(self, size: int) -> None:
        self._plans[0] = replace(self.plan, batch_size=size)
        self._all_plans = tuple(self._plans)

    def for_trial(self) -> "FallbackModel":
        """The same, but any failure is an error, and a wrong answer to the self-test does not stop it."""
        return FallbackModel(self.title, self._all_plans, required=True)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        tasks = (backlog := Backlog()).add(requests)
        self.serve(backlog, LocalRunner())
        return [task.reply.result() for task in tasks]

    def serve(self, backlog: Backlog, runner: Runner) -> None:
        """Finish every task that is due, if need be with the reason why the model cannot run."""
        start = time.monotonic()
        if not self._plans and (self._is_fatal or start >= self._down_until):
            self._plans = list(self._all_plans)
        while self._plans and backlog.has_work:
            is_loaded = False
            try:
                runner.load(self.plan)
                is_loaded = True
                self._test(runner)
                runner.serve(self.plan, backlog)
            except ModelError as error:
                self._step_down(error, is_loaded, runner)
                now = time.monotonic()
                self._down_until = now + max(_LEAST_REST, _REST_FACTOR * (now - start))
            finally:
                backlog.put_back()
        if not self._plans and self._failure:
            for task in backlog.take():
                task.finish(ModelError(self._failure) if self._is_fatal else Reply(error=self._failure))

    def _test(self, runner: Runner) -> None:
        if self._self_test is None or self.plan.key in self._tested:
            return
        if not (record := self._self_test_record()).exists():
            test, backlog = self._self_test(), Backlog()
            (task,) = backlog.add([test.request])
            runner.serve(self.plan, backlog)
            if not test.passes(task.reply.result().text):
                raise ModelError(Code.SELF_TEST_FAILED())
            with suppress(OSError):  # then it is only tested again
                record.parent.mkdir(exist_ok=True)
                record.touch()
        self._tested.add(self.plan.key)

    def _self_test_record(self) -> Path:
        versions = [
            found.version
            for name in ("llama_cpp_python", "torch", "transformers")
            for found in distributions(name=name)
        ]
        facts = (self.plan.key, versions, platform.node())
        return models_folder() / "self-tests" / hashlib.sha256(repr(facts).encode()).hexdigest()[:16]

    def _step_down(self, error: ModelError, is_loaded: bool, runner: Runner) -> None:
        plan = self.plan
        if isinstance(error, OutOfMemoryError) and is_loaded and (count := plan.batch_size // 2):
            self._plans[0] = replace(plan, batch_size=count)
            _log.warning(Code.SMALLER_BATCHES(model=self.title, plan=plan.description, count=count))
            return
        runner.unload(plan)
        del self._plans[0]
        self._is_fatal = self._required and not (self._bears_outages and isinstance(error, OutageError))
        self._failure = failure = Code.CANNOT_RUN(
            model=self.title, plan=plan.description, cause=error.message
        )
        if failure not in self._reported:
            self._reported.add(failure)
            _log.warning(
                Code.GOING_ON_WITH(cause=failure, plan=self.plan.description) if self._plans else failure
            )
