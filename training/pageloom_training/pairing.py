"""Finds another tool's result for an original, by its name."""

import glob
from pathlib import Path

from pageloom.errors import InputError
from pageloom.reading.imports.recognise import read_result

# The best first: MinerU's model file has its paragraphs still on their own pages.
_NAMES = (
    "{}_model.json",
    "{}_middle.json",
    "{}_content_list.json",
    "{}_0_res.json",
    "{}_res.json",
    "{}.json",
    "{}/middle_json.json",
)


def result_for(stem: str, results: Path) -> Path:
    refusal = f"{results} has no result for {stem}"
    for path in (path for name in _NAMES for path in sorted(results.rglob(name.format(glob.escape(stem))))):
        try:
            read_result(path)
        except InputError as error:
            refusal = f"{path}: {error}"
        else:
            return path
    raise InputError(refusal)
