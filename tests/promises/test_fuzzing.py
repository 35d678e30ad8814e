"""Any exception but the parser's own fails these. Imports are fuzzed with their other tests."""

from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from fuzzing import PARSERS


def texts_for(name):
    return st.lists(st.sampled_from(PARSERS[name][1]) | st.text(max_size=3), max_size=30).map("".join)


def parsed(name, text):
    return PARSERS[name][0](text)


@given(texts_for("model output"))
def test_model_output_gives_no_empty_piece(text):
    assert all(piece.spans or piece.table or piece.box for piece in parsed("model output", text))


@given(texts_for("table HTML"))
def test_table_html_covers_each_slot_once(text):
    if table := parsed("table HTML", text):
        slots = [
            slot
            for c in table.cells
            for slot in product(range(c.row, c.row + c.row_span), range(c.column, c.column + c.column_span))
        ]
        assert sorted(slots) == list(product(range(table.row_count), range(table.column_count)))


@given(texts_for("Popo replies"))
def test_popo_replies_are_read_or_refused(text):
    levels, links, cuts = parsed("Popo replies", text)
    assert set(levels or ()) <= {1} and set(links or ()) <= {(1, 1)} and set(cuts or ()) <= {True, False}


@given(texts_for("page ranges"))
def test_page_ranges_select_real_pages_in_order(text):
    pages = parsed("page ranges", text)
    assert pages is None or (pages and pages == sorted(set(pages) & set(range(1, 51))))
