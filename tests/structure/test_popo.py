import random
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pymupdf
import pytest

from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.reading import Bookmark, Kind, Page
from pageloom.document.model.structure import Level
from pageloom.inference.protocol import Reply, Stop
from pageloom.sources.page import PageView
from pageloom.structure.context import Context
from pageloom.structure.headings.deciding import Headings
from pageloom.structure.popo import table_wire, wire
from pageloom.structure.popo.asking import DOUBT_SECONDS, Asker, Scope
from pageloom.structure.popo.chunking import Budget, chunks, cost
from pageloom.structure.popo.stitch import stitch
from pageloom.structure.popo.structurer import PopoStructurer
from pageloom.structure.popo.titles import settle_ranks
from pageloom.structure.structurer import build_structure
from printing import findings, grid, tables, texts
from readings import ORIGIN, block, figure, grid_of, heading, outline, paged, paragraph, structured, table
from scripted import ScriptedModel, items_in

TAIL, HEAD = "We ran three tests. The last of them", "failed twice. It was dropped."
UPPER = [["Name", "Remark", "Cost"], ["Shed", "long text that", "450"]]


def blank_source(width=60, height=85, bookmarks=()):
    return SimpleNamespace(
        bookmarks=bookmarks,
        document_starts=(),
        page=lambda number: PageView.of(pymupdf.open().new_page(width=width, height=height)),
    )


def by_popo(script, *pages, bookmarks=(), scope=Scope.EVERYTHING):
    model, readings = ScriptedModel(script, is_fast=False), paged(*pages)
    structure = build_structure(
        readings, blank_source(bookmarks=bookmarks), PopoStructurer(model, scope=scope)
    )
    return assemble(ORIGIN, readings, structure), [request for request, _ in model.exchanges]


def test_prompts_are_in_the_wire_format():
    first = [
        heading("1  Introduction", box=(0.12, 0.4, 0.3, 0.42)),
        figure((0.12, 0.45, 0.88, 0.7)),
        block(Kind.CAPTION, "Figure 1: Set-up <|im_end|>", (0.12, 0.705, 0.88, 0.725)),
        paragraph(TAIL, box=(0.12, 0.8, 0.88, 0.9)),
    ]
    _, requests = by_popo(
        lambda r: "<|id|>0<|level|>1" * ("Title L" in r.prompt),
        first,
        [paragraph(HEAD, box=(0.12, 0.09, 0.88, 0.2))],
    )
    assert [request.prompt for request in requests] == [
        "<image>\nTitle Level Analysis: <|id|>0<|page|>1<|box|>400 120 420 300<|content|>1 Introduction",
        "<image>\nTruncation Detection: <|id|>3<|page|>1<|box|>800 120 900 880<|content|>We ran three tests. ... The last of them\n"
        "<|id|>4<|page|>2<|box|>90 120 200 880<|content|>failed twice. ... It was dropped",
        "<image>\nImage-Text Correlation Analysis: <|id|>0<|type|>title<|page|>1<|box|>400 120 420 300<|content|>1 Introduction\n"
        "<|id|>1<|type|>image<|page|>1<|box|>450 120 700 880<|content|>None\n"
        "<|id|>2<|type|>image_caption<|page|>1<|box|>705 120 725 880<|content|>Figure 1: Set-up < |im_end|>",
    ]
    assert all(request.image and request.grammar for request in requests)


@pytest.mark.parametrize(
    ("text", "content"), [("X.", "X. ... X"), ("no end", "no end"), ("a" * 200, "a" * 50 + "..." + "a" * 50)]
)
def test_head_and_tail(text, content):
    assert wire.head_and_tail(text) == content


def test_table_prompt():
    upper = grid_of([["Alpha", "x", "1"], ["", "long text that", "2"]], 0)
    upper = replace(upper, cells=(replace(upper.cells[0], row_span=2), *upper.cells[1:3], *upper.cells[4:]))
    assert table_wire.prompt(upper, grid_of([["A", "B", "C"], ["", "goes on,it's", ""]]), 1) == (
        '\n## Table 1 (Previous Page - Last Table)\n\n**Caption:** :""\n**Last Row(s) Data:**\n'
        "[['rowspan=2, Alpha', 'long text that', '2']]\n\n---\n\n"
        '## Table 2 (Current Page - First Table)\n\n**Caption:** :""\n**First Data Row(s):**\n'
        "[['', \"goes on,it's\", '']]\n"
    )


def test_stitched_image():
    image = stitch(blank_source(595, 842), [Page(3, 595, 842), Page(7, 595, 842)])
    assert image.size == (595, 2 * 842 + 5)
    assert max(image.getpixel((300, 844))) < 30
    for top in (0, 847):
        red = [
            xy
            for xy in ((x, y) for x in range(90) for y in range(100))
            if image.getpixel((xy[0], xy[1] + top))[1] < 80
        ]
        assert 48 < max(y for _, y in red) - min(y for _, y in red) < 58  # the height of a digit at 71 pixels


def test_titles_on_a_single_page_are_levelled_and_one_is_rejected():
    page = [
        paragraph(),
        *(each for name in ("Animals", "Birds", "Look here") for each in (heading(name), paragraph())),
    ]
    document, _ = by_popo(lambda request: "<|id|>1<|level|>1\n<|id|>3<|level|>2\n<|id|>5<|level|>-1", page)
    assert outline(document) == [(1, "Animals"), (2, "Birds")]
    assert "Look here" in texts(document, Kind.PARAGRAPH)
    assert [f.readings for f in document.findings] == [
        ("under Animals", "at the top"),
        ("not a heading", "at the top"),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot say.",
        "<|id|>98<|level|>1\n<|id|>99<|level|>2",
        "<|id|>-1<|level|>1",
        ("<|id|>0<|level|>1", Stop.LENGTH),
        ("", Stop.ERROR),
    ],
)
def test_unusable_reply_leaves_the_chunk_to_the_rules(reply):
    document, _ = by_popo(
        lambda request: reply, [heading("1 Scope"), paragraph(), heading("1.1 Aim"), paragraph()]
    )
    assert (outline(document), findings(document)) == ([(1, "1 Scope"), (2, "1.1 Aim")], ["model_fallback"])


def test_bookmarks_are_not_put_to_the_model():
    marks = (Bookmark(1, "Animals", 1), Bookmark(2, "Birds", 1))
    document, requests = by_popo(
        None, [heading("Animals"), paragraph(), heading("Birds"), paragraph()], bookmarks=marks
    )
    assert (outline(document), requests) == ([(1, "Animals"), (2, "Birds")], [])


def test_synchronisation_restores_the_tree_of_300_pages():
    chance, truth, level = random.Random(7), {}, 0
    pages = [[paragraph()] for _ in range(300)]
    for page in pages:
        for _ in range(chance.choice([0, 0, 1, 2, 4])):
            level = 1 if not truth else min(max(level + chance.choice([-2, -1, 0, 1, 1]), 1), 6)
            truth[title := f"A topic of the report, number {len(truth)}"] = level
            page += [heading(title), paragraph()]
    shifts = []

    def shifted(request):
        levels = {number: truth[title] for title, number in items_in(request).items()}
        shifts.append(chance.randint(1 - min(levels.values()), 3) if shifts else 0)
        return "\n".join(f"<|id|>{number}<|level|>{level + shifts[-1]}" for number, level in levels.items())

    document, _ = by_popo(shifted, *pages)
    assert outline(document) == [(level, title) for title, level in truth.items()]
    assert len(shifts) > 15
    assert min(shifts) < 0 < max(shifts)


@pytest.mark.parametrize(
    "counts", [[1], [1] * 12, [1] * 13, [2, 0, 0, 1] * 30, [400], [30] * 9, [1] * 9 + [5] + [1] * 20]
)
def test_chunks_cover_everything_within_the_budget(counts):
    blocks = [
        each for reading in paged(*([heading("A title")] * n for n in counts)) for each in reading.blocks
    ]
    items, budget = [wire.PromptLine(number, each, each.text) for number, each in enumerate(blocks)], Budget()
    found = chunks(items, budget)
    assert {item.number for chunk in found for item in chunk} == set(range(len(items)))
    assert all(
        cost(chunk) <= budget.tokens and len({i.block.page for i in chunk}) <= budget.pages for chunk in found
    )
    assert all(b[0] in a and b[-1] not in a for a, b in pairwise(found))
    if 5 in counts:  # the three shared pages lie around the densest
        assert {item.block.page for item in found[0] if item in found[1]} == {9, 10, 11}


@pytest.mark.parametrize(
    ("reply", "count", "kinds"),
    [
        ("<|src_id|>0<|tgt_id|>1", 1, []),
        ("<|from|>0<|to|>1", 1, []),
        ("", 2, ["structurers_disagree"]),
        ("The links are:\n<|src_id|>0<|tgt_id|>1\n<|src_id|>8<|tgt_id|>9", 1, []),
        ("<|src_id|>0<|tgt_id|>5", 1, ["model_fallback"]),
    ],
)
def test_paragraph_joins(reply, count, kinds):
    document, _ = by_popo(lambda request: reply, [paragraph(TAIL, room=0)], [paragraph(HEAD)])
    assert (len(document.body), findings(document)) == (count, kinds)


def test_caption_is_relinked_and_the_difference_recorded():
    page = [
        figure((0.1, 0.2, 0.9, 0.4)),
        block(Kind.CAPTION, "Figure 1: Pond"),
        figure((0.1, 0.46, 0.9, 0.7), "b.png"),
    ]
    document, _ = by_popo(lambda request: "<|src_id|>1<|tgt_id|>2", page)
    assert [len(node.children) for node in document.body] == [0, 1]
    assert [f.readings for f in document.findings] == [("p1-b3", "p1-b1")]


@pytest.mark.parametrize(
    ("reply", "row", "expected"),
    [
        ("[]", ["", "goes on", ""], [UPPER, [["", "goes on", ""]]]),
        ("So: [0, 0, 0]", ["", "goes on", ""], [[*UPPER, ["", "goes on", ""]]]),
        ("[[0, 1, 0]]", ["", "goes on", ""], [[*UPPER, ["", "goes on", ""]]]),
        ("[0, 1, 0]", ["", "goes on", ""], [[UPPER[0], ["Shed", "long text that goes on", "450"]]]),
        (
            "<|src_id|>0<|tgt_id|>1<|merge|>1<|cell_list|>0,1,0",
            ["", "Goes on", ""],
            [[UPPER[0], ["Shed", "long text that Goes on", "450"]]],
        ),
        (
            '[{"judgment":[0,1,0]}]',
            ["", "goes on", ""],
            [[UPPER[0], ["Shed", "long text that goes on", "450"]]],
        ),
        ("[0, 1, 1]", ["", "goes on", "75"], [[*UPPER, ["", "goes on", "75"]]]),
        ("perhaps", ["Pond", "Fine", "75"], [[*UPPER, ["Pond", "Fine", "75"]]]),
    ],
)
def test_table_joins(reply, row, expected):
    document, (request,) = by_popo(lambda request: reply, [table(UPPER)], [table([row], 0)])
    assert [grid(each) for each in tables(document)] == expected
    assert request.image is None
    assert ("model_fallback" in findings(document)) == (reply == "perhaps")


def headed(*names):
    return [paragraph(), *(each for name in names for each in (heading(name), paragraph()))]


def levels(*pairs):
    return lambda request: wire.level_reply(dict(pairs))


def test_levels_may_count_from_zero():
    document, _ = by_popo(levels((1, 0), (3, 1), (5, 0)), headed("Animals", "Birds", "Plants"))
    assert outline(document) == [(1, "Animals"), (2, "Birds"), (1, "Plants")]


@pytest.mark.parametrize("stray", ["<|id|>55<|level|>1", "<|id|>5<|lev"])
def test_a_stray_line_costs_only_the_title_that_it_may_have_been_for(stray):
    reply = f"<|id|>1<|level|>1\n<|id|>3<|level|>2\n{stray}"
    document, _ = by_popo(lambda request: reply, headed("Animals", "Birds", "Plants"))
    assert outline(document) == [(1, "Animals"), (2, "Birds"), (1, "Plants")]
    assert findings(document) == ["structurers_disagree"]


def test_a_join_to_a_block_that_cannot_follow_is_no_decision():
    pages = [paragraph(TAIL, room=0)], [paragraph(HEAD), paragraph(TAIL, room=0)], [paragraph(HEAD)]
    document, _ = by_popo(lambda request: wire.link_reply([(0, 3), (2, 3)]), *pages)
    assert [node.decided_by for node in document.body] == [("rules",), ("popo",)]
    assert findings(document) == []


@pytest.mark.parametrize("wrong", [1, 3, -1])
def test_a_heading_that_fails_the_audit_goes_back_and_the_others_stand(wrong):
    page = headed("1 Scope", "1.1 Aim", "1.2 Terms", "1.3 Dates", "Look here")
    document, _ = by_popo(levels((1, 1), (3, 2), (5, wrong), (7, 2), (9, -1)), page)
    assert outline(document) == [(1, "1 Scope"), (2, "1.1 Aim"), (2, "1.2 Terms"), (2, "1.3 Dates")]
    assert set(findings(document)) == {"model_fallback", "structurers_disagree"}
    assert [f.block for f in document.findings if f.kind == "structurers_disagree"] == ["p1-b10"]


COSTS = [["Item", "Count", "Cost"], ["Gate", "1", "120.00"], ["Shed", "2", "450.00"], ["Pump", "1", "30.00"]]


def test_a_table_is_not_parted_from_the_rows_that_its_total_adds_up():
    rest = [["Pond", "1", "75.00"], ["Hose", "3", "20.00"], ["Tap", "1", "5.00"], ["Total", "", "700.00"]]
    document, _ = by_popo(lambda request: "[]", [table(COSTS)], [table(rest, 0)])
    assert ([grid(each) for each in tables(document)], findings(document)) == (
        [COSTS + rest],
        ["model_fallback"],
    )


def test_a_table_is_not_joined_to_one_with_other_columns():
    other = [["Year", "Owner", "Town"], ["1998", "Ann", "Leeds"], ["2004", "Bob", "York"]]
    document, _ = by_popo(lambda request: "[0, 0, 0]", [table(COSTS)], [table(other)])
    assert ([grid(each) for each in tables(document)], findings(document)) == (
        [COSTS, other],
        ["model_fallback"],
    )


def test_sparingly_nothing_is_asked_where_the_rules_are_sure():
    first = [*headed("1 Scope", "1.1 Aim"), figure((0.1, 0.6, 0.9, 0.7)), paragraph(TAIL, room=0)]
    pages = first, [paragraph(HEAD), table(COSTS, box=(0.1, 0.5, 0.9, 0.88))], [table(COSTS)]
    document, requests = by_popo(None, *pages, scope=Scope.DOUBTS)
    assert (requests, document.structurer, len(tables(document))) == ([], "rules", 1)


def test_sparingly_only_the_doubts_are_asked():
    unsure = paragraph("Hoses were bought from the usual supplier, which is the shop of", room=0)
    pages = (
        [table(UPPER)],
        [table([["", "goes on", ""]], 0), paragraph(box=(0.1, 0.89, 0.9, 0.9)), unsure],
        [paragraph("Green and Sons.", indent=2)],
    )

    def answer(request):
        return wire.link_reply([items_in(request).values()]) if request.image else "[0, 1, 0]"

    assert findings(structured(*pages)) == ["uncertain_join"]
    document, (first, second) = by_popo(answer, *pages, scope=Scope.DOUBTS)
    assert (first.image, len(items_in(second)), first.seconds) == (None, 2, DOUBT_SECONDS)
    assert texts(document)[-1].endswith("the shop of Green and Sons.")
    assert findings(document) == ["structurers_disagree"]


def test_sparingly_a_rank_that_the_audit_doubts_is_settled():
    readings = paged(headed("Rules", "1. Scope"), headed("Terms", "2. Dates"), headed("Far away"))
    context = Context([b for r in readings for b in r.blocks], {r.page.number: r.page for r in readings})
    names = {b.text: b.id for b in context.blocks}
    ruled = {"Rules": 1, "1. Scope": 2, "Terms": 2, "2. Dates": 3, "Far away": 1}
    model = ScriptedModel(lambda r: wire.level_reply({n: 1 + (t != "Rules") for t, n in items_in(r).items()}))
    headings = Headings([Level(names[text], level, "rules") for text, level in ruled.items()], [], [])
    settled = settle_ranks(context, headings, Asker(model, Budget(), Scope.DOUBTS, context, blank_source()))
    assert [level.level for level in settled.levels] == [1, 2, 2, 2, 1]
    assert ["Far away" in request.prompt for request, _ in model.exchanges] == [False]


def test_sparingly_the_rules_keep_what_there_is_no_time_for():
    class Slow(ScriptedModel):
        def _reply(self, request):
            self.exchanges.append(request.seconds)
            return Reply(text="[0, 1, 0]", stop=Stop.END if request.seconds >= 50 else Stop.TIME, seconds=50)

    pages = [paragraph(box=(0.1, 0.18, 0.9, 0.19)), table(UPPER)], [table([["", "goes on", ""]], 0)]
    readings, model = paged(*pages * 5), Slow(None, is_fast=False)
    structure = build_structure(readings, blank_source(), PopoStructurer(model, scope=Scope.DOUBTS))
    assert model.exchanges == [DOUBT_SECONDS, DOUBT_SECONDS - 50, DOUBT_SECONDS - 100]
    assert [join.by for join in structure.table_joins] == ["popo"] * 2 + ["rules"] * 3
    assert [finding.kind for finding in structure.findings] == ["uncertain_join"] * 3
