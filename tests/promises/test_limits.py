import json
import struct
import subprocess
import sys
import zlib

import pymupdf
from PIL import Image

from printing import png, read, scanned, texts, write_lines


def capped():
    """For each process: far less than any of these files would take if it were read."""
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


def refusals(*arguments):
    cap = None if sys.platform == "win32" else capped
    done = subprocess.run(
        [sys.executable, "-m", "pageloom", *arguments], capture_output=True, text=True, preexec_fn=cap
    )
    assert done.returncode == 1
    return [line.partition(": ")[2] for line in done.stderr.splitlines()]


def png_that_claims(side):
    data = png(Image.new("1", (8, 8)))
    header = data[12:16] + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def test_files_beyond_the_limits_are_refused(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(2_000_000_001)
    pdf = pymupdf.open()
    page, pages = pdf.new_page(), int(pdf.xref_get_key(pdf.pdf_catalog(), "Pages")[1].split()[0])
    for _ in range(20_001):  # MuPDF believes no more pages than there are objects
        pdf.update_object(pdf.get_new_xref(), "0")
    pdf.update_object(pages, f"<</Type/Pages/Count 20001/Kids[{f'{page.xref} 0 R ' * 20001}]>>")
    pdf.save(tmp_path / "b.pdf")
    (tmp_path / "c.png").write_bytes(png_that_claims(16_000))
    (tmp_path / "d.png").write_bytes(png_that_claims(200_000))
    pdf = pymupdf.open()
    picture = pdf.new_page().insert_image((0, 0, 500, 500), stream=png(Image.new("L", (8, 8))))
    for side in ("Width", "Height"):
        pdf.xref_set_key(picture, side, "40000")
    pdf.save(tmp_path / "e.pdf")
    assert refusals("convert", tmp_path, "-o", tmp_path / "out") == [
        "the file has over 2,000,000,000 bytes, which is the limit",
        "the file has over 20,000 pages, which is the limit",
        *["the image has over 250,000,000 pixels, which is the limit"] * 2,
        "Page 1 could not be read: a picture on it has over 1,000,000,000 pixels, which is the limit.",
    ]


def test_a_table_beyond_the_limit_is_refused(tmp_path):
    html = (
        "<table><tr>"
        + '<td colspan="100">x</td>' * 1000
        + "</tr>"
        + "<tr><td>y</td></tr>" * 5000
        + "</table>"
    )
    (tmp_path / "a_content_list.json").write_text(
        json.dumps([{"type": "table", "table_body": html, "page_idx": 0}])
    )
    assert refusals("import", tmp_path / "a_content_list.json") == [
        "a table has over 100,000 cells, which is the limit"
    ]


def test_a_poster_and_a_very_long_page_are_read(tmp_path):
    pdf = pymupdf.open()
    write_lines(
        pdf.new_page(width=14400, height=14400), ["A poster as large as a PDF can be"], 900, 7000, size=500
    )
    long = pdf.new_page(width=600, height=14400)
    for number in range(1, 281):
        write_lines(long, [f"Entry {number} of the long receipt."], y=50 * number + 100)
    long.draw_rect(long.rect + (20, 20, -20, -20))  # noqa: RUF005
    roll = pymupdf.open()
    for number in range(1, 4):
        write_lines(
            roll[0] if len(roll) else roll.new_page(width=200, height=3200),
            [f"Scanned item {number}"],
            20,
            1000 * number,
        )
    pdf.insert_pdf(scanned(roll))
    text = " ".join(texts(read(pdf, tmp_path)))
    assert (
        text.count("A poster as large"),
        text.count("of the long receipt"),
        text.count("Scanned item"),
    ) == (1, 280, 3)
