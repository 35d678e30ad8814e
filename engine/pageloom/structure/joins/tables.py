"""Whether a table goes on overleaf, which header rows repeat, and which cells the break cut."""

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.labels import LIST_MARKER
from pageloom.document.model.reading import Block
from pageloom.document.model.structure import TableJoin
from pageloom.document.model.styles import style_of
from pageloom.document.model.table import Cell, Table, are_bold, has_amounts, repeated_rows
from pageloom.document.model.text import CJK, ends_sentence, is_number
from pageloom.messages import Code
from pageloom.structure.candidates import TablePair, table_candidates
from pageloom.structure.context import RULES, Context


def join_tables(context: Context) -> tuple[list[TableJoin], list[Finding]]:
    joins, findings = [], []
    heads: dict[str, Table] = {}  # the first part of the chain to which a table belongs
    for pair in table_candidates(context):
        upper, lower = pair.grids
        head = heads.get(pair.upper.id, upper)
        repeated = max(repeated_rows(head, lower), repeated_rows(upper, lower))
        if not _is_same_table(pair, head, repeated):
            continue
        heads[pair.lower.id] = head
        cut = _cut_columns(pair, repeated, context)
        joins.append(TableJoin(pair.upper.id, pair.lower.id, RULES, repeated, cut))
        if cut or upper.column_count != lower.column_count:
            message = Code.ROW_REJOINED() if cut else Code.COLUMNS_DIFFER()
            findings.append(Finding(FindingKind.UNCERTAIN_JOIN, message, pair.lower.page, pair.lower.id))
    return joins, findings


def _is_same_table(pair: TablePair, head: Table, repeated: int) -> bool:
    upper, lower = pair.grids
    same_count = upper.column_count == lower.column_count
    if pair.marked_continued:
        return same_count or bool(repeated)
    widths = sorted((pair.upper.box.width, pair.lower.box.width))
    # A table that stops well short of the foot had no need of a new page, unless its next row is tall.
    next_row = max(
        (cell.box.height for cell in lower.visible_in(min(repeated, lower.row_count - 1))), default=0
    )
    if pair.upper.box.bottom + next_row < 0.7 or widths[0] < (0.6 if repeated else 0.8) * widths[1]:
        return False
    if repeated:
        return abs(upper.column_count - lower.column_count) <= 1
    return not _has_own_header(head, lower) and _columns_line_up(pair.upper, pair.lower, same_count)


def _has_own_header(head: Table, lower: Table) -> bool:
    first, *rest = lower.rows()
    titles = [cell for cell in first if cell.spans]
    if len(titles) < 2 or (has_amounts(first[1:]) and not lower.header_rows):
        return False
    if are_bold(titles) and rest and not are_bold([cell for row in rest for cell in row]):
        return not has_amounts(first) or all(cell.text.isdigit() for cell in titles[1:])
    # Words at the top of columns that hold amounts in both tables.
    worded = [
        cell.column for cell in titles if cell.column and not is_number(cell.text) and len(cell.text) > 3
    ]
    return (
        sum(_holds_amounts(head, column) and _holds_amounts(lower, column) for column in worded)
        >= len(titles) / 2
    )


def _holds_amounts(table: Table, column: int) -> bool:
    texts = [cell.text for cell in table.cells if cell.column == column and cell.row and cell.spans]
    return bool(texts) and sum(map(is_number, texts)) > 0.7 * len(texts)


def _columns_line_up(upper: Block, lower: Block, same_count: bool) -> bool:
    ours, theirs = sorted((_dividers(upper), _dividers(lower)), key=len)
    tolerance = 0.07 if same_count else 0.012
    matching = sum(any(abs(x - y) < tolerance for y in theirs) for x in ours)
    # A column that is empty on one page is not found there, and moves the divider beside it.
    needed = 0.6 * len(ours) if same_count else len(ours) - (len(ours) > 2)
    return matching >= needed and len(ours) >= 0.65 * len(theirs)


def _dividers(block: Block) -> list[float]:
    """From the table's left edge, since facing pages have different margins."""
    assert block.table
    return list(
        {cell.column: cell.box.left - block.box.left for cell in block.table.cells if cell.column}.values()
    )


def _cut_columns(pair: TablePair, repeated: int, context: Context) -> tuple[int, ...]:
    upper, lower = pair.grids
    if (
        repeated >= lower.row_count
        or upper.column_count != lower.column_count
        or upper.row_count <= upper.header_rows
    ):
        return ()
    above = {(cell.column, cell.column_span): cell for cell in upper.visible_in(upper.row_count - 1)}
    below = lower.visible_in(repeated)
    if [(cell.column, cell.column_span) for cell in below] != list(above):
        return ()
    filled = [(above[cell.column, cell.column_span], cell) for cell in below if cell.spans]
    if any(is_number(top.text) and is_number(rest.text) for top, rest in filled):
        return ()
    em = style_of(pair.upper).size / context.pages[pair.upper.page].width
    texts = [(top, rest) for top, rest in filled if top.spans]
    if any(is_number(top.text) for top, _ in texts):
        return ()
    keys = [row[0] for row in upper.rows()[upper.header_rows :] if row]
    lacks_key = not below[0].spans and all(cell.spans and not cell.column for cell in keys)
    has_gaps = any(above[cell.column, cell.column_span].spans for cell in below if not cell.spans)
    running_on = [_runs_on(top, rest, upper, em) for top, rest in texts]
    is_cut = lacks_key or (any(running_on) if has_gaps else bool(texts) and all(running_on))
    return tuple(rest.column for _, rest in filled) if is_cut else ()


def _runs_on(top: Cell, rest: Cell, table: Table, em: float) -> bool:
    if ends_sentence(top.text) or LIST_MARKER.match(rest.text) or rest.text[-1] in ":：":
        return False
    if CJK.match(rest.text):  # no capitals to go by, but the line above must have been full
        per_line = top.box.width / em
        alone = len(rest.text) < 0.5 * per_line
        return alone and len(top.text) > 0.75 * per_line
    column = [cell.text for cell in table.cells if cell.column == top.column and cell.spans]
    return rest.text[0].islower() and sum(text[0].islower() for text in column) < 0.3 * len(column)
