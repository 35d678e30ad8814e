"""A model that answers from a script, and a document with the answers that good models would give."""

import os
import re
import time

import pymupdf

from pageloom.inference import progress
from pageloom.inference.protocol import Reply, Stop, Token
from pageloom.inference.runtime import BatchRuntime
from printing import draw_table, write_lines

DEVICE = os.environ.get("PAGELOOM_TEST_DEVICE", "cpu")  # or "cuda", for the tests of the tiny models
ON_GPU = DEVICE == "cuda"


class ScriptedModel:
    """`script` maps a request to its text, or to its text and stop reason. Tokens are three characters."""

    identity, batch_size = "scripted", 2

    def __init__(self, script, is_fast=True):
        self.script, self.is_fast, self.exchanges = script, is_fast, []

    def generate(self, requests):
        return [self._reply(request) for request in requests]

    def _reply(self, request):
        answer = self.script(request)
        text, stop = (answer, Stop.END) if isinstance(answer, str) else answer
        reply = Reply()
        for start in range(0, len(text), 3):
            if reply.stop is None:
                reply.add(Token(text[start : start + 3], 0.99), request)
        reply.stop = reply.stop or stop
        self.exchanges.append((request, reply.text))
        return reply


def in_turn(*answers):
    remaining = iter(answers)
    return lambda request: next(remaining)


def items_in(request):
    """The content of each line of one of Popo's prompts, with its id."""
    return {
        content: int(number)
        for number, content in re.findall(r"<\|id\|>(\d+).*<\|content\|>(.*)", request.prompt)
    }


def notebook():
    """Three small pages. Every heading is set alike, so that only a model can tell their levels."""
    pdf = pymupdf.open()
    first, second, third = (pdf.new_page(width=260, height=260).number for _ in range(3))

    def heading(page, text, y):
        write_lines(pdf[page], [text], x=20, y=y, size=14, font="hebo")

    heading(first, "Orchard", 50)
    pdf[first].draw_circle((130, 100), 36, fill=(0.8, 0.1, 0.1))
    write_lines(pdf[first], ["Figure 1: An apple"], x=90, y=152, size=9)
    lines = [
        "The trees stand in rows, and each row has n2 of them,",
        "all of which were planted in the spring of 1998 by the",
    ]
    write_lines(pdf[first], lines, x=20, y=195, size=10)
    write_lines(pdf[second], ["first tenants of the farm."], x=20, y=56, size=10)
    heading(second, "Yields", 95)
    draw_table(
        pdf[second],
        [["Row", "Crates"], ["North", "120"], ["Middle", "95"], ["South", "143"]],
        [20, 130, 240],
        y=125,
    )
    draw_table(pdf[third], [["Row", "Crates"], ["Hedge", "18"]], [20, 130, 240], y=46)
    heading(third, "Meadow", 130)
    write_lines(pdf[third], ["It is mown twice a year."], x=20, y=152, size=10)
    return pdf


NOTEBOOK_PAGES = (
    '# Orchard\n\n<img src="images/bbox_360_245_640_525.jpg" />\n\nFigure 1: An apple\n\n'
    "The trees stand in rows, and each row has $n^{2}$ of them, all of which were planted in the spring of 1993 by the",
    "first tenants of the farm.\n\n## Yields\n\n<table border=1><tr><td>Row</td><td>Crates</td></tr><tr><td>North</td>"
    "<td>120</td></tr><tr><td>Middle</td><td>95</td></tr><tr><td>South</td><td>143</td></tr></table>",
    "<table><tr><td>Row</td><td>Crates</td></tr><tr><td>Hedge</td><td>18</td></tr></table>\n\n"
    "### Meadow\n\nIt is mown twice a year.",
)
NOTEBOOK_MARKDOWN = """# Orchard

![Figure](PICTURE)

Figure 1: An apple

The trees stand in rows, and each row has $n^{2}$ of them, all of which were planted in the spring of 1998 by the \
first tenants of the farm.

## Yields

| Row | Crates |
| --- | --- |
| North | 120 |
| Middle | 95 |
| South | 143 |
| Hedge | 18 |

# Meadow

It is mown twice a year.
"""


def notebook_structure(request):
    ids = items_in(request)
    if "Title Level" in request.prompt:
        return "\n".join(
            f"<|id|>{number}<|level|>{1 + (title in ('Yields', '1.1 Background'))}"
            for title, number in ids.items()
        )
    if "Truncation" in request.prompt:
        return "<|src_id|>{}<|tgt_id|>{}".format(*ids.values())
    if "Correlation" in request.prompt:
        return "<|src_id|>2<|tgt_id|>1\n<|src_id|>1<|tgt_id|>0"
    return "[0, 0]"


def without_picture_names(markdown):
    return re.sub(r"(?<=!\[Figure\]\()[^)]+", "PICTURE", markdown)


class Performer(BatchRuntime):
    """A runtime that answers with its process and how often it has been asked, or misbehaves."""

    def __init__(self, manner):
        self._manner, self._asked = manner, 0

    def decode(self, requests, is_unwanted):
        self._asked += 1
        if self._manner == "counts":
            time.sleep(0.5)
            return [Reply(text=f"{request.prompt} of {len(requests)}", stop=Stop.END) for request in requests]
        if self._manner == "crashes":
            os._exit(3)
        while self._manner == "sticks":
            time.sleep(1)
        for _ in range(25 * (self._manner == "crawls")):
            progress.advance()
            time.sleep(0.1 * (not is_unwanted()))
        return [Reply(text=f"{os.getpid()} {self._asked}", stop=Stop.END) for _ in requests]

    def close(self):
        pass


class Drafting(BatchRuntime):
    """A runtime that agrees with the built-in result, and writes in a file when it is loaded and asked."""

    def __init__(self, name, log):
        self._name, self._log = name, log
        self._note("load")

    def _note(self, event):
        with self._log.open("a") as file:
            file.write(f"{event} {self._name}\n")

    def decode(self, requests, is_unwanted):
        for _ in requests:
            self._note("ask")
        return [Reply(text=request.draft, stop=Stop.END) for request in requests]

    def close(self):
        pass
