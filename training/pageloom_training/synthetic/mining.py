"""Groups an evaluation's failures into families, so that more such pages are made."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pageloom_training.evaluation.pages import PageResult
from pageloom_training.synthetic.families import Families

_WEAKNESSES = {
    "tables": "tables, with merged cells, few rules or many columns",
    "formulas": "dense formulas",
    "columns": "the reading order of several columns",
    "handwriting": "handwriting",
    "form": "filled-in forms",
    "clutter": "headers, footers and footnotes",
}
_FAILED = 0.1  # the error from which a page counts as a failure
_MOST_BOOST = 4.0


def failure_families(results: Sequence[PageResult], families: Families) -> dict[str, list[str]]:
    """The names of the failed pages.

    A synthetic page has its family; any other is judged by what went wrong.
    """
    groups = defaultdict(list)
    for result in results:
        causes = set(_causes(result))
        for family in {result.kind} if causes and result.kind in families.templates else causes:
            groups[family].append(result.name)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _causes(result: PageResult) -> Iterator[str]:
    score = result.score
    if score.teds is not None and 1 - score.teds > _FAILED:
        yield "tables"
    if score.cdm is not None and 1 - score.cdm > _FAILED:
        yield "formulas"
    if (score.text_edit or 0) > _FAILED:
        yield {
            "note": "handwriting",
            "newspaper": "columns",
            "exam_paper": "form",
            "magazine": "clutter",
        }.get(result.kind, "article")
    elif (score.reading_order or 0) > _FAILED:
        yield "columns"


def reweighted(weights: Mapping[str, float], groups: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """Each grows with its share of the failures. None falls to nothing, or it would be forgotten."""
    total = sum(map(len, groups.values())) or 1
    boosted = {
        name: weights.get(name, min(weights.values()))
        * (1 + (_MOST_BOOST - 1) * len(groups.get(name, ())) / total)
        for name in {**weights, **groups}
    }
    return {name: round(weight / sum(boosted.values()), 4) for name, weight in boosted.items()}


def weakness_of(family: str) -> str:
    return _WEAKNESSES.get(family, "running text in varied layouts")
