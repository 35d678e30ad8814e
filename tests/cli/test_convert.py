import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import pytest
from click.testing import CliRunner

from pageloom.cli.main import main
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from pageloom.library.loading import load
from pageloom_resources import SAMPLE
from printing import typeset


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(out):
    return lambda *arguments: CliRunner().invoke(
        main, ["convert", "-o", str(out), *map(str, arguments)], catch_exceptions=False
    )


def library_bytes(home):
    return b"".join(path.read_bytes() for path in home.iterdir())


def test_markdown_json_and_pictures_under_any_name(run, out, tmp_path):
    source = tmp_path / "报告 (v1.2) #3.PDF"
    source.write_bytes(SAMPLE.read_bytes())
    assert run(source, "--to", "MD, json", "--pages", "1", "--password", "").exit_code == 0
    (link,) = re.findall(r"!\[Figure\]\((\S+)\)", (out / "报告 (v1.2) #3.md").read_text("utf-8"))
    assert (out / unquote(link)).read_bytes().startswith(b"\x89PNG")
    assert [page["number"] for page in json.loads((out / "报告 (v1.2) #3.json").read_bytes())["pages"]] == [1]


def test_each_bad_input_costs_one_line(run, out, letter, tmp_path):
    bad = {"empty.pdf": b"", "cut.pdf": SAMPLE.read_bytes()[:3000], "page.pdf": b"<html>Sign in</html>"}
    for name, data in bad.items():
        (tmp_path / name).write_bytes(data)
    typeset("x").save(tmp_path / "locked.pdf", encryption=5, user_pw="right")
    result = run(
        *(tmp_path / name for name in (*bad, "locked.pdf", "missing.pdf")), letter, "--password", "wrong"
    )
    with pytest.raises(FileNotFoundError) as absence:  # in the system's words
        (tmp_path / "missing.pdf").stat()
    assert result.exit_code == 1
    assert [line.removeprefix(f"{tmp_path}{os.sep}") for line in result.stderr.splitlines()] == [
        "empty.pdf: the file is empty",
        "cut.pdf: the PDF is truncated: its end is missing",
        "page.pdf: not a PDF, nor a whole PNG, JPEG, WebP, HEIC or TIFF image",
        "locked.pdf: wrong password",
        f"missing.pdf: cannot be opened: {absence.value.strerror}",
    ]
    assert [path.name for path in out.iterdir()] == ["letter.md"]


def test_unwritable_folder(run, out, letter):
    out.write_text("a file")
    result = run(letter)
    assert (result.exit_code, result.stderr) == (
        1,
        f"{letter}: cannot write {out / 'letter.md'}: {out} is not a folder\n",
    )


@pytest.mark.parametrize(
    "arguments",
    [["--to", "odt"], ["--to", ""], ["--pages", "x"], ["--reader", "ovis"], ["--structure", "popo"]],
)
def test_wrong_usage(run, out, letter, arguments):
    assert run(letter, *arguments).exit_code == 2
    assert not out.exists()


def test_page_beyond_the_end(run, letter):
    assert run(letter, "--pages", "4").stderr == f"{letter}: there is no page 4: the last is 1\n"


def test_a_new_document_under_an_old_name_is_written_beside_the_old_unless_told_to_overwrite(
    run, out, letter
):
    run(letter)
    typeset("<p>A second version.</p>").save(letter)
    assert "written as letter-2" in run(letter).output
    assert run(letter, "--again").exit_code == 0
    assert sorted(path.name for path in out.iterdir()) == ["letter-2.md", "letter.md"]
    assert "marmalade" in (out / "letter.md").read_text()
    assert run(letter, "--overwrite").exit_code == 0
    assert (out / "letter.md").read_text() == (out / "letter-2.md").read_text() == "A second version.\n"


@pytest.mark.parametrize(
    ("ours", "cause"), [(False, "was not written by Pageloom"), (True, "has been changed since")]
)
def test_the_users_file_needs_overwrite(run, out, letter, ours, cause):
    out.mkdir()
    if ours:
        run(letter)
    (out / "letter.md").write_text("My corrections")
    refused = run(letter, "--to", "json,md")
    assert refused.exit_code == 1
    assert cause in refused.stderr
    assert {path.name: path.read_text() for path in out.iterdir()} == {"letter.md": "My corrections"}
    assert run(letter, "--overwrite").exit_code == 0
    assert "marmalade" in (out / "letter.md").read_text()


def test_another_document_of_the_same_name_does_not_replace_it(run, out, letter, tmp_path):
    run(letter)
    (tmp_path / "other").mkdir()
    typeset("<p>Something else.</p>").save(tmp_path / "other" / "letter.pdf")
    assert run(tmp_path / "other" / "letter.pdf").exit_code == 0
    assert (out / "letter-2.md").read_text() == "Something else.\n"
    assert "marmalade" in (out / "letter.md").read_text()


def test_no_text_or_name_stays_in_the_library(run, letter, home):
    with open_library():  # a second connection keeps the write-ahead log in place
        assert run(letter).exit_code == 0
        assert b"marmalade" not in library_bytes(home)
        assert b"letter" not in library_bytes(home)


def test_keep_outlasts_a_later_conversion(run, letter):
    run(letter, "--keep")
    run(letter, "--again")
    with open_library() as db:
        (entry,) = Entries(db).all()
        assert "marmalade" in load(db, entry).body[0].text


def test_every_command_and_option_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    commands = [
        each
        for command in main.commands.values()
        for each in getattr(command, "commands", {"": command}).values()
    ]
    options = {p.opts[-1] for command in commands for p in command.params if p.opts[-1].startswith("--")}
    assert options
    assert [
        name for name in (*options, *(f"pageloom {name}" for name in main.commands)) if name not in manual
    ] == []
