"""200 kills at random moments. It stops at the first that damages anything.

python tests/benchmarks/kills.py
"""

import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from killing import kill_repeatedly

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PAGELOOM_HOME"] = home = str(Path(scratch) / "home")
        counts, edits = kill_repeatedly(Path(scratch), home, 200)
    print(
        f"Killed {dict(counts)}. The library and every output were whole each time, with all {edits} confirmed edits."
    )
