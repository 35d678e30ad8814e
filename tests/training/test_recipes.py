import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from pageloom_training.config import load_config
from pageloom_training.models.checkpoint import Checkpoint

SHORT = Path(__file__).with_name("short.toml")


@pytest.fixture(scope="module")
def work(chromium, tmp_path_factory):
    """Both recipes, run in two processes."""
    pytest.importorskip("llama_cpp")
    folder = tmp_path_factory.mktemp("work")
    launch = [
        "-m",
        "accelerate.commands.launch",
        "--multi_gpu",
        "--num_processes",
        "2",
        "--main_process_port",
        "0",
    ]
    command = [sys.executable, *launch, "-m", "pageloom_training", "run", SHORT, "-o", folder]
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[2] / "training"),
        "CUDA_VISIBLE_DEVICES": "",
    }
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-5000:]
    return folder


def weights(work, stage):
    return load_file(work / stage / "model" / "model.safetensors")


def test_every_stage_does_its_part_in_two_processes(work):
    figures = json.loads((work / "figures.json").read_bytes())
    assert figures["teacher-sft"]["processes"] == 2
    assert figures["teacher-sft"]["overall after"] > figures["teacher-sft"]["overall before"]
    assert figures["distillation"]["KL after"] < figures["distillation"]["KL before"]
    assert figures["popo-scores"]["after"]["reply_loss"] < figures["popo-scores"]["before"]["reply_loss"]
    before, after = weights(work, "teacher-sft"), weights(work, "grpo")
    assert before.keys() == after.keys()
    assert any(not torch.equal(before[name], after[name]) for name in before)
    assert figures["trial"]["structurer"] == "popo"


def test_the_average_is_weighted(work):
    first, second, mean = (weights(work, stage) for stage in ("student-sft", "distillation", "average"))
    assert all(
        torch.allclose(mean[name], 0.25 * first[name] + 0.75 * second[name], atol=1e-6) for name in mean
    )


def test_an_interrupted_stage_resumes_to_the_same_weights(work, train, tmp_path, monkeypatch):
    for name in ("calm", "stopped"):
        for stage in ("pages", "bases"):
            shutil.copytree(work / stage, tmp_path / name / stage)
    train("run", SHORT, "student-sft", "-o", tmp_path / "calm")
    batch, batches = Checkpoint.batch, []

    def interrupted(self, rows):
        batches.extend([len(rows)] * (len(rows) == 4))
        if len(batches) == 6:
            batches.append(0)
            raise KeyboardInterrupt
        return batch(self, rows)

    monkeypatch.setattr(Checkpoint, "batch", interrupted)
    train("run", SHORT, "student-sft", "-o", tmp_path / "stopped", status=1)
    train("run", SHORT, "student-sft", "-o", tmp_path / "stopped")
    calm, stopped = weights(tmp_path / "calm", "student-sft"), weights(tmp_path / "stopped", "student-sft")
    assert len(batches) < 7 + 6
    assert all(torch.allclose(calm[name], stopped[name], atol=1e-6) for name in calm)


def test_work_from_other_settings_is_neither_used_nor_deleted(work, train, tmp_path):
    (tmp_path / "other.toml").write_text(SHORT.read_text().replace("steps = 40", "steps = 41"))
    assert "teacher-sft was made with other settings" in train(
        "run", tmp_path / "other.toml", "grpo", "-o", work, status=2
    )
    assert (work / "teacher-sft" / "model").exists()


def test_the_exported_model_can_be_evaluated(work, train, tmp_path):
    train("export", work / "teacher-sft" / "model", "-o", tmp_path / "gguf")
    assert "pages: 4" in train(
        "evaluate", "pages", work / "pages" / "held-out", "--ocr-model", tmp_path / "gguf"
    )


def test_the_shipped_configurations_load_and_a_misspelt_key_is_named(train, tmp_path):
    assert load_config("full").ovis.resolution.sequence > load_config("tiny").ovis.resolution.reply
    (tmp_path / "bad.toml").write_text(SHORT.read_text().replace("rollouts", "rolouts"))
    assert "rolouts" in train("run", tmp_path / "bad.toml", "-o", tmp_path, status=2)
