import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event, Timer

import pytest

from pageloom.errors import CancelledError
from pageloom.inference.fallback import FallbackModel
from pageloom.inference.planning import Plan
from pageloom.inference.protocol import Request, Stop
from pageloom.jobs.model_host import ModelHost
from pageloom.jobs.request import Models
from pageloom.messages import Code
from scripted import Performer


@pytest.fixture
def host():
    yield (host := ModelHost())
    host.close()


def model(*manners):
    return FallbackModel(
        "Model", [Plan(manner, partial(Performer, manner)) for manner in manners], required=False
    )


def answer(host, model, patience=60, cancel=None):
    return host.generate(model, [Request("")], patience, cancel or Event())[0]


def test_a_model_is_loaded_once_in_another_process_whoever_asks(host):
    first, second = (answer(host, model("answers")).text.split() for _ in range(2))
    assert (first[0] == second[0] != str(os.getpid()), first[1], second[1]) == (True, "1", "2")


def test_a_slow_model_is_waited_for_and_a_stuck_one_is_not(host):
    assert answer(host, model("crawls"), patience=1).stop is Stop.END
    cause = answer(host, model("sticks"), patience=1).fault.parameters["cause"]
    assert cause.code is Code.NO_PROGRESS


def test_a_crash_steps_down_to_the_next_plan(host, caplog):
    assert answer(host, model("crashes", "answers")).stop is Stop.END
    assert "crashed" in caplog.text


def test_cancelling_leaves_the_model_loaded(host):
    process, cancel = answer(host, model("answers")).text.split()[0], Event()
    (timer := Timer(0.5, cancel.set)).start()
    with pytest.raises(CancelledError):
        answer(host, model("crawls"), cancel=cancel)
    timer.join()
    assert answer(host, model("answers")).text.split() == [process, "2"]


def test_requests_of_several_files_share_a_batch_and_one_may_leave_it(host):
    shared = FallbackModel(
        "Model", [Plan("counts", partial(Performer, "counts"), batch_size=8)], required=True
    )
    (cancelled := Event()).set()
    with ThreadPoolExecutor(4) as threads:
        asked = [
            threads.submit(host.generate, shared, [Request(name)], 60, cancelled if name == "d" else Event())
            for name in "abcd"
        ]
    assert [future.result()[0].text for future in asked[:3]] == ["a of 3", "b of 3", "c of 3"]
    assert isinstance(asked[3].exception(), CancelledError)


def test_a_stuck_model_that_nobody_waits_for_is_ended_and_not_blamed(host, caplog):
    stuck, cancel = model("sticks"), Event()
    answer(host, model("answers"))
    Timer(0.5, cancel.set).start()
    with pytest.raises(CancelledError):
        answer(host, stuck, cancel=cancel)
    assert answer(host, model("answers")).text.split()[1] == "1"  # in a new process
    assert not caplog.text


def test_a_graphics_driver_that_crashes_leaves_the_cpu(host, tmp_path, monkeypatch, caplog):
    (tmp_path / "llama_cpp.py").write_text("import os; os._exit(3)")
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "config.json").write_text('{"model_type": "qwen3_5"}')
    (tmp_path / "model.safetensors").touch()
    selection = host.select(Models(ocr_model=str(tmp_path), runtime="llama"))
    assert selection.models["ovis"].plan.description == "llama.cpp on the CPU"
    assert "Looking for a GPU failed" in caplog.text
