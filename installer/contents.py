"""What goes into the bundle beyond what PyInstaller finds, and what stays out."""

import re
from importlib.metadata import distribution
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

_OURS = ("pageloom", "pageloom_desktop", "pageloom_resources")
_LAYOUT_NETWORKS = ("feature_imf1.onnx", "layout_rf2.4.1+imf1.*", "table_grid_model_v4_ep.onnx")
_LIBRARY = re.compile(r"\.(so(\.\d+)?|dll|dylib)$")
_UNWANTED = re.compile(
    # Newer graphics drivers and font settings need the system's own.
    r"^lib(stdc\+\+|gcc_s|fontconfig|freetype|cuda)\.so"
    r"|PySide6/.*(Qml|Quick|Pdf|VirtualKeyboard|[Ee]gl[Ff][Ss]|libqvnc|libqgtk3|linuxfb|/tls/|/networkinformation/|/generic/)"
    r"|PySide6/.*translations/(?!qtbase_(en|zh_CN))"
)

LEFT_OUT = [
    "pageloom.inference.runtimes.hugging_face", "pageloom_training", "torch", "transformers", "tkinter",
    "rapidocr.main", "rapidocr.utils", "pymupdf4llm", "onnxruntime.transformers", "PySide6.QtNetwork", "pip",
]  # fmt: skip


def hidden_imports() -> list[str]:
    """Those that are imported by name."""
    packages = (*_OURS, "huggingface_hub", "rich._unicode_data")
    found = [name for package in packages for name in collect_submodules(package) if name not in LEFT_OUT]
    return [*found, "pymupdf.layout", "rapidocr", "spellchecker", "ziamath.fonts", "ziafont.fonts"]


def data_files() -> list[tuple[str, str]]:
    wanted = {
        "pymupdf": [f"layout/resources/onnx/{name}" for name in _LAYOUT_NETWORKS] + ["layout/onnx/*.yaml"],
        "rapidocr": ["models/PP-OCRv6_*_small.onnx"],
        "spellchecker": ["resources/en.json.gz"],
        **dict.fromkeys(("pageloom_resources", "docx", "latex2mathml", "ziamath", "ziafont")),
    }
    files = [
        file for package, names in wanted.items() for file in collect_data_files(package, includes=names)
    ]
    # pip's record of where a package came from names folders of the computer that built it.
    described = (
        Path(folder) for name in ("pageloom", "llama_cpp_python") for folder, _ in copy_metadata(name)
    )
    return files + [(str(folder / "METADATA"), folder.name) for folder in described]


def llama_libraries() -> list[tuple[str, str]]:
    """Its CPU variants are installed apart, but must lie beside the rest to be found."""
    files = (file for file in distribution("llama_cpp_python").files or () if _LIBRARY.search(file.name))
    by_name = {file.name: str(file.locate()) for file in files}
    return [(path, "llama_cpp/lib") for path in by_name.values()]


def is_wanted(place: str) -> bool:
    return not _UNWANTED.search(Path(place).as_posix())
