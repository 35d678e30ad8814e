"""A real trained model of another architecture, which goes by its own chat template."""

import os
from contextlib import closing
from pathlib import Path
from threading import Event

import pytest

from pageloom.inference.files.folder import inspect_folder
from pageloom.inference.protocol import Request, Stop
from printing import photograph, typeset
from scripted import ON_GPU

FOLDER = os.environ.get("PAGELOOM_TEST_DOCUMENT_MODEL")
TEXTS = (
    "Invoice 20417 was paid in full on 12 March, by a transfer to our account.",
    "The rent of 1,250 euros is due on the first day of each month, without notice.",
)

pytestmark = pytest.mark.skipif(
    not FOLDER, reason="needs granite-docling-258M in PAGELOOM_TEST_DOCUMENT_MODEL"
)


@pytest.mark.parametrize("name", ["llama", "transformers"])
def test_it_reads_alike_in_a_batch_and_alone(name):
    from pageloom.inference.runtimes.hugging_face import TransformersRuntime
    from pageloom.inference.runtimes.llama.runtime import LlamaRuntime

    files = inspect_folder(Path(FOLDER))
    if name == "llama" and not files.gguf:
        pytest.skip("needs its GGUF and projector in that folder too")
    pages = (
        photograph(page, 72, clip=(60, 70, 572, 198)) for page in typeset(*(f"<h2>{t}</h2>" for t in TEXTS))
    )
    requests = [Request("Convert this page to docling.", page, 96, draft=TEXTS[0]) for page in pages]
    runtime = (
        LlamaRuntime(*files.gguf.paths, ON_GPU, 4096)
        if name == "llama"
        else TransformersRuntime(Path(FOLDER), ON_GPU)
    )
    with closing(runtime):
        together = runtime.generate(requests, Event())
        alone = [runtime.generate([request], Event())[0] for request in requests]
    assert [(text in reply.text, reply.stop) for text, reply in zip(TEXTS, together, strict=True)] == [
        (True, Stop.END)
    ] * 2
    assert [reply.text for reply in together] == [reply.text for reply in alone]
