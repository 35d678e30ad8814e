from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QGuiApplication, QImage, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import pageloom
from driving import LEFT, NO_KEYS
from pageloom.document.model.findings import Answer, Finding, FindingKind, Question
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span
from pageloom.messages import Code
from pageloom_desktop.document.editors import TextDialog
from pageloom_desktop.document.pages.overlays import Layer
from printing import grid, tables
from readings import outline


def levels(person):
    return [level for level, _ in outline(person.document)]


def tree_as_shown(person):
    def rows(item, depth):
        for child in map(item.child, range(item.rowCount())):
            yield depth, child.text()
            yield from rows(child, depth + 1)

    return list(rows(person.screen.structure.tree.headings.invisibleRootItem(), 1))


def block_with(readings, start):
    return next(block for reading in readings for block in reading.blocks if block.all_text.startswith(start))


def with_text(readings, start, *spans, **changes):
    old = block_with(readings, start)
    return [
        replace(r, blocks=tuple(replace(b, spans=spans, **changes) if b is old else b for b in r.blocks))
        for r in readings
    ]


def test_selecting_in_one_view_selects_in_the_others(editor):
    structure, session = editor.screen.structure, editor.screen.session
    view, preview = structure.pages.view, structure.preview

    def shown():
        in_preview = any(preview.node_at(index) is session.node for index, _ in preview.in_sight())
        return (
            in_preview,
            view.area_of(session.block).intersects(view.viewport().rect()),
            structure.tree.chosen[0].text,
        )

    editor.click_heading("3 Next year")
    assert shown() == (True, True, "3 Next year")
    editor.click_block(editor.node("Spring came").blocks[0])
    assert shown() == (True, True, "1.1 Weather")
    area = next(area for index, area in preview.in_sight() if preview.node_at(index).text == "1.2 Harvest")
    editor.click(preview.viewport(), area.center().toPoint())
    assert shown() == (True, True, "1.2 Harvest")


def test_tab_shifts_several_headings_and_a_collapsed_one_takes_its_own_along(editor):
    editor.click_heading("1.1")
    editor.click_heading("2.1", keys=Qt.KeyboardModifier.ControlModifier)
    editor.press("Shift+Tab")
    assert levels(editor) == [1, 2, 2, 3, 2, 2, 3, 2]
    editor.press("Tab")
    assert levels(editor) == [1, 2, 3, 3, 2, 3, 3, 2]
    editor.click_heading("2 The plots")
    editor.press("Left", "Tab")
    assert levels(editor) == [1, 2, 3, 3, 3, 4, 4, 2]
    assert tree_as_shown(editor) == outline(editor.document)


def test_dragging_a_heading_moves_its_section(editor):
    tree = editor.screen.structure.tree
    editor.click_heading("2.1")
    target = tree.visualRect(tree.headings.items[editor.node("1.2").id].index())
    editor.drag(
        tree.model().mimeData(tree.selectedIndexes()),
        tree.viewport(),
        QPointF(target.center().x(), target.top() + 1),
    )
    assert [text[:3] for _, text in tree_as_shown(editor)[1:]] == [
        "1 T",
        "1.1",
        "2.1",
        "1.2",
        "2 T",
        "2.2",
        "3 N",
    ]
    assert editor.node("2.1").children[0].text.startswith("The new tanks")
    assert [node.text for node in tree.chosen] == ["2.1 Water"]


def test_renaming_making_and_unmaking_headings(editor):
    editor.click_heading("1.1")
    editor.press("F2")
    editor.type("1.1 Rain & <b>sun</b>")
    editor.press("Return", "Down", "Ctrl+0")
    editor.click_block(editor.node("a mild autumn").blocks[0])
    editor.press("Ctrl+4")
    assert tree_as_shown(editor)[2:5] == [
        (3, "1.1 Rain & <b>sun</b>"),
        (4, "a mild autumn"),
        (2, "2 The plots"),
    ]


def test_editing_splitting_joining_and_moving_text(editor):
    editor.click_block(editor.node("We plan").blocks[0], twice=True)
    editor.dialog(TextDialog)
    editor.type(" That is all.")
    editor.press(*["Left"] * 12)
    editor.push("Split at the Cursor")
    editor.click_block(editor.node("That is all").blocks[0])
    editor.press("Alt+Up")
    assert [node.text[:7] for node in editor.node("3 Next").children] == ["That is", "We plan"]
    editor.press("Alt+Down", "Ctrl+J")
    assert editor.node("We plan").text.endswith("two new plots. That is all.")
    editor.click_block(editor.node("The new tanks").blocks[1])
    editor.press("Ctrl+Shift+J")
    assert len(editor.node("2.1").children) == 2


def test_restoring_a_header_and_relinking_a_caption(editor):
    header = editor.document.furniture[0]
    editor.click_block(header.blocks[0])
    editor.press("Ctrl+Shift+R")
    assert header.id in [node.id for node in editor.document.walk()]
    editor.click_block(editor.node("Figure 1").blocks[0])
    menu = editor.screen.structure.corrections.owners.menu()
    menu.popup(QPoint(50, 50))
    editor.click(
        menu, menu.actionGeometry(next(a for a in menu.actions() if a.text().startswith("Table"))).center()
    )
    assert [child.text[:7] for node in editor.document.walk() if node.table for child in node.children] == [
        "Figure ",
        "Table 1",
    ]


def test_a_drawn_box_is_read_again_from_the_print(shelved, sample_readings):
    editor = shelved(with_text(sample_readings, "We plan", Span("W3 p1an t0 r3pa1r")))
    view, block = editor.screen.structure.pages.view, editor.node("W3").blocks[0]
    editor.click_block(block)
    editor.press("Ctrl+D")
    area = view.area_of(block).toRect()
    QTest.mousePress(view.viewport(), LEFT, NO_KEYS, area.topLeft() - QPoint(4, 3))
    QTest.mouseRelease(view.viewport(), LEFT, NO_KEYS, QPoint(area.center().x(), area.bottom() + 3))
    editor.wait(QApplication.activePopupWidget)
    editor.press("R")
    editor.wait(lambda: editor.screen.session.history.position)
    assert [node.text for node in editor.node("3 Next").children] == [
        block_with(sample_readings, "We plan").text
    ]


def test_table_options_and_cells(editor):
    panel = editor.screen.tables
    editor.press("Alt+2", "Down")
    editor.tick(panel.joining.repeats)
    assert sum(row[0] == "Plot" for row in grid(tables(editor.document)[0])) == 2
    editor.tick(panel.joining.repeats)
    editor.tick(panel.joining.cuts[1])
    cut = next(cell for cell in panel.grid.cells.cells.values() if cell.pages == [2, 3])
    assert (cut.column, len(cut.text.split())) == (1, 2)
    editor.click_row(panel.grid, panel.grid.cells.index(cut.row + 2, 3))
    editor.type("9")
    editor.type("99")
    editor.press("Return")
    (cell,) = (cell for cell in tables(editor.document)[0].cells if cell.text == "999")
    assert (cell.row, cell.column, cell.page) == (cut.row + 2, 3, 3)
    editor.press("Alt+1", "F2")
    assert (panel.grid.hasFocus(), panel.grid.cells.index(cell.row, 3).data()) == (True, "999")


def test_review_takes_numbers_first_and_one_key_for_either_reading(shelved, sample_readings):
    spring, scales, plot = (
        block_with(sample_readings, start).id for start in ("Spring", "The shared", "2.1")
    )
    editor = shelved(
        findings=[
            Finding(FindingKind.READERS_DISAGREE, Code.MODEL_DIFFERS(), 1, spring, ("wet", "wit")),
            Finding(FindingKind.READERS_DISAGREE, Code.MODEL_DIFFERS(), 1, scales, ("2,360", "2,860")),
            Finding(FindingKind.READERS_DISAGREE, Code.MODEL_DIFFERS(), 1, scales, ("the", "tho")),
            Finding(
                FindingKind.STRUCTURERS_DISAGREE,
                Code.POPO_DIFFERS(subject=Code.THIS_HEADING()),
                2,
                plot,
                ("under 2", "at the top"),
                Answer(Question.PARENT),
            ),
        ]
    )
    editor.press("F8")
    assert [answer.reading for answer in editor.screen.review.answers] == ["2,360", "2,860"]
    editor.press("2", "1", "2")
    assert len(editor.wait(QApplication.activePopupWidget).actions()) > 3
    editor.press("Down", "Down", "Return", "2")
    markdown = pageloom.to_markdown(editor.document)
    assert [
        text in markdown
        for text in ("2,860 kg", "late and wet", "by the gate", "tho heaviest", "\n# 2.1 Water")
    ] == [True] * 5
    assert (editor.document.findings, editor.entry("sample.pdf").findings) == ((), 0)


def test_edits_survive_reading_again_and_a_misfit_is_shown(shelved, sample_readings):
    editor = shelved(with_text(sample_readings, "We plan", Span("Nothing like what is printed.")))
    editor.click_heading("2.2")
    editor.press("Tab")
    editor.click_block(editor.node("Nothing like").blocks[0], twice=True)
    editor.dialog(TextDialog)
    editor.type(" Typed by hand.")
    editor.press("Ctrl+Return", "Ctrl+L")
    editor.window.library.read_again.actions()[0].trigger()
    editor.open("sample.pdf")
    editor.wait(lambda: "did not fit" in editor.screen.state.message.text())
    assert (levels(editor)[-2], editor.node("We plan").kind) == (4, Kind.PARAGRAPH)
    editor.push("Show")
    editor.push("Copy Its Text")
    assert QGuiApplication.clipboard().text() == "Nothing like what is printed. Typed by hand."


def test_an_edit_that_cannot_be_saved_is_not_shown(editor):
    before = editor.document
    editor.click_heading("2.2")
    editor.window.workspace.db.conn.execute("PRAGMA query_only = ON")
    editor.press("Tab")
    assert (editor.document, "could not be saved" in editor.window.banner.message.text()) == (before, True)


def test_document_text_is_never_markup_and_formulas_are_drawn(shelved, sample_readings, tmp_path):
    QImage(300, 300, QImage.Format.Format_RGB32).save(str(tmp_path / "outside.png"))
    hostile = f'<img src="{tmp_path / "outside.png"}"><h1>big</h1>'
    readings = with_text(sample_readings, "This report", Span(hostile))
    editor = shelved(with_text(readings, "Spring", Span(r"\frac{a}{b}", math=True), kind=Kind.FORMULA))
    preview = editor.screen.structure.preview
    text, formula = (
        preview.typeset(editor.screen.session.edition.places[editor.node(start).id])
        for start in ("<img", r"\frac")
    )
    assert (text.toPlainText(), formula.toPlainText()) == (hostile, "\ufffc")
    assert (
        text.resource(
            QTextDocument.ResourceType.ImageResource, QUrl.fromLocalFile(tmp_path / "outside.png")
        ).width()
        == 1
    )
    assert formula.resource(QTextDocument.ResourceType.ImageResource, QUrl("0")).height() > 30
    assert {each.textFormat() for each in editor.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}


def test_zoom_thumbnails_and_overlays(editor):
    structure = editor.screen.structure
    view, fitted = structure.pages.view, structure.pages.view.zoom
    editor.press("Ctrl+=")
    assert view.zoom > fitted
    structure.sidebar.setCurrentIndex(1)
    editor.click_row(structure.thumbnails, structure.thumbnails.model().index(1))
    assert structure.pages.number.value() == 2
    editor.push("Order")
    editor.restart()
    editor.open("sample.pdf")
    assert set(Layer) - editor.screen.structure.pages.view.layers == {Layer.ORDER}
