"""What holds along the rows of a table: quantity times price, sums across, and running balances."""

from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations, islice, pairwise, permutations

from pageloom.audit.arithmetic.figures import Check, CheckKind, Figure, Grid, Mismatch, Terms, slips, sum_of
from pageloom.document.values.wording import QUANTITY_LABEL, UNIT_PRICE_LABEL
from pageloom.messages import Code

_MOST_COLUMNS = 12
_SAMPLE = 12  # rows from which a rule is learnt
_LEAST_SHARE = 0.6  # of the rows, in which a rule must hold

_Way = list[tuple[int, int]]  # columns, each with its sign
_Equation = tuple[Figure, Terms]  # a result and its terms


def check_products(grid: Grid) -> Iterator[Check | Mismatch]:
    for a, b, c in _triples(grid):
        rows = _shared_rows(grid, a, b, c, but=grid.total_rows)
        sample = [row for row in rows[:_SAMPLE] if row[2].value]
        held = [row for row in sample if _is_product(*row)]
        telling = sum(
            abs(x.value) != 1 and abs(y.value) != 1 and abs(z.value) > 20 * z.unit for x, y, z in held
        )
        heads = [grid.heads.get(index, "") for index in (a, b)]
        is_named = c > b and any(
            QUANTITY_LABEL.search(x) and UNIT_PRICE_LABEL.search(y) for x, y in permutations(heads)
        )
        if not (
            (telling > 1 and len(held) >= _LEAST_SHARE * len(sample))
            or (is_named and held and 2 * len(held) >= len(sample))
        ):
            continue
        for x, y, z in rows:
            if _is_product(x, y, z):
                yield z.checked(CheckKind.PRODUCT)
                continue
            expected = (x.value * y.value).quantize(z.unit, ROUND_HALF_UP)
            others = ((own, z.value / other.value) for own, other in ((x, y), (y, x)) if other.value)
            suspects = [
                own
                for own, value in others
                if own.is_one_slip_from(fit := value.quantize(own.unit))
                and abs(fit * (z.value / value if value else 0) - z.value) < z.unit
            ]
            suspects += [z] * z.is_one_slip_from(expected)
            if suspects and z.value:
                message = Code.WRONG_PRODUCT(
                    first=x.text, second=y.text, expected=z.written(expected), printed=z.text
                )
                yield Mismatch(z, message, tuple(suspects))


def _is_product(x: Figure, y: Figure, z: Figure) -> bool:
    return abs(abs(x.value * y.value) - abs(z.value)) <= z.unit * Decimal("0.51") and not (
        x.is_share or y.is_share
    )


def _triples(grid: Grid) -> Iterator[tuple[int, int, int]]:
    indices = sorted(grid.columns)[-_MOST_COLUMNS:]
    return ((a, b, c) for a, b in combinations(indices, 2) for c in indices if c > b)


def _shared_rows(grid: Grid, *indices: int, but: set[int]) -> list[tuple[Figure, ...]]:
    columns = [grid.columns[index] for index in indices]
    return [
        tuple(column[row] for column in columns)
        for row in columns[0]
        if row not in but and all(row in column for column in columns)
    ]


def check_sums_across(grid: Grid) -> Iterator[Check | Mismatch]:
    """A column that is the sum of its neighbours on one side, or the difference of two."""
    indices = sorted(grid.columns)[-2 * _MOST_COLUMNS :]
    for at, result in enumerate(indices):
        sides = [indices[start:at] for start in range(at - 1)]
        sides += [indices[at + 1 : end] for end in range(at + 3, len(indices) + 1)]
        ways = [[(index, 1) for index in side] for side in sides]
        ways += [[(indices[at - 2], 1), (indices[at - 1], -1)]] if at > 1 else []
        if way := next((way for way in ways if _is_rule(islice(_across(grid, result, way), _SAMPLE))), None):
            for total, terms in _across(grid, result, way):
                if len(terms) == len(way) or sum_of(terms) == total.value:
                    yield from _judged(total, terms, CheckKind.SUM, grid.is_rounded)


def _across(grid: Grid, result: int, way: _Way) -> Iterator[_Equation]:
    for row, total in grid.columns[result].items():
        yield total, [(grid.columns[index][row], sign) for index, sign in way if row in grid.columns[index]]


def _is_rule(equations: Iterable[_Equation]) -> bool:
    sample = [(total, terms) for total, terms in equations if sum(bool(f.value) for f, _ in terms) > 1]
    held = sum(sum_of(terms) == total.value and abs(total.value) > 20 * total.unit for total, terms in sample)
    return held > 2 and held >= _LEAST_SHARE * len(sample)


def check_balances(grid: Grid) -> Iterator[Check | Mismatch]:
    """A column that changes by the entries beside it, whether the latest is at the foot or at the top."""
    indices = sorted(grid.columns)[-_MOST_COLUMNS:]
    for at, result in enumerate(indices):
        balances, near = grid.columns[result], indices[max(at - 3, 0) : at]
        ways = [[(a, sign)] for a in near for sign in (1, -1)] + [
            [(a, sign), (b, other)]
            for a, b in combinations(near, 2)
            for sign, other in ((1, -1), (-1, 1), (1, 1))
        ]
        rows = [row for row in balances if row not in grid.total_rows]
        options = [(way, step) for way in ways for step in (1, -1)] if len(rows) > 2 else []
        scores = [
            sum(
                len(own) > 1 and own[0][0].value != total.value == sum_of(own)
                for total, own in islice(_steps(grid, result, rows[::step], way), 2 * _SAMPLE)
            )
            for way, step in options
        ]
        if scores and max(scores) >= max(2, _LEAST_SHARE * min(len(rows) - 1, 2 * _SAMPLE)):
            way, step = options[scores.index(max(scores))]
            for total, own in _steps(grid, result, rows[::step], way):
                yield from _judged(total, own, CheckKind.BALANCE, grid.is_rounded) if len(own) > 1 else ()


def _steps(grid: Grid, result: int, rows: list[int], way: _Way) -> Iterator[_Equation]:
    """Each balance, with the one before and the entries since."""
    for last, row in pairwise(rows):
        step = 1 if row > last else -1
        since = [r for r in range(last + step, row + step, step) if r not in grid.total_rows]
        entries = [
            (grid.columns[index][r], sign) for r in since for index, sign in way if r in grid.columns[index]
        ]
        yield grid.columns[result][row], [(grid.columns[result][last], 1), *entries]


def _judged(total: Figure, terms: Terms, kind: CheckKind, is_rounded: bool) -> Iterator[Check | Mismatch]:
    expected = sum_of(terms)
    if total.value == expected:
        yield total.checked(kind, terms)
    elif abs(total.value - expected) > total.rounding(len(terms)) * (
        is_rounded or total.decimals not in (0, 2)
    ):
        code = Code.WRONG_BALANCE if kind is CheckKind.BALANCE else Code.WRONG_SUM
        unsigned = [figure for figure, sign in terms if expected - 2 * sign * figure.value == total.value]
        if (suspects := (*slips(total, terms), *unsigned)) or kind is CheckKind.BALANCE:
            is_close = abs(total.value - expected) <= total.rounding(len(terms))
            message = code(expected=total.written(expected), printed=total.text)
            yield Mismatch(total, message, suspects, is_close and kind is CheckKind.SUM)
