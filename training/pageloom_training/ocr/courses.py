"""What each script's network goes on to learn from."""

from typing import NamedTuple


class Course(NamedTuple):
    word_lists: dict[str, float]  # Tesseract's languages, each with its share of the lines
    locale: str  # by which fontconfig finds the fonts
    added: str = ""  # characters that the published network lacks
    numerals: tuple[str, ...] = ()  # the script's own zeros
    signs: str = ""  # besides those of ASCII
    lines: int = 16_000
    marks: str = ""  # that print puts on a word here and there, though word lists do not
    usual_fonts: tuple[str, ...] = ()  # parts of their paths, where most fonts are for posters
    joins_words: bool = False
    figures: tuple[float, ...] = (0.05, 0.15, 0.5)  # shares of a line's words, one of which is drawn


COURSES = {
    "Cyrillic": Course(
        {"rus": 6, "ukr": 2, "bul": 0.5, "srp": 1, "Cyrillic": 1},
        "ru",
        "Ґґ€₽",
        lines=20_000,
        signs="№№№—–«»€₽",
    ),
    "Greek": Course({"ell": 1}, "el", "%&*+=?€–", signs="«»€€–", lines=14_000),
    "Arabic": Course(
        {"ara": 7, "fas": 2, "urd": 0.5},
        "ar",
        "،٪",
        ("٠", "٠", "۰"),
        "،،،،....؛؟«»",
        lines=26_000,
        usual_fonts=(
            "Naskh",
            "NotoSansArabic",
            "Lateef",
            "KacstBook",
            "KacstQurn",
            "KacstOffice",
            "nazli",
            "DejaVuSans",
        ),
        marks="\u0651\u0651\u0651\u064f\u064f\u0650\u064e\u064b\u064b",
    ),
    "Hebrew": Course({"heb": 1}, "he", signs="₪₪₪"),
    "Hangul": Course({"kor": 1}, "ko", "₩·", signs="₩·※"),
    "Thai": Course({"tha": 1}, "th", "๔๖๗๘๙฿", ("๐",), "฿ๆฯ", lines=20_000, joins_words=True),
    "Devanagari": Course({"hin": 3, "mar": 1}, "hi", numerals=("०",), signs="।।।।₹"),
    "Latin": Course(
        {"eng": 6}
        | dict.fromkeys(("deu", "fra", "tur", "ces", "pol", "ron"), 2)
        | dict.fromkeys(("isl", "hun", "spa", "por", "swe", "lit"), 1),
        "cs",
        lines=30_000,
        signs="$$€£–“”&",
        figures=(0.05, 0.3, 0.9),
    ),
    "vie": Course({"vie": 1}, "vi", "₫–", signs="₫–“”"),
}
# Never printed for training, so that the result can be measured on them.
HELD_OUT_FONTS = (
    *("Carlito", "Roboto", "FreeSerif", "Liberation Sans", "Arimo", "Amiri", "KacstOne", "Scheherazade"),
    *("David CLM", "Frank Ruehl CLM", "Nachlieli CLM", "Nanum", "UnBatang", "Garuda", "Norasi", "Laksaman"),
    *("Lohit Devanagari", "Gargi", "Sahadeva"),
)
