import hashlib
import os
import re
import shutil
import socket
import socketserver
from dataclasses import replace
from threading import Thread
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from huggingface_hub import close_session, constants

from pageloom.cli.main import main
from pageloom.inference.files import store
from pageloom.inference.files.catalogue import File, catalogue
from serving import serving

REVISION = "af75342" + "0" * 33
WEIGHTS = bytes(range(256)) * 40
CONFIG = b'{"model_type": "qwen3_vl"}'


def models(*arguments):
    return CliRunner().invoke(main, ["models", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def hub(monkeypatch):
    """Serves one repository, under any name."""
    state = SimpleNamespace(
        files={"model.safetensors": WEIGHTS, "config.json": CONFIG, "modeling.py": b"evil"}, asked=[]
    )

    def respond(request):
        assert "authorization" not in request.headers
        state.asked.append((request.path, request.headers.get("range")))
        if "/commits/" in request.path:
            commit = {"authors": [], "date": "2026-05-01T00:00:00.000Z", "title": "", "message": ""}
            request.send_json([commit | {"id": "f" * 40}, commit | {"id": REVISION}])
        elif "/tree/" in request.path:
            request.send_json(
                [
                    {"type": "file", "path": name, "size": len(data), "oid": "0"}
                    for name, data in state.files.items()
                ]
            )
        else:
            start = int(re.search(r"\d+", request.headers.get("range", "0"))[0])
            data = state.files[request.path.rpartition("/")[2]][start:]
            request.begin(206 if start else 200, content_length=len(data))
            request.wfile.write(data)

    monkeypatch.setenv("HF_TOKEN", "hf_for_something_else")
    with serving(respond) as address:
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        yield state


@pytest.fixture
def published(monkeypatch):
    entry = catalogue()["popo"]
    files = tuple(
        File(n, len(d), hashlib.sha256(d).hexdigest())
        for n, d in (("model.safetensors", WEIGHTS), ("config.json", CONFIG))
    )
    monkeypatch.setitem(
        catalogue(),
        "popo",
        replace(entry, releases=(replace(entry.releases[0], revision=REVISION, files=files),)),
    )


def download():
    return models("download", "popo", "--format", "safetensors")


def test_catalogue_pins_ovis_in_full():
    for release in catalogue()["ovis"].releases:
        assert len(release.revision) == 40
        assert {len(file.sha256) for file in release.files} == {64}


def test_without_published_checksums_they_are_recorded_and_that_is_said(hub):
    result = download()
    assert "No checksums are published" in result.output
    assert [path.name for path in store.installed("popo").safetensors.paths] == [
        "config.json",
        "model.safetensors",
    ]
    fetched = [path.partition("/resolve/")[2] for path, _ in hub.asked if "/resolve/" in path]
    assert fetched == [f"{REVISION}/model.safetensors", f"{REVISION}/config.json"]
    assert "checksums recorded on this computer" in models("list").output


def test_interrupted_download_resumes(hub, published):
    (store.staging_folder("popo", "safetensors") / "model.safetensors").write_bytes(WEIGHTS[:4000])
    assert store.installed("popo") is None
    assert download().exit_code == 0
    assert [start for _, start in hub.asked] == ["bytes=4000-", None]
    assert "popo: intact" in models("verify").output
    download()
    assert len(hub.asked) == 2


def test_wrong_checksum_installs_nothing(hub, published):
    hub.files["model.safetensors"] = WEIGHTS[::-1]
    result = download()
    assert (result.exit_code, "wrong checksum" in result.output, store.installed("popo")) == (1, True, None)
    hub.files["model.safetensors"] = WEIGHTS
    assert download().exit_code == 0


def test_full_disk_is_noticed_first(hub, published, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10))
    assert ("are free" in download().output, hub.asked) == (True, [])


@pytest.mark.parametrize(("shards", "bytes_each"), [(2, 4_440_000_000), (4, 4_440_000_000)])
def test_the_size_is_the_hubs_and_the_conversion_needs_the_same_room(hub, monkeypatch, shards, bytes_each):
    class Shard:
        def __len__(self):
            return bytes_each

    hub.files = {f"model-{n}.safetensors": Shard() for n in range(shards)} | {"copy.gguf": Shard()}
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10))
    size, said = shards * bytes_each, models("download", "popo", "--format", "gguf").output
    assert f"{size / 1e9:.1f} GB to download; it takes {size / 1e9 + 4.2:.1f} GB of disk" in said
    least, most = catalogue()["popo"].download_sizes([["gguf"]])
    assert 0.99 * least < size < most


def test_a_download_passes_a_socks_proxy(hub, published, monkeypatch):
    passed = []

    class Proxy(socketserver.StreamRequestHandler):
        def handle(self):
            self.rfile.read(self.rfile.read(2)[1])
            self.wfile.write(b"\5\0")
            passed.append(port := int.from_bytes(self.rfile.read(10)[-2:]))
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(("127.0.0.1", port)) as onward:
                onward.sendall(self.request.recv(65536))
                while data := onward.recv(65536):
                    self.wfile.write(data)

    with socketserver.TCPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        close_session()
        try:
            assert (download().exit_code, len(passed)) == (0, 2)
        finally:
            close_session()
            proxy.shutdown()


def test_carry_to_another_computer_verify_and_remove(hub, home, tmp_path):
    download()
    shutil.copytree(home / "models", tmp_path / "stick")
    assert (models("remove", "popo").output, store.installed("popo")) == ("popo: removed\n", None)
    assert models("import", tmp_path / "stick", "--format", "safetensors").exit_code == 0
    (home / "models" / "popo" / "safetensors" / "model.safetensors").write_bytes(WEIGHTS[::-1])
    result = models("verify")
    assert (result.exit_code, "model.safetensors is missing or changed" in result.output) == (1, True)


def test_import_refuses_a_damaged_copy(hub, home, tmp_path):
    download()
    shutil.copytree(home / "models", tmp_path / "stick")
    (tmp_path / "stick" / "popo" / "safetensors" / "model.safetensors").write_bytes(WEIGHTS[:-1])
    assert "does not match its checksum" in models("import", tmp_path / "stick").output
    assert "popo: intact" in models("verify").output


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"model.safetensors": b"", "config.json": b'{"model_type": "bert"}'},
            "neither OvisOCR2 nor MinerU-Popo",
        ),
        ({"model.gguf": b"GGUF"}, "lacks the projector"),
        ({"model.gguf": b"<html>", "mmproj.gguf": b""}, "not a GGUF file"),
        ({"model.safetensors": b"cut", "config.json": CONFIG}, "could not be converted"),
        (
            {
                "a.safetensors": b"",
                "config.json": CONFIG,
                "model.safetensors.index.json": b'{"weight_map": {"w": "b.safetensors"}}',
            },
            "lacks b.safetensors",
        ),
    ],
)
def test_import_names_what_is_wrong(tmp_path, files, cause):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = models("import", tmp_path, "--format", "gguf")
    assert (result.exit_code, cause in result.output) == (1, True)
