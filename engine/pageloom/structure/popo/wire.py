"""Popo's three subtasks with an image: their prompts, reply grammars and replies."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from pageloom.document.model.reading import Block
from pageloom.errors import PageloomError
from pageloom.messages import Code

TITLES = "Title Level Analysis"
TRUNCATION = "Truncation Detection"
ASSOCIATION = "Image-Text Correlation Analysis"
NOT_A_TITLE = -1
# These fix only the form. One that listed the ids would turn a wrong answer into an allowed one.
_LINES = 'root ::= (line ("\\n" line)* "\\n"?)?\nid ::= [0-9]{1,6}\nline ::= '
LEVEL_GRAMMAR = _LINES + '"<|id|>" id "<|level|>" ("-1" | [0-9]{1,2})'
LINK_GRAMMAR = _LINES + '"<|src_id|>" id "<|tgt_id|>" id | "<|from|>" id "<|to|>" id'

_TERMINATOR = re.compile("[.。?!？！¿¡؟ฯ۔:：;；…]")
_LEVEL_LINE = re.compile(r"<\|id\|>\s*([0-9]{1,9})\s*<\|level\|>\s*(-1|[0-9]{1,2})")
_LINK_LINE = re.compile(r"<\|(?:src_id|from)\|>\s*([0-9]{1,9})\s*<\|(?:tgt_id|to)\|>\s*([0-9]{1,9})")


class UnusableReplyError(PageloomError):
    pass


@dataclass(frozen=True)
class PromptLine:
    """One line of a prompt. `number` is the block's place among all the document's, from 0."""

    number: int
    block: Block
    content: str
    type: str = ""

    @property
    def line(self) -> str:
        box = self.block.box
        place = " ".join(
            str(int(round(value * 1000, 6))) for value in (box.top, box.left, box.bottom, box.right)
        )
        kind = f"<|type|>{self.type}" if self.type else ""
        return f"<|id|>{self.number}{kind}<|page|>{self.block.page}<|box|>{place}<|content|>{self.content}"


def cleaned(text: str) -> str:
    """On one line, and unable to pose as a marker or a control token."""
    return " ".join(text.split()).replace("<|", "< |")


def opening(text: str) -> str:
    return cleaned(text)[:50]


def head_and_tail(text: str) -> str:
    text = cleaned(text)
    first = _TERMINATOR.search(text)
    head = text[: first.end()] if first else text
    tail = next((piece.strip() for piece in reversed(_TERMINATOR.split(text)) if piece.strip()), head)
    content = head if head == tail else f"{head} ... {tail}"
    return content if len(content) <= 103 else f"{content[:50]}...{content[-50:]}"


def prompt(task: str, items: Iterable[PromptLine]) -> str:
    # The model was trained with this literal "<image>" after the real one.
    return f"<image>\n{task}: " + "\n".join(item.line for item in items)


def level_reply(levels: Mapping[int, int]) -> str:
    return "\n".join(f"<|id|>{number}<|level|>{level}" for number, level in levels.items())


def link_reply(links: Iterable[tuple[int, int]]) -> str:
    return "\n".join(f"<|src_id|>{source}<|tgt_id|>{target}" for source, target in links)


def parse_levels(reply: str, asked: Collection[int]) -> dict[int, int]:
    """A title that the reply leaves out is no title, unless a line that was skipped may have been for it."""
    pairs, has_strays = _parse(reply, _LEVEL_LINE)
    levels = dict(known := [(number, level) for number, level in pairs if number in asked])
    if pairs and not known:
        raise UnusableReplyError(Code.REPLY_WRONG_BLOCK())
    if len(levels) < len(set(known)):
        raise UnusableReplyError(Code.REPLY_TWO_LEVELS())
    if len(levels) < len(asked) / 2:
        raise UnusableReplyError(Code.REPLY_TOO_FEW())
    from_one = 0 in levels.values()  # the model may count from 0
    levels = {number: level + from_one if level >= 0 else NOT_A_TITLE for number, level in levels.items()}
    return levels if has_strays or known != pairs else dict.fromkeys(asked, NOT_A_TITLE) | levels


def parse_links(reply: str, asked: Collection[int]) -> list[tuple[int, int]]:
    """Those from a block that was asked about. Their targets may be any."""
    links, _ = _parse(reply, _LINK_LINE)
    if links and not any(source in asked and target in asked for source, target in links):
        raise UnusableReplyError(Code.REPLY_WRONG_BLOCK())
    return [(source, target) for source, target in links if source in asked]


def _parse(reply: str, pattern: re.Pattern[str]) -> tuple[list[tuple[int, int]], bool]:
    """And whether any line was skipped, as the reference skips them."""
    matches = [pattern.fullmatch(line.strip()) for line in reply.splitlines() if line.strip()]
    if matches and not any(matches):
        raise UnusableReplyError(Code.REPLY_MALFORMED())
    return [(int(found[1]), int(found[2])) for found in matches if found], not all(matches)
