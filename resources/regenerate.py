"""Rewrites the generated resources: the sample, the JSON schema, a font, colour profiles and translations."""

import json
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import pymupdf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from pageloom.export.json import schema_text
from pageloom.messages import Code
from pageloom_resources import CMYK_PROFILE, GLYPHLESS_FONT, SAMPLE, SCHEMA, SRGB_PROFILE, TRANSLATIONS

LEFT, RIGHT, TOP, BOTTOM = 72, 523, 90, 770
SIZE, LEADING, ROW = 11, 15, 22
COLUMNS = (LEFT, 190, 400, 460, RIGHT)
HEADER = ("Plot", "Main crop", "Beds", "Yield (kg)")
CROPS = ("Apples", "Beans", "Carrots", "Garlic", "Kale", "Leeks", "Onions", "Pears", "Plums", "Potatoes")
PLOTS = [(f"Plot {n}", CROPS[n * 3 % 10], str(2 + n * 5 % 7), str(40 + n * 37 % 180)) for n in range(1, 33)]
HARVEST = {"June": 310, "July": 540, "August": 820, "September": 690}


class Typesetter:
    def __init__(self) -> None:
        self.pdf = pymupdf.open()
        self.new_page()

    def new_page(self) -> None:
        self.page, self.y = self.pdf.new_page(), float(TOP)
        self.page.insert_text((LEFT, 45), "Community garden, annual report", fontname="helv", fontsize=8)
        self.page.insert_text((294, 810), str(len(self.pdf)), fontname="helv", fontsize=9)

    def line(self, text: str, font: str = "tiro", size: float = SIZE, x: float = LEFT) -> None:
        if self.y > BOTTOM:
            self.new_page()
        self.page.insert_text((x, self.y), text, fontname=font, fontsize=size)
        self.y += LEADING

    def heading(self, text: str, size: float) -> None:
        self.y += size
        self.line(text, "hebo", size)
        self.y += size / 2

    def paragraph(self, text: str) -> None:
        line = ""
        for word in text.split():
            if pymupdf.get_text_length(f"{line} {word}", "tiro", SIZE) > RIGHT - LEFT:
                self.line(line)
                line = ""
            line = f"{line} {word}".lstrip()
        self.line(line)
        self.y += 8

    def bullets(self, *items: str) -> None:
        for item in items:
            self.page.insert_text((LEFT + 12, self.y), "\u00b7", fontname="symb", fontsize=SIZE)
            self.line(item, x=LEFT + 24)
        self.y += 8

    def chart(self, values: dict[str, int]) -> None:
        floor = self.y + 190
        self.page.draw_polyline([(150, self.y), (150, floor), (450, floor)], width=0.8)
        for index, (label, value) in enumerate(values.items()):
            x, top = 175 + 70 * index, floor - value / 5
            self.page.draw_rect((x, top, x + 40, floor), color=None, fill=(0.3, 0.55, 0.35))
            self.page.insert_text((x + 12, top - 4), str(value), fontname="helv", fontsize=8)
            self.page.insert_text((x + 4, floor + 12), label, fontname="helv", fontsize=8)
        self.y = floor + 36

    def table(self, rows: list[tuple[str, str, str, str]]) -> None:
        self.row(HEADER, "hebo")
        for row in rows:
            if self.y + ROW > BOTTOM:
                self.new_page()
                self.row(HEADER, "hebo")
            self.row(row, "helv")
        self.y += 28

    def row(self, cells: tuple[str, ...], font: str) -> None:
        for text, left, right in zip(cells, COLUMNS, COLUMNS[1:], strict=False):
            self.page.draw_rect((left, self.y, right, self.y + ROW), width=0.5)
            self.page.insert_text((left + 6, self.y + 15), text, fontname=font, fontsize=10)
        self.y += ROW


def sample() -> pymupdf.Document:
    page = Typesetter()
    page.heading("A Year in the Community Garden", 24)
    page.heading("1 The season", 16)
    page.paragraph(
        "This report is made up. It exists to show what Pageloom does with a document: it has headings at "
        "several levels, a figure with a caption, and a paragraph and a table that each run over "
        "a page break."
    )
    page.heading("1.1 Weather", 13)
    page.paragraph(
        "Spring came late and wet, and most sowing waited until the middle of April. A warm, settled summer "
        "made up for the delay. Three things mattered most:"
    )
    page.bullets("a hard frost in the first week of May", "six dry weeks from July", "a mild autumn")
    page.heading("1.2 Harvest", 13)
    page.paragraph(
        "The shared scales by the gate recorded 2,360 kg between June and September. August was the heaviest "
        "month, as it has been in every year since the orchard began to bear."
    )
    page.chart(HARVEST)
    page.line("Figure 1: Harvest by month, in kilograms", "tiit", 10, x=210)
    page.heading("2 The plots", 16)
    page.heading("2.1 Water", 13)
    page.paragraph(
        "The new tanks behind the tool shed hold 12,000 litres and were full by the end of March. "
        "They carried the whole garden through the first four of the dry weeks, "
        "after which we went back to the mains for "
        "the seedbeds and the greenhouse only. Plots with a thick mulch of straw needed about half as much "
        "water as those left bare, and their holders spent far fewer evenings queuing at the tap. For that "
        "reason the committee proposes to buy straw in bulk next spring and to share it out at cost, so that "
        "every plot can be covered before the warm weather begins. The money would come from the plant sale, "
        "which did better than anyone expected, and no rise in the yearly rent would be needed."
    )
    page.heading("2.2 Yields", 13)
    page.paragraph(
        "Every plot was worked this year. The figures below include what was eaten before weighing."
    )
    page.line("Table 1: Yield of each plot", "tiit", 10)
    page.y -= 6
    page.table(PLOTS)
    page.heading("3 Next year", 16)
    page.paragraph("We plan to repair the east fence, plant six more fruit trees and open two new plots.")
    return page.pdf


def write_glyphless_font() -> None:
    """For invisible text. A line without area spans its glyph, by which some viewers measure a selection."""
    width, top, bottom, names = 500, 800, -200, [".notdef", "blank"]
    pen = TTGlyphPen(None)
    pen.moveTo((0, bottom))
    pen.lineTo((width, top))
    pen.closePath()
    builder = FontBuilder(top - bottom, isTTF=True)
    builder.font.recalcTimestamp = False
    builder.updateHead(created=0, modified=0)
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(" "): "blank"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "blank": pen.glyph()})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (width, 0)))
    builder.setupHorizontalHeader(ascent=top, descent=bottom)
    builder.setupNameTable({"familyName": "PageloomText", "styleName": "Regular", "psName": "PageloomText"})
    builder.setupOS2(fsType=0, usWinAscent=top, usWinDescent=-bottom)
    builder.setupPost()
    builder.save(GLYPHLESS_FONT)


def write_color_profiles(scratch: Path) -> None:
    """Those with which MuPDF shows colours. It gives them out only inside a Photoshop file."""
    for space, file in ((pymupdf.csRGB, SRGB_PROFILE), (pymupdf.csCMYK, CMYK_PROFILE)):
        pymupdf.Pixmap(space, (0, 0, 1, 1), False).save(scratch / "blank.psd")
        data = (scratch / "blank.psd").read_bytes()
        profile = data[
            data.index(b"acsp") - 36 :
        ]  # its signature follows 36 bytes, which start with its length
        file.write_bytes(profile[: int.from_bytes(profile[:4])])


def update_translations(scratch: Path) -> None:
    """Adds the window's and the engine's new texts to each .ts file, and compiles the translations."""
    tools, window = Path(sysconfig.get_path("scripts")), Path(__file__).parents[1] / "desktop"
    listing = scratch / "engine.py"  # in the form in which Qt's tools find texts
    calls = (f'QT_TRANSLATE_NOOP("Engine", {json.dumps(code.value)})\n' for code in Code)
    listing.write_text("".join(calls), "utf-8")
    for file in sorted(TRANSLATIONS.glob("*.ts")):
        only_plurals = ["-pluralonly"] * (file.stem == "pageloom_en")
        options = ["-silent", "-extensions", "py", "-no-obsolete", "-locations", "none", *only_plurals]
        subprocess.run([tools / "pyside6-lupdate", *options, window, listing, "-ts", file], check=True)
        subprocess.run([tools / "pyside6-lrelease", "-silent", file], check=True)


if __name__ == "__main__":
    sample().save(SAMPLE, garbage=4, deflate=True, no_new_id=True)
    SCHEMA.write_text(schema_text(), encoding="utf-8")
    write_glyphless_font()
    with tempfile.TemporaryDirectory() as temporary:
        write_color_profiles(Path(temporary))
        update_translations(Path(temporary))
