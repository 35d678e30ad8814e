"""The two tables of a TrueType file that the standard has rules for."""

from collections.abc import Mapping

from pageloom.export.pdf.archive.objects import require

_LEAST_UNITS = 500  # to an em, below which a width cannot be given closely enough


def _number(program: bytes, at: int, size: int = 2) -> int:
    return int.from_bytes(program[at : at + size])


def _entry(program: bytes, table: bytes) -> int:
    """Where the directory has it: its name, checksum, start and length, of four bytes each."""
    entries = [at for at in range(12, 12 + 16 * _number(program, 4), 16) if program.startswith(table, at)]
    require(entries)
    return entries[0]


def _start(program: bytes, table: bytes) -> int:
    return _number(program, _entry(program, table) + 8, 4)


def character_tables(program: bytes) -> list[tuple[int, int]]:
    """The platform and encoding of each."""
    start = _start(program, b"cmap")
    records = range(start + 4, start + 4 + 8 * _number(program, start + 2), 8)
    return [(_number(program, at), _number(program, at + 2)) for at in records]


def with_widths(program: bytes, widths: Mapping[int, float], em: int) -> bytes:
    """`widths` are by glyph, in `em` to an em."""
    units = _number(program, _start(program, b"head") + 18)
    count_at, glyphs = _start(program, b"hhea") + 34, _number(program, _start(program, b"maxp") + 4)
    count, start = _number(program, count_at), _start(program, b"hmtx")
    require(units >= _LEAST_UNITS and 0 < count <= glyphs and max(widths) < glyphs)
    table = bytearray()
    for glyph in range(glyphs):  # those beyond `count` share the last width, and now get their own
        width = _number(program, start + 4 * min(glyph, count - 1))
        width = round(widths[glyph] * units / em) if glyph in widths else width
        bearing = _number(program, start + (4 * glyph + 2 if glyph < count else 2 * (count + glyph)))
        require(0 <= width < 2**16)
        table += width.to_bytes(2) + bearing.to_bytes(2)
    changed = bytearray(program)
    if count < glyphs:  # it has grown, and so moves to the end
        changed += bytes(-len(changed) % 4)
        start = len(changed)
    changed[start : start + len(table)] = table
    changed[count_at : count_at + 2] = glyphs.to_bytes(2)
    entry = _entry(program, b"hmtx")
    changed[entry + 8 : entry + 16] = start.to_bytes(4) + len(table).to_bytes(4)
    return bytes(changed)
