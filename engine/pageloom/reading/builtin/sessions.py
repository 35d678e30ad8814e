"""How the reader's networks are run."""

from typing import Any


def session_options(threads: int) -> Any:  # noqa: ANN401
    from onnxruntime import SessionOptions

    options = SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.enable_mem_pattern = False  # no two inputs have the same size
    # Waiting threads would take the cores from the processes that read the other pages.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options
