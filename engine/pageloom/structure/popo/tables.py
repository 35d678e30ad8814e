"""Table joins by Popo."""

from collections.abc import Iterator, Mapping, Sequence

from pageloom.document.model.findings import Answer, Question
from pageloom.document.model.structure import Structure, TableJoin
from pageloom.document.model.table import repeated_rows
from pageloom.document.model.text import is_number
from pageloom.inference.protocol import Request
from pageloom.messages import Code
from pageloom.structure.candidates import TablePair, table_candidates
from pageloom.structure.context import Context
from pageloom.structure.popo import table_wire
from pageloom.structure.popo.asking import POPO, Asker, Scope, usable_text
from pageloom.structure.popo.auditing import failing_tables
from pageloom.structure.popo.wire import UnusableReplyError


def join_tables(context: Context, ruled: Structure, asker: Asker) -> list[TableJoin]:
    by_rules = {join.lower: join for join in ruled.table_joins}
    pairs = [pair for pair in table_candidates(context) if pair.lower.id in by_rules or _could_match(pair)]
    failing = failing_tables(context, ruled.table_joins) if pairs else set()
    if asker.scope is Scope.DOUBTS:
        doubted = failing | {finding.block for finding in ruled.findings}
        pairs = [pair for pair in pairs if pair.lower.id in doubted or _may_lack_its_head(pair, by_rules)]
    asker.breaks |= {pair.lower.id for pair in pairs}
    answers = dict(_answers(pairs, by_rules, asker))
    if asker.scope is Scope.UNAIDED:
        return list(filter(None, answers.values()))
    differing = [
        pair
        for pair in pairs
        if pair.lower.id in answers
        and _in_words(answers[pair.lower.id]) != _in_words(by_rules.get(pair.lower.id))
    ]
    spoilt = (
        failing_tables(context, list(filter(None, (by_rules | answers).values()))) if differing else set()
    )
    for pair in differing:
        parts, earlier = {pair.upper.id, pair.lower.id}, by_rules.get(pair.lower.id)
        if parts & spoilt and not parts & failing:
            del answers[pair.lower.id]
            asker.note_fallback(Code.JOINING_TABLE(), Code.REPLY_FAILS_AUDIT(), pair.lower)
            continue
        answer = Answer(Question.TABLE_ABOVE, *((earlier.upper, earlier.cut_columns) if earlier else ()))
        popo, rules = _in_words(answers[pair.lower.id]), _in_words(earlier)
        asker.note_disagreement(pair.lower, Code.THIS_TABLE(), popo, rules, answer)
    joins = by_rules | answers
    return [join for block in context.body if (join := joins.get(block.id))]


def _answers(
    pairs: Sequence[TablePair], by_rules: Mapping[str, TableJoin], asker: Asker
) -> Iterator[tuple[str, TableJoin | None]]:
    """By the lower table, for each usable reply."""
    repeats = [
        by_rules[p.lower.id].repeated_rows if p.lower.id in by_rules else repeated_rows(*p.grids)
        for p in pairs
    ]
    requests = (
        Request(
            table_wire.prompt(*pair.grids, repeated),
            max_tokens=48 + 4 * pair.grids[0].column_count,
            grammar=table_wire.GRAMMAR,
        )
        for pair, repeated in zip(pairs, repeats, strict=True)
    )
    for pair, repeated, reply in zip(pairs, repeats, asker.replies(requests), strict=False):
        try:
            cells = table_wire.parse(usable_text(reply))
        except UnusableReplyError as error:
            asker.note_fallback(Code.JOINING_TABLE(), error.message, pair.lower)
            continue
        cut = _cut_columns(pair, repeated, cells or [])
        join = TableJoin(pair.upper.id, pair.lower.id, POPO, repeated, cut)
        yield pair.lower.id, None if cells is None else join


def _may_lack_its_head(pair: TablePair, by_rules: Mapping[str, TableJoin]) -> bool:
    """It fits the table before and has no header of its own, yet the rules kept it apart."""
    return pair.lower.id not in by_rules and not pair.grids[1].header_rows


def _could_match(pair: TablePair) -> bool:
    upper, lower = pair.grids
    narrow, wide = sorted((pair.upper.box.width, pair.lower.box.width))
    edges_match = len(upper.visible_in(upper.row_count - 1)) == len(lower.visible_in(0))
    return narrow > 0.9 * wide and (upper.column_count == lower.column_count or edges_match)


def _cut_columns(pair: TablePair, repeated: int, answers: list[bool]) -> tuple[int, ...]:
    upper, lower = pair.grids
    above, below = upper.visible_in(upper.row_count - 1), lower.visible_in(repeated)
    if not len(above) == len(below) == len(answers):
        return ()
    cut = [(top, rest) for top, rest, is_cut in zip(above, below, answers, strict=True) if is_cut]
    # Whatever the model says, two complete numbers are two rows.
    return (
        ()
        if any(is_number(top.text) and is_number(rest.text) for top, rest in cut)
        else tuple(r.column for _, r in cut if r.spans)
    )


def _in_words(join: TableJoin | None) -> str:
    if join is None:
        return Code.NEW_TABLE()
    columns = ", ".join(str(column + 1) for column in join.cut_columns)
    return Code.TABLE_CONTINUED_CUT(columns=columns) if columns else Code.TABLE_CONTINUED()
