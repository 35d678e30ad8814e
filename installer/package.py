"""Freezes the installed Pageloom and packs it for this system. build.py runs this in its own environment."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from encoder import compile_stand_in
from freeze import freeze
from pageloom.home import models_folder
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import catalogue

HERE = Path(__file__).resolve().parent


def run(*command: str | Path, **environment: str) -> None:
    subprocess.run(command, check=True, env=os.environ | environment)


def for_linux(work: Path, stem: Path) -> None:
    bundle, root = work / "frozen" / "pageloom", work / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(bundle, root / "opt/pageloom", symlinks=True)
    for source, target in (
        (HERE / "linux/pageloom.desktop", "applications/pageloom.desktop"),
        (HERE / "linux/convert-in-dolphin.desktop", "kio/servicemenus/pageloom.desktop"),
        (work / "icons/pageloom.svg", "icons/hicolor/scalable/apps/pageloom.svg"),
        (work / "icons/pageloom.png", "icons/hicolor/512x512/apps/pageloom.png"),
        (bundle / "_internal/NOTICES.txt", "doc/pageloom/copyright"),
    ):
        (root / "usr/share" / target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, root / "usr/share" / target)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/pageloom").symlink_to("/opt/pageloom/pageloom")
    control = (
        (HERE / "linux/control")
        .read_text("utf-8")
        .format(
            version=version("pageloom"),
            architecture=subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip(),
            kilobytes=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
            libc=platform.libc_ver()[1],
        )
    )
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(control, "utf-8")
    run("chmod", "-R", "u=rwX,go=rX", root)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z3", "--build", root, f"{stem}.deb")
    run(
        "tar",
        "--owner=0",
        "--group=0",
        "-C",
        bundle.parent,
        "-cJf",
        f"{stem}.tar.xz",
        bundle.name,
        XZ_OPT="-3 -T0",
    )


def for_windows(work: Path, stem: Path) -> None:
    values = {
        "BUNDLE": work / "frozen" / "pageloom",
        "OUTPUT": f"{stem}-setup.exe",
        "VERSION": version("pageloom"),
    }
    values["ICON"] = work / "icons" / "pageloom.ico"
    run(
        "makensis",
        "-INPUTCHARSET",
        "UTF8",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "windows" / "pageloom.nsi",
    )


def for_macos(work: Path, stem: Path) -> None:
    shutil.rmtree(disk := work / "disk", ignore_errors=True)
    shutil.copytree(work / "frozen" / "Pageloom.app", disk / "Pageloom.app", symlinks=True)
    (disk / "Applications").symlink_to("/Applications")
    run(
        "hdiutil",
        "create",
        "-ov",
        "-volname",
        "Pageloom",
        "-format",
        "ULMO",
        "-srcfolder",
        disk,
        f"{stem}.dmg",
    )


def pack_models(target: Path) -> None:
    """As GGUF, which is all that the bundle runs, with the checksums that importing them verifies."""
    names = [name for name in catalogue() if "gguf" in store.manifests(name)]
    if not names:
        sys.exit("No model is installed as GGUF; run 'pageloom models download --format gguf' first.")
    shutil.rmtree(target, ignore_errors=True)
    for name in names:
        if damaged := store.damaged_files(name, lambda *progress: None):
            sys.exit(f"{damaged[0]} is damaged; install the model again.")
        shutil.copytree(models_folder() / name / "gguf", target / name / "gguf")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("work", "dist", "name"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--models", action="store_true")
    options = parser.parse_args()
    work, system = options.work, platform.system()
    options.dist.mkdir(exist_ok=True)
    if options.models:
        pack_models(options.dist / "pageloom-models")
    compile_stand_in(work)
    freeze(work)
    pack = {"Linux": for_linux, "Windows": for_windows, "Darwin": for_macos}[system]
    pack(
        work,
        options.dist / f"{options.name}-{system.replace('Darwin', 'macos')}-{platform.machine()}".lower(),
    )


if __name__ == "__main__":
    main()
