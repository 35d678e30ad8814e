"""Fills a table's columns with a header, rows, sections and totals."""

from dataclasses import dataclass, field
from itertools import count

from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.table_columns import (
    Column,
    Design,
    accounts,
    catalogue,
    checklist,
    descriptions,
    figures,
    ledger,
    line_items,
    one_column,
    pairs,
    records,
    statements,
    strip,
    sums,
)


@dataclass
class Entry:
    text: str
    row: int
    column: int
    tall: int = 1
    wide: int = 1
    indent: int = 0  # steps


@dataclass
class TableContent:
    columns: list[Column]
    entries: list[Entry] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)  # each is a header, body, section, sum, total or note

    def add_row(self, kind: str, texts: list[str], indent: int = 0) -> None:
        """The first text takes the columns for which there is none."""
        row, spare = len(self.rows), len(self.columns) - len(texts)
        self.entries.append(Entry(texts[0], row, 0, wide=spare + 1, indent=indent))
        self.entries += [Entry(text, row, column) for column, text in enumerate(texts[1:], spare + 1)]
        self.rows.append(kind)


def content_of(author: Author, design: Design, room: int, length: int, is_grid: bool) -> TableContent:
    table = TableContent(design(author, room))
    headless: dict[Design, float] = {
        pairs: 0.85,
        sums: 0.9,
        accounts: 0.15,
        statements: 0,
        strip: 0,
        checklist: 0,
        one_column: 0,
        catalogue: 0,
    }
    if not author.chance(headless.get(design, 0.08)):
        _add_header(author, table, design)
    _add_body(author, table, design, length)
    width, words = len(table.columns), author.words
    if design is line_items and author.chance(0.2):
        for _ in range(author.rng.randint(1, 8)):
            table.add_row("body", [""] * width)
    if design is line_items and author.chance(0.65):
        colon, start = words.colon * author.chance(0.3), max(width - author.pick(2, 2, 2, 3, 4), 0)
        for _ in range(author.rng.randint(1, 5)):
            row, label = len(table.rows), words.title(1, author.pick(1, 3), author.case) + colon
            table.entries += [Entry("", row, column) for column in range(start)]
            table.entries.append(Entry(label, row, start, wide=width - 1 - start))
            table.entries.append(Entry(table.columns[-1].maker(), row, width - 1))
            table.rows.append("total")
    elif design in (ledger, figures, accounts, records) and author.chance(0.3):
        totals = [c.maker() if c.align == "right" or design is figures else "" for c in table.columns[1:]]
        totals = (
            totals[next((n for n, text in enumerate(totals) if text), 0) :] if author.chance(0.5) else totals
        )
        table.add_row("sum", [words.title(1, 2), *totals])
    if width > 2 and is_grid and author.chance(0.12):
        table.add_row("note", [f"{words.note}{words.colon} {words.prose(1, 2)}"])
    return table


def _add_header(author: Author, table: TableContent, design: Design) -> None:
    words, width = author.words, len(table.columns)
    most, years = author.pick(1, 1, 2, 2, 3, 6), count(author.rng.randint(1995, 2030))
    has_years = design in (figures, accounts) and author.chance(0.35)
    unit = author.pick("", "", "", "", "\n(%)", " (kg)", "\n$’000")
    names = [
        str(next(years))
        if has_years and n
        else words.title(1, most, author.case) + unit * (column.align != "left")
        for n, column in enumerate(table.columns)
    ]
    names[0] = "" if design in (figures, accounts) and author.chance(0.4) else names[0]
    if author.chance(0.02):
        table.add_row("header", [words.title(2, 7, author.case)])
    tiers = (
        author.pick(1, 1, 1, 2)
        if width > 2 and author.chance(0.45 if design in (figures, accounts) else 0.1)
        else 0
    )
    top, step = len(table.rows), author.pick(2, 2, 3, 4, width)
    start, is_merged, covered = author.pick(1, 1, 1, 2, 3) if width > 4 else 1, author.chance(0.6), set[int]()
    while tiers and start < width - 1:
        wide = min(step if author.chance(0.8) else author.pick(1, 2, 3), width - start)
        if wide > 1:
            covered.update(range(start, start + wide))
            table.entries.append(Entry(words.title(1, wide + 1, author.case), top, start, wide=wide))
            halves = (
                ((start, wide // 2), (start + wide // 2, wide - wide // 2)) if wide > 3 else ((start, wide),)
            )
            table.entries += [Entry(words.title(1, 2), top + 1, a, wide=b) for a, b in halves if tiers > 1]
        start += wide
    tiers *= bool(covered)
    for column, name in enumerate(names):
        if column in covered or not is_merged:
            table.entries += [Entry("", top + tier, column) for tier in range(tiers) if column not in covered]
            table.entries.append(Entry(name, top + tiers, column))
        else:
            table.entries.append(Entry(name, top, column, tall=tiers + 1))
    table.rows += ["header"] * (tiers + 1)
    if author.chance(0.04):
        table.add_row("header", [f"({n + 1})" for n in range(width)])


def _add_body(author: Author, table: TableContent, design: Design, length: int) -> None:
    words, width = author.words, len(table.columns)
    sections = (
        author.pick(0.1, 0.25)
        if author.chance(0.5 if design in (accounts, statements) else 0.15) and width > 1
        else 0
    )
    spans_sections, is_indented = author.chance(0.55), author.chance(0.6)
    has_groups = design in (figures, records, descriptions) and width > 2 and author.chance(0.16)
    merges_groups, stubs = author.chance(0.7), author.pick(1, 1, 2) if width > 3 else 1
    left = [0] * stubs * has_groups  # rows that the open group in each of the first columns has to go
    merged = author.pick(0, 0, 0, 0, 0, 0, 0.04) if design is not sums else 0
    for index in range(length):
        if not any(left) and author.chance(sections * (3 if index == 0 else 1)):
            name = words.title(1, 6 if spans_sections else 3, author.case) + words.colon * author.chance(0.2)
            table.add_row("section", [name] if spans_sections else [name, *[""] * (width - 1)])
        texts: list[str] = []
        for n, column in enumerate(table.columns):
            is_filled = not texts[n - 1] if column.filled < 0 else author.chance(column.filled)
            texts.append(column.maker() if is_filled else "")
        is_sum = bool(sections) and design is accounts and author.chance(0.15)
        indent = author.pick(1, 1, 1, 2) * bool(sections and is_indented and not is_sum)
        table.add_row("sum" if is_sum else "body", texts, indent)
        entries = table.entries[-width:]
        for n, entry in enumerate(entries[: len(left)]):
            if left[n]:
                entry.text = ""
                table.entries.remove(entry) if merges_groups else None
            else:
                left[n] = min(
                    author.rng.randint(1, author.pick(2, 4, 9)), left[0] + 1 if n else length - index
                )
                entry.tall = left[n] if merges_groups else 1
            left[n] -= 1
        if not left and width > 2 and author.chance(merged):
            entries[-2].wide, entries[-2].text = 2, words.title(2, 5)
            table.entries.pop()
