"""The last stage: the application converts a held-out document with the two exported models."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from pageloom.errors import ModelError
from pageloom.inference.hardware import Hardware
from pageloom_training.labelled import Shelf
from pageloom_training.stages import Figures, Stage


def trial_stage(work: Path) -> Stage:
    def convert(folder: Path) -> Figures:
        if not Hardware().has("llama"):
            raise ModelError("GGUF needs llama.cpp; install Pageloom with the extra 'gguf'")
        document = Shelf(work / "documents" / "held-out").documents()[0]
        models = (
            "--ocr-model",
            work / "ovis-gguf" / "model",
            "--structure-model",
            work / "popo-gguf" / "model",
        )
        options = (
            "--reader",
            "ovis",
            "--structure",
            "popo",
            "--summaries",
            "extractive",
            "--pages",
            "1",
            "--to",
            "md,json",
            "--again",
            "--overwrite",
        )
        command = (
            sys.executable,
            "-m",
            "pageloom",
            "convert",
            document.original,
            "-o",
            folder,
            *models,
            *options,
        )
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | {"PAGELOOM_HOME": str(folder / "home")}
        )
        if done.returncode:
            raise ModelError(f"the application failed with the exported models: {done.stderr.strip()}")
        result = json.loads((folder / f"{document.name}.json").read_bytes())
        return {
            "structurer": result["structurer"],
            "findings": Counter(each["kind"] for each in result["findings"]),
        }

    return Stage("trial", convert, (), ["ovis-gguf", "popo-gguf"])
