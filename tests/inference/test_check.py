"""`pageloom models check`."""

import base64
import io
import json
import re
from contextlib import contextmanager
from functools import cache

import pytest
from PIL import Image

from pageloom.jobs.checking.answers import known_answers
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.reading.ovis.reader import OvisReader
from pageloom.sources.source import open_source
from pageloom.structure.popo import wire
from pageloom_resources import MODEL_CHECK
from processes import run
from scripted import ScriptedModel
from serving import serving

LEVELS = {"Allotment Handbook": 1, "Tools": 2, "Seeds": 2, "Contacts": 2, "1 Introduction": 1, "2 Methods": 1}


@cache
def page_answers():
    """By the size at which each is shown."""
    reader = OvisReader(ScriptedModel(None), every_page=True)
    surveys = BuiltinReader().survey(open_source(MODEL_CHECK / "reading.pdf"), [1, 2, 3])
    sizes = [reader.first_attempts(survey)[0].request.image.size for survey in surveys]
    return dict(zip(sizes, known_answers().pages, strict=True))


def knowing(prompt, image):
    ids = {text: int(n) for n, text in re.findall(r"<\|id\|>(\d+).*<\|content\|>(.*)", prompt)}
    if "Title Level" in prompt:
        return wire.level_reply({number: LEVELS.get(title, 3) for title, number in ids.items()})
    if "Truncation" in prompt:
        return wire.link_reply([list(ids.values())[:2]])
    if "Correlation" in prompt:
        figure, table = (
            next(n for text, n in ids.items() if label in text) for label in ("Figure 1", "Table 1")
        )
        return wire.link_reply([(figure, figure - 1), (table, table + 1)])
    if "## Table 1" in prompt:
        return "[0, 0, 0]" if "Leek" in prompt else "[]"
    return page_answers().get(image.size, "Invoice number 7391 is paid.")


@contextmanager
def server(answer):
    def respond(request):
        if request.command == "GET":
            request.send_json({"data": [{"id": "theirs"}]})
            return
        body = json.loads(request.rfile.read(int(request.headers["content-length"])))
        *pictures, prompt = body["messages"][0]["content"]
        data = (base64.b64decode(each["image_url"]["url"].partition(",")[2]) for each in pictures)
        text = answer(prompt["text"], next((Image.open(io.BytesIO(each)) for each in data), None))
        request.send_json({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})

    with serving(respond) as address:
        yield address


def scores(report):
    return {name: (int(a), int(b)) for name, a, b in re.findall(r"  (\w[\w ]+?) +(\d+)% +(\d+)%", report)}


def check(answer):
    with server(answer) as address:
        return run("models", "check", "--ocr-model", address, "--structure-model", address)


def test_right_answers_score_in_full_and_the_report_names_no_server():
    page_answers()
    result = check(knowing)
    assert ([own for own, _ in scores(result.stdout).values()], result.exit_code) == ([100] * 8, 0)
    assert ("MinerU-Popo works." in result.stdout, "127.0.0.1" in result.stdout) == (True, False)


def test_nothing_answers_for_a_model_that_cannot():
    result = check(lambda prompt, image: "zq xv")
    own, built_in = zip(*scores(result.stdout).values(), strict=True)
    assert (max(own) < 5, result.exit_code, result.stdout.count("wrong answer to its self-test")) == (
        True,
        1,
        2,
    )
    assert (built_in[0] > 90, built_in[4:]) == (True, (100,) * 4)


def test_without_models_it_says_how_to_get_them():
    result = run("models", "check")
    assert (result.exit_code, result.stdout.count("pageloom models download")) == (1, 2)


@pytest.mark.parametrize("name", ["ovis", "popo"])
def test_an_installed_model_is_timed_and_its_memory_told(tiny, home, name):
    run("models", "import", getattr(tiny, name), "--format", "gguf")
    report = run("models", "check", name, "--device", "cpu", "--replies").stdout
    assert re.search(
        r"with llama.cpp on the CPU.*Seconds a page.*Peak memory: 0\.[1-9] GB.*--- complete", report, re.S
    )
    assert ("self-test." in report, "does not work well" in report, str(home) in report) == (
        False,
        True,
        False,
    )
