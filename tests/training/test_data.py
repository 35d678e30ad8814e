import json
import random
import re

import numpy as np
import pytest
from PIL import Image
from rapidfuzz import fuzz

import pageloom
from pageloom.document.model.edits import Edit, SetKind, anchor_of
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.errors import UsageError
from pageloom.library.database import open_library
from pageloom.library.history import History
from pageloom.sources.source import open_source
from pageloom.structure.popo.chunking import Budget
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.rules import RuleStructurer
from pageloom_training.config import Synthetic
from pageloom_training.evaluation.pages import PageResult
from pageloom_training.evaluation.structure import evaluate_documents
from pageloom_training.files import write_json
from pageloom_training.labelled import Labelled, Shelf, sampled
from pageloom_training.metrics.pages import PageScore
from pageloom_training.pages.dataset import accepted_samples
from pageloom_training.pages.real import heading_level
from pageloom_training.popo import labelling
from pageloom_training.popo.examples import Oracle, exchanges
from pageloom_training.synthetic import degrade, drafting
from pageloom_training.synthetic.browser import BadPageError, renderer
from pageloom_training.synthetic.content import Content
from pageloom_training.synthetic.documents import generate_documents
from pageloom_training.synthetic.families import TEMPLATES, Families, fill
from pageloom_training.synthetic.generate import make_page
from pageloom_training.synthetic.labels import checked
from printing import PROSE, typeset
from readings import heading, paged, paragraph, shelve, structure_of
from scripted import ScriptedModel, in_turn

PLAIN = '<div class="page"><main>{{ w.title() }}{{ w.paragraph() }}%s</main></div>'


@pytest.fixture(scope="class")
def browser(chromium):
    with renderer() as browser:
        yield browser


def content(seed=0, is_chinese=False):
    return Content(random.Random(seed), is_chinese)


def test_real_pages_are_cleaned_filtered_and_counted(train, tmp_path):
    def block(kind, text, box=(0.1, 0.5, 0.4, 0.6)):
        return {"type": kind, "content": text, "bbox": box}

    good = [
        block("title", "2.1 Scope"),
        block("text", r"The area \(x^2\) of `\(code\)` is said to go", (0.1, 0.8, 0.45, 0.9)),
        block("text", "on in the next column."),
        block("text", "这一段文字写满了左边这一栏以后还没有结束而是继", (0.1, 0.8, 0.45, 0.9)),
        block("text", "续到右栏。", (0.55, 0.1, 0.9, 0.2)),
        block("image", None, (0.1, 0.2, 1.0, 0.4)),
        block("table", "<table><tr><td>a</td><td>b</td></tr><tr><td>ragged</td></tr></table>"),
        block("table", "<table><tr><td></td></tr></table>"),
        block(
            "table", '<table border=1><tr><th colspan="2">a</th></tr><tr><td>1</td><td>2</td></tr></table>'
        ),
    ]
    result = [
        good,
        [block("hologram", "x")],
        [],
        [block("text", "Start. " + "again and " * 80)],
        [block("text", "Same.")],
        [block("text", "Same.")],
    ]
    typeset(*(f"<p>Page {n}</p>" for n in (1, 2, 3, 4, 5, 5))).save(tmp_path / "doc.pdf")
    (tmp_path / "doc_model.json").write_text(json.dumps(result))
    shown = train(
        "pages", "real", tmp_path, tmp_path / "doc.pdf", "-o", tmp_path / "pages", "--subset", "manuals"
    )
    faults = (
        "malformed table",
        "empty table",
        "unknown category",
        "empty page",
        "repeated tail",
        "duplicate image",
    )
    assert dict(re.findall(r"(.+): (\d+)\n", shown)) == {"kept": "2"} | dict.fromkeys(faults, "1")
    assert "&lt;table&gt;" in (tmp_path / "pages" / "manuals" / "spot-check.html").read_text("utf-8")
    with pytest.raises(UsageError, match="accept or drop"):
        accepted_samples([tmp_path / "pages"])
    train("pages", "judge", tmp_path / "pages", "manuals", "accept")
    assert accepted_samples([tmp_path / "pages"])[0].markdown.split("\n\n") == [
        "### 2.1 Scope",
        r"The area $x^2$ of `\(code\)` is said to go on in the next column.",
        "这一段文字写满了左边这一栏以后还没有结束而是继续到右栏。",
        '<img src="images/bbox_100_200_999_400.jpg" />',
        '<table><tr><td colspan="2">a</td></tr><tr><td>1</td><td>2</td></tr></table>',
    ]
    train("pages", "judge", tmp_path / "pages", "manuals", "drop")
    assert accepted_samples([tmp_path / "pages"]) == []


def test_a_year_is_no_section_number():
    assert [
        heading_level(text, "title")
        for text in ("2024 Results", "2024.1 Results", "3 Results", "3.1.2 Results", "（一）结果")
    ] == [2, 2, 2, 4, 3]


@pytest.mark.parametrize("spoil", [degrade.scanned, degrade.photographed])
def test_degradation_moves_the_boxes_too(spoil):
    page, box = Image.new("RGB", (600, 800), "white"), Box(0.7, 0.1, 0.9, 0.2)
    page.paste("black", tuple(map(int, box.scaled(600, 800))))
    image, move = spoil(page, random.Random(1))
    rows, columns = np.nonzero(np.asarray(image.convert("RGB").resize((300, 400))).max(axis=2) < 25)
    assert move(box) == pytest.approx(
        (columns.min() / 300, rows.min() / 400, columns.max() / 300, rows.max() / 400), abs=0.008
    )
    assert move(box) != pytest.approx(box, abs=0.008)


class TestInTheBrowser:
    @pytest.mark.parametrize("family", sorted(file.stem for file in TEMPLATES.iterdir()))
    def test_each_family_renders_in_the_order_in_which_it_was_written(self, browser, family):
        ((_, page),) = browser.render(
            fill((TEMPLATES / f"{family}.html").read_text("utf-8"), content(3, family > "d"))
        )
        assert checked(page) == page.elements != []

    def test_a_seed_gives_one_page_and_its_label_is_what_is_printed(self, browser, tmp_path):
        (image, label), (again, _), (_, other) = (
            make_page(browser, PLAIN % "", content(seed)) for seed in (1, 1, 2)
        )
        assert (image == again, label.markdown != other.markdown) == (True, True)
        image.save(tmp_path / "page.png")
        assert fuzz.ratio(pageloom.to_markdown(pageloom.convert(tmp_path / "page.png")), label.markdown) > 95

    def test_columns_are_read_from_the_left_whatever_the_order_of_the_html(self, browser):
        columns = '<div style="display: flex; flex-direction: row-reverse; gap: 30px"><div style="flex: 1">{{ w.items(2) }}</div><div style="flex: 1">{{ w.footnote() }}{{ w.footnote() }}</div></div>{{ w.formula(1) }}'
        _, label = make_page(browser, PLAIN % columns, content())
        assert [kind for kind, _ in label.boxes[2:]] == [Kind.FOOTNOTE] * 2 + [Kind.LIST_ITEM] * 2 + [
            Kind.FORMULA
        ]

    @pytest.mark.parametrize(
        ("addition", "fault"),
        [
            ("<div>Stray words</div>", "without a label"),
            ("<style>p::after { content: 'x' }</style>", "without a label"),
            ('<div style="color: white">{{ w.paragraph() }}</div>', "hidden"),
            ('<div style="position: absolute; top: 20px">{{ w.paragraph(9) }}</div>', "overlapping"),
            ("{{ w.nonsense() }}", "template error"),
            ("{{ w._content.rng }}", "template error"),
        ],
    )
    def test_quality_control(self, browser, addition, fault):
        with pytest.raises(BadPageError, match=fault):
            make_page(browser, PLAIN % addition, content())


def test_mining_reweights_the_failing_families(train, tmp_path):
    good, bad_table, bad_order = (
        PageScore(0.0, order, None, teds, teds, 1, 0) for order, teds in ((0, 1.0), (0, 0.5), (0.6, 1.0))
    )
    results = [
        PageResult(f"p{n}", kind, score)
        for n, (kind, score) in enumerate(
            [
                ("book", good),
                ("book", bad_table),
                ("book", bad_table),
                ("book", bad_order),
                ("form", bad_table),
            ]
        )
    ]
    write_json(tmp_path / "report.json", results)
    train("pages", "mine", tmp_path / "report.json", "-o", tmp_path)
    weights = json.loads((tmp_path / "weights.json").read_bytes())
    assert json.loads((tmp_path / "failures.json").read_bytes()) == {
        "tables": ["p1", "p2"],
        "columns": ["p3"],
        "form": ["p4"],
    }
    assert weights["tables"] > weights["columns"] == weights["form"] > weights["article"] > 0


def test_only_drafts_that_render_and_validate_are_kept(chromium, tmp_path):
    good = PLAIN % "{{ w.table(3, 3, merged=0.3) }}"
    model = ScriptedModel(in_turn(f"Here:\n```html\n{good}\n```", good, PLAIN % "<div>My own words</div>"))
    faults = [fault for _, fault in drafting.draft(model, "tables", "tables", "<example>", 3, tmp_path)]
    assert faults == [None, "nothing new", "text without a label"]
    assert [file.read_text().strip() for file in tmp_path.iterdir()] == [good]
    assert ("w.table(rows" in model.exchanges[0][0].prompt, good in model.exchanges[1][0].prompt) == (
        True,
        True,
    )


def test_the_examples_replies_give_back_the_true_structure(chromium, tmp_path):
    (tmp_path / "wordy.html").write_text(
        '<div class="page" style="width: 420px; height: 400px"><main>{{ w.heading() }}{{ w.table(14, 3, wordy=true) }}</main></div>'
    )
    for family in ("wordy", "leaflet"):
        settings = Synthetic(
            count=1, held_out=1, families={family: 1}, templates=str(tmp_path), degraded=0, chinese=0
        )
        generate_documents(Families(settings), tmp_path, 3, 5, family)
    documents = Shelf(tmp_path).documents()
    for document in documents:
        scores = evaluate_documents([document], PopoStructurer(Oracle(document.load())))
        assert [
            scores.get(name, 1)
            for name in (
                "title_teds",
                "join_precision",
                "link_recall",
                "table_merge_accuracy",
                "cut_cell_accuracy",
            )
        ] == [1] * 5
    replies = "\n".join(reply for document in documents for _, reply in exchanges(document, Budget()))
    assert all(
        re.search(form, replies, re.MULTILINE)
        for form in (
            r"^<\|id\|>\d+<\|level\|>2$",
            r"^<\|src_id\|>\d+<\|tgt_id\|>\d+$",
            r"^\[0(, 0)+\]$",
            r"^\[0, 1(, 0)+\]$",
        )
    )


def title_replies(folder):
    (document,) = Shelf(folder).documents()
    return document.load().labels, [
        re.findall(r"level\|>(-?\d)", reply) for _, reply in exchanges(document, Budget())
    ]


def test_labels_from_bookmarks(train, tmp_path, letter):
    pdf = typeset("".join(f"<h2>{name}</h2><p>{PROSE}</p>" for name in ("Scope", "Terms", "Works")))
    pdf.set_toc([[1, "Scope", 1], [2, "Terms", 1], [1, "Works", 1]])
    pdf.save(tmp_path / "marked.pdf")
    assert "letter.pdf: it has no bookmarks" in train(
        "documents", "bookmarks", tmp_path, "-o", tmp_path / "out"
    )
    assert title_replies(tmp_path / "out") == ("bookmarks", [["1", "2", "1"]])


def three_headings():
    return paged([part for name in ("Scope", "Terms", "Works") for part in (heading(name, 14), paragraph())])


def test_labels_from_a_teacher_are_model_labelled(tmp_path, letter):
    teacher = ScriptedModel(lambda request: "<|id|>0<|level|>1\n<|id|>2<|level|>-1\n<|id|>4<|level|>2")
    Shelf(tmp_path / "out").add(
        "a",
        letter.read_bytes(),
        labelling.from_teacher(open_source(letter), three_headings(), "memos", teacher),
    )
    assert title_replies(tmp_path / "out") == ("model-labelled", [["1", "-1", "2"]])
    assert teacher.exchanges[0][0].prompt.startswith("For each block below")


def test_labels_from_corrections(train, tmp_path, letter):
    readings = three_headings()
    _, _, terms, _, works, _ = map(anchor_of, readings[0].blocks)
    with open_library() as db:
        shelve(db, readings)  # never corrected, so never exported
        History(db, shelve(db, readings, open_source(letter).origin).id).add(
            Edit((SetKind((terms,), Kind.HEADING, 2), SetKind((works,), Kind.PARAGRAPH)))
        )
    assert train("documents", "corrections", "-o", tmp_path / "out") == "kept: 1\n"
    assert title_replies(tmp_path / "out") == ("corrections", [["1", "2", "-1"]])


def test_sampling_does_not_crowd_out_rare_kinds_and_lengths(tmp_path):
    for number, (kind, pages) in enumerate([("memo", 1)] * 8 + [("memo", 20), ("law", 1)]):
        readings = paged(*[[]] * pages)
        Shelf(tmp_path).add(str(number), b"", Labelled(kind, "test", readings, structure_of(readings)))
    assert {"8", "9"} < {each.name for each in sampled(Shelf(tmp_path).documents(), 3, seed=0)}


def test_labels_written_by_an_earlier_release_open_whole(tmp_path):
    block = {
        "id": "p1-b1",
        "page": 1,
        "kind": "heading",
        "box": [0, 0, 1, 1],
        "reader": "test",
        "look": {"size": 14},
    }
    truth = {
        "structurer": "rules",
        "heading_levels": [{"block": "p1-b1", "level": 2, "by": "bookmarks"}],
        "findings": [{"kind": "uncertain_join", "message": "Joined."}],
    }
    page = {
        "page": {"number": 1, "width": 595, "height": 842},
        "blocks": [block],
        "findings": [],
        "pictures": {},
    }
    write_json(
        tmp_path / "a.labels.json",
        {"kind": "memo", "labels": "bookmarks", "readings": [page], "truth": truth},
    )
    labelled = Shelf(tmp_path).documents()[0].load()
    assert (labelled.readings[0].blocks[0].style.size, labelled.truth.heading_levels[0].level) == (14, 2)


def test_an_untrained_popo_gets_no_credit_for_what_the_rules_know(chromium, tmp_path):
    settings = Synthetic(count=1, held_out=1, families={"leaflet": 1}, degraded=0, chinese=0)
    generate_documents(Families(settings), tmp_path, 3, 5, "leaflet")
    documents = Shelf(tmp_path).documents()
    ruled = evaluate_documents(documents, RuleStructurer())
    own = evaluate_documents(documents, PopoStructurer(ScriptedModel(lambda request: "zq xv")))
    names = [name for name in own if name.startswith(("join", "link", "table"))]
    assert (max(own[name] for name in names), min(ruled[name] for name in names) > 0.5) == (0, True)
    assert own["title_teds"] < 0.5 < ruled["title_teds"]
