"""Makes the manual's pictures again, from the real window and made-up documents.

    python tests/manual/pictures.py

It needs no screen. The fonts Noto Sans and Noto Sans CJK SC must be installed.
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.25")

from PIL import Image
from PySide6.QtCore import QLocale, QRect, QSize
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from driving import Person
from pageloom_desktop.dialogs.export import ExportDialog
from pageloom_desktop.dialogs.folder import FolderDialog
from pageloom_desktop.library import painting
from pageloom_desktop.services.language import LANGUAGES
from pageloom_desktop.services.preferences import Delivery, DropChoice, Preferences
from pageloom_resources import HELP
from printing import draw_table, typeset, write_lines

FONTS = {"en": "Noto Sans", "zh_CN": "Noto Sans CJK SC"}
SIZE = 1000, 600
COLOURS = 96
CLAUSES = {
    "1. The premises": "The landlord lets to the tenant the ground floor of 12 Mill Lane, with its yard, for use as a workshop and for nothing else.",
    "2. Rent": "The rent is 1,250.00 a month. It is paid in advance on the first working day of each month, into the account that the landlord names.",
    "3. Repairs": "The tenant keeps the inside of the premises in good repair. The landlord looks after the roof, the outer walls and the drains.",
    "4. Ending the lease": "Either party may end this lease with three months' notice in writing. The keys are returned on its last day.",
}
ENTRIES = (("Rent, 12 Mill Lane", -1250), ("Payment from a customer", 2140.5), ("Timber", -386.2), ("Electricity", -94.75))  # fmt: skip


def print_lease(path):
    clauses = "".join(f"<h3>{title}</h3><p>{text}</p>" for title, text in CLAUSES.items())
    typeset(f"<h1>Lease of a workshop</h1>{clauses}").save(path)
    return path


def print_statement(path, month):
    balance, rows = 3000 + 409.55 * month, [["Date", "Details", "Amount", "Balance"]]
    for day, (details, amount) in enumerate(ENTRIES, 1):
        balance += amount
        rows.append([f"2031-{month:02}-{6 * day:02}", details, f"{amount:,.2f}", f"{balance:,.2f}"])
    pdf = typeset("<h2>Account statement</h2>")
    write_lines(pdf[0], ["Account number: 0044718", f"Statement number: {month}"], y=145, font="helv")
    draw_table(pdf[0], rows, (72, 160, 340, 430, 520), y=185)
    pdf.save(path)
    return path


def print_invoice(path):
    """One of its amounts is misprinted."""
    rows = [
        ["Item", "Quantity", "Price", "Amount"],
        ["Oak boards", "12", "24.50", "294.00"],
        ["Hinges", "8", "6.40", "57.20"],
        ["Varnish", "2", "20.50", "41.00"],
        ["Screws", "5", "3.10", "15.50"],
        ["Total", "", "", "401.70"],
    ]
    pdf = typeset("<h2>Invoice 2031-118</h2>")
    draw_table(pdf[0], rows, (72, 260, 345, 430, 520), y=150)
    pdf.save(path)
    return path


def take_pictures(language, scratch):
    os.environ["PAGELOOM_HOME"] = str(scratch / "home")
    (scratch / "home").mkdir()
    (statements := (office := scratch / "Office") / "Statements").mkdir(parents=True)
    # The list shows each folder's path, which should look like one of the reader's.
    painting.printable = lambda path: str(path).replace(str(scratch), "C:").replace("/", "\\")
    QLocale.setDefault(QLocale("en_GB" if language == "en" else language))
    QApplication.setFont(QFont(FONTS[language], 10))
    Preferences().store("language", language)
    Preferences().store("theme", "light")
    person = Person(writes=True)
    window, preferences = person.window, person.window.workspace.preferences
    window.library.welcome.offer.hide()

    def take(name, widget=window, height=None):
        widget.resize(QSize(*SIZE) if widget is window else widget.sizeHint())
        person.pause(2)  # for the pages to be drawn
        path = HELP / language / f"{name}.png"
        widget.grab(QRect(0, 0, widget.width(), height or widget.height())).save(str(path))
        Image.open(path).convert("RGB").quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2).save(
            path, optimize=True
        )

    def convert(*paths, formats):
        preferences.drop = DropChoice(formats, None)
        window.workspace.drop_changed.emit()
        window.library.summary.hide()
        window.workspace.batches.forget()
        person.drop(*paths)
        person.wait_for_batch()

    take("start")
    convert(print_lease(office / "Lease.pdf"), formats=("docx",))
    take("word", height=270)

    for month, name in enumerate(("January", "February", "March"), 1):
        print_statement(statements / f"{name}.pdf", month)
    convert(statements, formats=("xlsx",))
    preferences.set_delivery(Delivery(Path(r"C:\Office\Converted"), ("xlsx",)))
    window.library.table.select([person.entry(path.name).id for path in statements.glob("*.pdf")])
    person.press("Ctrl+E")
    person.tick((dialog := person.dialog(ExportDialog)).one_workbook)
    take("workbook", dialog)
    dialog.reject()

    preferences.set_delivery(Delivery(Path(r"C:\Office\Converted"), ("docx", "xlsx")))
    window.adding.convert.trigger()
    (dialog := person.dialog(FolderDialog)).source.edit.setText(r"C:\Office\Incoming")
    take("folder", dialog)
    dialog.reject()

    convert(print_invoice(office / "Invoice.pdf"), formats=("docx", "xlsx"))
    take("list", height=520)
    person.open("Invoice.pdf")
    person.press("F8")
    take("review")
    person.press("Alt+2")
    take("table")
    person.press("Ctrl+L")
    person.open("Lease.pdf")
    person.press("Alt+1")
    person.click_heading("2. Rent")
    take("structure")
    person.leave()


if __name__ == "__main__":
    application = QApplication([])
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as scratch:
            take_pictures(language, Path(scratch))
