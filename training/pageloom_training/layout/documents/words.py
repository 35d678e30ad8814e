"""Text with the shape of five languages. The network sees kinds of characters, and never words."""

import random
import re
from collections.abc import Callable

from pageloom_training.synthetic.content import Content

LANGUAGES = ("en",) * 11 + ("de",) * 3 + ("fr",) * 2 + ("ru",) + ("zh",) * 3
_SOUNDS = {
    "de": ("b d f g h k l m n r s t w z sch st ch pf", "a e e i o u ä ü ei au en er ung"),
    "fr": ("b c d f g l m n p qu r s t v ch", "a e e i o u é ou ai on es"),
    "ru": ("б в г д ж з к л м н п р с т ст пр ч", "а е и о о у ы я ов ен"),
}
_CAPTIONS = {
    "en": ("Table", "Figure", "Fig.", "Source", "Note", "Page", "Article", "Chapter"),
    "de": ("Tabelle", "Abbildung", "Abb.", "Quelle", "Anmerkung", "Seite", "§", "Kapitel"),
    "fr": ("Tableau", "Figure", "Fig.", "Source", "Note", "Page", "Article", "Chapitre"),
    "ru": ("Таблица", "Рисунок", "Рис.", "Источник", "Примечание", "Стр.", "Статья", "Глава"),
    "zh": ("表", "图", "图", "资料来源", "注", "页", "条", "章"),
}
_MONTHS = ("January", "February", "March", "April", "May", "June", "August", "October", "December")
_LATIN = "abcdefghijklmnopqrstuvwxyz"
Maker = Callable[[], str]


class Words(Content):
    def __init__(self, rng: random.Random) -> None:
        self.language = rng.choice(LANGUAGES)
        super().__init__(rng, self.language == "zh")
        names = _CAPTIONS[self.language]
        self.table, self.source, self.note, self.page, self.article, self.chapter = names[0], *names[3:]
        self.figure = rng.choice(names[1:3])
        self.colon = "：" if self.is_chinese else " :" if self.language == "fr" else ":"
        self.currency = rng.choice("$$€£¥")
        self.separators = ",." if self.language in ("en", "zh") else rng.choice((".,", " ,", "'."))
        self.date_form = rng.randrange(8)
        self.hyphenates = False

    def word(self) -> str:
        rng = self.rng
        if self.is_chinese:
            return super().word()
        if self.language == "en":
            word = super().word()
        else:
            consonants, vowels = (sounds.split() for sounds in _SOUNDS[self.language])
            syllables = rng.choice((1, 1, 1, 1, 2, 2, 2, 3, 3, 4 if self.language != "fr" else 1))
            word = "".join(rng.choice(consonants) + rng.choice(vowels) for _ in range(syllables))
        return word.capitalize() if len(word) > 4 and self.language == "de" and rng.random() < 0.55 else word

    def noun(self) -> str:
        return next(word for word in iter(self.word, "") if len(word) > 2 or self.is_chinese)

    def title(self, least: int = 1, most: int = 4, case: str = "") -> str:
        count = self.rng.randint(least, most)
        words = [self.noun() if n in (0, count - 1) or n % 2 else self.word() for n in range(count)]
        if self.rng.random() < 0.06:
            words[self.rng.randrange(count)] = self.oddity()
        if case == "title":
            words = [word[0].upper() + word[1:] if len(word) > 3 else word for word in words]
        text = ("" if self.is_chinese else " ").join(words)
        return text.upper() if case == "upper" else text if case == "lower" else text[0].upper() + text[1:]

    def oddity(self) -> str:
        """What else turns up among words."""
        rng = self.rng
        makers: tuple[Maker, ...] = (
            *(self.name, self.name, self.date, self.number, self.code, self.letters, self.web_address),
            lambda: f"({self.noun()})",
            lambda: "_" * rng.randint(4, 16),
            lambda: f"“{self.noun()}”",
            lambda: f"{self.noun()}-{self.word()}",
            lambda: f"{self.noun()}/{self.word()}",
            lambda: f"[{rng.randint(1, 40)}]",
            lambda: str(rng.randint(1, 99)),
            lambda: str(rng.randint(1980, 2035)),
            lambda: f"{rng.choice((self.table, self.figure))} {rng.randint(1, 9)}",
            lambda: f"{rng.choice('xnpβ')} = {rng.random():.2f}",
            lambda: f"({self.name()}, {rng.randint(1980, 2030)})",
        )
        return rng.choice(makers)()

    def sentence(self, most: int = 26) -> str:
        rng, words = self.rng, []
        for _ in range(rng.randint(min(5, most), most)):
            word = (
                self.oddity() if rng.random() < 0.07 else self.noun() if rng.random() < 0.3 else self.word()
            )
            if self.hyphenates and len(word) > 6 and word.isalpha():
                word = re.sub(r"(...)(?=...)", "\\1\u00ad", word)
            mark = rng.choices(("", ",", ";", ":"), (90, 9, 0.5, 0.5))[0]
            words.append(word + ("，" if mark and self.is_chinese else mark))
        text = ("" if self.is_chinese else " ").join(words).rstrip(",;:，")
        return text[0].upper() + text[1:] + ("。" if self.is_chinese else ".")

    def prose(self, least: int, most: int) -> str:
        return ("" if self.is_chinese else " ").join(
            self.sentence() for _ in range(self.rng.randint(least, most))
        )

    def name(self) -> str:
        return (
            self.title(2, self.rng.choice((2, 2, 3)), "title") if self.rng.random() < 0.9 else self.letters()
        )

    def letters(self, least: int = 2, most: int = 4) -> str:
        return "".join(self.rng.choices(_LATIN, k=self.rng.randint(least, most))).upper()

    def digits(self, count: int) -> str:
        return "".join(self.rng.choices("0123456789", k=count))

    def filled(self, pattern: str) -> str:
        return re.sub("[A9]", lambda m: self.letters(1, 1) if m[0] == "A" else self.digits(1), pattern)

    def code_pattern(self) -> str:
        forms = ("AAA-9999", "999999", "A999", "99-9999999", "AA99999999", "9999/99", "AA-99-A", "9999999999")
        return self.rng.choice((*forms, "#99999", "99999", "AAAA", "A9", "9.9.9", "9999 9999 9999"))

    def code(self) -> str:
        return self.filled(self.code_pattern())

    def phone(self) -> str:
        return self.filled(
            self.rng.choice(("(999) 999-9999", "+99 999 9999999", "999-999-9999", "99 99 99 99"))
        )

    def web_address(self) -> str:
        host = f"{self.letters(5, 11).lower()}.com"
        return self.rng.choice((f"www.{host}", f"{self.letters(3, 9).lower()}@{host}", f"https://{host}/a/9"))

    def date(self) -> str:
        rng = self.rng
        day, month, year, name = (
            rng.randint(1, 28),
            rng.randint(1, 12),
            rng.randint(1995, 2035),
            rng.choice(_MONTHS),
        )
        return (
            f"{day:02}.{month:02}.{year}",
            f"{month}/{day}/{year}",
            f"{day:02}/{month:02}/{year % 100:02}",
            f"{year}-{month:02}-{day:02}",
            f"{name} {day}, {year}",
            f"{day} {name[:3]} {year}",
            f"{month:02}/{day:02}",
            f"{day:02} {name[:3]}",
        )[self.date_form]

    def amounts(self, is_money: bool = False) -> Maker:
        """All of one form, as those of a column are."""
        rng = self.rng
        decimals = rng.choice((2, 2, 2, 2, 0) if is_money else (0, 0, 0, 1, 1, 2, 2, 3, 4))
        largest, spread, negative = (
            rng.uniform(1 + is_money, 7 - decimals),
            rng.uniform(0.2, 2.5),
            rng.choice((0, 0, 0.2)),
        )
        sign = self.currency
        forms = ("{}", "{}", sign + "{}", sign + "{}", sign + " {}", "{} " + sign, "{} EUR")
        others = ("{}",) * 16 + (
            "{}%",
            "{}%",
            "{} %",
            "({})",
            "{} ± 0.4",
            "{} (12.5)",
            "{}**",
            "{}–99",
            "{} kg",
            "<{}",
        )
        form, minus = rng.choice(forms if is_money else others), rng.choice(("-{}", "({})", "−{}", "{}-"))
        grouping, marks = rng.choice((",", ",", "")), str.maketrans(",.", self.separators)

        def amount() -> str:
            value = 10 ** (largest - spread * rng.random()) / (100 if decimals > 1 and largest < 2 else 1)
            text = form.format(f"{value:{grouping}.{decimals}f}".translate(marks))
            return minus.format(text) if rng.random() < negative else text

        return amount

    def values(self) -> Maker:
        """Short ones of one kind."""
        rng, pattern = self.rng, self.code_pattern()
        few = [self.title(1, 2) for _ in range(3)]
        case = rng.choice(("", "title", "upper", "lower"))
        makers: tuple[Maker, ...] = (
            *(self.date, self.date, self.name, self.name, self.phone, self.web_address, self.letters),
            *(lambda: self.filled(pattern),) * 3,
            *(lambda: self.title(1, 3, case),) * 3,
            *(lambda: rng.choice(few),) * 2,
            lambda: str(rng.randint(1, 60)),
            lambda: self.filled("99:99"),
            self.amounts(is_money=True),
        )
        return rng.choice(makers)

    def address(self) -> list[str]:
        rng, street, town = self.rng, self.title(1, 3, "title"), self.title(1, 2, "title")
        number = rng.randint(1, 10 ** rng.randint(1, 4))
        lines = [self.name(), *[self.title(2, 4, "title")] * (rng.random() < 0.35)]
        lines.append(rng.choice((f"{number} {street}", f"{street} {number}", f"{number}, {street}")))
        lines.append(rng.choice((f"{town}, {self.filled('AA 99999')}", f"{self.digits(5)} {town}", town)))
        for maker in (self.name, self.phone, self.web_address, lambda: f"Tel{self.colon} {self.phone()}"):
            lines += [maker()] * (rng.random() < 0.2)
        return [line.upper() for line in lines] if rng.random() < 0.2 else lines
