"""Repairing tables, finding and replacing, and the review's tools, with real events."""

from dataclasses import replace

import docx
import openpyxl
import pymupdf
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driving import LEFT, NO_KEYS
from pageloom.document.assembly.regridding import lines_of, regridded
from pageloom.document.edits.grids import without_lines
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Kind
from pageloom.library.database import open_library
from pageloom.messages import Code
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.source import open_source
from pageloom_desktop.document.editors import TextDialog
from pageloom_desktop.document.tables.joining import LineUpDialog
from printing import PROSE, draw_table, grid, tables, write_lines
from readings import shelve

ROWS = [
    ["Item", "Count", "Amount"],
    ["Brass hinges", "12", "30.00"],
    ["Wood screws", "200", "8.50"],
    ["=Hide glue", "1", "4.25"],
]
TOTALS = [["Subtotal", "42.75"], ["Tax", "8.55"], ["Total due", "51.30"]]
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def invoice(person, tmp_path):
    """Opens one whose table has lost the given row lines, and whose totals were read as prose."""

    def invoice(lost=(), doubt=None):
        pdf = pymupdf.open()
        page = pdf.new_page()
        page.insert_textbox((72, 60, 520, 140), PROSE, fontsize=11, fontname="tiro")
        draw_table(page, ROWS, [72, 300, 400, 520])
        write_lines(
            page, ["Subtotal 42.75", "Tax 8.55", "Total due 51.30"], x=372, y=300, size=10, font="helv"
        )
        pdf.save(tmp_path / "invoice.pdf")
        source = open_source(tmp_path / "invoice.pdf")
        (reading,) = BuiltinReader().read(source, [1])
        _, table, *totals = reading.blocks
        assert not any(block.table for block in totals)
        damaged = replace(
            table, table=regridded([table], without_lines(lines_of(table), True, lost), reading.page)
        )
        findings = (Finding(FindingKind.DOUBTFUL_STRUCTURE, doubt(), 1, table.id),) if doubt else ()
        with open_library() as db:
            shelve(
                db,
                [replace(reading, blocks=(reading.blocks[0], damaged, *totals), findings=findings)],
                source.origin,
            )
        person.wait_for_state("invoice.pdf")
        person.open("invoice.pdf")
        return person

    return invoice


def filled(editor):
    return [list(filter(None, row)) for row in grid(tables(editor.document)[0])]


def exported(editor, folder):
    editor.export(folder, "docx", "xlsx")
    editor.wait_for_export()
    sheet = openpyxl.load_workbook(folder / "invoice.xlsx").worksheets[1]
    word = docx.Document(folder / "invoice.docx").tables[0]
    return [row[2] for row in sheet.values if isinstance(row[2], int | float)], [
        row.cells[2].text for row in word.rows
    ]


def drag(editor, widget, start, end):
    QTest.mousePress(widget, LEFT, NO_KEYS, start)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, LEFT, NO_KEYS, end)
    editor.pause()


def test_fused_rows_are_repaired_with_three_actions(invoice, tmp_path):
    editor = invoice(lost=[2, 3])
    editor.press("Alt+2")
    lines = editor.screen.tables.lines
    for y in (194, 216):
        editor.click(lines.viewport(), QPoint(6, round(lines.point_of(0, y / 842).y())))
    assert filled(editor) == ROWS
    assert exported(editor, tmp_path / "out") == (
        [30, 8.5, 4.25, 42.75, 8.55, 51.3],
        [row[2] for row in ROWS],
    )
    editor.restart()
    editor.wait_for_state("invoice.pdf")
    editor.open("invoice.pdf")
    assert (editor.screen.tables.isVisible(), filled(editor)) == (True, ROWS)
    editor.press("Ctrl+Z")
    assert len(filled(editor)) == 3


def test_a_finding_leads_to_fused_rows_that_keys_alone_repair(invoice):
    editor = invoice(lost=[2, 3], doubt=Code.CELL_OF_ROWS)
    editor.press("F8", "T", "Down", "F9")
    assert (filled(editor), editor.document.findings) == (ROWS, ())


def test_totals_read_as_prose_join_their_table_with_three_actions(invoice, tmp_path):
    editor = invoice()
    editor.click_block(editor.screen.session.edition.blocks_on(1)[1])
    editor.click_block(editor.screen.session.edition.blocks_on(1)[-1], keys=SHIFT)
    editor.press("Ctrl+T")
    assert (filled(editor), editor.screen.tables.grid.hasFocus()) == (ROWS + TOTALS, True)
    assert exported(editor, tmp_path / "out")[0] == [30, 8.5, 4.25, 42.75, 8.55, 51.3]


def test_a_drawn_box_becomes_a_table_and_a_table_text(invoice):
    editor = invoice()
    view = editor.screen.structure.pages.view
    area = view.area_of(editor.node("Subtotal").blocks[0]).united(
        view.area_of(editor.screen.session.edition.blocks_on(1)[-1])
    )
    editor.press("Ctrl+D")
    drag(
        editor,
        view.viewport(),
        area.topLeft().toPoint() - QPoint(5, 5),
        area.bottomRight().toPoint() + QPoint(5, 5),
    )
    editor.wait(QApplication.activePopupWidget)
    editor.press("Return")
    assert [grid(table) for table in tables(editor.document)] == [ROWS, TOTALS]
    editor.press("Ctrl+Shift+T")
    assert (len(tables(editor.document)), editor.node("Subtotal").kind) == (1, Kind.PARAGRAPH)


def test_lines_are_dragged_and_removed_with_the_mouse_or_keys(invoice):
    editor = invoice()
    editor.press("Alt+2")
    lines = editor.screen.tables.lines

    def at(x):
        return lines.point_of(x / 595, 183 / 842).toPoint()

    drag(editor, lines.viewport(), at(300), at(105))
    assert filled(editor)[1] == ["Brass", "hinges 12", "30.00"]
    editor.click(lines.viewport(), at(105), twice=True)
    assert filled(editor)[1] == ["Brass hinges 12", "30.00"]
    editor.press("Esc", "Down", "Down", "Delete")
    assert filled(editor)[1][-1] == "30.00 8.50"


def test_the_selection_is_summed_and_copies_as_numbers_and_text(invoice):
    editor = invoice()
    editor.press("Alt+2")
    panel = editor.screen.tables
    editor.click_row(panel.grid, panel.grid.cells.index(1, 2))
    editor.press("Shift+Down", "Shift+Down")
    assert "42.75" in panel.sum.text()
    editor.press("Shift+Left", "Shift+Left", "Ctrl+C", "Ctrl+B")
    copied = QGuiApplication.clipboard().mimeData()
    assert copied.text().splitlines()[1:] == ["Wood screws\t200\t8.50", "'=Hide glue\t1\t4.25"]
    assert 'x:num="8.50"' in copied.html()
    assert all(span.bold for cell in tables(editor.document)[0].cells for span in cell.spans)
    QGuiApplication.clipboard().clear()


def test_the_columns_of_a_join_are_lined_up_by_hand(editor):
    editor.press("Alt+2", "Down")
    editor.push("Line Up")
    dialog = editor.dialog(LineUpDialog)
    dialog.choices[-1].setFocus()
    editor.press("Down")
    editor.click(dialog.main_button)
    first, *_, last = grid(tables(editor.document)[0])
    assert (first[-1], last[-2], bool(last[-1])) == ("", "", True)


def test_find_and_replace_stays_in_the_document_and_is_one_step(invoice):
    editor = invoice()
    editor.press("Ctrl+F")
    editor.type("8.5")
    finder = editor.screen.finder
    editor.wait(lambda: finder.count.text() == "1 of 2")
    editor.press("Return")
    assert editor.screen.session.node.text.count("8.55") == 1
    editor.press("Ctrl+H")
    editor.type("9.5")
    editor.push("Replace All")
    assert (filled(editor)[2][2], finder.matches, editor.screen.session.history.position) == ("9.50", [], 1)
    editor.press("Esc", "Ctrl+Z")
    assert (finder.isVisible(), filled(editor)) == (False, ROWS)


def test_several_blocks_are_left_out_and_words_are_set_in_italics(editor):
    for start in ("Spring came", "The shared"):
        editor.click_block(editor.node(start).blocks[0], keys=Qt.KeyboardModifier.ControlModifier)
    editor.press("Ctrl+Del")
    assert [editor.node(start).kind for start in ("Spring came", "The shared")] == [Kind.LEFT_OUT] * 2
    editor.click_block(editor.node("We plan").blocks[0], twice=True)
    editor.dialog(TextDialog)
    editor.press("Ctrl+Home", "Shift+Right", "Shift+Right", "Ctrl+I", "Ctrl+Return")
    assert [span.text for span in editor.node("We plan").spans if span.italic] == ["We"]


def test_the_preview_follows_the_page_and_the_document_reopens_there(editor):
    editor.screen.structure.pages.view.go_to(2)
    preview = editor.screen.structure.preview
    assert any(preview.node_at(index).text == "3 Next year" for index, _ in preview.in_sight())
    place = editor.screen.structure.pages.view.current
    editor.window.back.trigger()
    editor.open("sample.pdf")
    assert editor.screen.structure.pages.view.current == place > 0


def test_review_shows_both_parts_of_a_join(shelved, sample_readings):
    lower = next(block for block in sample_readings[2].blocks if block.table)
    editor = shelved(findings=[Finding(FindingKind.UNCERTAIN_JOIN, Code.COLUMNS_DIFFER(), 3, lower.id)])
    editor.press("F8")
    upper, below = editor.screen.review.excerpts.excerpts
    assert int(below.after.split()[1]) == int(upper.before.split()[1]) + 1


def test_review_shows_what_adds_up(invoice):
    editor = invoice()
    editor.press("Alt+3")
    checks = editor.screen.review.checks.list
    editor.wait(lambda: checks.items)
    editor.press("C")
    assert (checks.isVisible(), "42.75" in [figure.text for figure in checks.items[0].figures]) == (
        True,
        True,
    )


def test_no_two_commands_of_the_menus_share_a_key(editor):
    def commands(menu):
        return [each for own in menu.actions() for each in (commands(own.menu()) if own.menu() else [own])]

    keys = [key.toString() for each in commands(editor.window.menuBar()) for key in each.shortcuts()]
    assert sorted(keys) == sorted(set(keys))
