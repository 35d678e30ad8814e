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
_HEADING = """Pageloom is free software under the GNU Affero General Public License, version 3 or later.
Whoever gave you this program must also offer you its source. It includes the following works.
Qt and PySide6 are used under the GNU Lesser General Public License, version 3, and may be replaced.
llama-cpp-python includes llama.cpp and ggml, copyright the ggml authors, under the MIT licence.
The OCR networks are PP-OCRv6 by the PaddlePaddle authors, quantized by us, and Tesseract's line
recognisers and word lists by the Tesseract authors, trained further by us, all under the Apache License 2.0.
"""


def notices_for(sources: Iterable[str]) -> str:
    """`sources` are the files from which the bundle is made."""
    used = {os.path.realpath(source) for source in sources}
    sections = [_python(), *_system_packages(used)]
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
    return "\n".join([f"{package.name} {package.version}", *stated, *sorted(texts)])


def _is_notice(file: Path) -> bool:
    return bool(_NOTICE.search(file.name)) and file.suffix not in (".py", ".pyc") and file.is_file()


def _python() -> str:
    library = Path(sysconfig.get_path("stdlib"))
    found = [path for folder in (library, library.parent) for path in folder.glob("LICENSE.txt")]
    return "Python\n" + "".join(path.read_text("utf-8") for path in found[:1])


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
    common = (
        Path("/usr/share/common-licenses", name) for name in ("Apache-2.0", "GPL-3", "LGPL-2.1", "LGPL-3")
    )
    for path in [*sorted(notices), *common]:
        if path.is_file():
            yield f"{path.parent.name}\n{path.read_text('utf-8', 'replace')}"
