"""Code pages, long paths, locks and kills. What needs Windows also runs under installer/windows/under-wine."""

import io
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from pageloom.cli import arguments
from pageloom.cli.main import main
from pageloom.errors import OutputError
from pageloom.export.docx.installed_fonts import installed_families, registered_families
from pageloom.jobs.files.dropping import plan_drop
from pageloom.jobs.files.inputs import plan
from pageloom.jobs.files.watching import Arrivals
from pageloom.jobs.outcomes import Status
from pageloom.jobs.request import Request
from pageloom.library.database import open_library
from pageloom.platform_files import as_typed, extended, reachable
from pageloom_resources import SAMPLE
from printing import typeset
from processes import has_ended, run, wait_for
from readings import run_job

only_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or Wine")
LONGEST_PATH = 259


def test_names_outside_the_code_page_go_through_a_pipe(letter, tmp_path):
    source = letter.rename(tmp_path / "Счёт 发票.pdf")
    environment = os.environ | {"PAGELOOM_HOME": str(tmp_path / "数据"), "PYTHONIOENCODING": "cp1252"}
    for command in (
        ("convert", source, "-o", tmp_path, "--keep"),
        ("search", "marmalade"),
        ("models", "list"),
    ):
        done = subprocess.run(
            [sys.executable, "-m", "pageloom", *command], env=environment, capture_output=True
        )
        name = "数据" if "models" in command else "Счёт 发票"
        spelt = name.encode("utf-8" if sys.platform == "win32" else "cp1252", "backslashreplace")
        assert (done.returncode, done.stderr, spelt in done.stdout) == (0, b"", True)


def test_wildcards_stand_for_files_and_nothing_else_does(tmp_path, monkeypatch):
    monkeypatch.setattr(arguments, "IS_WINDOWS", True)
    monkeypatch.chdir(tmp_path)
    for name in ("scan[1]", "scan1", "other"):
        typeset(f"<p>This is {name}.</p>").save(f"{name}.pdf", encryption=5, user_pw="*")

    def converted(out, given):
        command = ["convert", given, "-o", out, "--password", "*"]
        monkeypatch.setattr(sys, "argv", ["pageloom", *command])  # click expands only these
        with pytest.raises(SystemExit, match="0"):
            main()
        return sorted(os.listdir(out))  # noqa: PTH208

    assert converted("one", "scan[1].pdf") == ["scan[1].md"]
    assert converted("both", "scan*.pdf") == ["scan1.md", "scan[1].md"]


@pytest.fixture
def short_paths_only(monkeypatch):
    """As on a Windows that nobody has set up for long ones. Wine has no such limit."""

    def limited(function):
        def call(path=".", *rest, **options):
            if not isinstance(path, int) and len(text := os.fsdecode(path)) > LONGEST_PATH and text[2] != "?":
                raise FileNotFoundError(2, "The system cannot find the path specified", text)
            return function(path, *rest, **options)

        return call

    for name in ("stat", "lstat", "scandir", "listdir", "mkdir", "open", "unlink", "replace"):
        monkeypatch.setattr(os, name, limited(getattr(os, name)))
    monkeypatch.setattr(io, "open", limited(io.open))
    monkeypatch.setattr(os.path, "isdir", limited(os.path.isdir))


@only_windows
def test_a_long_path_is_found_read_written_skipped_and_watched(tmp_path, short_paths_only):
    folder = tmp_path.joinpath(*["Überweisungen und Kontoauszüge " * 2 + "账单"] * 5)
    reachable(folder).mkdir(parents=True)
    reachable(folder / "sample.pdf").write_bytes(SAMPLE.read_bytes())
    request = Request(formats=("md", "docx", "pdf"), keep=True)
    (job,) = plan([folder], folder / "out")
    assert [run_job(job, request).status for _ in range(2)] == [Status.CONVERTED, Status.SKIPPED]
    assert "## 2 The plots" in reachable(folder / "out" / "sample.md").read_text("utf-8")
    arrivals = Arrivals(folder, folder / "out", settling=0)
    assert arrivals.poll() == [job]
    reachable(job.source).write_bytes(b"changed")
    assert arrivals.poll() == [job]
    with open_library() as db:
        assert [each.source.name for each in plan_drop(db, [folder], None) if not each.skip_reason] == [
            "sample.pdf"
        ]


@pytest.mark.parametrize("path", [r"C:\a\b.pdf", r"\\server\share\b.pdf"])
def test_errors_spell_a_path_as_it_was_typed(path):
    assert str(as_typed(extended(path))) == path


@contextmanager
def held(path):
    """As Word holds a document."""
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


@only_windows
def test_a_file_that_another_program_holds_is_said_to_be_so_and_stays_whole(letter, tmp_path):
    command, result = (
        ("convert", letter, "-o", tmp_path / "out", "--overwrite"),
        tmp_path / "out" / "letter.md",
    )
    with held(letter):
        assert "open in another program" in run(*command).stderr
    run(*command)
    typeset("<p>A second version.</p>").save(letter)
    for holding in (held, Path.open):  # the second lets others read, as an editor does
        with holding(result):
            refused = run(*command)
        assert (refused.exit_code, "open in another program" in refused.stderr) == (1, True)
        assert [(path, "marmalade" in path.read_text()) for path in result.parent.iterdir()] == [
            (result, True)
        ]


@only_windows
def test_a_virus_scanner_is_waited_for(letter, tmp_path, monkeypatch):
    fsync = os.fsync

    def scan(descriptor):
        for part in tmp_path.glob("*.part"):
            threading.Timer(0.5, part.open("rb").close).start()
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", scan)
    run_job(*plan([letter], tmp_path), Request())
    assert sorted(path.name for path in tmp_path.iterdir()) == ["letter.md", "letter.pdf"]


def test_a_forbidden_folder_is_tried_once(letter, tmp_path, monkeypatch):
    (out := tmp_path / "out").mkdir()
    tries, os_open = [], os.open

    def forbid(path, *rest, **options):
        if out.name not in Path(path).parts[-2:]:
            return os_open(path, *rest, **options)
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", forbid)
    with pytest.raises(OutputError, match=r"cannot write .*Permission denied"):
        run_job(*plan([letter], out), Request())


def test_a_worker_that_hangs_in_native_code_ends_with_its_parent(tmp_path):
    hang = "open('begun', 'w').close(); sum(range(10**15))"  # which lets no other thread run
    script = f"from functools import partial; from pageloom.jobs.workers import Worker; Worker().call(partial(exec, {hang!r}))"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as process:
        try:
            wait_for((tmp_path / "begun").exists)
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.kill()
    assert children and wait_for(lambda: all(map(has_ended, children)))


def test_a_drive_that_cannot_resolve_paths_is_used_all_the_same(letter, tmp_path, monkeypatch):
    def refuse(path, **options):
        raise OSError(22, "The volume does not contain a recognized file system")

    run_job(*plan([letter], tmp_path / "first"), Request())  # which imports what it needs
    monkeypatch.setattr(os.path, "realpath", refuse)
    with open_library() as db:
        jobs = plan_drop(db, [letter], tmp_path / "out") + plan([tmp_path], tmp_path / "first")
    assert [run_job(job, Request()).status for job in jobs] == [Status.CONVERTED, Status.SKIPPED]


@pytest.mark.parametrize(
    ("name", "families"),
    [
        ("Arial Bold Italic (TrueType)", ["Arial"]),
        ("Cambria & Cambria Math (TrueType)", ["Cambria", "Cambria Math"]),
        (
            "Microsoft YaHei Bold & Microsoft YaHei UI Bold (TrueType)",
            ["Microsoft YaHei", "Microsoft YaHei UI"],
        ),
    ],
)
def test_a_font_file_may_hold_several_families(name, families):
    assert registered_families(name) == families


@only_windows
def test_the_registry_names_the_fonts():
    assert installed_families()["marlett"] == "Marlett"  # which every Windows has, and Office does not bring
