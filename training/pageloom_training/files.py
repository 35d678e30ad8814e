"""JSON files that are whole or absent."""

import json
from pathlib import Path
from typing import TypeVar

import msgspec

from pageloom.errors import InputError

Value = TypeVar("Value")


def write_json(path: Path, value: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".{path.name}.part")
    part.write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=1))
    part.replace(path)


def read_json(path: Path, kind: type[Value]) -> Value:
    try:
        return msgspec.convert(json.loads(path.read_bytes()), kind)
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
