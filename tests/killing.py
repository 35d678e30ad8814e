"""Kills conversions, edits and exports at random moments, and checks what each leaves behind."""

import json
import multiprocessing
import os
import random
import shutil
import sys
import time
import zipfile
from collections import Counter
from pathlib import Path

import pymupdf

from pageloom.document.model.edits import Edit, SetText, anchor_of
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.request import Request
from pageloom.library.database import open_library
from pageloom.library.documents import StoredDocument
from pageloom.library.entries import Entries
from pageloom.library.history import History
from pageloom.library.loading import load
from printing import PROSE, typeset
from readings import run_job

FORMATS = ("md", "json", "docx", "pdf")
PAGES = 6


def convert(db, folder, confirm):
    job = Job(folder / "minutes.pdf", folder / "out", Path("minutes"))
    run_job(job, Request(formats=FORMATS, keep=True, again=True))


def convert_afresh(db, folder, confirm):
    Entries(db).remove(*(entry.id for entry in Entries(db).all() if entry.name == "other.pdf"))
    job = Job(folder / "other.pdf", folder / "out", Path("other"))
    run_job(job, Request(formats=FORMATS, keep=True))


def edit(db, folder, confirm):
    history, block = History(db, 1), StoredDocument(db, Entries(db).get(1).reading.id).readings()[0].blocks[0]
    for _ in range(3):
        before = f"Edit {history.position}" if history.position else block.text
        history.add(Edit((SetText(anchor_of(block), before, f"Edit {history.position + 1}"),)))
        confirm(history.position)


def export(db, folder, confirm):
    shutil.rmtree(folder / "exported", ignore_errors=True)
    run_job(Job.for_entry(Entries(db).get(1), folder / "exported"), Request(formats=FORMATS, reads=False))


def work_for_ever(activity, folder, home, pipe):
    os.environ["PAGELOOM_HOME"] = str(home)
    with open_library() as db:
        pipe.send(0)
        while True:
            activity(db, folder, pipe.send)


def check_outputs(folder):
    for path in (*folder.glob("out/[!.]*"), *folder.glob("exported/[!.]*")):
        match path.suffix:
            case ".md":
                assert path.read_text("utf-8").count("in good time.") == PAGES
            case ".json":
                assert len(json.loads(path.read_bytes())["pages"]) == PAGES
            case ".docx":
                assert zipfile.ZipFile(path).testzip() is None
            case ".pdf":
                assert (len(pdf := pymupdf.open(path)), pdf.is_repaired) == (PAGES, False)


def check_library(confirmed):
    with open_library() as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert History(db, 1).position >= confirmed
        documents = [load(db, entry) for entry in Entries(db).all()]
        assert all(len(document.pages) == PAGES and not document.findings for document in documents)
        assert not confirmed or documents[0].body[0].text == f"Edit {History(db, 1).position}"


def kill_repeatedly(folder, home, kills):
    """Returns how often each activity was killed, and how many edits were confirmed."""
    for name in ("minutes", "other"):
        typeset(*(f"<h2>{n} The {name}</h2><p>{PROSE}</p>" for n in range(1, PAGES + 1))).save(
            folder / f"{name}.pdf"
        )
    with open_library() as db:
        convert(db, folder, None)
    context, chance, counts, confirmed = (
        multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver"),
        random.Random(0),
        Counter(),
        0,
    )
    context.set_forkserver_preload([__name__, "pageloom.export.docx.writer", "pageloom.export.pdf.writer"])
    for number in range(kills):
        activity = (convert_afresh, edit, export, convert)[number % 4]
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=work_for_ever, args=(activity, folder, home, theirs))
        process.start()
        ours.recv()
        time.sleep(chance.uniform(0, 0.05 if activity is edit else 0.6))
        assert process.is_alive(), f"{activity.__name__} failed after an earlier kill"
        process.kill()
        process.join()
        while ours.poll():
            confirmed = ours.recv()
        check_library(confirmed)
        check_outputs(folder)
        counts[activity.__name__] += 1
    return counts, confirmed
