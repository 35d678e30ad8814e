"""What goes into the bundle beyond what PyInstaller finds, and what stays out."""

import re
from importlib.metadata import distribution, distributions
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from pageloom.fingerprint import LIBRARIES
from pageloom_desktop.services.language import LANGUAGES

Entry = tuple[str, str, str]  # its place in the bundle, its source, and its kind

_OURS = ("pageloom", "pageloom_desktop", "pageloom_resources")
_LIBRARY = re.compile(r"\.(so(\.\d+)?|dll|dylib)$")
_UNWANTED = re.compile(
    # Newer graphics drivers and font settings need the system's own.
    r"^lib(stdc\+\+|gcc_s|fontconfig|freetype|cuda)\.so"
    r"|PySide6/.*(Qml|Quick|Pdf|VirtualKeyboard|[Ee]gl[Ff][Ss]|libqvnc|libqgtk3|linuxfb|/tls/|/networkinformation/|/generic/)"
    r"|mupdf-devel"
    r"|^libQt6EglF|PySide6/.*translations/(?!qtbase_(en|zh_CN))"
)

LEFT_OUT = [
    "pageloom.inference.runtimes.hugging_face", "pageloom_training", "torch", "transformers", "tkinter",
    "readline", "pymupdf4llm", "pymupdf.layout", "onnxruntime.transformers",
    "PySide6.QtNetwork", "pip",
]  # fmt: skip


def hidden_imports() -> list[str]:
    """Those that are imported by name."""
    packages = (*_OURS, "huggingface_hub", "rich._unicode_data")
    found = [name for package in packages for name in collect_submodules(package) if name not in LEFT_OUT]
    return [*found, "spellchecker", "ziamath.fonts", "ziafont.fonts"]


def data_files() -> list[tuple[str, str]]:
    chosen = {
        "spellchecker": [f"resources/{language}.json.gz" for language in LANGUAGES],
        **dict.fromkeys(("pageloom_resources", "docx", "latex2mathml", "ziamath", "ziafont")),
    }
    files = [
        file for package, names in chosen.items() for file in collect_data_files(package, includes=names)
    ]
    # pip's record of where a package came from names folders of the computer that built it.
    versioned = {name for names in LIBRARIES.values() for name in names if any(distributions(name=name))}
    described = (
        Path(folder) for name in ("pageloom", *sorted(versioned)) for folder, _ in copy_metadata(name)
    )
    return files + [(str(folder / "METADATA"), folder.name) for folder in described]


def llama_libraries() -> list[tuple[str, str]]:
    """Its CPU variants are installed apart, but must lie beside the rest to be found."""
    files = (file for file in distribution("llama_cpp_python").files or () if _LIBRARY.search(file.name))
    by_name = {file.name: str(file.locate()) for file in files if "common" not in file.name}
    return [(path, "llama_cpp/lib") for path in by_name.values()]


def wanted(entries: list[Entry]) -> list[Entry]:
    """Also without the system's libraries that only the unwanted files needed, such as all of GTK."""
    entries = [entry for entry in entries if not _UNWANTED.search(Path(entry[0]).as_posix())]
    spare = {
        entry[0]: entry
        for entry in entries
        if entry[2] == "BINARY" and entry[1].startswith(("/lib", "/usr/lib"))
    }
    kept = [entry for entry in entries if entry[0] not in spare or entry[0].startswith("libpython")]
    for _, source, kind in kept if spare else ():  # it grows meanwhile
        needed = get_imports(source) if kind in ("BINARY", "EXTENSION") else ()
        kept += [spare.pop(name) for name, _ in needed if name in spare]
    return kept
