import copy
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pageloom
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span
from pageloom.document.model.tree import Node
from pageloom.export.docx.counting import readings_of
from pageloom.export.docx.elements import Paragraph, ParagraphFormat
from pageloom.export.docx.markup import NAMESPACES
from pageloom.export.docx.numbering import Numbering
from readings import block
from words import WordFile, needs_libreoffice

FAULTS = Path(__file__).parents[1] / "gate" / "cases"
W = f"{{{NAMESPACES['w']}}}"
SIGNS = [
    *map(str, range(1, 40)),
    *"abcdefghijABCDEFGHIJ一二三四五六七八九十",
    "十一",
    "ii",
    "iii",
    "iv",
    "v",
    "II",
    "III",
]
SHOWN = {reading: sign for sign in SIGNS for reading in readings_of(sign)}


def clause(label, kind=Kind.LIST_ITEM, indent=0.0, role="Normal"):
    text = f"{label}\tWords"
    node = Node(kind, (block(kind, text),))
    marker = label if kind is Kind.LIST_ITEM else ""
    return Paragraph(role, (Span(text),), ParagraphFormat(indents=(indent, 0.0, 0.0)), node, marker)


def counted(paragraphs):
    """What Word shows for each, by the rules of ECMA-376, 17.9; and the list that it is in."""
    numbering = Numbering(paragraphs, of_clauses=True)
    lists = {
        int(each.get(W + "abstractNumId")): each.findall(W + "lvl")
        for each in numbering.definitions()[: len(numbering.definitions()) // 2]
    }
    counts, shown = {}, []
    for paragraph in paragraphs:
        if paragraph not in numbering.numbered:
            shown.append((paragraph.text.split("\t")[0], None))
            continue
        number, depth = numbering.numbered[paragraph].place
        levels = [
            {child.tag.removeprefix(W): child.get(W + "val") for child in level} for level in lists[number]
        ]
        own = counts.setdefault(number, {})
        for index, level in enumerate(levels):
            if index < depth:
                own.setdefault(index, int(level["start"]))
            elif index > depth and "lvlRestart" not in level:
                own.pop(index, None)
        own[depth] = own.get(depth, int(levels[depth]["start"]) - 1) + 1
        signs = {
            str(index + 1): SHOWN.get((levels[index]["numFmt"], count), "?") for index, count in own.items()
        }
        shown.append(
            (re.sub(r"%(\d)", lambda found, signs=signs: signs[found[1]], levels[depth]["lvlText"]), number)
        )
    return shown


@pytest.mark.parametrize(
    "labels",
    [
        "1. 1.1 (a) (i) (ii) (b) 1.2 2. 2.1 (a) (b) 3.",
        "(a) (b) (c) (d) (e) (f) (g) (h) (i) (j)",
        "第一章 第一条 第二条 第二章 第三条 （一） （二） 第四条",
        "Article_1 1.1 1.2 Article_2 2.1",
        "3. 3.1 3.2 4. 4.1",
    ],
)
def test_clauses_are_one_list(labels):
    printed = [label.replace("_", " ") for label in labels.split()]
    assert counted([clause(label) for label in printed]) == [(label, 1) for label in printed]


LABELS = st.sampled_from(
    "1. 2. 3. 4. 1.1 1.2 2.1 2.2 2.3 1.1.1 1.1.2 (a) (b) (c) (i) (ii) (iii) I. II. A. B. 第一条 第二条 第十一条 ✓ 1) 2)".split()  # noqa: SIM905
)


@settings(max_examples=300)
@given(st.lists(st.tuples(LABELS, st.sampled_from([0.0, 20.0, 40.0])), max_size=30))
def test_no_number_differs_from_the_print(items):
    shown = counted([clause(label, indent=indent) for label, indent in items])
    assert [label for label, _ in shown] == [label for label, _ in items]


def test_a_list_within_a_clause_does_not_take_the_next_clauses_number():
    printed = [("1.", 0), ("2.", 0), ("1.", 30), ("2.", 30), ("3.", 0)]
    numbering = Numbering(paragraphs := [clause(label, indent=x) for label, x in printed], of_clauses=True)
    assert [numbering.numbered[each].place[1] for each in paragraphs] == [0, 0, 1, 1, 0]


def test_a_paragraph_that_starts_with_a_date_or_an_amount_is_no_clause():
    assert counted([clause("12.", Kind.PARAGRAPH), clause("1.5", Kind.PARAGRAPH)]) == [
        ("12.", None),
        ("1.5", None),
    ]


@needs_libreoffice
def test_an_inserted_clause_renumbers_the_rest(tmp_path):
    file = WordFile(pageloom.convert(FAULTS / "clause-ranks.pdf"))
    second = file.paragraph("Moorings")
    second._p.addprevious(copy.deepcopy(second._p))
    file.paragraph("Moorings").text = "Fuel"
    text = " ".join(file.laid_out(tmp_path)[0].get_text().split())
    assert all(
        title in text for title in ("1. Purpose", "2. Fuel", "3. Moorings", "8. Changes to these rules")
    )
    assert second.style.element.pPr.numPr is not None
