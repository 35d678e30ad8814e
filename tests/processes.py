"""Runs the command line, and finds its workers."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from click.testing import CliRunner

from pageloom.cli.main import main

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@contextmanager
def start(*arguments):
    command = [sys.executable, "-m", "pageloom", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def crash_working_child(parent):
    """As a wrong address in native code would. Returns what the system calls that."""
    busiest = busiest_child(parent)
    if sys.platform != "win32":
        busiest.send_signal(signal.SIGSEGV)
        return "Segmentation fault"
    import _winapi

    for child in psutil.Process(parent).children():  # Wine does not tell which is busy
        _winapi.TerminateProcess(
            _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, child.pid), 0xC0000005
        )
    return "status 0xC0000005"


def busiest_child(parent=None):
    def used(child):
        return sum(child.cpu_times()[:2])

    before = {child: used(child) for child in psutil.Process(parent).children()}
    time.sleep(0.5)
    return max(before, key=lambda child: used(child) - before[child])
