"""Makes the training pages, in batches that each follow from the seed and their number."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from pageloom.cores import usable_cores
from pageloom_training.layout.example import save_examples
from pageloom_training.layout.labelling import example_of
from pageloom_training.layout.printing.programs import by_chromium, by_libreoffice
from pageloom_training.synthetic.browser import chromium

BATCH = 200  # documents
_PRINTED_TOGETHER = 20
_OFFICE_EVERY = 7  # batches


def generate(folder: Path, documents: int, seed: int) -> Iterator[Path]:
    """Batches that are there already are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    sizes = [min(BATCH, documents - start) for start in range(0, documents, BATCH)]
    with ProcessPoolExecutor(usable_cores(), get_context("spawn")) as pool:
        yield from pool.map(partial(make_batch, folder, seed), range(len(sizes)), sizes)


def make_batch(folder: Path, seed: int, number: int, size: int) -> Path:
    path = folder / f"{seed}-{number:04}-{size}.xz"
    if path.exists():
        return path
    if number % _OFFICE_EVERY == 1:
        examples = [example_of(*printed) for printed in by_libreoffice(path.stem, size)]
    else:
        with chromium() as browser:
            examples = [
                example_of(*printed)
                for start in range(0, size, _PRINTED_TOGETHER)
                for printed in by_chromium(
                    browser, f"{path.stem}/{start}", min(_PRINTED_TOGETHER, size - start)
                )
            ]
    save_examples([example for example in examples if example], path)
    return path
