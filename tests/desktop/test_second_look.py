"""With models, the built-in result is there at once, and theirs arrives after it."""

import json
from threading import Event
from types import SimpleNamespace

import docx
import pytest
from PySide6.QtWidgets import QMessageBox

from pageloom.inference.files.install import Download
from pageloom.jobs.request import Models
from pageloom.library.entry import Due, State
from pageloom_desktop.dialogs.models import ModelsDialog
from pageloom_desktop.document.editors import TextDialog
from pageloom_desktop.library.model import Column
from printing import typeset
from serving import serving


@pytest.fixture
def ovis(newcomer):
    """It finds a formula on each page, once it may answer."""
    state = SimpleNamespace(may_answer=Event(), asked=0, status=200, more="")

    def respond(request):
        if request.command == "GET":
            request.send_json({"data": [{"id": "ovis"}]})
            return
        json.loads(request.rfile.read(int(request.headers["content-length"])))
        state.asked += 1
        state.may_answer.wait(120)
        reply = {
            "message": {"content": "The area of the plot is $n^{2}$ square yards." + state.more},
            "finish_reason": "stop",
        }
        request.send_json({"choices": [reply]}) if state.status == 200 else request.begin(state.status)

    with serving(respond) as address:
        newcomer.desktop.workspace.preferences.models = Models(ocr_model=address)
        yield state
        state.may_answer.set()


@pytest.fixture
def dropped(newcomer, ovis, tmp_path):
    """The model is at work on it."""
    typeset(
        *(
            f"<p style='margin-top: {top}px'>The area of the plot is n2 square yards.</p>"
            for top in (100, 300)
        )
    ).save(tmp_path / "plot.pdf")
    newcomer.drop(tmp_path / "plot.pdf")
    newcomer.wait(lambda: ovis.asked and newcomer.entry("plot.pdf").awaits_models)
    return newcomer


def finish(person, ovis, name="plot.pdf"):
    ovis.may_answer.set()
    queue = person.desktop.workspace.queue
    return person.wait(
        lambda: (
            (entry := person.entry(name)).queue.due is Due.NOTHING
            and not queue.is_under_way(entry.id)
            and entry
        )
    )


def formulas_in(path):
    return docx.Document(path).element.xml.count("<m:oMath>")


def formulas_shown(person):
    return [any(span.math for span in node.spans) for node in person.document.body]


def test_files_come_at_once_and_are_replaced_by_the_models(dropped, ovis, tmp_path):
    model = dropped.window.library.model
    assert "second look" in model.detail(dropped.entry("plot.pdf"), Column.STATUS)
    assert (formulas_in(tmp_path / "plot.docx"), bool(dropped.wait_for_batch())) == (0, True)
    entry = finish(dropped, ovis)
    assert (formulas_in(tmp_path / "plot.docx"), [output.is_stale for output in entry.outputs]) == (
        2,
        [False],
    )
    assert (model.status(entry)[0], model.detail(entry, Column.STATUS)) == ("Done", "")


@pytest.mark.parametrize("meanwhile", ["edited", "taken away"])
def test_a_file_that_the_user_has_touched_is_left_alone(dropped, ovis, tmp_path, meanwhile):
    path = tmp_path / "plot.docx"
    path.write_bytes(b"mine") if meanwhile == "edited" else path.unlink()
    entry = finish(dropped, ovis)
    assert [each.read_bytes() for each in tmp_path.glob("*.docx")] == [b"mine"] * (meanwhile == "edited")
    assert (entry.queue.state, entry.queue.error, entry.outputs[0].is_stale) == (State.DONE, None, True)


def test_another_drop_does_not_wait_for_the_models_and_a_restart_loses_nothing(
    dropped, ovis, letter, tmp_path
):
    dropped.drop(letter)
    dropped.wait((tmp_path / "letter.docx").exists)
    dropped.restart()
    finish(dropped, ovis)
    assert formulas_in(tmp_path / "plot.docx") == 2


def correct_first_page(person):
    person.open("plot.pdf")
    person.click_block(person.document.body[0].blocks[0])
    person.press("F2")
    person.dialog(TextDialog)
    person.type(" Checked.")


def test_a_page_that_is_corrected_meanwhile_stays_and_the_others_improve(dropped, ovis):
    correct_first_page(dropped)
    dropped.press("Ctrl+Return")
    finish(dropped, ovis)
    dropped.wait(lambda: formulas_shown(dropped) == [False, True])
    assert dropped.document.body[0].text == "The area of the plot is n2 square yards. Checked."


@pytest.mark.parametrize("is_unlike", [False, True])
def test_nothing_changes_under_a_correction_that_is_being_typed(dropped, ovis, is_unlike):
    """Afterwards the models' reading shows, unless the correction has no place in it."""
    correct_first_page(dropped)
    ovis.more = " A note in pencil says that the lower field was sold to a neighbour long ago." * is_unlike
    first, second = dropped.entry("plot.pdf").reading.id, finish(dropped, ovis).reading.id
    dropped.pause(1.5)
    assert formulas_shown(dropped) == [False, False]
    dropped.press("Ctrl+Return")
    dropped.wait(lambda: dropped.entry("plot.pdf").reading.id == (first if is_unlike else second))
    dropped.wait(lambda: formulas_shown(dropped) == [not is_unlike] * 2)
    assert (dropped.document.body[0].text.endswith("Checked."), dropped.screen.session.assembled.misfits) == (
        True,
        {},
    )


def test_it_can_be_stopped(dropped, ovis, tmp_path):
    dropped.open("plot.pdf")
    dropped.push("Stop")
    entry = finish(dropped, ovis)
    assert (entry.queue.state, formulas_in(tmp_path / "plot.docx")) == (State.DONE, 0)


def test_a_model_that_fails_leaves_the_result_and_says_why(dropped, ovis):
    ovis.status = 400
    entry = finish(dropped, ovis)
    assert (entry.queue.state, "status 400" in entry.queue.error, len(entry.outputs)) == (State.DONE, True, 1)


def test_a_download_of_unknown_size_waits_for_a_yes(person, monkeypatch):
    dialog, sent = ModelsDialog(person.window, person.desktop.workspace), []
    monkeypatch.setattr(person.desktop.workspace.installer, "send", lambda owner, *call: sent.append(call))
    assert dialog.cards["popo"].download.text() == "Download 9 to 20 GB"
    dialog.download(["popo"])
    sent[0][1]([Download("popo", ["gguf"], [], 17_800_000_000, 22_000_000_000)])
    assert ("has 17.8 GB, and takes 22.0 GB" in person.dialog(QMessageBox).text(), len(sent)) == (True, 1)
    person.push("Download")
    assert len(sent) == 2
    dialog.close()
