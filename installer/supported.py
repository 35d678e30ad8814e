"""Has `pip install` refuse a system for which our libraries have no build, rather than compile them."""

import platform
import sysconfig

SUPPORTED = (
    "Windows 10 or 11 on x86-64, macOS 14 or later on Apple silicon, or Linux with glibc 2.28 or later"
)
_OLDEST = {  # by system and processor
    ("Windows", "win-amd64"): (10,),
    ("Darwin", "arm64"): (14,),
    ("glibc", "x86_64"): (2, 28),
    ("glibc", "aarch64"): (2, 28),
}


def is_supported(system: str, processor: str, version: str) -> bool:
    oldest = _OLDEST.get((system, processor))
    return oldest is not None and tuple(map(int, version.split(".")[:2])) >= oldest


def this_system() -> tuple[str, str, str]:
    match platform.system():
        case "Windows":  # an x86-64 Python also runs on ARM, by emulation
            return "Windows", sysconfig.get_platform(), platform.version()
        case "Darwin":
            return "Darwin", platform.machine(), platform.mac_ver()[0]
    library, version = platform.libc_ver()
    return library or platform.system(), platform.machine(), version


def get_build_hook() -> type:
    from hatchling.builders.hooks.plugin.interface import BuildHookInterface

    if not is_supported(*(system := this_system())):
        raise SystemExit(f"Pageloom needs {SUPPORTED}. This is {' '.join(system)}.")
    return type("Nothing", (BuildHookInterface,), {})
