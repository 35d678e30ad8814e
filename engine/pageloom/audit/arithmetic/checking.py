"""All the arithmetic of a document."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from pageloom.audit.arithmetic.figures import Check, Figure, Grid, Mismatch
from pageloom.audit.arithmetic.iban import check_ibans
from pageloom.audit.arithmetic.rows import check_balances, check_products, check_sums_across
from pageloom.audit.arithmetic.sums import check_sums
from pageloom.document.model.amounts import amount_in
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import union
from pageloom.document.model.reading import Block
from pageloom.document.model.table import Table
from pageloom.document.model.tree import Document, Node
from pageloom.document.values.numbers import decimal_point, numbers_in
from pageloom.document.values.wording import is_total

_ROUNDED = re.compile(
    r"\bround(?:ed|ing)\b|thousands|millions|billions|[$£€'’]000"
    r"|rundung|tausend|arrondi|milliers|万元|千元|四舍五入",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    r"(?P<label>[^\W\d].{0,40}?)[\s:]+"
    r"(?P<amount>[-−(]?(?:[$€£] ?)?\d[\d.,']*[.,]\d\d\)?(?: ?€)?)(?!\s?%|[.,]?\d)"
)
_MOST_FOLLOWING = 8  # blocks under a table that may hold its totals


def check_arithmetic(document: Document) -> tuple[list[Check], list[Finding]]:
    nodes, point = list(document.walk()), decimal_point(document)
    blocks = [block for node in nodes for block in node.blocks]
    with_tables = {block.page for block in blocks if block.table}
    rounded = {b.page for b in blocks if b.page in with_tables and _ROUNDED.search(b.all_text)}
    results: list[Check | Finding] = [result for block in blocks for result in check_ibans(block)]
    for index, node in enumerate(nodes):
        if node.table:
            grid = _grid(node.blocks, node.table, point, any(block.page in rounded for block in node.blocks))
            own = _row_checks(grid)
            own += check_sums(_with_totals_below(grid, nodes[index + 1 : index + 1 + _MOST_FOLLOWING]))
            results += [result for result in own if isinstance(result, Check)]
            results += _findings(own)
    checks = dict.fromkeys(result for result in results if isinstance(result, Check))
    return list(checks), [result for result in results if isinstance(result, Finding)]


def borne_out(block: Block) -> set[str]:
    """The words of its table that a check holds for, wherever they stand in it."""
    if not block.table:
        return set()
    grid = _grid([block], block.table, None, is_rounded=False)
    results = [*_row_checks(grid), *check_sums(grid)]
    sound = {figure for result in results if isinstance(result, Check) for figure in result.figures}
    checked = Counter(word for figure in sound for word in figure.text.split())
    return set(checked) - set(Counter(block.all_text.split()) - checked)


def _row_checks(grid: Grid) -> list[Check | Mismatch]:
    return [*check_products(grid), *check_sums_across(grid), *check_balances(grid)]


def _grid(parts: Sequence[Block], table: Table, point: str | None, is_rounded: bool) -> Grid:
    numbers, blocks = numbers_in(table, point or ".").numbers, {block.page: block.id for block in parts}
    columns: dict[int, dict[int, Figure]] = defaultdict(dict)
    heads: dict[int, str] = defaultdict(str)
    labels: dict[int, str] = defaultdict(str)
    for cell in (cell for row in table.rows() for cell in row):
        if found := numbers.get((cell.row, cell.column)):
            value, decimals, is_share = found.number.value, found.number.decimals, found.amount.is_share
            figure = Figure(
                value, decimals, cell.text, cell.page, blocks.get(cell.page, parts[0].id), cell.box, is_share
            )
            columns[cell.column + cell.column_span - 1][cell.row] = figure
        elif cell.row < max(table.header_rows, 1) and not (cell.column == 0 and not table.header_rows):
            for column in range(cell.column, cell.column + cell.column_span):
                heads[column] += f" {cell.text}"
        elif cell.spans:
            labels[cell.row] += f" {cell.text}"
    return Grid(dict(columns), heads, labels, table.row_count, is_rounded)


def _with_totals_below(grid: Grid, following: list[Node]) -> Grid:
    """An invoice often has them in lines or in a small table of their own."""
    if not grid.columns or max(last := grid.columns[max(grid.columns)]) in grid.total_rows:
        return grid
    added, labels = dict(last), dict(grid.labels)
    for node in takewhile(lambda node: node.blocks[0].page == last[max(last)].page, following):
        block = node.blocks[0]
        rows = node.table.rows() if node.table else []
        lines = [(" ".join(cell.text for cell in row), row[-1].box) for row in rows if row] or [
            (node.text, block.box)
        ]
        found = [(each, box) for text, box in lines if len(text) < 200 for each in _LABELLED.finditer(text)]
        if len(added) == len(last) and (
            len(rows) > _MOST_FOLLOWING or not (found and is_total(found[0][0]["label"]))
        ):
            if node.table or found:
                break
            continue
        for each, box in found:
            if (amount := amount_in(each["amount"])) and amount.point:
                row, number = max(*added, grid.row_count) + 1, amount.readings[amount.point]
                added[row] = Figure(number.value, number.decimals, each["amount"], block.page, block.id, box)
                labels[row] = each["label"]
    return replace(grid, columns=grid.columns | {max(grid.columns): added}, labels=labels)


def _findings(results: list[Check | Mismatch]) -> Iterator[Finding]:
    """One for each wrong figure. Where two checks fail, the figure that both suspect is the one."""
    mismatches = [result for result in results if isinstance(result, Mismatch)]
    sound = {figure for result in results if isinstance(result, Check) for figure in result.figures}
    if _are_rounded(mismatches):
        mismatches = [mismatch for mismatch in mismatches if not mismatch.is_close]
    votes = Counter(figure for mismatch in mismatches for figure in set(mismatch.suspects))
    blamed: set[Figure] = set()
    for mismatch in mismatches:
        ranks = {figure: (votes[figure], figure not in sound) for figure in mismatch.suspects}
        best = max(ranks.values(), default=None)
        likely = [figure for figure, rank in ranks.items() if rank == best] or [mismatch.result]
        if blamed.isdisjoint(likely):
            blamed.update(likely)
            first = likely[0] if len(likely) == 1 else mismatch.result
            box = union(figure.box for figure in (first, *likely) if figure.page == first.page)
            texts = tuple(dict.fromkeys(figure.text for figure in (first, *likely[:5])))
            yield Finding(
                FindingKind.WRONG_ARITHMETIC, mismatch.message, first.page, first.block, texts, box=box
            )


def _are_rounded(mismatches: list[Mismatch]) -> bool:
    """Several sums are out in the last digit, and no one figure would explain them all."""
    close = [set(mismatch.suspects) for mismatch in mismatches if mismatch.is_close]
    return len(close) > 1 and not set.intersection(*close)
