"""A web page on which to judge a subset: some of its pictures with their boxes, beside their Markdown."""

import random
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from pageloom.export.html_inline import escape
from pageloom_training.pages.dataset import Label, Subset

_SHOWN = 30
_HEAD = """<!DOCTYPE html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<style>
body { font: 15px system-ui; margin: 2rem; }
pre { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0; }
section { display: grid; grid-template-columns: 1fr 1fr; gap: 1.5rem; align-items: start; }
div { position: relative; } img { width: 100%; display: block; outline: 1px solid #999; }
i { position: absolute; outline: 1px solid #e03030a0; }
</style>"""


def write_spot_check(subset: Subset, counts: Mapping[str, int]) -> Path:
    labels = list(subset.labels().items())
    shown = random.Random(0).sample(labels, min(_SHOWN, len(labels)))
    tally = "".join(f"<li>{escape(reason)}: {count}</li>" for reason, count in sorted(counts.items()))
    title = f"<h1>{escape(subset.folder.name)}: {len(shown)} of {len(labels)} pages</h1><ul>{tally}</ul>"
    subset.folder.mkdir(parents=True, exist_ok=True)
    (path := subset.folder / "spot-check.html").write_text(
        _HEAD + title + "".join(_section(*each) for each in shown), "utf-8"
    )
    return path


def _section(image: Path, label: Label) -> str:
    boxes = "".join(
        f'<i title="{kind}" style="inset: {b.top:.2%} {1 - b.right:.2%} {1 - b.bottom:.2%} {b.left:.2%}"></i>'
        for kind, b in label.boxes
    )
    picture = f'<div><img src="{quote(image.name)}" alt="">{boxes}</div>'
    return f"<h2>{escape(image.stem)}</h2><section>{picture}<pre>{escape(label.markdown)}</pre></section>\n"
