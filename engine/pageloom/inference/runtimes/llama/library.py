"""llama.cpp's shared libraries: their back ends, their log and their handles."""

import ctypes
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeAlias

import llama_cpp as llama
from llama_cpp import _ctypes_extensions as libraries
from llama_cpp import mtmd_cpp as mtmd

from pageloom.errors import ModelError
from pageloom.inference.gpu import Gpu
from pageloom.inference.protocol import OutOfMemoryError
from pageloom.messages import Code

Handle: TypeAlias = Any

_DISCRETE, _INTEGRATED = 1, 2  # ggml's types of device
_ERROR_LEVEL = 4
_errors: list[str] = []


def _log(level: int, text: bytes, user_data: int) -> None:
    """Nothing is printed: debug lines quote the prompt."""
    if level == _ERROR_LEVEL:
        _errors[:] = [*_errors[:2], text.decode("utf-8", "replace").strip()]


_LOG = llama.llama_log_callback(_log)
llama.llama_log_set(_LOG, None)
mtmd.mtmd_helper_log_set(_LOG, None)
_LIBRARIES = Path(llama.__file__).parent / "lib"
# Elsewhere, those names are copies of the files that llama.cpp uses, which only its own handle reaches.
_ggml, _ggml_base = (
    libraries.load_shared_library(name if sys.platform == "win32" else "llama", _LIBRARIES)
    for name in ("ggml", "ggml-base")
)
if not _ggml.ggml_backend_dev_count():  # a portable build; left alone, it would search the current folder
    _ggml.ggml_backend_load_all_from_path(os.fsencode(_LIBRARIES))
llama.llama_backend_init()


def find_gpu() -> Gpu | None:
    """The one that llama.cpp would use first, under CUDA, Vulkan or Metal."""
    _ggml.ggml_backend_dev_by_type.restype = ctypes.c_void_p
    _ggml_base.ggml_backend_dev_description.restype = ctypes.c_char_p
    for kind in (_DISCRETE, _INTEGRATED):
        if device := ctypes.c_void_p(_ggml.ggml_backend_dev_by_type(kind)):
            free, total = ctypes.c_size_t(), ctypes.c_size_t()
            _ggml_base.ggml_backend_dev_memory(device, ctypes.byref(free), ctypes.byref(total))
            name = _ggml_base.ggml_backend_dev_description(device).decode("utf-8", "replace")
            return Gpu(name, free.value, kind == _INTEGRATED)
    return None


def failure(what: str) -> ModelError:
    detail = "; ".join(_errors)
    _errors.clear()
    kind = OutOfMemoryError if re.search("alloc|out ?of ?(device)?memory", detail, re.I) else ModelError
    return kind(
        Code.RUNTIME_FAILED(runtime="llama.cpp", detail=f"could not {what}" + f": {detail}" * bool(detail))
    )


def own(owner: ExitStack, handle: Handle, free: Handle, what: str) -> Handle:
    if not handle:
        raise failure(what)
    owner.callback(free, handle)
    return handle
