import csv
import json
import os
import shutil
import sys
import time
from pathlib import Path

import psutil
import pytest

from pageloom.document.model.edits import Edit, SetText, anchor_of
from pageloom.jobs.files.watching import Arrivals
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from pageloom.library.history import History
from pageloom.library.loading import load
from printing import endless, typeset
from processes import crash_working_child, has_ended, not_on_windows, run, start, wait_for


def report(out):
    with (out / "pageloom-report.csv").open(encoding="utf-8-sig", newline="") as file:
        return {Path(row["input"]).name: (row["outcome"], row["reason"]) for row in csv.DictReader(file)}


def outputs(out):
    return {
        path.relative_to(out): path.read_bytes()
        for path in out.rglob("*")
        if path.is_file() and path.suffix != ".csv"
    }


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    for name in ("a.pdf", "sub/=1+1.pdf"):
        typeset(f"<p>The text of {name} is marmalade.</p>").save(tmp_path / "in" / name)
    return tmp_path / "in"


def test_every_input_has_an_outcome_and_a_rerun_skips(folder, home):
    out = folder / "out"
    endless().save(folder / "hangs.pdf")
    typeset("x").save(folder / "locked.pdf", encryption=5, user_pw="right")
    for name in ("broken.pdf", "~$draft.pdf", "notes.txt"):
        (folder / name).write_text("nothing")
    command = ("convert", folder, "-o", out, "--to", "md,pdf", "--timeout", 8)
    assert run(*command).exit_code == 1
    first = report(out)
    assert {name: outcome for name, (outcome, _) in first.items()} == {
        **dict.fromkeys(["a.pdf", "=1+1.pdf"], "converted"),
        **dict.fromkeys(["hangs.pdf", "locked.pdf", "broken.pdf"], "failed"),
        **dict.fromkeys(["~$draft.pdf", "notes.txt"], "skipped"),
    }
    assert first["hangs.pdf"][1] == "stopped after 8 seconds without progress"
    assert b"marmalade" not in b"".join(path.read_bytes() for path in home.iterdir())
    (out / "sub" / "=1+1.md").unlink()
    assert "1 converted, 0 converted with findings, 3 skipped, 3 failed" in run(*command).stdout
    second = report(out)
    assert (second.keys(), second["a.pdf"]) == (first.keys(), ("skipped", "unchanged since it was converted"))
    assert "last time" in second["hangs.pdf"][1]


@not_on_windows
def test_a_link_is_not_followed_and_a_pipe_not_waited_for(folder, tmp_path):
    (folder / "sub" / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.pdf")
    run("convert", folder, "-o", tmp_path / "out")
    outcomes = report(tmp_path / "out")
    assert (len(outcomes), outcomes["loop"][0], outcomes["pipe.pdf"][0]) == (4, "skipped", "failed")


def test_a_crash_costs_only_its_file(folder, tmp_path):
    endless().save(folder / "sub" / "b.pdf")
    with start("convert", folder, "-o", tmp_path / "out") as process:
        assert all(" -> " in process.stdout.readline() for _ in range(2))
        cause = crash_working_child(process.pid)
        assert process.wait(120) == 1
    assert report(tmp_path / "out") == {
        "a.pdf": ("converted", ""),
        "b.pdf": ("failed", f"the worker process crashed ({cause})"),
        "=1+1.pdf": ("converted", ""),
    }


def test_a_killed_run_ends_like_an_undisturbed_one(folder, tmp_path):
    typeset(*(f"<h2>{n} Part</h2><p>Page {n} of it.</p>" for n in range(1, 9))).save(folder / "long.pdf")
    formats = ("--to", "md,json,docx,xlsx,html,pdf,chunks")
    with start("convert", folder, "-o", tmp_path / "out", *formats) as process, open_library() as db:
        process.stdout.readline()
        wait_for(lambda: db.table("pages").count > 1)
        children = psutil.Process(process.pid).children()
        process.kill()
    wait_for(lambda: all(map(has_ended, children)))
    (tmp_path / "out" / f".pageloom-{process.pid}-0a.part").write_text("half")
    for name in ("out", "calm"):
        assert run("convert", folder, "-o", tmp_path / name, *formats).exit_code == 0
    assert outputs(tmp_path / "out") == outputs(tmp_path / "calm")


def test_pdf_copies_do_not_go_among_the_originals(folder):
    assert run("convert", folder, "-o", folder, "--to", "pdf", "--overwrite").exit_code == 2


def test_a_file_has_arrived_once_it_stops_changing(tmp_path, monkeypatch):
    clock, arrivals = [0], Arrivals(tmp_path, None, settling=3)
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def ready_at(second):
        clock[0] = second
        return [job.source.name for job in arrivals.poll()]

    (tmp_path / "a.pdf").write_text("half")
    assert ready_at(0) == ready_at(2) == []
    (tmp_path / "a.pdf").write_text("half, and the rest")
    assert [ready_at(second) for second in (4, 6, 7, 20)] == [[], [], ["a.pdf"], []]


def test_watch_converts_what_arrives(tmp_path, letter):
    (inbox := tmp_path / "inbox").mkdir()
    with start("watch", inbox, "--settle", 0.3) as process:
        try:
            assert "Watching" in process.stdout.readline()
            shutil.copy(letter, inbox)
            wait_for((inbox / "converted" / "pageloom-report.csv").exists)
        finally:
            process.terminate()
            process.wait(60)
    assert report(inbox / "converted") == {"letter.pdf": ("converted", "")}
    assert process.returncode == 0 or sys.platform == "win32"  # where a process is ended without being asked


def test_corrections_reach_search_export_and_convert(letter, tmp_path):
    run("convert", letter, "-o", tmp_path / "first", "--keep")
    with open_library() as db:
        (entry,) = Entries(db).all()
        block = load(db, entry).body[0].blocks[0]
        History(db, entry.id).add(
            Edit((SetText(anchor_of(block), block.text, "Dear neighbour, it is quince."),))
        )
    assert json.loads(run("search", "quince", "--json").stdout)["box"] == list(block.box)
    assert run("search", "marmalade").exit_code == 1
    run("convert", letter, "-o", tmp_path / "first")
    letter.unlink()
    run("export", "letter.pdf", "-o", tmp_path / "second")
    assert {(tmp_path / name / "letter.md").read_text() for name in ("first", "second")} == {
        "Dear neighbour, it is quince.\n"
    }
    run("library", "remove", entry.id)
    assert run("library", "list").stdout == ""


def test_import_goes_into_the_library_or_is_refused_by_name(tmp_path):
    (tmp_path / "memo_content_list.json").write_text(
        json.dumps([{"type": "text", "text": "预算已获批准", "page_idx": 0}])
    )
    assert run("import", tmp_path / "memo_content_list.json").exit_code == 0
    assert run("export", "-o", tmp_path).exit_code == 0
    assert (tmp_path / "memo.md").read_text("utf-8") == "预算已获批准\n"
    (tmp_path / "package.json").write_text('{"name": "x"}')
    assert run("import", tmp_path / "package.json").stderr.startswith(
        f"{tmp_path / 'package.json'}: not a result of MinerU"
    )
