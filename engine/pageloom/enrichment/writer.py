"""Summaries written by an instruction model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from pageloom.document.model.text import DIGITS
from pageloom.document.model.tree import Document, Summary
from pageloom.enrichment.summaries import LONGEST, all_subjects
from pageloom.inference.protocol import Model, Needs, Reply, Request, Stop

NEEDS = Needs(
    context_size=4096, working_memory=1_000_000_000, request_memory=650_000_000, quantization="Q8_0"
)
BY_MODEL = "model"

_PROMPT = "{text}\n\nSummarise the text above in one short sentence, in its own language."
_MOST_SHOWN = 2400  # characters, which fit the context in any script
_WHOLE_SENTENCES = re.compile(r".*(?:[.!?](?=\s)|[。！？])", re.DOTALL)


@dataclass(frozen=True)
class SummaryWriter:
    model: Model

    def write(self, document: Document) -> Iterator[tuple[str, Summary]]:
        """By key, for each long text that has none yet. Where the model fails, the extract stands."""
        wanted = (
            s for s in all_subjects(document) if len(s.text) > LONGEST and s.key not in document.summaries
        )
        subjects = iter(sorted(wanted, key=lambda subject: subject.text))
        while batch := list(islice(subjects, self.model.batch_size)):
            requests = [Request(_PROMPT.format(text=s.text[:_MOST_SHOWN]), max_tokens=96) for s in batch]
            for subject, reply in zip(batch, self.model.generate(requests), strict=True):
                text = _finished(reply)
                # A summary may leave a number out, but must not bring one of its own.
                if text and set(DIGITS.findall(text)) <= set(DIGITS.findall(subject.text)):
                    yield subject.key, Summary(text, BY_MODEL)


def _finished(reply: Reply) -> str:
    whole = _WHOLE_SENTENCES.match(reply.text) if reply.stop is Stop.LENGTH else None
    return " ".join((reply.text if reply.stop is Stop.END else whole[0] if whole else "").split())
