import json
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from click.testing import CliRunner

import pageloom
from pageloom.cli.main import main
from pageloom.inference.backlog import Backlog
from pageloom.inference.drafting import gpu_cost
from pageloom.inference.fallback import FallbackModel
from pageloom.inference.files import store
from pageloom.inference.files.folder import Safetensors
from pageloom.inference.files.to_gguf import convert
from pageloom.inference.loaded import LocalRunner
from pageloom.inference.planning import Plan
from pageloom.inference.protocol import OutOfMemoryError, Request, Stop
from pageloom.messages import Code
from pageloom.structure.popo import table_wire, wire
from scripted import DEVICE, NOTEBOOK_MARKDOWN, ON_GPU, without_picture_names


def command(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def load(name, folder, gguf):
    from pageloom.inference.runtimes.hugging_face import TransformersRuntime
    from pageloom.inference.runtimes.llama.runtime import LlamaRuntime

    return closing(
        LlamaRuntime(*gguf.paths, ON_GPU, 2048)
        if name == "llama"
        else TransformersRuntime(folder, ON_GPU, name == "quantized")
    )


@pytest.fixture(params=["llama", "transformers", "quantized"])
def runtime(request, tiny, tiny_gguf):
    with load(request.param, tiny.ovis, tiny_gguf.ovis) as loaded:
        yield loaded


def test_the_lesson_needs_both_models(lesson):
    assert without_picture_names(pageloom.to_markdown(lesson.document)) == NOTEBOOK_MARKDOWN
    unaided = pageloom.to_markdown(pageloom.convert(lesson.path))
    assert "## Yields" not in unaided
    assert "$n^{2}$" not in unaided


@pytest.mark.parametrize("name", ["llama", "transformers"])
def test_convert_with_both_models(lesson, tiny, tmp_path, name):
    models = ["--ocr-model", tiny.ovis, "--structure-model", tiny.popo, "--runtime", name, "--device", DEVICE]
    command(
        "convert",
        lesson.path,
        "-o",
        tmp_path,
        "--to",
        "md,json",
        "--reader",
        "ovis",
        "--structure",
        "popo",
        *models,
    )
    assert without_picture_names((tmp_path / "notebook.md").read_text("utf-8")) == NOTEBOOK_MARKDOWN
    result = json.loads((tmp_path / "notebook.json").read_bytes())
    assert (result["structurer"], result["body"][0]["decided_by"]) == ("popo", ["popo"])
    assert [f["readings"] for f in result["findings"] if f["kind"] != "structurers_disagree"] == [
        ["1998", "1993"]
    ]


def test_imported_models_pass_their_self_test_and_become_the_default(lesson, tiny, home):
    for folder in (tiny.ovis, tiny.popo):
        command("models", "import", folder, "--format", "gguf")
    assert f"Structure: MinerU-Popo with llama.cpp on the {'GPU' if ON_GPU else 'CPU'}" in command(
        "doctor", "--device", DEVICE
    )
    document = pageloom.convert(
        lesson.path, models=pageloom.Models(reader="ovis", structure="popo", device=DEVICE)
    )
    assert without_picture_names(pageloom.to_markdown(document)) == NOTEBOOK_MARKDOWN
    assert len(list((home / "models" / "self-tests").iterdir())) == 2


@pytest.mark.parametrize(("quantization", "tolerance"), [("F32", 0.02), ("Q8_0", 0.2), ("Q5_0", 0.8)])
@pytest.mark.parametrize("name", ["ovis", "popo"])
def test_our_gguf_gives_the_logits_of_transformers(lesson, tiny, tmp_path, name, quantization, tolerance):
    import torch
    import transformers

    from tiny_models import encode

    folder, (request, _) = getattr(tiny, name), getattr(lesson, name)[0]
    reference = transformers.AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
    expected = reference(**encode(folder, request)[0]).logits[0, -1].detach().numpy()
    with load(
        "llama", folder, convert(Safetensors(folder), tmp_path, quantization, lambda *progress: None)
    ) as runtime:
        runtime.generate([replace(request, max_tokens=0)], Event())
        assert np.abs(runtime.next_logits() - expected).max() < tolerance
    assert np.ptp(expected) > 5


def test_conversion_needs_no_torch(tiny):
    script = f"""
import sys
sys.modules.update(torch=None, transformers=None, llama_cpp=None)
sys.argv[1:] = ["models", "import", {str(tiny.popo)!r}, "--format", "gguf"]
import pageloom.__main__
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert "gguf, 0.0 GB, converted from safetensors" in command("models", "list")


def test_quantizing_spares_the_image_encoder(tiny):
    with load("quantized", tiny.popo, None) as runtime:
        kinds = {name: type(module).__name__ for name, module in runtime.model.named_modules()}
    assert kinds["model.language_model.layers.0.mlp.up_proj"] == "QLinear"
    assert kinds["model.visual.blocks.0.attn.qkv"] == "Linear"


def test_transformers_fetches_no_kernels_from_the_hub(tiny):
    with load("transformers", tiny.popo, None) as runtime:
        assert not runtime.model.use_kernels


def test_batch_gives_each_its_text_with_probabilities(lesson, runtime):
    replies = runtime.generate([request for request, _ in lesson.ovis], Event())
    assert [(reply.text, reply.stop) for reply in replies] == [(text, Stop.END) for _, text in lesson.ovis]
    assert all(0.5 < token.probability <= 1 for reply in replies for token in reply.tokens)


def test_each_reason_to_stop(lesson, runtime):
    (request, text), cancel = lesson.ovis[1], Event()
    short, watched = runtime.generate(
        [replace(request, max_tokens=3), replace(request, watcher=lambda r: "farm" in r.text)], cancel
    )
    (cancelled,) = runtime.generate([replace(request, watcher=lambda reply: cancel.set())], cancel)
    assert (short.stop, len(short.tokens)) == (Stop.LENGTH, 3)
    assert (watched.stop, watched.text) == (Stop.WATCHER, "first tenants of the farm")
    assert cancelled.stop is Stop.CANCELLED
    assert runtime.generate([request], Event())[0].text == text


def test_grammar_overrules_the_model(lesson, tiny_gguf):
    request = replace(lesson.popo[0][0], grammar='root ::= "<|src_id|>41<|tgt_id|>42"')
    with load("llama", None, tiny_gguf.popo) as runtime:
        (reply,) = runtime.generate([request], Event())
    assert (reply.text.strip(), reply.stop) == ("<|src_id|>41<|tgt_id|>42", Stop.END)


@pytest.mark.parametrize(
    ("grammar", "text"),
    [
        (wire.LEVEL_GRAMMAR, "<|id|>912<|level|>0\n<|id|>3<|level|>-1"),
        (wire.LINK_GRAMMAR, "<|src_id|>7<|tgt_id|>912\n<|from|>3<|to|>4\n"),
        (wire.LINK_GRAMMAR, ""),
        (table_wire.GRAMMAR, '[{"judgment":[0,1]}]'),
        (table_wire.GRAMMAR, "[\n    {\n        judgement: [0, 1]\n    }\n]"),
    ],
)
def test_grammars_let_popo_say_whatever_the_reference_accepts(tiny_gguf, grammar, text):
    from pageloom.inference.runtimes.llama.choosing import choose

    with load("llama", None, tiny_gguf.popo) as runtime, ExitStack() as owned:
        weights = runtime._weights
        sampler, wanted = weights.grammar(grammar, owned), weights.tokens(text + "<|im_end|>", is_prompt=True)
        logits = np.eye(weights.vocabulary_size, dtype=np.float32)
        assert [choose(logits[token], sampler)[0] for token in wanted] == wanted


def test_time_runs_out_in_mid_reply_and_the_runtime_goes_on(lesson, runtime):
    request, text = lesson.ovis[1]
    slow = replace(request, watcher=lambda reply: time.sleep(0.05), seconds=0.2)
    assert runtime.generate([slow], Event())[0].stop is Stop.TIME
    assert runtime.generate([replace(request, seconds=300)], Event())[0].text == text


def test_sharded_float32_weights_in_the_layout_of_transformers_4(lesson, tiny, tmp_path):
    from tiny_models import save_as_transformers_4

    save_as_transformers_4(tiny.popo, tmp_path / "old")
    assert len(list((tmp_path / "old").glob("model-0000?-of-00004.safetensors"))) == 4
    assert Safetensors(tmp_path / "old").parameters >= Safetensors(tiny.popo).parameters
    command("models", "import", tmp_path / "old", "--format", "gguf")
    for name in ("llama", "transformers"):
        with load(name, tmp_path / "old", store.installed("popo").gguf) as runtime:
            replies = runtime.generate([request for request, _ in lesson.popo], Event())
        assert [reply.text for reply in replies] == [text for _, text in lesson.popo]


def test_prompt_beyond_the_context_is_cut_short(lesson, tiny_gguf):
    with load("llama", None, tiny_gguf.popo) as runtime:
        (reply,) = runtime.generate([replace(lesson.popo[0][0], prompt="7" * 3000)], Event())
    assert (reply.text, reply.stop) == ("", Stop.LENGTH)


def test_llama_runs_a_model_without_a_projector(tiny_gguf):
    from pageloom.inference.runtimes.llama.runtime import LlamaRuntime

    logits = []
    for projector in (tiny_gguf.popo.projector, None):
        with closing(LlamaRuntime(tiny_gguf.popo.weights, projector, ON_GPU, 2048)) as runtime:
            runtime.generate(
                [Request("A prompt that needs more than one batch. " * 20, max_tokens=0)], Event()
            )
            logits.append(runtime.next_logits().copy())
    assert np.abs(logits[0] - logits[1]).max() < 0.01 < np.ptp(logits[0])


@pytest.mark.parametrize("name", ["ovis", "popo"])
def test_a_draft_changes_nothing_but_the_number_of_steps(lesson, tiny_gguf, name, monkeypatch):
    request, text = max(getattr(lesson, name), key=lambda exchange: len(exchange[1]))
    drafts = ["", text, text[:20] + "wrong" + text[26:40] + "|" + text[40:-9] + "wrong", text[::-1]]
    with load("llama", None, getattr(tiny_gguf, name)) as runtime:
        calls, outcomes = Counter(), []
        for method in ("_decode", "_forget"):
            original = getattr(runtime, method)
            monkeypatch.setattr(
                runtime, method, lambda *a, m=method, o=original, **k: (calls.update([m]), o(*a, **k))
            )
        for draft in drafts:
            calls.clear()
            (reply,) = runtime.generate([replace(request, draft=draft)], Event())
            assert (reply.text, reply.stop) == (text, Stop.END)
            outcomes.append((calls.copy(), [token.probability for token in reply.tokens]))
    (plain, expected), (perfect, _), (flawed, probabilities), _ = outcomes
    assert perfect["_decode"] < 0.6 * plain["_decode"]
    assert flawed["_forget"] > plain["_forget"]
    # A recurrent state that kept anything of the wrong tokens would shift these.
    assert probabilities == pytest.approx(expected, abs=2e-3)


@pytest.fixture
def sixteen(lesson):
    """Requests whose replies are of very different lengths, some with a right draft and some with a flawed one."""
    chance, pairs = random.Random(0), []
    for request, text in (lesson.ovis * 4)[:16]:
        draft = chance.choice(["", text, text[:20] + "wrong" + text[26:40] + "|" + text[40:]])
        pairs.append(replace(request, draft=draft, max_tokens=chance.choice([5, 30, 1000, 1000])))
    return pairs


def outcomes(replies):
    return [(reply.text, reply.stop) for reply in replies]


@pytest.mark.parametrize("batch_size", [4, 16])
def test_pages_decoded_together_are_as_one_at_a_time(sixteen, tiny_gguf, batch_size, monkeypatch):
    with load("llama", None, tiny_gguf.ovis) as runtime:
        alone = [runtime.generate([request], Event())[0] for request in sixteen]
        step, filled = runtime._step, []
        monkeypatch.setattr(
            runtime, "_step", lambda batch: (filled.append((len(batch), backlog.has_work)), step(batch))
        )
        monkeypatch.setattr(
            "pageloom.inference.runtimes.llama.runtime.cpu_cost", gpu_cost
        )  # so that it guesses
        tasks = (backlog := Backlog()).add(sixteen)
        runtime.serve(backlog, batch_size, Event())
    together = [task.reply.result() for task in tasks]
    assert outcomes(together) == outcomes(alone)
    assert len({len(reply.tokens) for reply in alone}) >= 5
    for one, other in zip(
        together, alone, strict=True
    ):  # a state that leaked from another page would shift these
        assert [t.probability for t in one.tokens] == pytest.approx(
            [t.probability for t in other.tokens], abs=0.01
        )
    assert all(count == batch_size for count, more_wait in filled if more_wait)
    assert max(filled)[0] == batch_size


def test_cancelling_one_page_leaves_the_others_whole(sixteen, tiny_gguf):
    with load("llama", None, tiny_gguf.ovis) as runtime:
        expected = outcomes(runtime.generate(sixteen, Event()))
        tasks = (backlog := Backlog()).add(sixteen)
        tasks[1].request = replace(sixteen[1], watcher=lambda reply: not tasks[1].reply.cancel())
        tasks[9].reply.cancel()
        runtime.serve(backlog, 4, Event())
    kept = [n for n in range(16) if n not in (1, 9)]
    assert outcomes(tasks[n].reply.result() for n in kept) == [expected[n] for n in kept]


def test_out_of_memory_in_mid_batch_loses_no_page(sixteen, tiny_gguf, monkeypatch):
    monkeypatch.setattr("pageloom.inference.loaded._loaded", {})
    with load("llama", None, tiny_gguf.ovis) as runtime:
        expected, step, steps = (
            outcomes(runtime.generate(sixteen, Event())),
            runtime._step,
            iter(range(10**6)),
        )

        def starving(batch):
            if next(steps) > 10 and len(batch) > 2:
                raise OutOfMemoryError(Code.OUT_OF_MEMORY())
            step(batch)

        monkeypatch.setattr(runtime, "_step", starving)
        model = FallbackModel("Model", [Plan("the GPU", lambda: runtime, True, 8)], required=True)
        assert (outcomes(model.generate(sixteen)), model.batch_size) == (expected, 2)


def test_most_steps_are_useful_through_a_cancelled_page_and_a_lack_of_memory(sixteen, tiny_gguf, monkeypatch):
    """A sequence's step is useful if it takes a reply that is delivered further than it has been."""
    monkeypatch.setattr("pageloom.inference.loaded._loaded", {})
    monkeypatch.setattr("pageloom.inference.runtimes.llama.runtime.cpu_cost", gpu_cost)
    requests = [replace(request, draft=f"page {n}") for n, request in enumerate(sixteen)]
    with load("llama", None, tiny_gguf.ovis) as runtime:
        alone, step = [runtime.generate([request], Event())[0] for request in requests], runtime._step
        places, stepped, advanced, furthest = [], Counter(), Counter(), Counter()

        def counted(batch):
            if len(places) == 40 and runtime._batch_size == 4:
                raise OutOfMemoryError(Code.OUT_OF_MEMORY())
            if len(places) == 10:
                batch[0].task.reply.cancel()
            places.append(runtime._batch_size)
            step(batch)
            for each in batch:
                length = len(each.reply.tokens) + bool(each.reply.stop)
                stepped[each.task] += 1
                advanced[each.task] += length > furthest[each.task]
                furthest[each.task] = max(length, furthest[each.task])

        monkeypatch.setattr(runtime, "_step", counted)
        tasks = (backlog := Backlog()).add(requests)
        model = FallbackModel("Model", [Plan("the GPU", lambda: runtime, True, 4)], required=True)
        model.serve(backlog, LocalRunner())
    kept = {task: one for task, one in zip(tasks, alone, strict=True) if not task.reply.cancelled()}
    together, useful = [task.reply.result() for task in kept], sum(advanced[task] for task in kept)
    assert (outcomes(together), len(kept), model.batch_size) == (outcomes(kept.values()), 15, 2)
    assert useful >= 0.85 * sum(places) >= 0.85 * stepped.total()  # even with the places that stood empty
