"""The columns that tables of each kind have."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.words import Maker

PICTURE = "\ufffc"
_MOST_COLUMNS = 18


@dataclass
class Column:
    maker: Maker  # a "\n" in its text ends a line, and a tab sets the rest flush right
    align: str = "left"
    filled: float = 1.0  # the share of its cells
    wraps: bool = False


def _texts(author: Author, longest: int, extra_lines: int = 0) -> Column:
    words, case = author.words, author.pick("", "", "", "title", "upper")
    is_prose = longest > 12 and author.chance(0.6)

    def text() -> str:
        most = author.pick(max(longest // 4, 2), max(longest // 2, 2), longest)
        first = words.sentence(most) if is_prose else words.title(1, most, case)
        rest = (
            author.pick(words.title(1, 7, case), words.code(), f"{words.title(1, 1)}: {words.values()()}")
            for _ in range(author.rng.randint(0, extra_lines))
        )
        return "\n".join([first, *rest])

    return Column(text, wraps=True)


def _counting(author: Author) -> Column:
    numbers, form = (
        count(author.pick(1, 1, 1, 14, 2011)),
        author.pick("{}", "{}", "{}.", "4.{}", "{:03}", "A{}"),
    )
    return Column(lambda: form.format(next(numbers)), author.pick("left", "center", "right"))


def _short(author: Author) -> Column:
    align, filled = author.pick("left", "left", "left", "center"), author.pick(1, 1, 1, 1, 0.8, 0.4)
    return Column(author.words.values(), align, filled, wraps=author.chance(0.3))


def _money(author: Author, filled: float = 1, maker: Maker | None = None) -> Column:
    return Column(maker or author.words.amounts(is_money=True), "right", filled)


def line_items(author: Author, room: int) -> list[Column]:
    money = author.words.amounts(is_money=True)
    quantity = Column(
        lambda: str(author.rng.randint(1, author.pick(3, 12, 200))), author.pick("right", "center")
    )
    before = [
        author.pick(_counting(author), _short(author), quantity) for _ in range(author.pick(0, 0, 1, 1, 2))
    ]
    between = [
        quantity,
        _short(author),
        _money(author, maker=money),
        Column(lambda: author.pick("19%", "7 %"), "right"),
    ]
    kept = [column for column in between if author.chance(0.6)][: max(room - len(before) - 3, 0)]
    text = _texts(author, author.pick(3, 5, 10, 20), author.pick(0, 0, 1, 3))
    return [*before, text, *kept, _money(author, maker=money)]


def ledger(author: Author, room: int) -> list[Column]:
    money, dates = (
        author.words.amounts(is_money=True),
        Column(author.words.date, filled=author.pick(1, 1, 1, 0.6)),
    )
    columns = [dates, *[author.pick(dates, _short(author))] * author.chance(0.4)]
    columns += [
        _texts(author, author.pick(4, 8, 18), author.pick(0, 1, 2, 4)),
        *[_short(author)] * author.chance(0.3),
    ]
    sides = [_money(author, 0.6, money), _money(author, -1, money)] if author.chance(0.6) else []
    return [
        *columns[: max(room - 3, 2)],
        *sides,
        _money(author, author.pick(1, 1, 0.5) if sides else 1, money),
    ]


def accounts(author: Author, room: int) -> list[Column]:
    money, sign = author.words.amounts(is_money=author.chance(0.5)), author.pick(0, 0, 0.25, 1)

    def amount() -> str:
        return "$\t" * author.chance(sign) + (author.pick("–", "-", "0") if author.chance(0.08) else money())

    notes = [Column(lambda: str(author.rng.randint(1, 30)), "center", 0.3)] * author.chance(0.2)
    amounts = [_money(author, author.pick(1, 1, 0.85), amount)] * author.rng.randint(
        1, max(min(room - 2, 8), 1)
    )
    return [_texts(author, author.pick(3, 6, 14)), *notes, *amounts]


def figures(author: Author, room: int) -> list[Column]:
    words, align = author.words, author.pick("right", "right", "center", "center", "left")
    stubs = [author.pick(_texts(author, 3), _texts(author, 8), _short(author), _counting(author))]
    stubs += [_short(author)] * author.chance(0.25)
    makers, filled = (
        [words.amounts() for _ in range(author.pick(1, 1, 2, 3, 6))],
        author.pick(1, 1, 1, 0.9, 0.6),
    )
    if author.chance(0.07):  # an estimate over its error
        first = makers[0]
        makers = [lambda: f"{first()}\n({author.rng.random():.2f})"]

    def column(maker: Maker) -> Column:
        return Column(
            lambda: author.pick("–", "n/a", "..") if author.chance(0.03) else maker(), align, filled
        )

    wanted = author.rng.randint(1, max(min(room - len(stubs), _MOST_COLUMNS), 1))
    return [*stubs, *(column(makers[n % len(makers)]) for n in range(wanted))]


def records(author: Author, room: int) -> list[Column]:
    makers: tuple[Callable[[Author], Column], ...] = (
        _short,
        _short,
        _short,
        _money,
        lambda author: _texts(author, author.pick(3, 5, 12)),
    )
    columns = [author.pick(*makers)(author) for _ in range(author.rng.randint(2, max(min(room - 1, 12), 2)))]
    columns[0].filled = 1
    return [*[_counting(author)] * author.chance(0.3), *columns]


def descriptions(author: Author, room: int) -> list[Column]:
    words = author.words

    def points() -> str:
        return "\n".join("• " + words.title(2, 10) for _ in range(author.rng.randint(1, 4)))

    def paragraphs() -> str:
        return "\n".join(words.prose(1, 2) for _ in range(author.pick(1, 1, 2)))

    long = [
        _texts(author, 14),
        _texts(author, 30),
        Column(points, wraps=True),
        Column(paragraphs, wraps=True),
    ]
    first = author.pick(_texts(author, 3), _texts(author, 5), _short(author), _counting(author), long[1])
    first.filled = 1
    rest = [author.pick(*long) for _ in range(author.rng.randint(1, max(min(room // 3, 3), 1)))]
    rest.insert(author.pick(0, len(rest)), _short(author)) if author.chance(0.35) else None
    return [first, *rest]


def listings(author: Author, room: int) -> list[Column]:
    """Cells of several lines that each start afresh, which only rules can hold together."""
    words = author.words
    makers = (
        words.values(),
        words.amounts(),
        lambda: f"{words.title(1, 2)} ({words.number(2)})",
        lambda: f"{words.digits(1)}: {words.title(1, 4)}",
    )

    def column(maker: Maker, most: int) -> Column:
        return Column(
            lambda: "\n".join(maker() for _ in range(author.rng.randint(1, most))),
            author.pick("left", "center"),
            wraps=True,
        )

    return [
        _short(author),
        *(
            column(author.pick(*makers), author.pick(1, 2, 4))
            for _ in range(author.rng.randint(1, max(room // 2, 1)))
        ),
    ]


def strip(author: Author, room: int) -> list[Column]:
    """The terms of an order, many of them left blank."""
    filled = author.pick(0.3, 0.7, 1)
    return [
        Column(author.words.values(), author.pick("left", "center"), filled)
        for _ in range(author.rng.randint(2, max(min(room - 1, 7), 2)))
    ]


def checklist(author: Author, room: int) -> list[Column]:
    sign = author.pick("✓", "X", "x", "•", "☐", "Yes", "+", "")
    marks = [Column(lambda: sign, "center", author.pick(0.3, 0.6, 1))] * author.rng.randint(
        1, max(room // 2, 1)
    )
    return [*[_counting(author)] * author.chance(0.4), _texts(author, author.pick(3, 8, 24)), *marks]


def catalogue(author: Author, room: int) -> list[Column]:
    columns = [_texts(author, 4), _texts(author, 16), *[_money(author)] * author.chance(0.5)]
    columns.insert(author.pick(0, 1, len(columns)), Column(lambda: PICTURE, "center"))
    return columns


def statements(author: Author, room: int) -> list[Column]:
    """Two or three columns of plain words."""
    align = author.pick("left", "left", "right", "center")
    rest = [
        Column(_texts(author, author.pick(2, 3, 9)).maker, align, wraps=True)
        for _ in range(author.pick(1, 1, 2))
    ]
    return [_texts(author, author.pick(2, 3, 6)), *rest]


def pairs(author: Author, room: int) -> list[Column]:
    words, colon = author.words, author.words.colon * author.chance(0.3)
    label = Column(lambda: words.title(1, author.pick(2, 3, 6), author.case) + colon, wraps=True)
    value = Column(
        lambda: words.prose(1, 2) if author.chance(0.1) else words.values()(), filled=0.92, wraps=True
    )
    return [label, value] * (2 if room > 6 and author.chance(0.3) else 1)


def sums(author: Author, room: int) -> list[Column]:
    words, colon, most = author.words, author.words.colon * author.chance(0.3), author.pick(2, 3, 6)
    dots = " " + "." * 30 if author.chance(0.05) else ""
    label = Column(
        lambda: words.title(1, most, author.case) + colon + dots, author.pick("left", "left", "right")
    )
    return [label, _money(author)]


def one_column(author: Author, room: int) -> list[Column]:
    return [author.pick(_short(author), _texts(author, 6))]


Design = Callable[[Author, int], list[Column]]  # given the number of narrow columns that there is room for
