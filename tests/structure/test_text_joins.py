import pytest

from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span
from printing import PROSE, findings, texts
from readings import ORIGIN, block, figure, heading, item, paged, paragraph, structure_of, structured

TAIL, HEAD = "The members agreed that the new roof should be paid for by", "the surplus from last year."


def cut(text=TAIL, **options):
    return paragraph(text, room=0.2, **options)


def test_across_a_page_past_footnote_figure_and_caption():
    document = structured(
        [cut(), block(Kind.FOOTNOTE, "1 See the accounts.", marker="1", size=8)],
        [figure(), block(Kind.CAPTION, "Figure 2: The roof"), paragraph(HEAD)],
    )
    assert [(node.kind, node.text) for node in document.body] == [
        ("paragraph", f"{TAIL} {HEAD}"), ("footnote", "See the accounts."), ("figure", ""),
    ]  # fmt: skip


def test_across_columns_and_before_a_capital():
    page = [cut(box=(0.1, 0.7, 0.48, 0.8)), paragraph("Parish funds alone.", box=(0.52, 0.2, 0.9, 0.3))]
    assert texts(structured(page)) == [f"{TAIL} Parish funds alone."]


def test_chinese_is_joined_without_a_space():
    document = structured([cut("各单位应当认真贯彻执行并及时报告有")], [paragraph("关情况。")])
    assert texts(document) == ["各单位应当认真贯彻执行并及时报告有关情况。"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (paragraph(f"{TAIL} us."), [paragraph("The next item was the fence.")]),
        (paragraph(TAIL, room=25), [paragraph("The next item was the fence.")]),
        (cut(), [heading("2 Fence", 14), paragraph(HEAD)]),
        (cut(), [item("(a) the fence", 0.1)]),
        (cut(), [block(Kind.UNREAD, ()), paragraph(HEAD)]),
    ],
)
def test_separate_texts_stay_apart(first, second):
    assert len(structured([first], second).body[0].blocks) == 1


def test_nothing_is_joined_across_pages_that_were_left_out():
    readings = paged([cut()], [], [paragraph(HEAD)])[::2]
    assert texts(assemble(ORIGIN, readings, structure_of(readings))) == [TAIL, HEAD]


def test_join_at_the_end_of_a_sentence_is_a_finding():
    indented = [paragraph(indent=1.5) for _ in range(5)]
    document = structured([*indented, cut(PROSE, indent=1.5)], [paragraph("Nobody objected.")])
    assert texts(document)[-1] == f"{PROSE} Nobody objected."
    assert findings(document) == ["uncertain_join"]


@pytest.mark.parametrize(
    ("tail", "head", "elsewhere", "word"),
    [
        ("main-", "tenance", "", "maintenance"),
        ("long-", "term", "", "long-term"),
        ("co-", "operation", "We value co-operation.", "co-operation"),
        ("zorb-", "lex", "The zorb-lex is ours.", "zorb-lex"),
        ("data-", "store", "The datastore is ours.", "datastore"),
        ("anti-", "American", "", "anti-American"),
        ("2-", "methyl", "", "2-methyl"),
    ],
)
def test_hyphen_at_a_break(tail, head, elsewhere, word):
    document = structured([paragraph(PROSE + elsewhere), cut(f"{TAIL} {tail}")], [paragraph(f"{head} work.")])
    assert texts(document)[-1] == f"{TAIL} {word} work."


def broken(first, second):
    hyphen = Span("-", line_end_hyphen=True)
    return paragraph([Span(f"Umowa zawarta przez {first}"), hyphen, Span(f"{second} oraz dostawce.")])


def test_a_hyphen_that_no_word_list_can_judge_stays_and_is_a_finding():
    document = structured([broken("polsko", "niemiecka")])
    assert "polsko-niemiecka" in texts(document)[0]
    assert [f.readings for f in document.findings] == [("polsko-niemiecka", "polskoniemiecka")]


def test_where_such_a_document_breaks_many_words_they_close_up_and_are_listed_once():
    words = [("zamo", "wienia"), ("przyj", "muje"), ("obec", "nosci"), ("wyko", "nawca")]
    document = structured([broken(*word) for word in words])
    assert all("".join(word) in " ".join(texts(document)) for word in words)
    assert [f.readings for f in document.findings] == [tuple(map("-".join, words))]


def test_a_script_that_breaks_no_words_keeps_its_hyphens():
    document = structured([broken("서울", "부산")])
    assert ("서울-부산" in texts(document)[0], document.findings) == (True, ())


def test_german_compounds_close_up():
    spans = [Span("Der neue Hand"), Span("-", line_end_hyphen=True), Span("ball liegt im Garten.")]
    assert texts(structured([paragraph(spans)])) == ["Der neue Handball liegt im Garten."]


def test_list_keeps_its_nesting_overleaf():
    document = structured(
        [item("1. one", 0.1), item("(a) first", 0.15)], [item("(b) second", 0.2), item("2. two", 0.15)]
    )
    assert [(node.level, node.text) for node in document.walk()] == [
        (1, "one"),
        (2, "first"),
        (2, "second"),
        (1, "two"),
    ]
