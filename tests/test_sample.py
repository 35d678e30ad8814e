import json

import jsonschema
import pytest

import pageloom
from pageloom.export.json import schema_text
from pageloom_resources import SCHEMA
from printing import grid, texts
from readings import outline


def test_heading_tree(sample):
    assert outline(sample) == [
        (1, "A Year in the Community Garden"),
        (2, "1 The season"),
        (3, "1.1 Weather"),
        (3, "1.2 Harvest"),
        (2, "2 The plots"),
        (3, "2.1 Water"),
        (3, "2.2 Yields"),
        (2, "3 Next year"),
    ]


def test_paragraph_crosses_the_page(sample):
    (joined,) = [node for node in sample.walk() if node.text.startswith("The new tanks")]
    assert [block.page for block in joined.blocks] == [1, 2]
    assert "about half as much water as those left bare" in joined.text


def test_table_crosses_the_page_with_one_header(sample):
    (node,) = [node for node in sample.walk() if node.table]
    assert [row[0] for row in grid(node.table)] == ["Plot", *(f"Plot {n}" for n in range(1, 33))]
    assert {cell.page for cell in node.table.cells} == {2, 3}
    assert [child.text for child in node.children] == ["Table 1: Yield of each plot"]


def test_figure_has_its_picture_caption_and_section(sample):
    (section,) = [node for node in sample.walk() if node.text == "1.2 Harvest"]
    figure = section.children[-1]
    assert sample.pictures[figure.picture].startswith(b"\x89PNG")
    assert [child.text for child in figure.children] == ["Figure 1: Harvest by month, in kilograms"]


def test_running_lines_are_labelled_and_left_out(sample):
    assert [(node.kind, node.text) for node in sample.furniture] == [
        entry
        for page in "123"
        for entry in (("header", "Community garden, annual report"), ("page_number", page))
    ]
    assert not any("annual report" in text for text in texts(sample))
    assert "annual report" in pageloom.to_json(sample)


def test_json_follows_the_published_schema(sample):
    schema, published = json.loads(SCHEMA.read_text("utf-8")), json.loads(pageloom.to_json(sample))
    jsonschema.validate(published, schema)
    assert published["body"][0]["blocks"][0]["reader"] == "builtin/text-layer"
    published["body"][0]["blocks"][0]["box"][0] = 72
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(published, schema)


def test_published_schema_is_current():
    assert SCHEMA.read_text("utf-8") == schema_text(), "run resources/regenerate.py"
