"""What goes into the bundle beyond what PyInstaller finds, and what stays out."""

import re
from importlib.metadata import distributions
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

import cuda
from encoder import STAND_IN, encoder_name
from pageloom.fingerprint import LIBRARIES

Entry = tuple[str, str, str]  # its place in the bundle, its source, and its kind

_OURS = ("pageloom", "pageloom_desktop", "pageloom_resources")
_LIBRARY = re.compile(r"\.(so(\.\d+)?|dll|dylib)$")
_UNWANTED = re.compile(
    # Newer graphics drivers and font settings need the system's own.
    r"^lib(stdc\+\+|gcc_s|fontconfig|freetype|mvec|cuda|vulkan)\.so|^(nvcuda|vulkan-1)\.dll"
    r"|PySide6/.*(Qml|Quick|Pdf|VirtualKeyboard|[Ee]gl[Ff][Ss]|libqvnc|libqgtk3|linuxfb|/tls/|/networkinformation/|/generic/)"
    r"|mupdf-devel|pymupdf/layout/|opencv_videoio_ffmpeg|opengl32sw"
    r"|^libQt6EglF|Qt6Network|PySide6/.*translations/(?!qtbase_(en|zh_CN))"
)

LEFT_OUT = [
    "pageloom.inference.runtimes.hugging_face", "pageloom_training", "torch", "transformers", "tkinter",
    "readline", "pymupdf4llm", "pymupdf.layout", "onnxruntime.transformers",
    "PySide6.QtNetwork", "pip", "hf_xet",
]  # fmt: skip


def hidden_imports() -> list[str]:
    """Those that are imported by name."""
    packages = (*_OURS, "huggingface_hub", "rich._unicode_data")
    found = [name for package in packages for name in collect_submodules(package) if name not in LEFT_OUT]
    return [*found, "ziamath.fonts", "ziafont.fonts"]


def data_files() -> list[tuple[str, str]]:
    packages = ("pageloom_resources", "docx", "latex2mathml", "ziamath", "ziafont")
    files = [file for package in packages for file in collect_data_files(package)]
    # pip's record of where a package came from names folders of the computer that built it.
    versioned = {name for names in LIBRARIES.values() for name in names if any(distributions(name=name))}
    described = (
        Path(folder) for name in ("pageloom", *sorted(versioned)) for folder, _ in copy_metadata(name)
    )
    return files + [(str(folder / "METADATA"), folder.name) for folder in described]


def llama_libraries() -> list[tuple[str, str]]:
    """Its CPU variants are installed apart, but must lie beside the rest to be found."""
    libraries = [(path, "llama_cpp/lib") for path in _llama_files().values()]
    return libraries + [(str(path), ".") for path in (cuda.libraries(cuda.toolkit()) if has_cuda() else ())]


def has_cuda() -> bool:
    return any("ggml-cuda" in name for name in _llama_files())


def _llama_files() -> dict[str, str]:
    files = (file for package in distributions(name="llama_cpp_python") for file in package.files or ())
    return {file.name: str(file.locate()) for file in files if _LIBRARY.search(file.name)}


def without_encoder(entries: list[Entry], work: Path) -> list[Entry]:
    name, stand_in = encoder_name(), str(work / STAND_IN)
    return [
        (place, stand_in if Path(place).name == name and kind != "SYMLINK" else source, kind)
        for place, source, kind in entries
    ]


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
