"""Where the frozen program starts, and each of its workers too."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    from pageloom.cli.main import main

    arguments = sys.argv[1:]
    # The program without a console is the one that a file manager starts, with files and perhaps --convert.
    if Path(sys.executable).stem == "pageloom-window":
        converts = arguments[:1] == ["--convert"]
        arguments = ["open", *arguments[:converts], "--", *arguments[converts:]]
    main(arguments, "pageloom")
