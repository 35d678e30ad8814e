"""Makes the pages on which `pageloom models check` tries the models, and their known answers.

They are small, so that a CPU gets through them in minutes.
"""

import json

import pymupdf
import ziamath

from pageloom_resources import MODEL_CHECK

STYLE = "* {font-family: serif; font-size: 10pt} h2 {font-size: 14pt} td {border: 0.5px solid; padding: 3px}"
FORMULA = r"A=\frac{P r}{1-(1+r)^{-n}}"
INVOICE = [
    ["Item", "Quantity", "Price", "Amount"],
    ["Oak plank", "14", "23.50", "329.00"],
    ["Brass hinge", "36", "4.85", "174.60"],
    ["Linseed oil", "3", "17.20", "51.60"],
    ["Total", "53", "", "555.20"],
]
READING: list[list[str | list[list[str]]]] = [
    ["## Invoice 20417", "Delivered on 12 March to the north yard, and payable within 30 days.", INVOICE],
    [
        "## Repaying a loan",
        "A loan of 18,500 is repaid in 48 equal instalments, each of which is given by",
        f"$${FORMULA}$$",
        "At a monthly rate of 0.4 percent, that comes to 424.37 a month.",
    ],
    [
        "## 付款通知",
        "本合同的总价为 86,400 元，买方应在收到发票后 15 个工作日内付清。",
        "逾期付款的，每日加收万分之五的违约金。",
    ],
]
STRUCTURE = {
    "parents": {
        "Tools": "Allotment Handbook",
        "Hand tools": "Tools",
        "Power tools": "Tools",
        "Seeds": "Allotment Handbook",
        "Orders": "Seeds",
        "Contacts": "Allotment Handbook",
    },
    "texts": {"Spades and forks": True, "The office is": False},
    "tables": {"Leek": True, "Tuesday": False},
    "captions": {"Figure 1": "figure", "Table 1": "table"},
}


def as_written(part: str | list[list[str]]) -> str:
    if isinstance(part, str):
        return part
    rows = ("".join(f"<td>{cell}</td>" for cell in row) for row in part)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def scan_of(parts: list[str], scans: pymupdf.Document) -> None:
    page, top = pymupdf.open().new_page(width=360, height=230), 20.0
    for part in parts:
        if part.startswith("$$"):
            ziamath.config.svg2 = False
            drawing = pymupdf.open("svg", ziamath.Latex(FORMULA, size=12).svg().encode()).convert_to_pdf()
            page.show_pdf_page(pymupdf.Rect(100, top, 260, top + 32), pymupdf.open("pdf", drawing))
            top += 40
            continue
        html = f"<h2>{part[3:]}</h2>" if part.startswith("## ") else f"<div>{part}</div>"
        spare, _ = page.insert_htmlbox(
            (24, top, 336, 225), html, css=STYLE + " table {width: 100%; border-collapse: collapse}"
        )
        top = 225 - spare + 6
    picture = page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY).tobytes("jpeg", jpg_quality=70)
    scans.new_page(width=360, height=230).insert_image(page.rect, stream=picture)


def handbook() -> pymupdf.Document:
    pdf = pymupdf.open()
    for _ in range(4):
        pdf.new_page(width=300, height=330)

    def write(page: int, top: float, *lines: str, size: float = 10, left: float = 30) -> None:
        for index, line in enumerate(lines):
            font = "hebo" if size > 10 else "tiro"
            pdf[page].insert_text((left, top + 13 * index), line, fontname=font, fontsize=size)

    def table(page: int, top: float, *rows: str) -> None:
        for r, row in enumerate(rows):
            for c, text in enumerate(row.split(",")):
                cell = pymupdf.Rect(30 + 80 * c, top + 18 * r, 110 + 80 * c, top + 18 * r + 18)
                pdf[page].draw_rect(cell, width=0.5)
                pdf[page].insert_text(cell.bl + (5, -5), text, fontname="helv" if r else "hebo", fontsize=9)  # noqa: RUF005

    write(0, 70, "Allotment Handbook", size=20)
    write(0, 110, "Tools", size=15)
    write(
        0,
        132,
        "All tools are kept in the shed by the gate, and may be used",
        "by any member who has paid the yearly rent.",
    )
    write(0, 180, "Hand tools", size=12)
    write(
        0, 200,
        "Spades and forks hang on the wall to the left of the door, and",
        "hoes and rakes on the right. Each of them carries the number",
        "of its hook. Scrape off the soil before you bring one back, as",
        "it rusts within a week in the damp air of the shed. A handle",
        "that has cracked should be reported at once, so that nobody is",
        "hurt by it. New members are shown where everything belongs",
        "on their first morning, and are then asked to sign the book that",
    )  # fmt: skip
    write(1, 60, "lies on the shelf above the watering cans.")
    write(1, 88, "Power tools", size=12)
    pdf[1].draw_circle((150, 128), 28, color=None, fill=(0.3, 0.55, 0.35))
    pdf[1].draw_rect((105, 140, 195, 158), color=None, fill=(0.5, 0.35, 0.2))
    write(1, 172, "Figure 1: The mower", left=108)
    write(1, 200, "Seeds", size=15)
    write(1, 220, "Table 1: Seeds in stock")
    table(1, 226, "Crop,Packets,Sown in", "Bean,40,May", "Carrot,25,April", "Kale,12,June")
    table(2, 50, "Crop,Packets,Sown in", "Leek,18,March", "Onion,31,March")
    write(2, 140, "Orders", size=12)
    write(
        2,
        160,
        "Orders are sent in January, and must be paid for when they",
        "are collected. These were the largest last year.",
    )
    table(2, 208, "Plot,Packets,Paid", "North,14,21.00", "South,11,16.50", "East,9,13.50", "West,8,12.00")
    table(3, 50, "Day,Opens,Closes", "Tuesday,9:00,12:00", "Saturday,8:00,16:00")
    write(3, 140, "Contacts", size=15)
    write(3, 162, "The office is the green hut at the end of Mill Lane")
    write(
        3,
        196,
        "Letters are answered within a week. In an emergency, ask at",
        "the house across the road, where there is a spare key.",
    )
    return pdf


def write_model_check() -> None:
    MODEL_CHECK.mkdir(exist_ok=True)
    scans, pages = pymupdf.open(), [list(map(as_written, page)) for page in READING]
    for parts in pages:
        scan_of(parts, scans)
    for name, pdf in (("reading", scans), ("structure", handbook())):
        pdf.save(MODEL_CHECK / f"{name}.pdf", garbage=4, deflate=True, no_new_id=True)
    answers = {"pages": ["\n\n".join(parts) for parts in pages], **STRUCTURE}
    (MODEL_CHECK / "answers.json").write_text(
        json.dumps(answers, ensure_ascii=False, indent=1) + "\n", "utf-8"
    )


if __name__ == "__main__":
    write_model_check()
