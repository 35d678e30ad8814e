# Two programs over one set of libraries: the command line, and the window without a console.
import plistlib
import sys
from importlib.metadata import version
from pathlib import Path

sys.path.insert(0, SPECPATH)
import contents
import cuda
from notices import notices_for

here, work = Path(SPECPATH), Path(sys.argv[1])
icon = {"win32": work / "icons/pageloom.ico", "darwin": work / "icons/pageloom.icns"}.get(sys.platform)

found = Analysis(
    [str(here / "launch.py")],
    binaries=contents.llama_libraries(),
    datas=contents.data_files(),
    hiddenimports=contents.hidden_imports(),
    excludes=contents.LEFT_OUT,
    # python-docx finds its templates by way of its own source folders, and our fingerprints hash the source.
    module_collection_mode={"docx": "pyz+py", "pageloom": "pyz+py"},
)
files = contents.without_encoder(contents.wanted(found.binaries + found.datas), work)
notices = work / "NOTICES.txt"
others = [cuda.licence(cuda.toolkit())] if contents.has_cuda() else []
notices.write_text(notices_for((entry[1] for entry in files + found.pure + found.scripts), others), "utf-8")
files.append((notices.name, str(notices), "DATA"))

code = PYZ(found.pure)
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon and str(icon))
    for name, console in (("pageloom-window", False), ("pageloom", True))
]
bundle = COLLECT(*programs, files, name="pageloom")

if sys.platform == "darwin":
    BUNDLE(
        bundle,
        name="Pageloom.app",
        icon=str(icon),
        bundle_identifier="app.pageloom.Pageloom",
        version=version("pageloom"),
        info_plist=plistlib.loads((here / "macos/Info.plist").read_bytes()),
    )
