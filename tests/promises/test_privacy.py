import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import pageloom
from pageloom.export.formats import FORMATS
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.questions import Progress
from pageloom.jobs.request import Request
from pageloom.library.database import open_library
from pageloom_resources import SAMPLE
from printing import scanned, typeset
from processes import not_on_windows, run
from readings import run_job

NETWORK = re.compile(r'AF_INET|AF_PACKET|"/etc/(resolv\.conf|hosts|gai\.conf)"|io\.systemd\.Resolve')
needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")


def traced(folder, *arguments):
    """The system calls of a Python program and of all that it starts."""
    environment = os.environ | {
        "ORT_DISABLE_TELEMETRY": "0",
        "QT_QPA_PLATFORM": "offscreen",
        "LANGUAGE": "en",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    strace = [
        "strace",
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=%network,open,openat,execve",
        "-o",
        folder / "trace",
    ]
    subprocess.run([*strace, sys.executable, *arguments], env=environment, check=True)
    return (folder / "trace").read_text()


def network_calls(trace):
    return [line for line in trace.splitlines() if NETWORK.search(line)]


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


@needs_strace
def test_the_trace_shows_a_look_up_and_a_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.create_connection(('localhost', {server.getsockname()[1]}))"
        calls = "\n".join(network_calls(traced(tmp_path, "-c", script)))
    assert "/etc/hosts" in calls and "connect(" in calls


@needs_strace
def test_conversion_and_every_export_stay_off_the_network(tmp_path):
    pdf = typeset('<p>See <a href="https://example.org/">our site</a> for the terms.</p>')
    scanned(pdf, clip=(60, 80, 400, 130)).save(tmp_path / "scan.pdf")
    command = (
        "convert",
        SAMPLE,
        tmp_path / "scan.pdf",
        "-o",
        tmp_path / "out",
        "--to",
        ",".join(FORMATS),
        "--keep",
    )
    trace = traced(tmp_path, "-m", "pageloom", *command)
    assert "det.onnx" in trace and "layout.npz" in trace  # so the workers were traced, with their networks
    assert network_calls(trace) == []


@needs_strace
def test_a_window_session_stays_off_the_network(tmp_path):
    trace = traced(tmp_path, __file__, tmp_path)
    assert (tmp_path / "sample.docx").exists()
    assert network_calls(trace) == []


def test_telemetry_is_off_before_onnxruntime_loads_and_no_socket_is_opened(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("""
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0].startswith("onnxruntime"):
        print("telemetry off:", os.environ["ORT_DISABLE_TELEMETRY"], flush=True)
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(9)
sys.addaudithook(watch)
""")
    scanned(typeset("<p>Paid in full.</p>"), clip=(60, 80, 400, 130)).save(scan := tmp_path / "scan.pdf")
    options = ("-o", tmp_path / "out", "--to", ",".join(FORMATS))
    command = [sys.executable, "-m", "pageloom", "convert", SAMPLE, scan, *options]
    environment = os.environ | {
        "ORT_DISABLE_TELEMETRY": "0",
        "PYTHONPATH": str(tmp_path),
    }  # for the worker too
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert set(re.findall(r"telemetry off: (\d)", done.stdout)) == {"1"}


def use_the_window(folder):
    from PySide6.QtWidgets import QApplication

    from driving import Person

    application, person = QApplication([]), Person()
    person.drop(SAMPLE)
    person.wait_for_state("sample.pdf")
    person.open("sample.pdf")
    person.click_heading("1.2 Harvest")
    person.press("Tab", "Alt+2", "Alt+3")
    person.export(folder, "docx", "html", "pdf")
    person.wait_for_export()
    person.leave()
    application.quit()


@not_on_windows
def test_files_are_private_until_they_are_results(sample, tmp_path, home, monkeypatch):
    modes, fsync = {}, os.fsync

    def look(descriptor):
        hidden = [*home.iterdir(), *tmp_path.rglob("*.part")]
        modes.update({path.suffix: path.stat().st_mode & 0o077 for path in hidden})
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", look)
    with open_library() as db:
        db.table("entries").count_where()  # which makes the log
        (result,) = pageloom.save(sample, tmp_path)
    assert modes == dict.fromkeys([".sqlite", ".sqlite-wal", ".sqlite-shm", ".part"], 0)
    (tmp_path / "usual").touch()
    assert result.stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_neither_password_nor_text_is_stored_or_printed(tmp_path, home, capfd):
    typeset("<p>The merger is marmalade.</p>").save(tmp_path / "a.pdf", encryption=5, user_pw="gooseberry")
    attempts = [("--password", "gooseberry", "--keep"), ("--password", "gooseberries", "--again")]
    printed = "".join(
        run("convert", tmp_path / "a.pdf", "-o", tmp_path, *options).output for options in attempts
    )
    assert not re.search("gooseberr|marmalade", printed + "".join(capfd.readouterr()))
    assert b"gooseberr" not in stored_bytes(home) and b"marmalade" in stored_bytes(home)
    with open_library():  # as an open window does, which keeps the write-ahead log in being
        run("search", "marmalade")
        run("library", "remove", "a.pdf")
        assert b"marmalade" not in stored_bytes(home)


@pytest.mark.parametrize("sequel", ["convert", "clean"])
def test_what_an_interrupted_conversion_left_is_erased(letter, home, tmp_path, sequel):
    def interrupt(event):
        if event == Progress(1, 1):
            raise KeyboardInterrupt

    with open_library():
        with pytest.raises(KeyboardInterrupt):
            run_job(Job.of(letter, tmp_path), Request(), listen=interrupt)
        assert b"marmalade" in stored_bytes(home)
        run(*(("convert", letter, "-o", tmp_path) if sequel == "convert" else ("library", "clean")))
        assert b"marmalade" not in stored_bytes(home)


if __name__ == "__main__":
    use_the_window(Path(sys.argv[1]))
