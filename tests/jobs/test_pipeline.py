import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

import pageloom
from pageloom.document.model.structure import Level, Structure
from pageloom.jobs.files.inputs import Job, plan
from pageloom.jobs.outcomes import Status
from pageloom.jobs.page_ranges import PageRanges
from pageloom.jobs.request import Request
from pageloom.jobs.tools import Tools
from pageloom.reading.builtin import reader
from pageloom.structure.candidates import heading_candidates
from pageloom_resources import SAMPLE
from readings import converted, heading, outline, paged, paragraph, run_job


class ScriptedReader:
    name, settings, batch_size = "scripted", "", 1

    def __init__(self, interrupt_at=None):
        self.interrupt_at, self.asked = interrupt_at, []

    def read(self, source, pages):
        readings = paged(
            *([replace(heading(f"Topic {n}"), style=None), replace(paragraph(), style=None)] for n in "ABC")
        )
        for page in pages:
            if page == self.interrupt_at:
                raise KeyboardInterrupt
            self.asked.append(page)
            yield readings[page - 1]


class StaircaseStructurer:
    name, settings = "staircase", ""

    def decide(self, context, source):
        levels = (Level(block.id, n, "staircase") for n, block in enumerate(heading_candidates(context), 1))
        return Structure("staircase", heading_levels=tuple(levels))


def test_another_reader_and_structurer_plug_in():
    document = converted(SAMPLE, ScriptedReader(), StaircaseStructurer())
    assert outline(document) == [(1, "Topic A"), (2, "Topic B"), (3, "Topic C")]
    assert document.structurer == "staircase"


@pytest.mark.parametrize(("again", "asked"), [(False, [3]), (True, [1, 2, 3])])
def test_interrupted_conversion_resumes_at_its_page_unless_all_is_wanted_again(tmp_path, again, asked):
    job, second = Job.of(SAMPLE, tmp_path), ScriptedReader()
    with pytest.raises(KeyboardInterrupt):
        run_job(job, Request(), Tools(ScriptedReader(interrupt_at=3)))
    assert not list(tmp_path.iterdir())
    assert run_job(job, Request(again=again), Tools(second)).outputs
    assert second.asked == asked
    assert (tmp_path / "sample.md").read_text().count("# Topic") == 3


def test_failed_page_is_marked_and_the_rest_converts(tmp_path, monkeypatch):
    survey_page = reader.survey_page
    monkeypatch.setattr(
        reader, "survey_page", lambda source, n, _: survey_page(source, n) if n != 2 else 1 / 0
    )
    job, request = Job.of(SAMPLE, tmp_path), Request(formats=("md", "json"))
    outcome = run_job(job, request)
    assert (outcome.status, outcome.pages) == (Status.FAILED, 3)
    assert outcome.reason.startswith("Page 2 could not be read")
    markdown = (tmp_path / "sample.md").read_text("utf-8")
    assert re.search(r"2\.1 Water.*⚠ Page 2 could not be read.*3 Next year", markdown, re.DOTALL)
    findings = json.loads((tmp_path / "sample.json").read_bytes())["findings"]
    assert [(f["kind"], f["code"], f["parameters"]["page"]) for f in findings] == [
        ("page_failed", "page_failed", 2)
    ]
    monkeypatch.setattr(reader, "survey_page", survey_page)
    assert run_job(job, request).status is Status.CONVERTED


def test_full_disk_leaves_the_earlier_output(tmp_path, sample, monkeypatch):
    (path,) = pageloom.save(sample, tmp_path)
    before = sorted(tmp_path.rglob("*")), path.read_bytes()

    def no_space(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(pageloom.OutputError, match="No space left"):
        pageloom.save(replace(sample, body=()), tmp_path)
    assert (sorted(tmp_path.rglob("*")), path.read_bytes()) == before


def test_api_convert_writes_nothing(letter, home):
    seen = []
    pageloom.convert(str(letter), progress=lambda done, total: seen.append((done, total)))
    assert seen == [(0, 1), (1, 1)]
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("1-3,9", [1, 2, 3, 9]),
        (" 9, 2 – 3,", [2, 3, 9]),
        ("8-", [8, 9]),
        ("８，２", [2, 8]),
        ("8-99", [8, 9]),
    ],
)
def test_page_ranges(text, pages):
    assert PageRanges.parse(text).select(9) == pages


@pytest.mark.parametrize("text", ["", "0", "5-2", "1 2", "two", "-3", "1,,2"])
def test_bad_page_ranges(text):
    with pytest.raises(pageloom.UsageError):
        PageRanges.parse(text)


def test_plan_mirrors_folders_and_keeps_names_apart(tmp_path):
    for name in (
        "a.pdf",
        "A.PNG",
        "b.v2.PDF",
        "notes.txt",
        "sub/a.pdf",
        "out/old.pdf",
        "b.md",
        "b_pictures/1.png",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    jobs = plan([tmp_path, tmp_path / "a.pdf"], tmp_path / "out")
    assert {
        job.source.relative_to(tmp_path): job.base.relative_to(tmp_path / "out")
        for job in jobs
        if not job.skip_reason
    } == {
        Path("a.pdf"): Path("a.pdf"),
        Path("A.PNG"): Path("A.PNG"),
        Path("b.v2.PDF"): Path("b.v2"),
        Path("sub/a.pdf"): Path("sub/a"),
    }
