import json
import random
from datetime import datetime

import docx
import numpy as np
import openpyxl
import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pageloom
from pageloom.document.assembly.assemble import Assembler
from pageloom.document.edits.blocks import set_text
from pageloom.document.model.edits import Edit
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.reading.builtin.ink.vectors import vector_ink
from pageloom.reading.builtin.layout_model.grouping import band_starts, groups
from pageloom.reading.builtin.patches import patches
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.page import PageView
from pageloom.sources.source import open_source
from printing import PROSE, grid, read, tables, texts, typeset, write_lines
from readings import outline, structure_of

SELLER = ["Marlow Joinery", "14 Tanner Row", "Eastwick EW4 2PL"]
BUYER = ["Fennick Timber Ltd", "2 Sawmill Lane", "Northam NH1 8RT"]
PAIRS = [
    ("Invoice number", "0070412"),
    ("Customer", "Wren Halloway"),
    ("Due date", "14 March 2031"),
    ("Deposit paid", "$1,250.50"),
]


@pytest.fixture
def invoice(tmp_path):
    page = pymupdf.open().new_page()
    write_lines(page, ["Invoice"], y=90, size=20, font="hebo")
    write_lines(page, SELLER, y=140, size=10, font="helv")
    write_lines(page, BUYER, x=340, y=140, size=10, font="helv")
    write_lines(page, [f"{label}:" for label, _ in PAIRS], y=220, size=10, font="hebo")
    write_lines(page, [value for _, value in PAIRS], x=180, y=220, size=10, font="helv")
    page.insert_textbox((72, 310, 523, 400), PROSE, fontsize=10)
    return read(page.parent, tmp_path)


def test_addresses_side_by_side_stay_whole_and_keep_their_lines(invoice, tmp_path):
    assert texts(invoice, Kind.PARAGRAPH)[:2] == ["\n".join(SELLER), "\n".join(BUYER)]
    assert texts(invoice)[-1] == PROSE
    pageloom.save(invoice, tmp_path / "out", formats=["md", "html", "docx"])
    assert "  \n".join(SELLER) in next((tmp_path / "out").glob("*.md")).read_text("utf-8")
    assert "<br>".join(SELLER) in next((tmp_path / "out").glob("*.html")).read_text("utf-8")
    side_by_side = docx.Document(next((tmp_path / "out").glob("*.docx"))).tables[0].rows[0]
    assert [cell.text for cell in side_by_side.cells] == ["\n".join(SELLER), "\n".join(BUYER)]


def test_labels_keep_their_values_in_the_tree_the_json_and_the_workbook(invoice, tmp_path):
    assert [node.pair for node in invoice.walk() if node.pair] == PAIRS
    (title,) = json.loads(pageloom.to_json(invoice))["body"]
    assert [(n["pair"]["label"], n["pair"]["value"]) for n in title["children"] if "pair" in n] == PAIRS
    pageloom.save(invoice, tmp_path / "out", formats=["xlsx"])
    sheet = openpyxl.load_workbook(next((tmp_path / "out").glob("*.xlsx")))["Labels and values"]
    assert [row[:2] for row in sheet.values][1:] == [
        *PAIRS[:2],
        ("Due date", datetime(2031, 3, 14)),
        ("Deposit paid", 1250.5),
    ]


def test_values_beneath_their_labels(tmp_path):
    pdf = typeset(f"<h1>Order</h1><p>{PROSE}</p>")
    for x, (label, value) in zip((72, 200, 320, 440), PAIRS, strict=True):
        write_lines(pdf[0], [label], x=x, y=260, size=8, font="hebo")
        write_lines(pdf[0], [value], x=x, y=274, font="helv")
    assert [node.pair for node in read(pdf, tmp_path).walk() if node.pair] == PAIRS


def test_tags_settle_the_rows_of_a_table_that_is_printed_without_any_sign_of_them(tmp_path):
    rows = [
        [["Name"], ["Depot"], ["Berths"]],
        [["Sea", "Holly"], ["East", "Quay"], ["North", "Wall"]],
        [["Marigold"], ["Mill"], ["South"]],
    ]
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.insert_text((0, 0), " ", fontname="helv")

    def element(name, kids):
        pdf.update_object(
            xref := pdf.get_new_xref(), f"<</S/{name}/Pg {page.xref} 0 R/K[{' '.join(map(str, kids))}]>>"
        )
        for kid in (kid for kid in kids if isinstance(kid, str)):
            pdf.xref_set_key(int(kid.split()[0]), "P", f"{xref} 0 R")
        return f"{xref} 0 R"

    content, cells, y = "", [], 700
    for row in rows:
        for x, lines in zip((72, 200, 330), row, strict=True):
            shown = " 0 -13 Td ".join(f"({line}) Tj" for line in lines)
            content += f"/TD <</MCID {len(cells)}>> BDC BT /helv 10 Tf {x} {y} Td {shown} ET EMC\n"
            cells.append(element("TD", [len(cells)]))
        y -= 13 * len(row[0])
    table = element("Table", [element("TR", cells[start : start + 3]) for start in (0, 3, 6)])
    pdf.update_object(
        root := pdf.get_new_xref(),
        f"<</Type/StructTreeRoot/K {table}/ParentTree<</Nums[0[{' '.join(cells)}]]>>>>",
    )
    pdf.xref_set_key(pdf.pdf_catalog(), "StructTreeRoot", f"{root} 0 R")
    pdf.xref_set_key(page.xref, "StructParents", "0")
    pdf.update_stream(page.get_contents()[0], f"{content}72 696 330 0.6 re f".encode())
    assert [grid(each) for each in tables(read(pdf, tmp_path))] == [
        [[" ".join(cell) for cell in row] for row in rows]
    ]


def test_only_the_edges_of_shading_that_show_are_rules():
    page = pymupdf.open().new_page()
    for top in (100, 112, 124):  # one cell, shaded line by line
        page.draw_rect((100, top, 300, top + 12), color=None, fill=(0.9, 0.9, 0.9))
    page.draw_line((100, 400), (300, 400), color=(1, 1, 1), stroke_opacity=0)
    for left in range(100, 300, 4):
        page.draw_line((left, 500), (left + 2, 500))
    ink = vector_ink(PageView.of(page))
    assert sorted((round(rule.center_y), round(rule.width, -1)) for rule in ink.across) == [
        (100, 200),
        (136, 200),
        (500, 200),
    ]
    assert sorted(round(rule.center_x) for rule in ink.down) == [100, 300]


def test_one_wrong_link_is_outvoted():
    pairs = np.array([(0, 1), (1, 2), (3, 4), (4, 5), (2, 3), (1, 4), (0, 5)])
    odds = np.array([5, 5, 5, 5, 3, -4, -4], np.float32)
    assert groups(6, pairs, odds) == [[0, 1, 2], [3, 4, 5]]
    assert band_starts(6, pairs, odds, np.array([], int)) == [0, 3]
    assert band_starts(6, pairs, odds, np.array([1])) == [0, 1, 3]


@pytest.mark.parametrize("count", [3, 300])
def test_patches_of_few_boxes_and_of_many(count):
    boxes = [Box(5 * n, top, 5 * n + 3, top + 3) for n in range(count) for top in (0, 50)]
    assert sorted(patches(boxes, 4)) == [Box(0, top, 5 * count - 2, top + 3) for top in (0, 50)]
    assert sorted(patches(boxes, -4)) == sorted(boxes)  # each is thinner than the overlap asked for


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_every_word_is_in_exactly_one_block_wherever_it_stands(tmp_path_factory, seed):
    rng, page = random.Random(seed), pymupdf.open().new_page()
    places = rng.sample([(x, y) for x in range(40, 540, 62) for y in range(60, 780, 16)], rng.randint(1, 200))
    words = [f"{rng.choice(('Item', 'no', ''))}{1000 + n}" for n in range(len(places))]
    for word, place in zip(words, places, strict=True):
        page.insert_text(place, word, fontsize=rng.choice((7, 10, 12)), fontname=rng.choice(("helv", "tibo")))
    for _ in range(rng.randrange(12)):
        x, y = rng.choice(places)
        page.draw_rect((x - 4, y - 12, x - 4 + 62 * rng.randint(1, 5), y - 12 + 16 * rng.randint(1, 20)))
    document = read(page.parent, tmp_path_factory.mktemp("scattered"))
    blocks = [block for node in (*document.walk(), *document.furniture) for block in node.blocks]
    assert sorted(word for block in blocks for word in block.all_text.split()) == sorted(words)


def test_columns_headings_and_double_spacing(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    write_lines(page, ["Minutes of the spring meeting of the garden committee"], y=100, size=18, font="tibo")
    for left, name in ((72, "Before"), (310, "After")):
        html = f"<p><b>{name}</b></p><p style='text-align: justify; line-height: 2'>{name}: {PROSE}</p>"
        page.insert_htmlbox((left, 130, left + 215, 700), html, css="* {font-family: serif; font-size: 11pt}")
    document = read(pdf, tmp_path)
    assert outline(document)[1:] == [(2, "Before"), (2, "After")]
    assert texts(document, Kind.PARAGRAPH) == [f"Before: {PROSE}", f"After: {PROSE}"]


def test_drawn_bullets_make_a_list(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>")
    for y, item in ((200, "Seeds"), (215, "Tools")):
        pdf[0].draw_circle((90, y - 3.5), 1.7, color=None, fill=(0, 0, 0))
        write_lines(pdf[0], [item], x=100, y=y)
    assert texts(read(pdf, tmp_path), Kind.LIST_ITEM) == ["Seeds", "Tools"]


def test_a_heading_that_happens_to_open_several_pages_is_no_running_header(tmp_path):
    top, lower = (
        f"<p><b>How to prevent</b></p><p>{PROSE}</p>",
        f"<p>{PROSE * 3}</p><p><b>How to prevent</b></p><p>{PROSE}</p>",
    )
    assert len(outline(read(typeset(lower, top, top, top, lower), tmp_path))) == 5


def test_corrections_keep_an_address_s_lines_and_a_label_s_value(invoice, tmp_path):
    source = open_source(tmp_path / "test.pdf")
    readings = list(BuiltinReader().read(source, [1]))
    assembler = Assembler(source.origin, readings, structure_of(readings))
    before = assembler.assembled([])
    address, due = (
        next(b for b in readings[0].blocks if b.text.startswith(start)) for start in ("Marlow", "Due")
    )
    assert set_text(before, address, address.text) == []
    changes = [
        *set_text(before, address, address.text.replace("14", "41")),
        *set_text(before, due, "Date due: 15 March 2031"),
    ]
    after = assembler.assembled([Edit(tuple(changes))]).node_of
    assert after[address.id].text == "\n".join(SELLER).replace("14", "41")
    assert after[due.id].pair == ("Date due", "15 March 2031")
