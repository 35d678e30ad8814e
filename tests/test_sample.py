import pageloom
from pageloom_resources import SAMPLE


def test_sample_has_its_heading_tree():
    document = pageloom.convert(SAMPLE)
    assert [node.level for node in document.walk() if node.kind == "heading"] == [1, 2, 3, 3, 2, 3, 3, 2]
