"""Readings improve: what is reused, what is read again, and what the user is told."""

import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import grimp
import pytest

import pageloom
from pageloom import fingerprint
from pageloom.document.model.edits import Edit, SetText, anchor_of
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.page_ranges import PageRanges
from pageloom.jobs.request import Request
from pageloom.jobs.tools import Tools
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from pageloom.library.history import History
from pageloom.library.loading import load
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.structure.rules import RuleStructurer
from printing import typeset
from processes import run
from readings import run_job
from serving import serving


@pytest.fixture
def lease(tmp_path):
    typeset("<p>The rent is due monthly.</p>", "<p>The deposit is held in trust.</p>").save(
        tmp_path / "lease.pdf"
    )
    return tmp_path / "lease.pdf"


class CountingReader(BuiltinReader):
    def __init__(self):
        super().__init__()
        self.asked = []

    def read(self, source, pages):
        self.asked += pages
        return super().read(source, pages)


class CountingStructurer(RuleStructurer):
    def __init__(self, settings=""):
        self.settings, self.asked = settings, 0

    def decide(self, context, source):
        self.asked += 1
        return super().decide(context, source)


def test_pages_and_structure_are_each_reused_only_for_what_made_them(lease, tmp_path):
    def work_done(folder, settings="", **options):
        tools = Tools(CountingReader(), CountingStructurer(settings))
        run_job(Job.of(lease, tmp_path / folder), Request(keep=True, **options), tools)
        return tools.reader.asked, tools.structurer.asked

    assert work_done("a") == ([1, 2], 1)
    assert work_done("b") == ([], 0)
    assert work_done("b", "another model") == ([], 1)
    assert work_done("b", "another model", again=True) == ([1, 2], 1)
    with open_library() as db:
        assert len(Entries(db).readings(1)) == 1  # they all came out the same


def test_a_part_is_kept_beside_the_whole_and_once(lease, tmp_path):
    for pages in ("1-", "2", "2", "1-"):
        run_job(Job.of(lease, tmp_path), Request(pages=PageRanges.parse(pages), keep=True, again=True))
    with open_library() as db:
        assert [entry.page_count for entry in Entries(db).all()] == [2, 1]


@pytest.fixture
def older_release(tmp_path):
    """Runs a copy of the engine whose reader differs in one line, and nothing else."""
    copy = shutil.copytree(Path(pageloom.__file__).parent, tmp_path / "older" / "pageloom")
    words = copy / "reading" / "builtin" / "text_layer" / "words.py"
    fault = (
        '\n_Word = Word\nWord = lambda text, *rest, **more: _Word(text.replace("u", "v"), *rest, **more)\n'
    )
    words.write_text(words.read_text("utf-8") + fault, "utf-8")
    command = [sys.executable, "-m", "pageloom"]
    return lambda *arguments: subprocess.run([*command, *arguments], cwd=copy.parent, check=True)


def test_a_better_reader_reaches_a_corrected_document_and_can_be_taken_back(lease, tmp_path, older_release):
    older_release("convert", lease, "-o", tmp_path / "a", "--keep")
    with open_library() as db:
        block = load(db, Entries(db).get(1)).body[0].blocks[0]
        History(db, 1).add(Edit((SetText(anchor_of(block), block.text, block.text.replace("rent", "fee")),)))
    old = "The fee is dve monthly.\n\nThe deposit is held in trvst.\n"
    new = old.replace("v", "u")

    def both():
        said = [
            run(*command, "-o", tmp_path / command[0]).stdout for command in (("convert", lease), ("export",))
        ]
        return [(tmp_path / name / "lease.md").read_text() for name in ("convert", "export")], said

    assert run("library", "list", "--outdated").stdout.endswith("read by an older version of the reader\n")
    for _ in range(2):  # the second time, `convert` skips the file
        texts, said = both()
        assert (texts, "differs from the reading in the library" in said[0], "older" in said[1]) == (
            [new, old],
            True,
            True,
        )
    assert run("library", "reread").exit_code == 0
    texts, said = both()
    assert (texts, ";" in "".join(said), run("library", "list", "--outdated").stdout) == (
        [new, new],
        False,
        "",
    )
    run("library", "restore", "lease.pdf")
    assert [line.split("\t")[0] for line in run("library", "readings", 1).stdout.splitlines()] == ["1*", "2"]
    assert (both()[0], run("search", "trvst").exit_code, run("library", "restore", 1).exit_code) == (
        [new, old],
        0,
        2,
    )
    run("library", "remove", 1)
    with open_library() as db:
        assert db.table("pages").count == 0


@pytest.fixture
def server():
    """As OvisOCR2. It reads each page as the same sentence, and fails while `down_after` is used up."""
    state = SimpleNamespace(model="first", asked=0, down_after=99, is_silent=False)

    def respond(handler):
        if handler.command == "GET":
            handler.send_json({"data": [{"id": state.model, "created": state.asked}]})
            return
        handler.rfile.read(int(handler.headers["content-length"]))
        state.asked, state.down_after = state.asked + 1, state.down_after - 1
        if state.is_silent:
            handler.rfile.read()
        elif state.down_after < 0:
            handler.begin(500)
        else:
            reply = {"message": {"content": "The rent is due monthly."}, "finish_reason": "stop"}
            handler.send_json({"choices": [reply]})

    with serving(respond) as state.address:
        yield state


@pytest.fixture
def asked_by(server, tmp_path):
    typeset(*["<p>The rent is due monthly.</p>"] * 2).save(tmp_path / "a.pdf")

    def asked_by(*options):
        server.asked = 0
        result = run("convert", tmp_path / "a.pdf", "-o", tmp_path, "--ocr-model", server.address, *options)
        return server.asked, result.output

    return asked_by


@pytest.mark.parametrize(("options", "count"), [(["--keep"], 1), ([], 2)])
def test_a_page_that_missed_the_model_is_tried_again(server, asked_by, options, count):
    server.down_after = 1
    assert "1 model fallback" in asked_by(*options)[1]
    assert ("was down" in run("library", "list", "--outdated").stdout) == bool(options)
    server.down_after = 99
    asked, said = asked_by(*options)
    assert (asked, "fallback" in said, asked_by(*options)[0]) == (count, False, 0)


def test_a_server_is_known_by_what_it_serves(server, asked_by):
    assert [asked_by("--keep")[0] for _ in range(2)] == [2, 0]
    server.model = "second"
    assert asked_by("--keep")[0] == 2


def test_a_silent_server_times_out(server, asked_by):
    server.is_silent = True
    assert "stopped after 3 seconds without progress" in asked_by("--timeout", 3)[1]


def test_a_fingerprint_covers_what_a_reader_imports_and_no_more():
    behind = fingerprint.sources_behind(BuiltinReader.__module__)
    graph = grimp.build_graph("pageloom", include_external_packages=True, cache_dir=None)
    upstream = graph.find_upstream_modules(BuiltinReader.__module__) | {BuiltinReader.__module__}
    ours = {name for name in upstream if name.startswith("pageloom.") and not graph.find_children(name)}
    assert behind.keys() == ours - {"pageloom.messages", "pageloom.errors"}
    assert not any(
        name.startswith(("pageloom.structure", "pageloom.export", "pageloom.jobs")) for name in behind
    )
    assert upstream - ours - sys.stdlib_module_names - fingerprint.LIBRARIES.keys() <= {
        "msgspec",
        "psutil",
        "pageloom",
        "pageloom_resources",
    }
