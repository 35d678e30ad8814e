"""Repairs and other edits on pages that were really read, and so have their printed lines."""

from collections import Counter
from dataclasses import replace
from datetime import datetime
from itertools import product

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from document.test_corrections import Desk, any_edit, any_repair
from pageloom.document.assembly.regridding import lines_of
from pageloom.document.edits import (
    areas,
    blocks,
    emphasis,
    grids,
    headings,
    new_tables,
    replacing,
    review,
    tables,
)
from pageloom.document.edits.excerpts import Excerpt, excerpts
from pageloom.document.model.edits import Reread
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Form
from pageloom.document.model.text import Span
from pageloom.messages import Code
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.source import open_source
from printing import PROSE, draw_table, grid, write_lines
from printing import tables as tables_in
from readings import heading, paged, paragraph
from words import WordFile
from workbooks import workbook

XS = [72, 150, 330, 420, 520]
FIRST = [
    ["Date", "Item", "Count", "Price"],
    ["03/04/2031", "Brass hinges", "12", "1.300"],
    ["05/04/2031", "Wood screws", "200", "8.500"],
]
SECOND = [FIRST[0], ["06/04/2031", "Hide glue", "1", "4.250"], ["07/04/2031", "Oak boards", "30", "2.125"]]


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    pdf = pymupdf.open()
    for rows, y in ((FIRST, 690), (SECOND, 80)):
        draw_table(page := pdf.new_page(), rows, XS, y=y)
        write_lines(page, ["Marlow Joinery, order list"], y=40, size=9)
    pdf[0].insert_textbox((72, 100, 520, 200), f"For Wren Halloway. {PROSE}", fontsize=11, fontname="tiro")
    write_lines(pdf[0], ["Wren Halloway pays on delivery."], y=240)
    pdf.save(path := tmp_path_factory.mktemp("repairs") / "order.pdf")
    return list(BuiltinReader().read(open_source(path), [1, 2]))


@pytest.fixture
def desk(readings):
    return Desk(readings)


def part(desk, index=0):
    return tables.table_parts(desk.assembled)[index]


def cell(desk, text):
    return next(c for each in tables.table_parts(desk.assembled) for c in each.table.cells if c.text == text)


def repair(desk, change, *arguments, index=0):
    desk.apply(grids.set_lines(part(desk, index), change(lines_of(part(desk, index)), *arguments)))
    return grid(part(desk, index).table)


def words_in(assembled):
    return Counter(word for block in assembled.editable.blocks.values() for word in block.all_text.split())


def test_lines_that_are_removed_and_added_again_give_the_same_cells(desk):
    printed = lines_of(part(desk))
    assert repair(desk, grids.without_lines, True, [2])[1][1] == "Brass hinges Wood screws"
    assert repair(desk, grids.without_lines, False, [3])[1][2] == "12 1.300 200 8.500"
    desk.apply(
        grids.set_lines(
            part(desk), grids.with_rows_split(desk.assembled, part(desk), [part(desk).table.cells[3]])
        )
    )
    assert repair(desk, grids.with_lines, False, [printed.xs[3]]) == FIRST
    assert grid(tables_in(desk.document)[0]) == FIRST + SECOND[1:]


def test_a_typed_correction_falls_with_its_words_and_survives_another_reading(desk, readings):
    desk.do(tables.set_cell, [(part(desk), cell(desk, "Brass hinges"))], "Brass hinge")
    own = cell(desk, "Brass hinge")
    desk.apply(grids.set_lines(part(desk), grids.with_column_split(desk.assembled, part(desk), [own])))
    desk.do(tables.set_cell, [(part(desk), cell(desk, "Wood"))], "Steel")
    assert [row[1:3] for row in grid(part(desk).table)[1:]] == [["Brass", "hinge"], ["Steel", "screws"]]
    renamed = [replace(r, blocks=tuple(replace(b, id=b.id + "x") for b in r.blocks)) for r in readings]
    assert grid(tables_in(desk.on(renamed))[0]) == grid(tables_in(desk.document)[0])


def test_cells_are_merged_and_rows_and_columns_added_and_deleted(desk):
    boxes = [cell(desk, text).box for text in ("Brass hinges", "12")]
    assert repair(desk, grids.with_merged, boxes)[1] == ["03/04/2031", "Brass hinges 12", "1.300"]
    assert repair(desk, grids.with_unmerged, boxes) == FIRST
    assert repair(desk, grids.with_empty, True, boxes[0], True)[2] == [""] * 4
    assert repair(desk, grids.with_deleted, True, [cell(desk, "12").box]) == [FIRST[0], [""] * 4, FIRST[2]]
    assert repair(desk, grids.with_deleted, False, boxes[1:])[2] == ["05/04/2031", "Wood screws", "8.500"]
    repair(desk, grids.with_header, [cell(desk, "Date").box])
    assert part(desk).table.header_rows == 0


def test_rows_that_are_fused_with_a_repeated_header_are_not_dropped_with_it(desk):
    repair(desk, grids.without_lines, True, [1], index=1)
    assert "Hide glue" in " ".join(each.text for each in tables_in(desk.document)[0].cells)


def test_a_table_becomes_text_and_a_table_again(desk):
    box = part(desk, 1).box
    desk.do(new_tables.make_text, 2, box)
    assert desk.node("Date").text.splitlines() == [" ".join(row) for row in SECOND]
    desk.do(new_tables.make_table, 2, box)
    assert (grid(part(desk, 1).table), part(desk, 1).table.header_rows) == (SECOND, 1)


def test_a_box_around_some_rows_makes_them_a_table_of_their_own(desk):
    desk.do(new_tables.make_table, 2, part(desk, 1).box._replace(top=cell(desk, "Oak boards").box.top))
    assert [grid(table) for table in tables_in(desk.document)] == [FIRST + SECOND[1:2], SECOND[2:]]


def test_column_lines_are_copied_to_the_other_pages(desk):
    repair(desk, grids.without_lines, False, [1])
    desk.apply(grids.copy_columns(part(desk), grids.like_tables(desk.assembled, part(desk))))
    assert grid(tables_in(desk.document)[0])[3] == ["06/04/2031 Hide glue", "1", "4.250"]


def test_columns_are_lined_up_by_hand(desk):
    repair(desk, grids.with_deleted, False, [cell(desk, "Hide glue").box], index=1)
    desk.do(tables.join, tables.table_breaks(desk.assembled)[0], 1, (), (0, 2, 3))
    assert grid(tables_in(desk.document)[0])[3] == ["06/04/2031", "", "1", "4.250"]


@pytest.mark.parametrize(
    ("column", "form", "value"),
    [
        (3, Form.POINT, 1.3),
        (3, Form.COMMA, 1300),
        (2, Form.TEXT, "12"),
        (0, Form.DAY_FIRST, datetime(2031, 4, 3)),
        (0, Form.MONTH_FIRST, datetime(2031, 3, 4)),
    ],
)
def test_a_columns_form_decides_its_values_in_the_workbook(desk, column, form, value):
    cells = tables.traced(desk.assembled, desk.assembled.node_of[part(desk).id].blocks).cells
    desk.do(tables.set_form, [each for each in cells if each.column == column], form)
    assert (
        next(row for row in workbook(desk.document).worksheets[1].values if "Brass hinges" in row)[column]
        == value
    )


def test_replacing_reaches_tables_and_margins_in_one_step(desk):
    for wanted, new, count in (
        ("wren  HALLOWAY", "Ada Finch", 2),
        ("Marlow", "Eastwick", 2),
        ("2031", "2032", 4),
    ):
        matches = replacing.find(desk.assembled, replacing.pattern_for(wanted, False, True))
        desk.do(replacing.replace, matches, new)
        assert (
            len(matches),
            replacing.find(desk.assembled, replacing.pattern_for(wanted, False, False)),
        ) == (count, [])
    file = WordFile(desk.document)
    assert ("Ada Finch pays" in file.text(), "Eastwick Joinery" in file.text("header"), len(desk.edits)) == (
        True,
        True,
        3,
    )


def test_replacing_finds_a_name_that_a_page_break_cut():
    desk = Desk(
        paged(
            [paragraph(f"{PROSE} It went to Wren", box=(0.1, 0.8, 0.9, 0.88), room=0)],
            [paragraph("halloway at once.")],
        )
    )
    desk.do(
        replacing.replace,
        replacing.find(desk.assembled, replacing.pattern_for("Wren Halloway", False, False)),
        "Ada",
    )
    assert desk.document.body[0].text.endswith("It went to Ada at once.")


def test_emphasis_moves_and_corrections_reach_the_word_file(desk):
    short = desk.node("Wren Halloway pays")
    desk.do(emphasis.restyle, short.blocks[0], short.spans, (Span("Wren", bold=True), Span(short.text[4:])))
    desk.do(emphasis.toggle, [(part(desk), cell(desk, "12"))], "underlined")
    desk.do(blocks.move, desk.node("Wren Halloway pays"), -1)
    file = WordFile(desk.document)
    assert [p.text[:8] for p in file.word.paragraphs if p.text][:2] == ["Wren Hal", "For Wren"]
    assert [run.text for run in file.paragraph("Wren").runs if run.bold] == ["Wren"]
    assert file.word.tables[0].cell(1, 2).paragraphs[0].runs[0].underline


def test_reading_a_box_again_keeps_what_it_did_not_read(desk):
    old = desk.node("Wren Halloway pays").blocks[0]
    desk.do(blocks.set_text, old, "☑ Halloway pays on ________")
    (phrase,) = old.lines[0]
    box = phrase.box._replace(left=phrase.box.left + 14, right=phrase.box.right - 45)
    lines = ((phrase._replace(text="Halloway pays on", box=box),),)
    new = replace(old, id="p1-new", spans=(Span("Halloway pays on"),), lines=lines)
    desk.apply([areas.with_unread_kept(desk.assembled, Reread(1, old.box.grown(0.002), (new,), (), {}))])
    assert [node.text for node in desk.document.walk() if "pays" in node.text] == [
        "☑ Halloway pays on ________"
    ]


def test_a_doubt_is_shown_in_its_sentence_or_row(desk):
    def shown(block, reading):
        return excerpts(
            desk.assembled, Finding(FindingKind.LOW_CONFIDENCE, Code.OCR_UNSURE(), 1, block, (reading,))
        )

    assert shown(desk.node("For Wren").id, "Monday") == [
        Excerpt(
            "The committee met on the first ",
            "Monday",
            " of each month and kept a careful record of what was agreed.",
        )
    ]
    assert shown(part(desk).id, "200") == [Excerpt("05/04/2031 │ Wood screws │ ", "200", " │ 8.500")]


def test_typing_over_a_doubtful_cell_settles_its_doubt_alone(desk, readings):
    doubts = tuple(
        Finding(FindingKind.LOW_CONFIDENCE, Code.OCR_UNSURE(), 1, part(desk).id, words)
        for words in (("200",), ("200", "12"))
    )
    desk = Desk([replace(readings[0], findings=doubts), readings[1]])
    (own,) = (each for each in tables.traced(desk.assembled, [part(desk)]).cells if each.text == "200")
    assert desk.do(review.retype_cell, own, "260").findings == doubts[1:]


def test_same_numbering_knows_patterns_of_the_documents_own():
    desk = Desk(paged([heading(text) for text in ("V1: Scope", "V12: Terms", "W1: Other", "Value")]))
    first, *others = (desk.node(start) for start in ("V1:", "V12", "W1", "Value"))
    assert [headings.same_numbering(first, other) for other in others] == [True, False, False]


@settings(max_examples=150)
@given(st.data())
def test_no_repair_but_a_deletion_loses_or_doubles_a_word(readings, data):
    def pick(choices):
        return data.draw(st.sampled_from(list(choices)))

    desk = Desk(readings)
    before = words_in(desk.assembled)
    for _ in range(pick(range(1, 7))):
        box = Box(
            pick([0.05, 0.4]),
            top := pick([0.02, 0.1, 0.13, 0.25, 0.84]),
            pick([0.6, 0.95]),
            top + pick([0.03, 0.2]),
        )
        if (parts := tables.table_parts(desk.assembled)) and pick([True, True, False]):
            desk.apply(
                grids.set_lines(own := pick(parts), any_repair(pick, desk.assembled, own, deletes=False))
            )
        else:
            desk.do(pick([new_tables.make_table, new_tables.make_text]), pick([1, 2]), box)
        assert (words_in(desk.assembled), desk.assembled.misfits) == (before, {})
        for table in tables_in(desk.document):
            slots = [
                s
                for c in table.cells
                for s in product(range(c.row, c.row + c.row_span), range(c.column, c.column + c.column_span))
            ]
            assert sorted(slots) == list(product(range(table.row_count), range(table.column_count)))


@settings(max_examples=40)
@given(st.data())
def test_the_word_file_has_every_word_after_any_edits(readings, data):
    desk = Desk(readings)
    for _ in range(data.draw(st.integers(1, 6))):
        desk.apply(any_edit(data.draw, desk.assembled))
    file = WordFile(desk.document)
    written = " ".join([file.text(""), *file.found("//@descr | //@string", "")])
    nodes = [node for node in desk.document.walk() if node.kind is not Kind.FORMULA]
    texts = [
        text for node in nodes for text in ([c.text for c in node.table.cells] if node.table else [node.text])
    ]
    assert [word for text in texts for word in text.split() if word.isalpha() and word not in written] == []
