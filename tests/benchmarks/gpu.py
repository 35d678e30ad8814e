"""Pages a minute and peak memory on any GPU, with both models at full size and random weights.

    python tests/benchmarks/gpu.py SCRATCH_FOLDER PDF... [--cap GB]

Needs the extras gguf (built for CUDA, Vulkan or Metal) and cuda, and 16 GB of disk. The steps under transformers
need CUDA. The yardstick gets the whole card; then all of it but `--cap` is taken up. The models do all their
arithmetic, but are made to write the built-in result, from a draft in which one token in twenty is wrong. Each step
runs in a process of its own.
"""

import argparse
import ctypes
import json
import multiprocessing
import os
import pickle
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from types import SimpleNamespace

from model_cost import NEEDS, make_gguf, make_weights

from pageloom.inference.backlog import Backlog
from pageloom.inference.files.folder import inspect_folder
from pageloom.inference.hardware import Hardware
from pageloom.inference.planning import plan_local
from pageloom.inference.protocol import Request, Stop
from pageloom.inference.qwen import fit_image
from pageloom.jobs.batch import Batch
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.pool import Pool
from pageloom.jobs.request import Models
from pageloom.jobs.request import Request as Conversion
from pageloom.structure.popo.chunking import Budget

SAMPLE_PAGES = 16  # spread over all, for each runtime by itself
POPO_PROMPT, POPO_REPLY, POPO_REQUESTS = 1500, 100, 4  # tokens, tokens, count
YARDSTICK_SECONDS = 60  # for a batch, after which its time is only known to be longer
TARGET = 4  # times its pages a minute


def requests_for(path):
    from pageloom.reading.builtin.reader import BuiltinReader
    from pageloom.reading.ovis.reader import OvisReader
    from pageloom.sources.source import open_source

    source, reader = open_source(path), OvisReader(SimpleNamespace(is_fast=True), every_page=True)
    surveys = BuiltinReader().survey(source, range(1, source.page_count + 1))
    return [attempt.request for survey in surveys for attempt in reader.first_attempts(survey)]


def prepare(scratch, files):
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        requests = [request for found in pool.map(requests_for, files) for request in found]
        (scratch / "requests").write_bytes(pickle.dumps(requests))
        list(pool.map(partial(make, scratch, [request.draft for request in requests]), NEEDS))


def make(scratch, texts, name):
    (scratch / name).mkdir(exist_ok=True)
    make_weights(name, scratch / name, texts)
    make_gguf(name, scratch / name)


def pages(scratch, most=None):
    """Each with the length of its reply as its limit."""
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(scratch / "ovis" / "tokenizer.json"))
    requests = pickle.loads((scratch / "requests").read_bytes())
    chosen = requests[:: max(len(requests) // most, 1)][:most] if most else requests
    return [replace(r, watcher=None, max_tokens=len(tokenizer.encode(r.draft)) + 1) for r in chosen]


def planned(scratch, name, runtime):
    plan = plan_local(inspect_folder(scratch / name), NEEDS[name], "cuda", runtime, Hardware()).usable[0]
    assert plan.gpu, f"{runtime} has no GPU with room for {name}"
    return plan


def replaying(folder):
    from replaying import Replay

    with (folder / "loads").open("a") as loads:
        loads.write("+")
    return Replay(inspect_folder(folder).gguf, True, NEEDS[folder.name].context_size)


def timed(runtime, requests, batch_size):
    """The seconds, after one short request to warm up."""
    for batch in ([replace(requests[0], max_tokens=4)], requests):
        tasks, start = (backlog := Backlog()).add(batch), time.perf_counter()
        runtime.serve(backlog, batch_size, Event())
    assert all(task.reply.result().stop in (Stop.END, Stop.LENGTH) for task in tasks)
    return time.perf_counter() - start


def rate(requests, seconds):
    return {
        "pages": len(requests),
        "image_tokens": sum(r.image.width * r.image.height // 32**2 for r in requests) // len(requests),
        "reply_tokens": sum(r.max_tokens for r in requests) // len(requests),
        "pages_a_minute": round(60 * len(requests) / seconds, 1),
    }


def plain_transformers(scratch):
    """The yardstick: 16-bit weights, and `generate` on eight pages at a time."""
    from pageloom.inference.runtimes.hugging_face import TransformersRuntime

    runtime, requests = TransformersRuntime(scratch / "ovis", on_gpu=True), pages(scratch, SAMPLE_PAGES)
    runtime.model.generate(**runtime.inputs(requests[:1]), max_new_tokens=4)
    start, is_whole = time.perf_counter(), True
    for batch in (requests[first : first + 8] for first in range(0, len(requests), 8)):
        longest = max(request.max_tokens for request in batch)
        inputs, limits = runtime.inputs(batch), {"min_new_tokens": longest, "max_new_tokens": longest}
        written = runtime.model.generate(**inputs, **limits, max_time=YARDSTICK_SECONDS)
        is_whole &= written.shape[1] - inputs["input_ids"].shape[1] == longest
    return rate(requests, time.perf_counter() - start) | {"finished": is_whole}


def ovis_transformers(scratch):
    plan, requests = planned(scratch, "ovis", "transformers"), pages(scratch, SAMPLE_PAGES)
    return rate(requests, timed(plan.load(), requests, plan.batch_size)) | {"batch": plan.batch_size}


def ovis_llama(scratch):
    size, requests = planned(scratch, "ovis", "llama").batch_size, pages(scratch, SAMPLE_PAGES)
    return rate(requests, timed(replaying(scratch / "ovis"), requests, size)) | {"batch": size}


def popo(scratch, runtime):
    plan, image = planned(scratch, "popo", runtime), fit_image(pages(scratch)[0].image, 0, Budget().pixels)
    seconds = timed(
        plan.load(), [Request("7" * POPO_PROMPT, image, POPO_REPLY)] * POPO_REQUESTS, plan.batch_size
    )
    return {"seconds_a_request": round(seconds / POPO_REQUESTS, 2), "batch": plan.batch_size}


def end_to_end(scratch, files, structure):
    """From nothing running to Markdown on disk, as `pageloom convert --reader ovis` does it."""
    models = Models("ovis", structure, "cuda", "llama", str(scratch / "ovis"), str(scratch / "popo"))
    with tempfile.TemporaryDirectory() as out:
        os.environ["PAGELOOM_HOME"], start = out, time.perf_counter()
        with Pool() as pool:
            pool.start(pool.size)
            batch, chosen = Batch(pool, Conversion(models, ("md",))), pool.host.select(models).models
            for name, model in chosen.items():
                (scratch / name / "loads").write_text("")
                model._plans = [replace(model.plan, load=partial(replaying, scratch / name))]
            for path in files:
                batch.add(Job.of(path, Path(out)))
            while batch.unfinished:
                if ended := batch.wait(1):
                    assert ended[1].status.startswith("converted"), ended
            seconds, workers = time.perf_counter() - start, pool.size
    return rate(pages(scratch), seconds) | {
        "batch": {name: model.batch_size for name, model in chosen.items()},
        "loads": {name: len((scratch / name / "loads").read_text()) for name in chosen},
        "workers": workers,
    }


def free_bytes():
    return Hardware().gpu("llama").free


def report(title, step, *arguments):
    """With the most of the card that was in use meanwhile."""
    free = least = free_bytes()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        future = pool.submit(step, *arguments)
        while not wait([future], 0.02).done:
            least = min(least, free_bytes())
    result = {"failed": repr(future.exception())[:300]} if future.exception() else future.result()
    print(title, json.dumps(result | {"peak_gb": round((free - least) / 1e9, 1)}), flush=True)
    return result


def take_up_all_but(gigabytes):
    """Until this process ends. In pieces, since Vulkan limits the size of one."""
    from pageloom.inference.runtimes.llama.library import _ggml, _ggml_base

    pointer, piece = ctypes.c_void_p, 2**28
    _ggml_base.ggml_backend_dev_buffer_type.restype = _ggml_base.ggml_backend_buft_alloc_buffer.restype = (
        pointer
    )
    if card := _ggml.ggml_backend_dev_by_type(1):  # integrated graphics have no memory of their own to take
        kind = pointer(_ggml_base.ggml_backend_dev_buffer_type(pointer(card)))
        for _ in range(int(free_bytes() - gigabytes * 1e9) // piece + 1):
            assert _ggml_base.ggml_backend_buft_alloc_buffer(kind, ctypes.c_size_t(piece))


def steps(scratch, files):
    return {
        "plain-transformers": (plain_transformers, scratch),
        "ovis-transformers": (ovis_transformers, scratch),
        "ovis-llama": (ovis_llama, scratch),
        "end-to-end": (end_to_end, scratch, files, "rules"),
        "end-to-end-with-popo": (end_to_end, scratch, files, "popo"),
        "popo-transformers": (popo, scratch, "transformers"),
        "popo-llama": (popo, scratch, "llama"),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--cap", type=float, default=8, help="gigabytes of the card that are left free")
    names = list(steps(None, None))
    parser.add_argument("--only", nargs="*", choices=names, default=names, help="the steps to run")
    options = parser.parse_args()
    if Hardware().gpu("llama") is None:
        parser.error("this build of llama.cpp finds no GPU")
    options.scratch.mkdir(parents=True, exist_ok=True)
    if not (options.scratch / "requests").exists():
        prepare(options.scratch, options.files)
    print(Hardware().gpu("llama").name, flush=True)
    due = {
        title: step for title, step in steps(options.scratch, options.files).items() if title in options.only
    }
    speeds = {}
    if yardstick := due.pop("plain-transformers", None):
        speeds["plain-transformers"] = report("plain-transformers", *yardstick).get("pages_a_minute")
    take_up_all_but(options.cap)
    speeds |= {title: report(title, *step).get("pages_a_minute") for title, step in due.items()}
    if speeds.get("end-to-end") and speeds.get("plain-transformers"):
        ratio = speeds["end-to-end"] / speeds["plain-transformers"]
        print(
            f"End to end is {ratio:.1f} times the yardstick, or more if that did not finish. The target is {TARGET}."
        )
