"""The licences of all that a bundle holds."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_LICENCES = Path(__file__).with_name("licences")  # the texts that packages name, or need, but do not bring
_WITHOUT_TEXT = {"latex2mathml", "pyside6_essentials", "shiboken6"}  # theirs are among those
_HEADING = """Pageloom is free software under the GNU Affero General Public License, version 3 or later.
Whoever gave you this program must also offer you its source. It includes the following works.
Qt and PySide6 are used under the GNU Lesser General Public License, version 3, and may be replaced.
So may libheif, libde265 and FFmpeg. The file named libx265 is an empty library, with nothing of x265.
The OCR networks are PP-OCRv6 by the PaddlePaddle authors, quantized by us, and Tesseract's line
recognisers and word lists by the Tesseract authors, trained further by us, all under the Apache License 2.0.
"""


def notices_for(sources: Iterable[str], others: Iterable[Path] = ()) -> str:
    """`sources` are the files from which the bundle is made, and `others` further notices."""
    used = {os.path.realpath(source) for source in sources}
    sections = [_python(), *_system_packages(used)]
    sections += [_section(path.stem, path) for path in (*others, *sorted(_LICENCES.iterdir()))]
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = [Path(str(file.locate())) for file in package.files or ()]
        if any(os.path.realpath(file) in used for file in files):
            sections.append(_package(package, files))
    return f"\n{'=' * 79}\n".join([_HEADING, *sections])


def _package(package: Distribution, files: list[Path]) -> str:
    facts = package.metadata
    classes = [line for line in facts.get_all("Classifier") or () if line.startswith("License")]
    stated = [*(facts.get_all("License-Expression") or facts.get_all("License") or classes)]
    texts = {file.read_text("utf-8", "replace") for file in files if _is_notice(file)}
    if not texts and package.name.lower() not in _WITHOUT_TEXT:
        raise SystemExit(f"{package.name} brings no licence. Add its text to {_LICENCES}.")
    return "\n".join([f"{package.name} {package.version}", *stated, *sorted(texts)])


def _is_notice(file: Path) -> bool:
    return (
        bool(_NOTICE.search(file.name) or "licenses" in file.parts[-3:])
        and file.suffix not in (".py", ".pyc")
        and file.is_file()
    )


def _python() -> str:
    library = Path(sysconfig.get_path("stdlib"))
    return _section(
        "Python", next(path for at in (library, library.parent) for path in at.glob("LICENSE*.txt"))
    )


def _section(title: str, file: Path) -> str:
    return f"{title}\n{file.read_text('utf-8', 'replace')}"


def _system_packages(used: set[str]) -> Iterator[str]:
    if not shutil.which("dpkg-query"):
        return
    libraries = [
        f"*/{Path(path).name}" for path in used if path.startswith(("/usr/lib", "/lib")) and ".so" in path
    ]
    owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True).stdout
    notices = (
        Path("/usr/share/doc", name, "copyright") for name in {o.split(":")[0] for o in owners.splitlines()}
    )
    yield from (_section(path.parent.name, path) for path in sorted(notices))
