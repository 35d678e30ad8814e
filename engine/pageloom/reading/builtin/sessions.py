"""How the reader's networks are run."""

from functools import cache
from typing import Any


def session_options(threads: int) -> Any:  # noqa: ANN401
    from onnxruntime import SessionOptions

    _make_arena()
    options = SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.enable_mem_pattern = False  # no two inputs have the same size
    options.add_session_config_entry("session.use_env_allocators", "1")
    # Waiting threads would take the cores from the processes that read the other pages.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


@cache
def _make_arena() -> None:
    """One pool of memory for all the networks. Otherwise each keeps as much as it ever needed."""
    import onnxruntime as ort

    memory = ort.OrtMemoryInfo("Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT)
    ort.create_and_register_allocator(memory, ort.OrtArenaCfg({}))
