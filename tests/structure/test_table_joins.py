from dataclasses import replace

import pytest

from pageloom.document.model.reading import Kind
from printing import findings, grid, tables
from readings import block, heading, paragraph, structured, table

HEADER = ["Name", "Remark", "Cost"]
UPPER = [HEADER, ["Gate", "Needs paint.", "120"], ["Shed", "The roof lets in water when", "450"]]
LOWER = [["Pond", "Silted up.", "300"]]


def caption(text):
    return block(Kind.CAPTION, text, (0.1, 0.18, 0.9, 0.195))


@pytest.mark.parametrize("overleaf", [table(LOWER, 0), table([HEADER, *LOWER])])
def test_joined_with_one_header(overleaf):
    document = structured([table(UPPER)], [overleaf])
    assert [grid(each) for each in tables(document)] == [UPPER + LOWER]
    assert not document.findings


def test_chain_over_three_pages_keeps_each_cells_page():
    (merged,) = tables(
        structured([table(UPPER)], [table(LOWER, 0)], [table([HEADER, ["Path", "Fine.", "0"]])])
    )
    assert [row[0].page for row in merged.rows()] == [1, 1, 1, 2, 3]


def test_continued_caption_does_not_part_them():
    document = structured(
        [caption("Table 3: Repairs"), table(UPPER)], [caption("Table 3 (continued)"), table([HEADER, *LOWER])]
    )
    (node,) = document.body
    assert grid(node.table) == UPPER + LOWER
    assert [child.text for child in node.children] == ["Table 3: Repairs", "Table 3 (continued)"]


@pytest.mark.parametrize(
    "pages",
    [
        ([table(UPPER)], [caption("Table 4: More repairs"), table([HEADER, *LOWER])]),
        ([table(UPPER)], [heading("Next year", 14, box=(0.1, 0.18, 0.5, 0.195)), table([HEADER, *LOWER])]),
        ([table(UPPER, box=(0.1, 0.2, 0.9, 0.7)), paragraph()], [table(LOWER, 0)]),
        ([table(UPPER, box=(0.1, 0.2, 0.9, 0.4))], [table([HEADER, *LOWER])]),
        ([table(UPPER)], [table([["Member", "Office", "Votes"], ["A", "Chair", "12"]])]),
        ([table(UPPER)], [table([["Pond", "300"]], 0)]),
    ],
)
def test_different_tables_stay_apart(pages):
    assert len(tables(structured(*pages))) == 2


def test_cut_cell_is_rejoined_with_a_finding():
    document = structured([table(UPPER)], [table([HEADER, ["", "it rains.", ""], *LOWER])])
    assert grid(tables(document)[0]) == [
        *UPPER[:2],
        ["Shed", "The roof lets in water when it rains.", "450"],
        *LOWER,
    ]
    assert findings(document) == ["uncertain_join"]


@pytest.mark.parametrize("row", [["", "", "000"], ["", "it rains.", "75"]])
def test_two_numbers_are_never_glued(row):
    assert grid(tables(structured([table(UPPER)], [table([row, *LOWER], 0)]))[0]) == [*UPPER, row, *LOWER]


def test_equal_rows_of_data_are_not_dropped_as_a_header():
    rows = [["Rent", "Monthly", "500"], ["Water", "Monthly", "40"]]
    assert grid(tables(structured([table(rows, 0)], [table(rows, 0)]))[0]) == rows + rows


def test_a_column_that_is_empty_overleaf_shifts_no_amount():
    upper = table([["Date", "Paid out", "Paid in", "Balance"], ["1 May", "12.00", "", "88.00"]])
    lower = table([["2 May", "", "30.00", "118.00"], ["3 May", "", "2.00", "120.00"]], 0)
    cells = tuple(replace(c, column=c.column - (c.column > 1)) for c in lower.table.cells if c.column != 1)
    (merged,) = tables(structured([upper], [replace(lower, table=replace(lower.table, cells=cells))]))
    assert grid(merged)[2:] == [["2 May", "", "30.00", "118.00"], ["3 May", "", "2.00", "120.00"]]
