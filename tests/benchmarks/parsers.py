"""How the time of each parser grows when its worst inputs are made eight times as long.

python tests/benchmarks/parsers.py
"""

import json
import random
import sys
import tempfile
import time
from pathlib import Path

from pageloom.reading.imports.reader import ImportReader

sys.path.insert(0, str(Path(__file__).parents[1]))

from fuzzing import PARSERS

SHORT, GROWTH = 6000, 8  # characters, times


def imported(text):
    """As many short blocks, and as one long one."""
    blocks = [
        {"type": "text", "text": text[n : n + 20], "page_idx": n // 2000} for n in range(0, len(text), 20)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "a_content_list.json"
        path.write_text(json.dumps([*blocks, {"type": "text", "text": text, "page_idx": 0}]))
        source = (reader := ImportReader(path)).blank_source()
        return list(reader.read(source, range(1, source.page_count + 1)))


def seconds(parse, opening, unit, length):
    text, start = opening + unit * (length // len(unit)), time.process_time()
    parse(text)
    return time.process_time() - start


for name, (parse, fragments) in (
    PARSERS | {"imports": (imported, ["word ", "$", "a\n", "<", "\\(", "1. "])}
).items():
    chance = random.Random(0)
    shapes = [("", fragment) for fragment in fragments]
    shapes += [(chance.choice(fragments), "".join(chance.choices(fragments, k=2))) for _ in fragments]
    results = []
    for shape in shapes:
        short, long = (seconds(parse, *shape, length) for length in (SHORT, SHORT * GROWTH))
        results.append((round(long / max(short, 0.01), 1), round(long, 2), shape))  # less is noise
    print(
        f"{name}: the steepest (times as long, seconds, input)",
        *sorted(results, reverse=True)[:3],
        sep="\n  ",
        flush=True,
    )
