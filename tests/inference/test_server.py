import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from threading import Barrier, Event

import httpx2
import pytest

import pageloom
from pageloom.inference.backlog import Backlog
from pageloom.inference.protocol import Request, Stop
from pageloom.inference.runtimes.server import ServerRuntime
from pageloom.reading.ovis.parse.loops import LoopWatcher
from pageloom.reading.ovis.requests import framing
from printing import findings, texts
from processes import run
from scripted import NOTEBOOK_MARKDOWN, without_picture_names
from serving import serving


def stream(request, pieces, finish="stop"):
    request.begin(content_type="text/event-stream")
    events = [{"delta": {"content": piece}, "logprobs": {"content": [{"logprob": -0.1}]}} for piece in pieces]
    for choice in events + [{"delta": {}, "finish_reason": finish}] * bool(finish):
        request.wfile.write(f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n".encode())


@contextmanager
def replaying(answer, models=({"id": "theirs"},)):
    def respond(request):
        if request.path == "/v1/models":
            request.send_json({"data": models})
        else:
            request.body = json.loads(request.rfile.read(int(request.headers["content-length"])))
            answer(request)

    with serving(respond) as address:
        yield f"{address}/v1"


def ask(answer, request=Request("A page"), count=1, cancel=None, name="", **listed):  # noqa: B008
    """The server has no trouble with the simplest request."""

    def respond(request):
        is_simplest = request.body["messages"][0]["content"][-1]["text"] == "Hello"
        stream(request, ["Hi"]) if is_simplest else answer(request)

    with replaying(respond, **listed) as address:
        runtime = ServerRuntime(address + name, silence=1, pauses=[0, 0])
        return runtime.generate([request] * count, cancel or Event())


def refuse(status, said):
    def answer(request):
        request.begin(status)
        request.wfile.write(said.encode() if isinstance(said, str) else json.dumps(said).encode())

    return answer


def test_streams_text_and_probabilities_without_a_proxy(monkeypatch):
    with serving(lambda request: request.begin(500)) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy)
        (reply,) = ask(lambda request: stream(request, ["文\u2028", request.body["model"]]))
    assert (reply.text, reply.stop, round(reply.tokens[0].probability, 2)) == (
        "文\u2028theirs",
        Stop.END,
        0.9,
    )


def test_whole_reply_is_accepted_too():
    (reply,) = ask(
        lambda request: request.send_json(
            {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}
        )
    )
    assert (reply.text, reply.stop) == ("Hi", Stop.END)


def test_requests_are_concurrent():
    everyone = Barrier(3, timeout=10)
    replies = ask(lambda request: stream(request, [str(everyone.wait())]), count=3)
    assert sorted(reply.text for reply in replies) == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (lambda request: stream(request, ["again "] * 5000), "loop"),
        (lambda request: stream(request, ["Half a"], "length"), "cut short"),
        (lambda request: stream(request, ["Half a"], None), "broke off"),
        (lambda request: time.sleep(2), "timed out"),
        (lambda request: request.begin(500), "status 500"),
        (lambda request: request.begin(503), "status 503"),
        (lambda request: request.begin(307, location="/elsewhere"), "status 307"),
        (lambda request: request.send_json({"error": "no"}), "reported an error (no)"),
        (
            refuse(400, {"error": {"message": "The image is too large."}}),
            "status 400: The image is too large.",
        ),
        (refuse(400, {"object": "error", "message": "No room " + "x " * 9000}), "status 400: No room x"),
        (refuse(422, "Not\nnow"), "status 422: Not now"),
        (lambda request: request.send_json([1]), "the server failed"),
    ],
)
def test_no_fault_passes_for_a_success(answer, fault):
    (reply,) = ask(answer, Request("A page", max_tokens=9000, watcher=LoopWatcher("")))
    assert fault in reply.fault
    assert len(reply.text) < 1000 > len(reply.fault)


def test_busy_server_is_asked_again():
    statuses, times = [429, 503], []

    def answer(request):
        times.append(time.monotonic())
        request.begin(statuses.pop(), retry_after=len(statuses)) if statuses else stream(request, ["Hi"])

    (reply,) = ask(answer)
    assert (reply.text, times[1] - times[0] >= 1) == ("Hi", True)


def test_the_next_request_starts_as_soon_as_one_ends():
    last_came = Event()

    def answer(request):
        prompt = request.body["messages"][0]["content"][0]["text"]
        if prompt == "last":
            last_came.set()
        stream(request, [str(prompt != "long" or last_came.wait(10))])

    tasks = (backlog := Backlog()).add(map(Request, ("long", "short", "last")))
    with replaying(answer) as address:
        ServerRuntime(address).serve(backlog, 2, Event())
    assert [task.reply.result().text for task in tasks] == ["True"] * 3


SEVERAL = [{"id": "other:7b"}, {"id": "team/ovis:latest"}]


@pytest.mark.parametrize("name", ["#team/ovis", "#team/ovis:latest"])
def test_a_model_is_named_after_the_address(name):
    (reply,) = ask(lambda request: stream(request, [request.body["model"]]), name=name, models=SEVERAL)
    assert reply.text == "team/ovis:latest"


@pytest.mark.parametrize(("name", "said"), [("", "end its address with #"), ("#popo", "no model “popo”")])
def test_a_missing_name_is_answered_with_the_list(name, said):
    with pytest.raises(pageloom.ModelError, match=f"{said}.* other:7b, team/ovis:latest"):
        ask(None, name=name, models=SEVERAL)


@pytest.mark.parametrize(("context", "limit"), [(8192, None), (32768, 16384)])
def test_no_more_tokens_are_asked_for_than_the_context_holds(context, limit):
    (reply,) = ask(
        lambda request: stream(request, [str(request.body.get("max_tokens"))]),
        Request("A page", max_tokens=16384),
        models=[{"id": "theirs", "max_model_len": context}],
    )
    assert reply.text == str(limit)


@pytest.mark.parametrize(
    ("status", "options"), [(400, []), (400, ["--reader", "ovis"]), (500, ["--reader", "ovis"])]
)
def test_a_server_that_refuses_everything_fails_the_file_in_its_own_words(letter, tmp_path, status, options):
    with replaying(refuse(status, {"error": {"message": "This model takes no images."}})) as address:
        result = run("convert", letter, "-o", tmp_path / "out", "--ocr-model", address, *options)
    assert (result.exit_code, "This model takes no images." in result.output) == (1, True)


def test_a_key_is_sent_only_if_one_was_given(monkeypatch):
    def key_sent():
        return ask(lambda request: stream(request, [str(request.headers["authorization"])]))[0].text

    monkeypatch.setenv("OPENAI_API_KEY", "for another")
    assert key_sent() == "None"
    monkeypatch.setenv("PAGELOOM_API_KEY", "ours")
    assert key_sent() == "Bearer ours"


def test_cancel_does_not_wait_for_the_server():
    cancel = Event()
    (reply,) = ask(lambda request: (cancel.set(), time.sleep(2)), cancel=cancel)
    assert reply.stop is Stop.CANCELLED


def test_failing_server_costs_no_page(letter):
    with replaying(lambda request: request.begin(500)) as address:
        document = pageloom.convert(letter, models=pageloom.Models(ocr_model=address))
    assert ("marmalade" in texts(document)[0], findings(document)) == (True, ["model_fallback"])


def test_wrong_address_is_an_error(letter):
    with (
        serving(lambda request: request.begin(404)) as address,
        pytest.raises(pageloom.ModelError, match="status 404"),
    ):
        pageloom.convert(letter, models=pageloom.Models(ocr_model=address))


@contextmanager
def llama_server(gguf):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = f"--host 127.0.0.1 --port {port} -c 40000 -np 2 -t 1 --image-min-tokens 1 --offline".split()
    command = ["llama-server", "-m", gguf.weights, "--mmproj", gguf.projector, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                with suppress(httpx2.HTTPError):
                    httpx2.get(f"http://127.0.0.1:{port}/health", trust_env=False).raise_for_status()
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


@pytest.mark.skipif(not shutil.which("llama-server"), reason="needs llama.cpp's llama-server")
def test_real_llama_servers_give_the_expected_tree(lesson, tiny_gguf, monkeypatch):
    monkeypatch.setattr(framing, "_FAST_BONUS", 1)  # the size at which the tiny model learnt the pages
    with llama_server(tiny_gguf.ovis) as ovis, llama_server(tiny_gguf.popo) as popo:
        document = pageloom.convert(lesson.path, models=pageloom.Models(ocr_model=ovis, structure_model=popo))
    assert without_picture_names(pageloom.to_markdown(document)) == NOTEBOOK_MARKDOWN
    assert set(findings(document)) == {"readers_disagree", "structurers_disagree"}
