"""What does not show on the page is in no export, picture, index or finding."""

import io
import zipfile

import pymupdf
import pytest
from PIL import Image

import pageloom
from pageloom.document.model.text import BLACKOUT
from pageloom.export.formats import FORMATS
from printing import PROSE, findings, png, read, scanned, texts, write_lines
from processes import run

SECRET = "Quillfeather"
PLACE = pymupdf.Rect(148, 106, 215, 124)


def letter(**secret):
    pdf = pymupdf.open()
    write_lines(page := pdf.new_page(), ["The witness, Ms"])
    page.insert_text((150, 120), SECRET, fontname="tiro", **secret)
    write_lines(page, ["saw the van leave at noon."], x=218)
    page.insert_textbox((72, 150, 520, 260), PROSE, fontname="tiro")
    return pdf


def annotated(page, annotation, color):
    annotation.set_colors(stroke=color, fill=color)
    annotation.update()


COVERS = {
    "black box": lambda page: page.draw_rect(PLACE, color=None, fill=0),
    "thick line": lambda page: page.draw_line((148, 116), (215, 116), width=18),
    "white-out": lambda page: page.draw_rect(PLACE, color=None, fill=1),
    "picture": lambda page: page.insert_image(PLACE, stream=png(Image.new("RGB", (67, 18)))),
    "annotation": lambda page: annotated(page, page.add_rect_annot(PLACE), (0, 0, 0)),
    "pending redaction": lambda page: page.add_redact_annot(PLACE),
}
UNSEEN = {
    "white": {"color": 1},
    "tiny": {"fontsize": 0.3},
    "clear": {"fill_opacity": 0},
    "unpainted": {"render_mode": 3},
}


def hidden_by(way):
    pdf = letter(**UNSEEN.get(way, {}))
    COVERS.get(way, lambda page: None)(pdf[0])
    return pdf


def contents(path):
    """With all that is packed in the file."""
    data = path.read_bytes()
    if path.suffix == ".pdf":
        pdf = pymupdf.open(path)
        streams = b"".join(pdf.xref_stream(xref) or b"" for xref in range(1, pdf.xref_length()))
        return "".join(page.get_text(flags=0) for page in pdf).encode() + streams
    if zipfile.is_zipfile(path):
        return b"".join(map((packed := zipfile.ZipFile(io.BytesIO(data))).read, packed.namelist()))
    return data


def assert_kept_secret(document, folder):
    pageloom.save(document, folder / "out", list(FORMATS))
    pageloom.save(document, folder / "out" / "archive", "pdf", options=pageloom.ExportOptions(pdf_a=True))
    for path in filter(lambda path: path.is_file(), (folder / "out").rglob("*")):
        assert SECRET.encode() not in contents(path), path
        assert SECRET.encode().hex().encode() not in contents(path).lower(), path
    assert "saw the van leave at noon." in " ".join(texts(document))
    assert "saw the van" in pymupdf.open(next((folder / "out").glob("*.pdf")))[0].get_text()


@pytest.mark.parametrize("way", [*COVERS, *UNSEEN])
def test_hidden_text_is_in_no_export_and_a_finding_says_so(tmp_path, way):
    document = read(hidden_by(way), tmp_path)
    assert_kept_secret(document, tmp_path)
    assert findings(document) == ["hidden_text"]
    assert (BLACKOUT in texts(document)[0]) == (way in COVERS and way != "white-out")


@pytest.mark.parametrize("angle", [0, 90, 270])
def test_also_inside_a_form_object_and_on_a_turned_page(tmp_path, angle):
    pdf = pymupdf.open()
    page = pdf.new_page(width=842, height=595) if angle else pdf.new_page()
    page.show_pdf_page(page.rect, hidden_by("black box"), rotate=angle)
    page.set_rotation(angle)
    assert_kept_secret(read(pdf, tmp_path), tmp_path)


def test_a_scan_that_was_blacked_out_over_its_old_text_layer(tmp_path):
    pdf = letter()
    pdf[0].insert_image(pdf[0].rect, pixmap=scanned(hidden_by("black box"))[0].get_pixmap(dpi=150))
    document = read(pdf, tmp_path)
    assert_kept_secret(document, tmp_path)
    assert BLACKOUT in texts(document)[0]


def test_the_library_and_its_search_never_hold_it(tmp_path, home):
    hidden_by("black box").save(tmp_path / "a.pdf")
    output = run("convert", tmp_path / "a.pdf", "-o", tmp_path, "--keep").output
    assert "a.pdf" in run("search", "witness").output
    assert "a.pdf" not in run("search", SECRET).output
    assert SECRET.encode() not in b"".join(path.read_bytes() for path in home.iterdir()) + output.encode()


def test_a_figure_typed_over_a_white_out_is_only_the_new_one(tmp_path):
    write_lines(page := (pdf := pymupdf.open()).new_page(), ["The balance is 310.00"])
    page.draw_rect((138, 108, 175, 124), color=None, fill=1)
    write_lines(page, ["860.00"], x=140)
    assert texts(read(pdf, tmp_path)) == ["The balance is 860.00"]


@pytest.mark.parametrize(
    "mark",
    [
        lambda page: page.add_highlight_annot(PLACE),
        lambda page: page.draw_rect(PLACE, color=0),
        lambda page: page.draw_rect(PLACE, color=None, fill=(1, 1, 0), fill_opacity=0.4),
        lambda page: page.draw_rect(PLACE, color=None, fill=0.8, overlay=False),
    ],
)
def test_what_is_only_marked_stays(tmp_path, mark):
    mark((pdf := letter())[0])
    document = read(pdf, tmp_path)
    assert (SECRET in texts(document)[0], findings(document)) == (True, [])
