"""What templates are written with. Each method gives one labelled element of a page."""

from itertools import product
from typing import TypeVar

from markupsafe import Markup, escape

from pageloom.export.maths import to_svg
from pageloom_training.synthetic.content import Content

Choice = TypeVar("Choice")

_HAN_DIGITS = "一二三四五六七八九十"
_FONTS = (
    "serif",
    "sans-serif",
    "Times New Roman, serif",
    "Arial, sans-serif",
    "Georgia, serif",
    "Verdana, sans-serif",
)


def _element(kind: str, inner: str, tag: str = "div", **data: object) -> Markup:
    attributes = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    return Markup(f'<{tag} data-kind="{kind}"{attributes}>{inner}</{tag}>')


class Writer:
    def __init__(self, content: Content) -> None:
        self._content, self._rng = content, content.rng
        self._numbers = [0, 0, 0]
        self._counts = {"table": 0, "figure": 0, "formula": 0}
        self._scheme = self._rng.choice(("decimal", "decimal", "named", "none"))
        self._is_handwritten = False

    def choose(self, *options: Choice) -> Choice:
        """One of the options."""
        return self._rng.choice(options)

    def between(self, least: int, most: int) -> int:
        """A whole number."""
        return self._rng.randint(least, most)

    def chance(self, share: float) -> bool:
        """True that often."""
        return self._rng.random() < share

    def font(self) -> str:
        """A CSS font family."""
        return f"{self.choose(*_FONTS)}, Fallback"

    def by_hand(self, is_on: bool = True) -> str:
        """From here on, letters are set unevenly, like handwriting."""
        self._is_handwritten = is_on
        return ""

    def simply(self, words: int) -> str:
        """From here on, only this many different words are used."""
        self._content.vocabulary = words
        return ""

    def title(self, words: int = 6) -> Markup:
        """The document's title, an h1."""
        return _element("heading", self._text(self._content.phrase(min(2, words), words)), "h1", level=1)

    def heading(self, depth: int = 1) -> Markup:
        """A numbered heading of depth 1 to 3, an h2 to h4."""
        depth = min(depth, sum(map(bool, self._numbers)) + 1, 3)
        self._numbers[depth - 1 :] = [self._numbers[depth - 1] + 1, *[0] * (3 - depth)]
        return _element(
            "heading",
            self._text(self._number(depth) + self._content.phrase()),
            f"h{depth + 1}",
            level=depth + 1,
        )

    def paragraph(self, sentences: int = 0, maths: float = 0.0, words: int = 18) -> Markup:
        """A p. Each sentence is followed by an inline formula with the chance `maths`."""
        parts = []
        for _ in range(sentences or self.between(2, 6)):
            parts.append(self._text(self._content.sentence(words)))
            parts += [self._maths(self._content.formula(1), display=False)] * self.chance(maths)
        return _element("paragraph", ("" if self._content.is_chinese else " ").join(parts), "p")

    def items(self, count: int = 0) -> Markup:
        """Several list items, each a p."""
        style = self.choose("•", "{}.", "({})")
        texts = (
            f"{style.format(n + 1)} {self._content.sentence(10)}" for n in range(count or self.between(2, 5))
        )
        return Markup("").join(_element("list_item", self._text(text), "p") for text in texts)

    def formula(self, depth: int = 3, numbered: bool = False) -> Markup:
        """A display formula, a div."""
        self._counts["formula"] += 1
        latex = (
            f"{self._content.formula(0)} = {self._content.formula(depth)}"
            + rf" \tag{{{self._counts['formula']}}}" * numbered
        )
        return _element("formula", self._maths(latex, display=True))

    def table(
        self, rows: int = 0, columns: int = 0, merged: float = 0.0, caption: bool = False, wordy: bool = False
    ) -> Markup:
        """A table. Each cell spans others with the chance `merged`; a `wordy` one has a column of prose."""
        rows, columns, style = rows or self.between(3, 9), columns or self.between(3, 6), self.between(0, 5)
        free, lines = set(product(range(rows), range(columns))), [""] * rows
        while free:
            row, column = min(free)
            tall, wide = self.choose((2, 1), (3, 1), (1, 2), (2, 2)) if self.chance(merged) else (1, 1)
            slots = set(product(range(row, row + tall), range(column, column + wide)))
            # A row or column that only spans reach into would not show in the picture.
            if (
                not slots <= free
                or (tall > 1 and (row == 0 or column + wide == columns))
                or (wide > 1 and row + tall == rows)
            ):
                tall, wide, slots = 1, 1, {(row, column)}
            free -= slots
            is_prose = wordy and column == 1 and row > 0
            text = (
                self._content.sentence()
                if is_prose
                else self._content.number(style)
                if row and column
                else self._content.phrase(1, 2 - bool(self._content.vocabulary))
            )
            tag = "td" if row else "th"
            lines[row] += f'<{tag} rowspan="{tall}" colspan="{wide}">{self._text(text)}</{tag}>'
        body = f"<thead><tr>{lines[0]}</tr></thead>" + "".join(f"<tr>{line}</tr>" for line in lines[1:])
        return self._caption("table", "Table", "表", caption) + _element(
            "table", body, "table", name=f"table{self._counts['table']}"
        )

    def form(self, rows: int = 0) -> Markup:
        """A table of labels, with values and ticks filled in by hand."""
        was, lines = self._is_handwritten, ""
        for _ in range(rows or self.between(3, 7)):
            cells = ""
            for wide in self.choose((1, 1), (3,)):
                self.by_hand(False)
                cells += f"<th>{self._text(self._content.phrase(1, 2))}</th>"
                ticks = " ".join(self.choose("☑", "☐") + self._content.word() for _ in range(2))
                self.by_hand()
                value = self.choose(ticks, self._content.number(), self._content.phrase(), "")
                cells += f'<td colspan="{wide}">{self._text(value)}</td>'
            lines += f"<tr>{cells}</tr>"
        self.by_hand(was)
        return _element("table", lines, "table")

    def figure(self, height: int = 0, caption: bool = True) -> Markup:
        """A chart, a div."""
        values, hue = [self.between(5, 58) for _ in range(self.between(4, 12))], self.between(0, 359)
        step = 96 / len(values)
        bars = "".join(
            f'<rect x="{3 + n * step:.1f}" y="{59 - v}" width="{step * 0.7:.1f}" height="{v}"/>'
            for n, v in enumerate(values)
        )
        points = " ".join(f"{3 + n * step:.1f},{59 - v}" for n, v in enumerate(values))
        line = f'<polyline fill="none" points="{points}"/>'
        drawing = (
            '<svg viewBox="0 0 100 60" preserveAspectRatio="none" width="100%" '
            f'height="{height or self.between(110, 240)}">'
            f'<path d="M1 0V59.5H100" fill="none" stroke="#333" stroke-width=".4"/>'
            f'<g fill="hsl({hue} 50% 50%)" stroke="hsl({hue} 60% 35%)" stroke-width=".5">'
            f"{self.choose(bars, line)}</g></svg>"
        )
        below = self._caption("figure", "Figure", "图", caption)
        return _element("figure", drawing, name=f"figure{self._counts['figure']}") + below

    def header(self) -> Markup:
        """A running header, a div."""
        return _element("header", self._text(self._content.phrase(2, 5)))

    def footer(self) -> Markup:
        """A running footer, a div."""
        return _element("footer", self._text(self._content.phrase(1, 4)))

    def page_number(self) -> Markup:
        """A div."""
        return _element("page_number", self.choose("{}", "- {} -", "Page {}").format(self.between(1, 300)))

    def footnote(self) -> Markup:
        """A p."""
        return _element("footnote", self._text(f"{self.between(1, 9)} {self._content.sentence()}"), "p")

    def _caption(self, kind: str, english: str, chinese: str, is_wanted: bool) -> Markup:
        self._counts[kind] += 1
        label = (
            f"{chinese}{self._counts[kind]} "
            if self._content.is_chinese
            else f"{english} {self._counts[kind]}: "
        )
        caption = _element(
            "caption", self._text(label + self._content.phrase(2, 7)), "p", of=f"{kind}{self._counts[kind]}"
        )
        return caption if is_wanted else Markup()

    def _number(self, depth: int) -> str:
        numbers = self._numbers[:depth]
        if self._scheme == "named" and self._content.is_chinese:
            return ("{}、", "（{}）", f"{numbers[-1]}. ")[depth - 1].format(
                _HAN_DIGITS[(numbers[-1] - 1) % 10]
            )
        if self._scheme == "named":
            return (f"Chapter {numbers[0]} ", f"{chr(64 + min(numbers[-1], 26))}. ", f"({numbers[-1]}) ")[
                depth - 1
            ]
        return "" if self._scheme == "none" else ".".join(map(str, numbers)) + " "

    def _text(self, text: str) -> str:
        if not self._is_handwritten:
            return str(escape(text))
        shake = self._rng.gauss
        letters = (
            f'<span style="position: relative; top: {shake(0, 0.05):.2f}em; font-size: '
            f"{shake(1.05, 0.07):.2f}em;"
            f" font-style: oblique {self.between(0, 25)}deg; letter-spacing: "
            f'{shake(0, 0.04):.2f}em">{escape(letter)}</span>'
            for letter in text
        )
        return f'<span class="hand">{"".join(letters)}</span>'

    def _maths(self, latex: str, display: bool) -> str:
        drawing = to_svg(latex, 16, display)
        assert drawing, latex
        return f'<span data-latex="{escape(latex)}">{drawing.decode()}</span>'
