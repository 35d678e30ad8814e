"""The part of a page that is read again when the user draws a box."""

from pageloom.document.assemble import Proof
from pageloom.document.correcting import is_cut_by
from pageloom.document.geometry import Box, union


def snapped(proof: Proof, page: int, box: Box) -> Box:
    """Grown to hold every block of text that it cuts, so that no half of one is lost or doubled."""
    blocks = [proof.galley.blocks[name] for name in proof.galley.on_page[page]]
    while (grown := union([box, *(block.box for block in blocks if is_cut_by(block, box))])) != box:
        box = grown
    return box
