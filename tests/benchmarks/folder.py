"""A folder of 500 mixed files: undisturbed, killed twice midway, and run again.

python tests/benchmarks/folder.py
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from printing import PROSE, endless, photograph, typeset

FORMATS = "md,json,docx,xlsx,html,pdf,chunks"


def fill(folder):
    for number in range(500):
        path = folder / f"team {number % 7}" / f"file-{number}.pdf"
        path.parent.mkdir(parents=True, exist_ok=True)
        pdf = typeset(
            *(
                f"<h2>{page} File {number}</h2><p>{PROSE}</p>"
                for page in range(1, 13 if number % 50 == 1 else 2)
            )
        )
        if number % 200 == 99:
            endless().save(path)
        elif number % 100 == 43:  # beside a PDF of the same name
            photograph(pdf[0], clip=(60, 80, 540, 220)).save(path.with_name(f"file-{number - 7}.png"))
        elif number % 25 == 10:
            path.write_bytes(pdf.tobytes()[: 20 * number if number % 2 else 0])
        elif number % 25 == 20:
            pdf.save(path, encryption=5, user_pw="locked")
        elif number % 50 == 30:
            path.with_name(f"~${path.name}" if number % 100 == 30 else f"{path.stem}.docx").write_text(
                "other"
            )
        else:
            pdf.save(path)


def convert(scratch, name, kill_after=None):
    command = [
        sys.executable,
        "-m",
        "pageloom",
        "convert",
        scratch / "in",
        "-o",
        scratch / name,
        "--to",
        FORMATS,
        "--timeout",
        "20",
    ]
    environment, start = os.environ | {"PAGELOOM_HOME": str(scratch / f"{name}-home")}, time.monotonic()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            process.wait(kill_after)
        except subprocess.TimeoutExpired:
            process.kill()
    return time.monotonic() - start


def outcomes(folder):
    with (folder / "pageloom-report.csv").open(encoding="utf-8-sig", newline="") as file:
        counts = Counter(row["outcome"] for row in csv.DictReader(file))
    return f"{counts.total()} outcomes: {dict(counts)}"


def outputs(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".csv"
    }


def main(scratch):
    fill(scratch / "in")
    first = convert(scratch, "calm")
    print(f"Undisturbed: {first:.0f} s, {outcomes(scratch / 'calm')}")
    again = convert(scratch, "calm")
    print(f"Again: {again:.1f} s, {again / first:.1%} of the first, {outcomes(scratch / 'calm')}")
    for kill_after in (0.3 * first, 0.3 * first, None):
        convert(scratch, "killed", kill_after)
    calm, killed = outputs(scratch / "calm"), outputs(scratch / "killed")
    differing = [path for path in calm.keys() | killed.keys() if calm.get(path) != killed.get(path)]
    print(
        f"Killed twice: {len(differing)} of {len(calm)} files differ, {outcomes(scratch / 'killed')}",
        *differing[:5],
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
