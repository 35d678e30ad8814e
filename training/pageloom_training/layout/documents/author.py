"""One document's house style, and the list of what its texts are."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeVar

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents.parts import BLACK, WHITE, Border, Font, Paragraph, Run, Truth
from pageloom_training.layout.documents.words import Words

T = TypeVar("T")

SERIF = ("Liberation Serif", "Liberation Serif", "Caladea", "Latin Modern Roman", "P052", "DejaVu Serif")
SANS = (
    "Liberation Sans",
    "Liberation Sans",
    "Carlito",
    "Carlito",
    "Open Sans",
    "Lato",
    "Roboto",
    "DejaVu Sans",
)
SANS += ("Liberation Sans Narrow",)  # type: ignore[assignment]
MONO = ("Liberation Mono", "DejaVu Sans Mono")
_CHINESE = ("Noto Serif CJK SC", "Noto Sans CJK SC")
_ACCENTS = (0x204080, 0x2060A0, 0xA02020, 0x206040, 0x606060, 0xE06020, 0x402060, 0x00A0C0)
_TINTS = (0xF2F2F2, 0xD9D9D9, 0xDEEAF6, 0xFFF2CC, 0xE2EFDA, 0xBFBFBF, 0xF7F7F7, 0xB8CCE4)


@dataclass(frozen=True)
class HeadingStyle:
    font: Font
    case: str
    align: str
    before: float
    after: float
    fill: int | None
    rule: Border | None
    ending: str


class Author:
    def __init__(self, rng: random.Random, size: float, is_for_browser: bool) -> None:
        self.rng, self.words, self.is_for_browser = rng, Words(rng), is_for_browser
        self.truths: list[Truth] = []
        self._numbers = count(1)
        self.flow, self.in_columns = self.fresh(), False
        families = (
            _CHINESE if self.words.is_chinese else MONO if self.chance(0.05) else self.pick(SERIF, SANS)
        )
        self.font = Font(rng.choice(families), size, color=0x404040 if self.chance(0.12) else BLACK)
        self.other_family = rng.choice(SANS + SERIF[:2]) if self.chance(0.35) else self.font.family
        self.accent, self.tint = rng.choice(_ACCENTS), rng.choice(_TINTS)
        self.leading = rng.uniform(1.5, 2.3) if self.chance(0.13) else rng.uniform(1.1, 1.5)
        self.first = self.ems(1, 3.5) if self.chance(0.3) else 0
        self.gap = 0 if self.chance(0.65 if self.first else 0.05) else self.ems(0.35, 1.4)
        self.align = "justify" if self.chance(0.45) else "left"
        self.words.hyphenates = self.chance(0.5 if self.align == "justify" else 0.05)
        self.case = self.pick("", "", "title", "title", "upper")
        self.border = Border(self.pick(0.5, 0.75, 0.75, 1.2), self.pick(BLACK, BLACK, 0xBFBFBF, self.accent))
        scale = self.pick(1, 1, 1, 1.1, 1.2, 1.3, 1.45, 1.7, 2)
        self.headings = [
            self._heading_style(1 + (scale - 1) * share) for share in (1, 0.45, self.pick(0, 0.2))
        ]
        self.numbering = self.pick("", "", "", "decimal", "decimal", "clauses", "legal", "named")
        self.text_indent = self.ems(1.5, 4) if self.chance(0.2) else 0  # against the headings
        self.has_maths = False
        self.sections = [rng.randint(0, 9), rng.randint(0, 4), 0]

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def ems(self, least: float, most: float) -> float:
        return round(self.font.size * self.rng.uniform(least, most), 1)

    def fresh(self) -> int:
        return next(self._numbers)

    def styled(self, scale: float = 1, **changes: Any) -> Font:
        return replace(self.font, size=max(round(self.font.size * scale * 2) / 2, 4.5), **changes)

    def mark(self, role: Role, block: int | None = None, **rest: Any) -> int:
        self.truths.append(Truth(role, block or self.fresh(), self.flow, in_columns=self.in_columns, **rest))
        return len(self.truths)

    def line(self, text: str, role: Role, font: Font | None = None, **setting: Any) -> Paragraph:
        return Paragraph([Run(text, font or self.font, self.mark(role))], **setting)

    def lines(
        self,
        texts: Sequence[str],
        role: Role,
        font: Font | None = None,
        block: int | None = None,
        **setting: Any,
    ) -> list[Paragraph]:
        """One block, whose lines are ended on purpose."""
        block, setting = block or self.fresh(), {"leading": min(self.leading, 1.5)} | setting
        return [
            Paragraph([Run(text, font or self.font, self.mark(role, block, line=number))], **setting)
            for number, text in enumerate(texts, 1)
        ]

    @contextmanager
    def panel(self) -> Iterator[None]:
        """What is written meanwhile is read to its end before anything beside it."""
        self.flow = self.fresh()
        yield
        self.flow = self.fresh()

    @contextmanager
    def set_in(self, font: Font) -> Iterator[None]:
        usual, self.font = self.font, font
        yield
        self.font = usual

    def _heading_style(self, scale: float) -> HeadingStyle:
        font = self.styled(scale, family=self.other_family, bold=self.chance(0.75))
        font = replace(font, italic=self.chance(0.1), underlined=self.chance(0.08 if scale > 1 else 0.2))
        font = replace(font, color=self.accent) if self.chance(0.3) else font
        case = "upper" if self.chance(0.15) else self.pick("", "title")
        is_capitals = case == "upper" and not self.words.is_chinese
        if (
            scale < 1.12
            and font == replace(self.font, size=font.size, family=font.family)
            and not is_capitals
        ):
            font = replace(font, **{self.pick("bold", "bold", "italic", "italic", "underlined"): True})  # type: ignore[arg-type]
        fill = self.pick(self.tint, self.accent) if self.chance(0.08) else None
        return HeadingStyle(
            replace(font, color=WHITE) if fill == self.accent else font,
            case,
            "center" if self.chance(0.12) else "left",
            self.ems(0.5, 2) if self.chance(0.93) else 0,
            self.ems(0.1, 1.1) if self.chance(0.65) else 0,
            fill,
            self.border if self.chance(0.1) else None,
            self.words.colon if self.chance(0.08) else "." if self.chance(0.06) else "",
        )
