"""Where the frozen program starts, and each of its workers too."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    from pageloom.cli.main import main

    # The program without a console is the one that "Open with" starts, with files alone.
    opens_window = Path(sys.executable).stem == "pageloom-window"
    main(
        ["open", "--", *sys.argv[1:]] if opens_window else None,
        "pageloom",
        windows_expand_args=not opens_window,
    )
