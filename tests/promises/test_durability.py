import subprocess
import sys
from pathlib import Path

import pytest

import pageloom
from killing import kill_repeatedly
from pageloom import platform_files
from pageloom.jobs.files.inputs import Job, plan
from pageloom.jobs.questions import Progress
from pageloom.jobs.request import Request
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from printing import PROSE, typeset
from processes import not_on_windows
from readings import run_job


def command(*arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", "pageloom", *arguments], capture_output=True, text=True, **options
    )


@pytest.fixture
def minutes(tmp_path):
    typeset(*(f"<h2>{n} Part</h2><p>{PROSE * 4}</p>" for n in range(1, 41))).save(tmp_path / "minutes.pdf")
    return tmp_path / "minutes.pdf"


def test_kills_lose_nothing(tmp_path, home):
    counts, edits = kill_repeatedly(tmp_path, home, 12)
    assert counts.total() == 12 and edits


@not_on_windows
def test_a_library_that_cannot_grow_fails_the_file_and_stays_whole(letter, minutes, tmp_path):
    import resource

    command("convert", letter, "-o", tmp_path / "out", "--keep")
    full = command(
        "convert", minutes, "-o", tmp_path / "out", "--keep",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000)),
    )  # fmt: skip
    assert (full.returncode, full.stderr.count("\n")) == (1, 1) and "library" in full.stderr
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["letter.md"]
    assert command("search", "marmalade").returncode == 0
    assert command("convert", minutes, "-o", tmp_path / "out", "--keep").returncode == 0


@pytest.mark.parametrize("fate", [Path.unlink, lambda path: path.write_text("something else")])
def test_a_source_may_vanish_or_change_while_it_is_read(minutes, tmp_path, fate):
    def meddle(event):
        if event == Progress(1, 40):
            fate(minutes)

    run_job(Job(minutes, tmp_path, Path("out")), Request(), listen=meddle)
    assert not minutes.exists() or minutes.read_text() == "something else"
    assert (tmp_path / "out.md").read_text().count(" Part\n") == 40


def test_commands_run_side_by_side_and_agree_with_one_process(minutes, tmp_path):
    start = [sys.executable, "-m", "pageloom", "convert", minutes, "-o"]
    runs = [
        subprocess.Popen([*start, tmp_path / name, *options]) for name, *options in (["a", "--keep"], ["b"])
    ]
    assert [run.wait() for run in runs] == [0, 0]
    alone = pageloom.to_markdown(pageloom.convert(minutes))
    assert (tmp_path / "a/minutes.md").read_text() == (tmp_path / "b/minutes.md").read_text() == alone
    with open_library() as db:
        assert ([entry.page_count for entry in Entries(db).all()], db.table("pages").count) == ([40], 40)


def test_windows_paths_may_be_long():
    assert platform_files.extended(r"C:\a\..\b.pdf") == r"\\?\C:\b.pdf"
    assert platform_files.extended(r"\\server\share\b.pdf") == r"\\?\UNC\server\share\b.pdf"
    assert platform_files.extended(r"\\?\C:\b.pdf") == r"\\?\C:\b.pdf"


def test_names_that_windows_reserves_are_avoided(monkeypatch):
    monkeypatch.setattr(platform_files, "IS_WINDOWS", True)
    jobs = plan([Path(name) for name in ("NUL.pdf", "com1.x.pdf", "console.pdf", "_NUL.png")], Path("out"))
    assert [str(job.place) for job in jobs] == ["_NUL.pdf", "_com1.x", "console", "_NUL.png"]


def test_a_file_that_is_held_for_a_moment_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(13, "Access is denied")] * 2, Path.replace

    def held(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(platform_files, "IS_WINDOWS", True)
    monkeypatch.setattr(Path, "replace", held)
    (tmp_path / "part").write_text("new")
    platform_files.replace_file(tmp_path / "part", tmp_path / "result")
    assert (tmp_path / "result").read_text() == "new"
    assert "open in another program" in platform_files.cause_of(PermissionError(13, "Access is denied"))
