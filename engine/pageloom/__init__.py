"""Pageloom turns PDFs and scans into structured documents without anything leaving the computer."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# onnxruntime and huggingface_hub read these when they are imported. Child processes inherit them.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
os.environ["USE_HUB_KERNELS"] = "0"  # or transformers downloads and runs code whenever it loads onto a GPU

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.tree import Document, Node
from pageloom.errors import (
    InputError,
    LibraryError,
    ModelError,
    OutputError,
    PageloomError,
    PasswordError,
    UsageError,
)
from pageloom.export_options import ExportOptions

if TYPE_CHECKING:
    from pageloom.jobs.api import convert, save, save_workbook, to_json, to_markdown
    from pageloom.jobs.request import Models

__all__ = [
    "Block",
    "Document",
    "ExportOptions",
    "Finding",
    "FindingKind",
    "InputError",
    "Kind",
    "LibraryError",
    "ModelError",
    "Models",
    "Node",
    "OutputError",
    "PageloomError",
    "PasswordError",
    "UsageError",
    "convert",
    "save",
    "save_workbook",
    "to_json",
    "to_markdown",
]  # fmt: skip


def __getattr__(name: str) -> Any:  # noqa: ANN401
    """The pipeline takes most of a second to import, which `pageloom --help` need not pay."""
    if name in __all__:
        return getattr(import_module("pageloom.jobs.api"), name)
    raise AttributeError(f"module 'pageloom' has no attribute {name!r}")
