"""A table's numbers, and what a check makes of them."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from functools import cached_property

from pageloom.document.model.geometry import Box
from pageloom.document.values.wording import is_total
from pageloom.messages import Message


class CheckKind(StrEnum):
    SUM = "sum"
    PRODUCT = "product"
    BALANCE = "balance"
    IBAN = "iban"


@dataclass(frozen=True, slots=True)
class Check:
    """Something that adds up, with the place of its result."""

    kind: CheckKind
    page: int
    block: str
    box: Box
    figures: "tuple[Figure, ...]" = field(default=(), compare=False)  # that it bears out


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    value: Decimal
    decimals: int
    text: str
    page: int
    block: str
    box: Box
    is_share: bool = False  # a percentage

    @property
    def unit(self) -> Decimal:
        """Of its last digit."""
        return Decimal(1).scaleb(-self.decimals)

    @property
    def last_place(self) -> Decimal:
        """Of its last digit that is no nought."""
        return Decimal(1).scaleb(int(self.value.normalize().as_tuple().exponent))

    def rounding(self, terms: int) -> Decimal:
        """By how much it may differ from the sum of that many rounded figures."""
        return self.unit * (min(terms // 2, 1 + (terms > 5) + (terms > 9)))

    def is_one_slip_from(self, value: Decimal) -> bool:
        """Whether one changed digit or two swapped ones would make it that."""
        if value * self.value < 0 or value / self.unit != int(value / self.unit):
            return False
        ours, theirs = (
            f"{abs(each) / self.unit:.0f}".zfill(self.decimals + 1) for each in (self.value, value)
        )
        wrong = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
        is_swap = len(wrong) == 2 and wrong[0] == wrong[1][::-1] and wrong[0][0] + wrong[1][0] in ours
        return len(ours) == len(theirs) and (len(wrong) == 1 or is_swap)

    def checked(self, kind: CheckKind, terms: "Terms | None" = None) -> Check:
        figures = (self, *(figure for figure, _ in terms or ()))
        return Check(kind, self.page, self.block, self.box, figures)

    def written(self, value: Decimal) -> str:
        """Another value, with this one's decimal point."""
        text = f"{value:.{max(self.decimals, -int(value.normalize().as_tuple().exponent))}f}"
        return (
            text.replace(".", ",")
            if re.search(rf",\d{{{self.decimals}}}\D*$", self.text) and self.decimals
            else text
        )


Terms = list[tuple[Figure, int]]  # each with its sign


def sum_of(terms: Terms) -> Decimal:
    return sum((figure.value * sign for figure, sign in terms), Decimal())


def slips(total: Figure, terms: Terms) -> tuple[Figure, ...]:
    """The figures of which one slip in any would explain why these do not add up."""
    gap = total.value - sum_of(terms)
    suspects = [figure for figure, sign in terms if figure.is_one_slip_from(figure.value + sign * gap)]
    return (*suspects, *[total] * total.is_one_slip_from(total.value - gap))


@dataclass(frozen=True, slots=True)
class Mismatch:
    result: Figure
    message: Message
    suspects: tuple[Figure, ...]
    is_close: bool = False  # as rounding might leave it


@dataclass(frozen=True)
class Grid:
    """Below the header."""

    columns: dict[int, dict[int, Figure]]  # by column, then by row
    heads: dict[int, str]
    labels: dict[int, str]  # the words of each row
    row_count: int
    is_rounded: bool  # the document says so

    @cached_property
    def total_rows(self) -> set[int]:
        return {row for row, label in self.labels.items() if is_total(label)}
