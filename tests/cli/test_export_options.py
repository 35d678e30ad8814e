"""The options for how formats are written, as the commands take them."""

import json

import openpyxl
import pymupdf
import pytest

import pageloom
from processes import run
from workbooks import print_statement, values_of


def amounts(path):
    return [row[2] for row in values_of(openpyxl.load_workbook(path))[1:]]


def test_the_decimal_mark_is_asked_for_only_for_a_workbook_and_its_answer_is_not_skipped(tmp_path):
    source, out = print_statement(tmp_path / "a.pdf", 1, ["1,234", "2,345"]), tmp_path / "out"
    assert "findings" not in run("convert", source, "-o", out, "--to", "md").output
    command = ("convert", source, "-o", out, "--to", "xlsx,json")
    assert "1 amount as text" in run(*command).output
    assert json.loads((out / "a.json").read_bytes())["findings"][0]["code"] == "decimal_mark_open"
    answered = run(*command, "--decimal-mark", "comma").output
    assert ("findings" in answered, amounts(out / "a.xlsx")) == (False, [1.234, 2.345])
    assert "skipped" in run(*command, "--decimal-mark", "comma").output


def test_a_letter_gets_no_workbook_and_says_so_each_time(letter, tmp_path):
    results = [run("convert", letter, "-o", tmp_path / "out", "--to", "xlsx,md") for _ in range(2)]
    assert [(r.exit_code, "no workbook" in r.output, "skipped" in r.output) for r in results] == [
        (0, True, False),
        (0, True, True),
    ]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["letter.md"]


def test_a_folder_becomes_one_workbook_that_names_what_it_lacks(tmp_path):
    (folder := tmp_path / "in").mkdir()
    for month in (1, 2):
        print_statement(folder / f"{month}.pdf", month, [f"{month}.50", "(4.00)"])
    (folder / "3.pdf").write_text("broken")
    (folder / "notes.txt").write_text("no input")
    for _ in range(2):  # files that have not changed are in it too
        result = run("convert", folder, "-o", tmp_path / "out", "--workbook", "year", "--no-report", "--keep")
        assert (result.exit_code, [path.name for path in (tmp_path / "out").iterdir()]) == (1, ["year.xlsx"])
        documents, entries, _ = openpyxl.load_workbook(tmp_path / "out" / "year.xlsx")
        assert [row[2:4] for row in entries.values][1:] == [(1.5, "1.pdf"), (-4, "1.pdf"), (2.5, "2.pdf"), (-4, "2.pdf")]  # fmt: skip
        assert [row[0] for row in documents.values][1:] == ["1.pdf", "2.pdf", "3.pdf"]
        assert documents["C4"].value.startswith("⚠ Not in this workbook: not a PDF")
    assert run("export", "-o", tmp_path / "kept", "--workbook", "year.xlsx", "--to", "md").exit_code == 0
    assert sorted(path.name for path in (tmp_path / "kept").iterdir()) == ["1.md", "2.md", "year.xlsx"]


def test_a_workbook_that_cannot_be_written_stops_the_run_before_anything_is_read(letter, tmp_path):
    (tmp_path / "mine.xlsx").write_text("mine")
    result = run("convert", letter, "-o", tmp_path, "--workbook", "mine", "--to", "md")
    assert (result.exit_code, "--overwrite" in result.output) == (1, True)
    assert not (tmp_path / "letter.md").exists()
    assert run("convert", letter, "-o", tmp_path, "--workbook", "").exit_code == 2


def test_an_encrypted_file_gets_its_other_formats_but_no_pdf_a(letter, tmp_path):
    pymupdf.open(letter).save(tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner")
    result = run("convert", tmp_path / "a.pdf", letter, "-o", tmp_path / "out", "--to", "pdf,md", "--pdf-a")
    assert (result.exit_code, "encrypted, which PDF/A does not allow" in result.output) == (1, True)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.md", "letter.md", "letter.pdf"]


@pytest.mark.parametrize("wrong", [{"word_styles": "fancy"}, {"decimal_mark": ","}, {"pdf_a": "no"}])
def test_a_wrong_option_is_wrong_usage(wrong):
    with pytest.raises(pageloom.UsageError, match=next(iter(wrong))):
        pageloom.ExportOptions(**wrong)
