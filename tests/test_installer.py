"""What can be known of the installers without building one."""

import re
from pathlib import Path

import pytest

import cuda
import supported
from pageloom.sources.files import SUFFIXES

LINUX = "lib64/libcudart.so.12", "lib64/libcublas.so.12", "lib64/libcublasLt.so.12"
WINDOWS = "bin/cudart64_12.dll", "bin/cublas64_12.dll", "bin/cublasLt64_12.dll"
WINDOWS_13 = "bin/x64/cudart64_13.dll", "bin/x64/cublas64_13.dll", "bin/x64/cublasLt64_13.dll"
UNNEEDED = "lib64/libcublas.so", "lib64/libcublas.so.12.9.1.4", "lib64/stubs/libcuda.so", "bin/cufft64_11.dll"


def toolkit_with(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


@pytest.mark.parametrize("needed", [LINUX, WINDOWS, WINDOWS_13])
def test_the_gpu_flavour_takes_cublas_and_the_runtime_once(tmp_path, needed):
    assert cuda.libraries(toolkit_with(tmp_path, *needed, *UNNEEDED)) == [tmp_path / name for name in needed]


def test_a_toolkit_without_a_library_or_its_licence_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match="lacks cublasLt"):
        cuda.libraries(toolkit_with(tmp_path, *LINUX[:2]))
    with pytest.raises(SystemExit, match="lacks EULA"):
        cuda.licence(tmp_path)


@pytest.mark.parametrize(
    ("system", "is_supported"),
    [
        (supported.this_system(), True),
        (("Windows", "win-amd64", "10.0.26100"), True),
        (("Windows", "win-arm64", "10.0.26100"), False),
        (("Windows", "win32", "10.0.19045"), False),
        (("Darwin", "arm64", "14.0"), True),
        (("Darwin", "arm64", "13.7.4"), False),
        (("Darwin", "x86_64", "15.5"), False),
        (("glibc", "x86_64", "2.17"), False),
        (("Linux", "x86_64", ""), False),
    ],
)
def test_systems_without_libraries_are_refused(system, is_supported):
    assert supported.is_supported(*system) == is_supported


def test_explorer_offers_pageloom_for_every_file_that_it_reads():
    script = (Path(supported.__file__).parent / "windows" / "pageloom.nsi").read_text("utf-8")
    assert set(re.findall(r"\$\{action\} (\.\w+)", script)) == SUFFIXES
