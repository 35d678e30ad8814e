import json
import signal
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, field, replace
from queue import SimpleQueue

import pytest

import pageloom
from pageloom.inference import loaded
from pageloom.inference.backlog import Backlog
from pageloom.inference.fallback import FallbackModel
from pageloom.inference.files.folder import inspect_folder
from pageloom.inference.gpu import Gpu
from pageloom.inference.planning import Memory, Plan, batches_that_fit_together, plan_local
from pageloom.inference.protocol import Needs, OutOfMemoryError, Reply, Request, SelfTest, Stop
from pageloom.inference.runtime import BatchRuntime
from pageloom.jobs.models import select
from pageloom.jobs.request import Models
from pageloom.messages import Code
from processes import not_on_windows, wait_for

GB = 10**9


@dataclass
class Echo(BatchRuntime):
    most: int = 99
    garbles: bool = False
    batches: list = field(default_factory=list)
    is_open: bool = False

    def load(self):
        self.is_open = True
        return self

    def decode(self, requests, is_unwanted):
        self.batches.append(len(requests))
        if len(requests) > self.most:
            raise OutOfMemoryError(Code.OUT_OF_MEMORY())
        return [Reply(text="@@@@" if self.garbles else request.prompt, stop=Stop.END) for request in requests]

    def close(self):
        self.is_open = False


def fallback(gpu, cpu, self_test=None, required=True, **memory):
    plans = [Plan("the GPU", gpu.load, True, 4, **memory), Plan("the CPU", cpu.load)]
    sources = (f"model {id(runtime)}" for runtime in (gpu, cpu))
    return FallbackModel(
        "Model", [replace(p, source=s) for p, s in zip(plans, sources, strict=True)], required, self_test
    )


@pytest.fixture(autouse=True)
def nothing_loaded(monkeypatch):
    monkeypatch.setattr(loaded, "_loaded", {})


def answers(model, count=6):
    return [reply.text for reply in model.generate([Request(str(n)) for n in range(count)])]


def test_out_of_memory_halves_the_batch(caplog):
    gpu = Echo(most=2)
    assert answers(fallback(gpu, Echo())) == list("012345")
    assert gpu.batches == [4, 2, 2, 2]
    assert "going on with 2 at a time" in caplog.text


def test_then_moves_to_the_cpu(caplog):
    gpu, cpu = Echo(most=0), Echo()
    model = fallback(gpu, cpu)
    assert answers(model) == list("012345")
    assert (gpu.batches, gpu.is_open, model.is_fast) == ([4, 2, 1], False, False)
    assert "Going on with the CPU" in caplog.text


def test_garbage_fails_the_self_test_and_a_pass_is_remembered(home, caplog):
    (home / "models").mkdir()
    cpu = Echo()
    for _ in range(2):
        assert answers(
            fallback(Echo(garbles=True), cpu, lambda: SelfTest(Request("known"), "known".__eq__)), 1
        ) == ["0"]
    assert len(cpu.batches) == 3
    assert "wrong answer to its self-test" in caplog.text


def test_last_failure_is_an_error():
    with pytest.raises(pageloom.ModelError, match="the CPU: out of memory"):
        answers(fallback(Echo(most=0), Echo(most=0)))


@pytest.mark.parametrize(("free", "stays"), [(5 * GB, False), (6 * GB, True)])
def test_a_model_stays_loaded_unless_another_needs_its_memory(free, stays):
    first, second = Echo(), Echo()
    for gpu in (first, second):
        answers(fallback(gpu, Echo(), memory=Memory.CARD, least=3 * GB, free=free))
    assert (first.is_open, second.is_open) == (stays, True)


def test_a_model_that_was_down_is_tried_again_after_a_rest(monkeypatch):
    clock, gpu = [0], Echo(most=0)
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    model = fallback(gpu, Echo(most=0), required=False)
    assert model.generate([Request("a")])[0].fault.code is Code.CANNOT_RUN
    gpu.most = 9
    assert answers(model, 1) == [""]
    clock[0] = 60
    assert answers(model, 1) == ["0"]


@not_on_windows
def test_interrupt_cancels_the_runtime():
    ended = SimpleQueue()

    class Slow(Echo):
        def decode(self, requests, is_unwanted):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            ended.put(wait_for(is_unwanted))
            return [Reply(stop=Stop.CANCELLED) for _ in requests]

    with pytest.raises(KeyboardInterrupt):
        answers(fallback(Slow(), Echo()))
    assert ended.get(timeout=20)


@dataclass
class Machine:
    card: int | None = None  # that only torch can use
    llama_gpu: Gpu | None = None
    memory: int = 16 * GB
    runtimes: tuple = ("llama", "transformers")
    gpu_has_bfloat16: bool = True

    def has(self, runtime):
        return runtime in self.runtimes

    def free_memory(self):
        return self.memory

    def gpu(self, runtime):
        return self.llama_gpu if runtime == "llama" else self.card and Gpu("A card", self.card)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "qwen3_5"}')
    (tmp_path / "model.safetensors").touch()
    return tmp_path


@pytest.mark.parametrize(
    ("machine", "device", "runtime", "expected"),
    [
        (
            Machine(card=7 * GB),
            "auto",
            "auto",
            [("transformers on the GPU", 3), ("llama.cpp on the CPU", 1), ("transformers on the CPU", 1)],
        ),
        (Machine(card=1 * GB), "auto", "transformers", [("transformers on the CPU", 1)]),
        (Machine(card=7 * GB, runtimes=("llama",)), "auto", "auto", [("llama.cpp on the CPU", 1)]),
        (
            Machine(card=7 * GB, llama_gpu=Gpu("A laptop's", 7 * GB, is_integrated=True)),
            "auto",
            "auto",
            [
                ("transformers on the GPU", 3),
                ("llama.cpp on the integrated GPU", 1),
                ("llama.cpp on the CPU", 1),
                ("transformers on the CPU", 1),
            ],
        ),
        (
            Machine(memory=GB, llama_gpu=Gpu("A laptop's", 7 * GB, True)),
            "auto",
            "llama",
            [("llama.cpp on the CPU", 1)],
        ),
        (Machine(card=7 * GB), "cpu", "transformers", [("transformers on the CPU", 1)]),
    ],
)
def test_plans_go_by_free_memory(folder, machine, device, runtime, expected):
    plans = plan_local(inspect_folder(folder), Needs(1, 2 * GB, 2 * GB, "Q8_0"), device, runtime, machine)
    assert [(plan.description, plan.batch_size) for plan in plans.usable] == expected


@pytest.mark.parametrize(
    ("machine", "settings", "message"),
    [
        (Machine(), {"reader": "ovis", "ocr_model": None}, "pageloom models download ovis"),
        (Machine(), {"structure": "popo"}, "pageloom models download popo"),
        (Machine(runtimes=()), {}, "the extra 'gguf'"),
        (Machine(), {"device": "cuda"}, "no GPU"),
        (Machine(), {"ocr_model": "localhost:8000/v1"}, "not a folder, nor an address"),
    ],
)
def test_what_was_asked_for_and_is_missing_is_an_error(folder, machine, settings, message):
    with pytest.raises(pageloom.UsageError, match=message):
        select(Models(**{"ocr_model": str(folder)} | settings), machine)


def test_pickled_weights_are_not_accepted(tmp_path):
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(pageloom.UsageError, match="lacks safetensors or GGUF"):
        select(Models(ocr_model=str(tmp_path)))


def test_a_batch_is_made_of_replies_of_like_length():
    backlog = Backlog()
    backlog.add(Request(str(n), draft="x" * length) for n, length in enumerate([10, 900, 30, 800, 20]))
    assert [[task.request.prompt for task in backlog.take(3, alike=True)] for _ in range(2)] == [
        list("042"),
        list("13"),
    ]


def test_requests_that_come_after_a_turn_wait_for_the_next():
    (backlog := Backlog()).add([Request("early")])
    backlog.start_turn(0)
    time.sleep(0.02)
    backlog.add([Request("late")])
    assert [task.request.prompt for task in backlog.take()] == ["early"]
    backlog.start_turn(0)
    assert [task.request.prompt for task in backlog.take()] == ["late"]


@pytest.mark.parametrize(("free", "sizes"), [(30, [8, 8]), (16, [8, 4]), (11, [6, 1]), (8, [8, 8])])
def test_batches_shrink_so_that_both_models_stay_loaded_if_that_helps(free, sizes):
    plans = [Plan("", Echo, True, 8, memory=Memory.CARD, least=3 * GB, each=GB, free=free * GB)] * 2
    assert batches_that_fit_together(plans) == sizes


@pytest.mark.parametrize(
    ("gpu", "bfloat16", "gigabytes", "quantized"),
    [(12, True, 8, False), (8, True, 5, True), (12, False, 7, True)],
)
def test_transformers_quantizes_only_what_would_not_fit(folder, gpu, bfloat16, gigabytes, quantized):
    header = json.dumps(
        {"__metadata__": {}, "w": {"dtype": "F32", "shape": [4, GB], "data_offsets": [0, 0]}}
    ).encode()
    (folder / "model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header)
    machine = Machine(card=gpu * GB, gpu_has_bfloat16=bfloat16)
    plan = plan_local(inspect_folder(folder), Needs(1, GB, GB, "Q8_0"), "auto", "auto", machine).usable[0]
    assert (plan.memory, plan.least, plan.load.args[3]) == (Memory.CARD, (gigabytes + 1) * GB, quantized)


def test_a_request_is_given_up_after_its_own_seconds_and_not_for_waiting():
    class Slow(Echo):
        def decode(self, requests, is_unwanted):
            if requests[0].prompt == "endless":
                wait_for(is_unwanted)
            return super().decode(requests, is_unwanted)

    model = FallbackModel("Model", [Plan("the CPU", Slow().load)], required=True)
    first, second = model.generate([Request("endless", seconds=1.2), Request("quick", seconds=1)])
    assert (first.stop, first.seconds >= 1.2, second.text) == (Stop.TIME, True, "quick")


def test_what_is_loaded_is_freed_before_the_process_ends():
    script = """
from types import SimpleNamespace
from pageloom.inference import loaded, planning
loaded.load(planning.Plan("", lambda: SimpleNamespace(close=lambda: print("freed"))))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "freed\n"


def test_both_published_models_get_an_8_gb_card_with_a_desktop_on_it(home):
    for name, architecture, size in (("ovis", b"qwen35", 1.02 * GB), ("popo", b"qwen3vl", 4.2 * GB)):
        (folder := home / name).mkdir()
        (folder / "mmproj.gguf").touch()
        with (folder / "model.gguf").open("wb") as file:
            file.write(
                b"GGUF general.architecture"
                + bytes(4)
                + len(architecture).to_bytes(8, "little")
                + architecture
            )
            file.truncate(int(size))
    models = Models(ocr_model=str(home / "ovis"), structure_model=str(home / "popo"))
    selection = select(models, Machine(llama_gpu=Gpu("A card", int(6.5 * GB))))
    plans = [(model.plan.description, model.batch_size) for model in selection.models.values()]
    assert (plans, selection.fit_together) == (
        [("llama.cpp on the GPU", 8), ("llama.cpp on the GPU", 1)],
        False,
    )
