"""What MinerU-Popo costs on a CPU under `auto`, against asking it everything, at full size with random weights.

    python tests/benchmarks/doubts.py SCRATCH_FOLDER PDF... [--every N]

The model does all its arithmetic, but is made to give the rules' answers. Asking it everything takes hours, so
`--every N` runs only each Nth of those requests, and scales their time. The time limit of `auto` is lifted.
"""

import argparse
import json
import sys
import time
from dataclasses import replace
from pathlib import Path
from threading import Event

from model_cost import NEEDS, make_gguf, make_weights
from replaying import Replay

from pageloom.inference.files.folder import inspect_folder
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.source import open_source
from pageloom.structure.popo.asking import Scope
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.structurer import build_structure
from scripted import ScriptedModel

TARGET = 0.1


def requests_for(files):
    models = {
        scope: ScriptedModel(lambda r: r.draft if r.image else "[0, 0, 0]", False)
        for scope in (Scope.DOUBTS, Scope.EVERYTHING)
    }
    for source in map(open_source, files):
        readings = list(BuiltinReader().read(source, range(1, source.page_count + 1)))
        for scope, model in models.items():
            build_structure(readings, source, PopoStructurer(model, scope=scope))
    return [
        [replace(request, draft=reply, grammar=None, seconds=None) for request, reply in model.exchanges]
        for model in models.values()
    ]


def processor_seconds(runtime, requests):
    start = time.process_time()
    for request in requests:
        began = time.process_time()
        runtime.generate([request], Event())
        print(
            f"{request.prompt.removeprefix('<image>').split()[0]}: {time.process_time() - began:.0f} s",
            file=sys.stderr,
        )
    return time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    doubts, everything = requests_for(options.files)
    if not (folder := options.scratch / "popo").exists():
        folder.mkdir(parents=True)
        make_weights("popo", folder, [request.prompt for request in everything])
        make_gguf("popo", folder)
    runtime = Replay(inspect_folder(folder).gguf, False, NEEDS["popo"].context_size)
    auto, sample = processor_seconds(runtime, doubts), everything[:: options.every]
    whole = processor_seconds(runtime, sample) * len(everything) / len(sample)
    print(json.dumps({
        "files": len(options.files), "requests": [len(doubts), len(everything)], "timed": len(sample),
        "processor_seconds": [round(auto), round(whole)], "ratio": round(auto / whole, 3), "target": TARGET,
    }))  # fmt: skip
