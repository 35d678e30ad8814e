from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pageloom
from pageloom.document.assembly.assemble import Assembler, assemble
from pageloom.document.assembly.correcting import can_be
from pageloom.document.assembly.regridding import lines_of
from pageloom.document.assembly.retyping import carried_over, retyped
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
from pageloom.document.model.edits import Edit, Reread
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Form
from pageloom.document.model.text import Span
from pageloom.export.formats import Setting, render
from pageloom.library.records.base import decode, encode
from pageloom.library.records.edits import EditRecord
from pageloom.messages import Code
from printing import grid
from readings import ORIGIN, block, figure, heading, item, outline, paged, paragraph, structure_of, table


class Desk:
    """Edits a document as the window does, with each edit passed through its stored form."""

    def __init__(self, readings):
        self.readings, self.edits = readings, []
        self.assembler = Assembler(ORIGIN, readings, structure_of(readings))
        self.assembled = self.assembler.assembled([])

    @property
    def document(self):
        return self.assembled.document

    def node(self, start):
        return next(
            node for node in (*self.document.walk(), *self.document.furniture) if node.text.startswith(start)
        )

    def do(self, action, *arguments):
        return self.apply(action(self.assembled, *arguments))

    def apply(self, changes):
        self.edits.append(decode(encode(EditRecord.of(Edit(tuple(changes)))), EditRecord).value())
        self.assembled = self.assembler.assembled(self.edits)
        return self.document

    def on(self, readings):
        return assemble(ORIGIN, readings, structure_of(readings), self.edits)


def report():
    return paged(
        [
            heading("1 Scope", 16),
            paragraph("The fee is 1,250 euros a year. It is due in March."),
            heading("1.1 Terms", 12),
            item("(a) first term", 0.1),
            block(Kind.PARAGRAPH, "Late payment", size=10, bold=True),
            table(
                [["Plot", "Crop", "Yield"], ["1", "Leeks", "45"], ["2", "Early", "12"]],
                box=(0.1, 0.6, 0.9, 0.88),
            ),
        ],
        [
            table(
                [["Plot", "Crop", "Yield"], ["3", "potatoes", ""], ["4", "Plums", "12"]],
                box=(0.1, 0.2, 0.9, 0.3),
            ),
            heading("2 Works", 16),
            figure((0.1, 0.4, 0.9, 0.5)),
            block(Kind.CAPTION, "Figure 1: The shed", (0.1, 0.51, 0.9, 0.52)),
            heading("2.1 Fences", 12),
            paragraph([Span("The east fence is down."), Span("1", superscript=True)]),
            block(Kind.FOOTNOTE, "1 Since May.", (0.1, 0.85, 0.9, 0.87), marker="1", size=8),
            block(Kind.PAGE_NUMBER, "2", (0.48, 0.95, 0.52, 0.96)),
        ],
    )


@pytest.fixture
def desk():
    return Desk(report())


def reread_by_another(readings, **texts):
    """Other ids, slightly other boxes, and other text where it is given by the old id."""
    return [
        replace(
            reading,
            blocks=tuple(
                replace(
                    b,
                    id=f"p{b.page}-b{index + 50}",
                    box=b.box.moved(0.002, 0.001),
                    spans=(Span(texts[key]),) if (key := b.id.replace("-", "_")) in texts else b.spans,
                )
                for index, b in enumerate(reading.blocks)
            ),
        )
        for reading in readings
    ]


def test_demoting_a_heading_leaves_the_others(desk):
    document = desk.do(headings.set_levels, headings.shifted([desk.node("2 Works")], 1))
    assert outline(document)[-2:] == [(2, "2 Works"), (2, "2.1 Fences")]
    assert desk.node("2 Works").decided_by == ("rules", "user")


def test_dropping_a_heading_moves_its_section(desk):
    document = desk.do(headings.drop, [desk.node("2.1")], desk.node("1 Scope"), 0)
    assert [node.text[:8] for node in document.walk()][:6] == [
        "1 Scope",
        "The fee ",
        "2.1 Fenc",
        "The east",
        "Since Ma",
        "1.1 Term",
    ]


def test_dropping_in_place_only_changes_the_level(desk):
    before = [node.id for node in desk.document.walk()]
    document = desk.do(headings.drop, [desk.node("2.1")], None, -1)
    assert (outline(document)[-1], [node.id for node in document.walk()]) == ((1, "2.1 Fences"), before)


def test_a_figure_follows_a_new_heading_above_it():
    desk = Desk(paged([heading("1 Scope", 16), paragraph("Pictures of it."), figure()]))
    desk.do(blocks.set_kind, desk.node("Pictures"), Kind.HEADING, 2)
    assert [child.kind for child in desk.node("Pictures").children] == [Kind.FIGURE]


def test_a_list_item_that_loses_its_marker_loses_no_letter(desk):
    desk.do(blocks.set_text, desk.node("first term").blocks[0], "the first term")
    assert "- the first term" in pageloom.to_markdown(desk.document)


def test_divide_then_join(desk):
    whole = desk.node("The fee")
    desk.do(blocks.divide, whole.blocks[0], whole.text, whole.text.index("It is"))
    assert desk.node("The fee").text == "The fee is 1,250 euros a year."
    desk.do(blocks.join_with_previous, desk.node("It is due"))
    assert desk.node("The fee").text == whole.text


def test_table_split_rejoin_and_cut_cell(desk):
    (at,) = tables.table_breaks(desk.assembled)
    desk.do(tables.split, at)
    assert [node.table.row_count for node in desk.document.walk() if node.table] == [3, 3]
    desk.do(tables.join, at, None, [1])
    merged = tables.traced(desk.assembled, desk.assembled.node_of[at.lower.id].blocks)
    cut = next(cell for cell in merged.cells if cell.text == "Early potatoes")
    assert cut.pages == [1, 2]
    desk.do(tables.set_cell, cut.sources, "Earlier tomatoes")
    desk.do(tables.split, at)
    assert [
        grid(node.table)[row][1]
        for node, row in zip((n for n in desk.document.walk() if n.table), (2, 1), strict=True)
    ] == ["Earlier", "tomatoes"]


def test_corrections_survive_another_reader_and_keep_its_improvements(desk):
    desk.do(
        blocks.set_text, desk.node("The fee").blocks[0], "The fee is 1,260 euros a year. It is due in March."
    )
    desk.do(blocks.set_kind, desk.node("2.1"), Kind.HEADING, 1)
    desk.do(tables.split, tables.table_breaks(desk.assembled)[0])
    document = desk.on(
        reread_by_another(desk.readings, p1_b2="The fee is 1,280 euros a year. It is due in May.")
    )
    assert "The fee is 1,260 euros a year. It is due in May." in pageloom.to_markdown(document)
    assert outline(document)[-1] == (1, "2.1 Fences")
    assert sum(bool(node.table) for node in document.walk()) == 2
    assert FindingKind.EDIT_NOT_APPLIED not in [finding.kind for finding in document.findings]


def test_a_correction_that_no_longer_fits_is_shown_and_comes_back(desk):
    desk.do(blocks.set_text, desk.node("The fee").blocks[0], "The fee is nil.")
    document = desk.on(reread_by_another(desk.readings, p1_b2="Something else entirely was found here."))
    (finding,) = (f for f in document.findings if f.kind is FindingKind.EDIT_NOT_APPLIED)
    assert (finding.page, finding.readings) == (1, ("The fee is nil.",))
    assert "Something else entirely" in pageloom.to_markdown(document)
    assert "The fee is nil." in pageloom.to_markdown(desk.on(desk.readings))


@pytest.mark.parametrize(
    ("before", "after", "current", "expected"),
    [
        ("pay 100 by 1 May", "pay 700 by 1 May", "pay 100 by 7 May", "pay 700 by 7 May"),
        ("合计100元整", "合计700元整", "总计100元整", "总计700元整"),
        ("a b c", "a x c", "a b1 and a whole line that the first reader had dropped c", None),
    ],
)
def test_carrying_a_correction_over(before, after, current, expected):
    assert carried_over(before, after, current) == expected


def test_retyping_keeps_styles():
    spans = (Span("Pay "), Span("100", bold=True), Span(" now"), Span("1", superscript=True))
    assert retyped(spans, "Pay 700 now1 please") == (
        Span("Pay "),
        Span("700", bold=True),
        Span(" now"),
        spans[3],
        Span(" please"),
    )


def with_finding(block, *readings):
    pages = report()
    finding = Finding(FindingKind.READERS_DISAGREE, Code.MODEL_DIFFERS(), 1, block, readings)
    return Desk([replace(pages[0], findings=(finding,)), pages[1]]), finding


def test_accepting_the_other_reading():
    desk, finding = with_finding("p1-b2", "1,250", "1,256")
    (place,) = review.occurrences(desk.assembled, finding)
    desk.apply(place.changes + blocks.settle(desk.assembled, finding))
    assert desk.node("The fee").text.startswith("The fee is 1,256 euros")
    assert finding not in desk.document.findings


@pytest.mark.parametrize(
    ("block", "reading", "count"), [("p1-b2", "250", 0), ("p1-b2", "is", 2), ("p1-b6", "2", 1)]
)
def test_a_reading_is_found_only_as_a_whole(block, reading, count):
    desk, finding = with_finding(block, reading, "9")
    assert len(review.occurrences(desk.assembled, finding)) == count


def test_numbers_are_reviewed_first():
    words, digits = (
        Finding(FindingKind.READERS_DISAGREE, Code.MODEL_DIFFERS(), page, None, pair)
        for page, pair in ((1, ("cat 5", "cot 5")), (9, ("15", "16")))
    )
    assert review.in_review_order((words, digits)) == [digits, words]


def reread(assembled, page, box, text="Read anew."):
    box = areas.snapped(assembled, page, box)
    new = replace(paragraph(text), id=blocks.new_block_id(page), page=page, box=box)
    return [Reread(page, box, (new,), (), {})]


def test_reading_a_box_again_keeps_the_old_block_and_its_level(desk):
    old = desk.node("2.1")
    document = desk.do(reread, 2, old.blocks[0].box._replace(right=0.4), "2.1 Fencing")
    assert outline(document)[-1] == (2, "2.1 Fencing")
    assert [node.text for node in document.furniture if node.kind is Kind.LEFT_OUT] == ["2.1 Fences"]


def any_edit(draw, assembled):
    def pick(choices):
        return draw(st.sampled_from(list(choices)))

    node = pick([*assembled.document.walk(), *assembled.document.furniture])
    own, titles, breaks = pick(node.blocks), assembled.headings, tables.table_breaks(assembled)
    text, step = pick(["", "x", "(b) 7 words, *more*", "=1+1 <b>"]), pick([1, -1])
    actions = [
        lambda: blocks.set_kind(assembled, node, pick(kind for kind in Kind if can_be(node.blocks[0], kind))),
        lambda: blocks.set_text(assembled, own, text),
        lambda: blocks.rename(assembled, node, text),
        lambda: blocks.divide(assembled, own, own.text, 4),
        lambda: blocks.move(assembled, node, step),
        lambda: blocks.join_with_previous(assembled, node),
        lambda: blocks.split(assembled, own.id),
        lambda: blocks.attach(assembled, node, pick([None, *blocks.possible_owners(assembled, node)])),
        lambda: blocks.restore(assembled, node),
        lambda: reread(assembled, own.page, Box(0.2, top := pick([0.1, 0.2, 0.45, 0.7]), 0.8, top + 0.05)),
        *[lambda: headings.set_levels(assembled, headings.shifted([pick(titles)], step))] * bool(titles),
        *[lambda: headings.drop(assembled, [pick(titles)], pick([None, *titles]), pick([-1, 0, 1]))]
        * bool(titles),
        *[lambda: tables.join(assembled, pick(breaks), pick([None, 0, 1, 3]), pick([(), (1,)]))]
        * bool(breaks),
        *[lambda: tables.split(assembled, pick(breaks))] * bool(breaks),
        *[lambda: tables.set_cell(assembled, [(own, pick(own.table.cells))], text)] * bool(own.table),
    ]
    box = Box(
        pick([0.05, 0.4]),
        top := pick([0.05, 0.2, 0.26, 0.5, 0.64]),
        pick([0.6, 0.95]),
        top + pick([0.03, 0.3]),
    )
    actions += [
        lambda: new_tables.make_table(assembled, own.page, box),
        lambda: new_tables.make_text(assembled, own.page, box),
        lambda: emphasis.toggle(assembled, [(own, None)], pick(["bold", "underlined"])),
        lambda: replacing.replace(
            assembled, replacing.find(assembled, replacing.pattern_for(pick("e1"), False, False)), text
        ),
        *[
            lambda: tables.join(
                assembled,
                at := pick(breaks),
                0,
                (),
                range(step > 0, at.lower.table.column_count + (step > 0)),
            )
        ]
        * bool(breaks),
    ]
    if own.table and own.kind is Kind.TABLE:
        cells = tables.traced(assembled, [own]).cells
        actions += [lambda: grids.set_lines(own, any_repair(pick, assembled, own))] * 6
        actions += [lambda: tables.set_form(assembled, [pick(cells)], pick([None, *Form]))]
        actions += [lambda: grids.copy_columns(own, grids.like_tables(assembled, own))]
    return pick(actions)()


def any_repair(pick, assembled, own, deletes=True):
    grid, of_rows, cells = lines_of(own), pick([True, False]), [pick(own.table.cells), pick(own.table.cells)]
    boxes, place = [cell.box for cell in cells], pick([0.0, 0.12, 0.21, 0.3, 0.5, 0.61, 0.65, 0.99])
    number = pick(range(len(grids.edges(grid, of_rows))))
    repairs = [
        lambda: grids.with_lines(grid, of_rows, [place]),
        lambda: grids.without_lines(grid, of_rows, [number]),
        lambda: grids.with_line_moved(grid, of_rows, number, place),
        lambda: grids.with_merged(grid, boxes),
        lambda: grids.with_unmerged(grid, boxes),
        lambda: grids.with_joined(grid, of_rows, boxes),
        lambda: grids.with_empty(grid, of_rows, boxes[0], pick([True, False])),
        lambda: grids.with_header(grid, boxes),
        lambda: grids.with_rows_split(assembled, own, cells),
        lambda: grids.with_column_split(assembled, own, cells),
        *[lambda: grids.with_deleted(grid, of_rows, boxes[:1])] * deletes,
    ]
    return pick(repairs)()


def block_ids(document):
    return sorted(each.id for node in (*document.walk(), *document.furniture) for each in node.blocks)


@settings(max_examples=300)
@given(st.data())
def test_no_edit_loses_a_block_and_undoing_all_gives_the_first_tree(data):
    desk = Desk(report())
    trees = [desk.document]
    for _ in range(data.draw(st.integers(1, 12))):
        trees.append(desk.apply(any_edit(data.draw, desk.assembled)))
        assert set(block_ids(trees[-2])) <= set(block_ids(trees[-1]))
        assert block_ids(trees[-1]) == sorted(desk.assembled.editable.blocks)
    assert desk.on(desk.readings) == trees[-1]
    elsewhere = reread_by_another(desk.readings)
    assert {b.id for reading in elsewhere for b in reading.blocks} <= set(block_ids(desk.on(elsewhere)))
    assert all(render(trees[-1], name, Setting()) for name in ("md", "json", "html", "popo"))
    for count in reversed(range(len(trees))):
        assert desk.assembler.assembled(desk.edits[:count]).document == trees[count]
    assert trees[0] == Desk(report()).document
