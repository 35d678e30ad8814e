import pytest

from printing import (
    PROSE,
    draw_table,
    grid,
    photograph,
    png,
    read,
    scanned,
    tables,
    texts,
    typeset,
    write_lines,
)

SPANNED = [
    ["Region", "Sales", None],
    [..., "2023", "2024"],
    ["North", "1,200", "1,350"],
    ["South", "7", "1,020"],
    ["West", "980", "1"],
]
PLAIN = [["Item", "Description", "Quantity", "Amount"]] + [
    [f"A-{n}", name, str(n * 3), f"{n * 117}.50"]
    for n, name in enumerate(["Garden hose", "Rake", "Seed tray", "Twine", "Spade"], 1)
]


def page_with(rows, xs, ruled):
    pdf = typeset(f"<p>{PROSE}</p>")
    draw_table(pdf[0], rows, xs, y=180, ruled=ruled)
    return pdf


@pytest.mark.parametrize("scan", [False, True])
def test_ruled_table_with_spans(tmp_path, scan):
    pdf = page_with(SPANNED, [72, 220, 340, 460], ruled=True)
    document = read(scanned(pdf, 0.8, (0, 60, 595, 360)) if scan else pdf, tmp_path)
    (table,) = tables(document)
    assert grid(table) == [["Region", "Sales"], ["2023", "2024"], *SPANNED[2:]]
    assert [(cell.row_span, cell.column_span) for cell in table.rows()[0]] == [(2, 1), (1, 2)]
    assert table.header_rows == 2
    assert texts(document) == [PROSE]


@pytest.mark.parametrize("scan", [False, True])
def test_table_without_rules(tmp_path, scan):
    pdf = page_with(PLAIN, [72, 160, 330, 430, 523], ruled=False)
    (table,) = tables(read(scanned(pdf, -0.5, (0, 60, 595, 360)) if scan else pdf, tmp_path))
    assert grid(table) == PLAIN


@pytest.mark.parametrize("alignment", ["top", "middle"])
def test_wrapped_cell_stays_in_its_row(tmp_path, alignment):
    pdf = typeset(f"<p>{PROSE}</p>")
    y, expected = 200, []
    for row in PLAIN:
        lines = [row[1], "Sold With A Guarantee"] if row[0] in ("A-2", "A-3") else [row[1]]
        write_lines(pdf[0], lines, x=160, y=y, size=10, font="helv")
        for x, text in ((72, row[0]), (330, row[2]), (430, row[3])):
            write_lines(
                pdf[0],
                [text],
                x=x,
                y=y + 6.5 * (len(lines) - 1) * (alignment == "middle"),
                size=10,
                font="helv",
            )
        y += 13 * len(lines) + 4
        expected.append([row[0], " ".join(lines), *row[2:]])
    assert [grid(table) for table in tables(read(pdf, tmp_path))] == [expected]


def test_table_pasted_as_a_picture(tmp_path):
    picture = photograph(page_with(PLAIN, [72, 160, 330, 430, 523], ruled=True)[0], 200, (66, 174, 529, 318))
    pdf = typeset(f"<p>{PROSE}</p>")
    pdf[0].insert_image((66, 200, 529, 344), stream=png(picture))
    assert [grid(table) for table in tables(read(pdf, tmp_path))] == [PLAIN]


def test_framed_paragraph_is_no_table(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>")
    pdf[0].draw_rect((64, 90, 531, 165))
    document = read(pdf, tmp_path)
    assert (tables(document), texts(document, "paragraph")) == ([], [PROSE])
