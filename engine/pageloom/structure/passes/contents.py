"""Entries of a table of contents, which look like the headings that they list."""

from pageloom.document.model.labels import CONTENTS_TITLE, PAGE_AT_END
from pageloom.document.model.numbering import title_key
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import Relabel
from pageloom.structure.context import RULES, Context

_TEXT = (Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.CAPTION)


def find_contents_entries(context: Context) -> list[Relabel]:
    """Readers know the entries that have dot leaders. The others name something that comes later."""
    last_seen = {
        title_key(block.text): index for index, block in enumerate(context.body) if block.kind in _TEXT
    }
    relabels = []
    strays = None  # blocks since the last entry, or None outside a contents list
    listed: set[str] = set()
    for index, block in enumerate(context.body):
        title = title_key(PAGE_AT_END.sub("", block.text))
        if block.kind is Kind.CONTENTS_ENTRY or CONTENTS_TITLE.fullmatch(block.text.strip(" :")):
            strays = 0
            listed.add(title)
        elif strays is not None and block.kind in _TEXT:
            numbered = PAGE_AT_END.search(block.text) is not None
            ahead = last_seen.get(title, -1) > index and (numbered or title not in listed)
            if len(block.text) < 200 and (ahead or (numbered and _precedes_entry(context.body, index))):
                relabels.append(Relabel(block.id, Kind.CONTENTS_ENTRY, RULES))
                listed.add(title)
                strays = 0
            else:
                strays = strays + 1 if strays < 2 and title not in listed and len(block.text) < 200 else None
    return relabels


def _precedes_entry(blocks: list[Block], index: int) -> bool:
    after = blocks[index + 1 : index + 2]
    return any(block.kind is Kind.CONTENTS_ENTRY or PAGE_AT_END.search(block.text) for block in after)
