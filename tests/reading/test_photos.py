import json

import cv2
import numpy as np
import pymupdf
import pytest
from PIL import Image

import pageloom
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Sheet
from printing import PROSE, draw_table, grid, photograph, read, scanned, tables, texts, typeset, write_lines

ROWS = [
    ["Article", "Stock", "Price"],
    *([f"Shelf board {n}", str(3 * n + 2), f"{7 * n}.50"] for n in range(1, 13)),
]
CORNERS = np.array([(150, 170), (1010, 60), (1060, 1290), (110, 1130)], np.float32)
SIZE = (1200, 1400)


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    """Its path, its tree, and where the last price is in it."""
    page = pymupdf.open().new_page(width=420, height=480)
    write_lines(page, ["Stock of the workshop at the end of the year"], x=46, y=60)
    draw_table(page, ROWS, (40, 220, 310, 390), y=90, height=26, ruled=False)
    flat = np.asarray(photograph(page, 200))
    sides = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * np.float32(flat.shape[1::-1])
    warp = cv2.getPerspectiveTransform(sides, CORNERS)
    lit = (
        cv2.warpPerspective(flat, warp, SIZE, borderValue=(70, 55, 40))
        * np.linspace(1, 0.6, SIZE[0])[:, None]
    )
    Image.fromarray(lit.astype(np.uint8)).save(path := tmp_path_factory.mktemp("photo") / "stock.jpg")
    (price,) = page.search_for("84.50")
    middle = np.array([[tuple((price.tl + price.br) / 2 * 200 / 72)]])
    return path, pageloom.convert(path), cv2.perspectiveTransform(middle, warp)[0, 0] / SIZE


def test_rows_in_perspective_keep_their_prices(photo):
    assert [grid(table) for table in tables(photo[1])] == [ROWS]


def test_searchable_layer_fits_the_photograph(photo, tmp_path):
    pageloom.save(photo[1], tmp_path, ["pdf"])
    page = pymupdf.open(tmp_path / "stock.pdf")[0]
    (found,) = page.search_for("84.50")
    assert pymupdf.Point(*photo[2]) * pymupdf.Matrix(page.rect.width, page.rect.height) in found


def test_published_boxes_fit_the_photograph(photo):
    published = json.loads(pageloom.to_json(photo[1]))
    (page,), text = published["pages"], json.dumps(published)
    cell = json.JSONDecoder().raw_decode(text, text.rindex("{", 0, text.index('"text": "84.50"')))[0]
    original = pymupdf.open().new_page(width=SIZE[0] * 72 / 200, height=SIZE[1] * 72 / 200)
    turn = pymupdf.Matrix(page["rotation"])
    canvas = original.rect * turn
    x, y = pymupdf.Point(*photo[2]) * pymupdf.Matrix(*original.rect.br) * turn - canvas.tl
    assert (page["width"], page["height"]) == pytest.approx((canvas.width, canvas.height), abs=0.1)
    assert Box(*cell["box"]).holds_center_of(Box(*(x / canvas.width, y / canvas.height) * 2))


def test_sheet_maps_as_a_camera_does():
    sheet = Sheet(tuple(map(tuple, CORNERS.tolist())), 1, 1)
    warp = cv2.getPerspectiveTransform(np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32), CORNERS)
    for point in ((0, 0), (0.5, 0.5), (0.2, 0.9), (1, 0.3)):
        assert sheet.point(*point) == pytest.approx(
            cv2.perspectiveTransform(np.array([[point]], float), warp)[0, 0]
        )


def test_skewed_scan_is_not_taken_for_a_photograph(tmp_path):
    assert read(scanned(typeset(f"<p>{PROSE}</p>" * 4), 2), tmp_path).pages[0].sheet is None


def test_facing_pages_are_read_one_after_the_other(tmp_path):
    pdf, stated = pymupdf.open(), []
    page = pdf.new_page(width=760, height=330)
    for side, name in enumerate(("Oak", "Pine")):
        stated.append([["Article", "Stock"], *([f"{name} board {n}", str(n + 20)] for n in range(1, 7))])
        draw_table(page, stated[-1], [380 * side + x for x in (60, 270, 340)], y=70, ruled=False)
        write_lines(page, [str(30 + side)], x=190 + 380 * side, y=310)
    page.draw_rect((377, 0, 383, 330), color=None, fill=(0.7,) * 3)
    document = read(scanned(pdf), tmp_path)
    assert [row for table in tables(document) for row in grid(table) if row[0] != "Article"] == [
        row for table in stated for row in table[1:]
    ]
    assert not texts(document, "heading")
