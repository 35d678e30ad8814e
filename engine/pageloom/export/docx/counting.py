"""The forms in which Word counts, by its names for them."""

from functools import cache

DECIMAL, LOWER_ROMAN = "decimal", "lowerRoman"
_ROMAN = ((90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))
_HAN = "一二三四五六七八九"


def _roman(value: int) -> str:
    return next((sign + _roman(value - worth) for worth, sign in _ROMAN if value >= worth), "")


def _han(value: int) -> str:
    tens, ones = divmod(value, 10)
    return (_HAN[tens - 1] if tens > 1 else "") + "十" * bool(tens) + (_HAN[ones - 1] if ones else "")


@cache
def _values() -> dict[str, dict[str, int]]:
    """Only as far as Word and LibreOffice count alike."""
    letters = [chr(ord("a") + n) for n in range(26)]
    forms = {
        DECIMAL: [str(n) for n in range(1, 10_000)],
        "decimalZero": [f"{n:02}" for n in range(1, 100)],
        "lowerLetter": letters,
        "upperLetter": [letter.upper() for letter in letters],
        LOWER_ROMAN: [_roman(n) for n in range(1, 100)],
        "upperRoman": [_roman(n).upper() for n in range(1, 100)],
        "chineseCountingThousand": [_han(n) for n in range(1, 100)],
        "decimalEnclosedCircle": [chr(ord("①") + n) for n in range(20)],
        "russianLower": list("абвгдежзи"),
    }
    return {form: {text: value for value, text in enumerate(texts, 1)} for form, texts in forms.items()}


def value_of(text: str, form: str) -> int | None:
    return _values()[form].get(text)


def readings_of(text: str) -> list[tuple[str, int]]:
    """Each form and value that would show as the text. "i" has two."""
    return [(form, values[text]) for form, values in _values().items() if text in values]
