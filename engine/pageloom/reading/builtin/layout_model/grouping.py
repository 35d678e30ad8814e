"""From the odds that neighbours belong together, to the groups that fit all of them best."""

from collections import defaultdict
from heapq import heapify, heappop, heappush

import numpy as np

from pageloom.reading.builtin.layout_model.facts import Floats, Indices

_CUT_COST = 0.5  # log odds: bands of which nothing is known are one


def groups(count: int, pairs: Indices, odds: Floats) -> list[list[int]]:
    """Merges the two with the best summed odds, until none are for it. So one wrong link is outvoted."""
    members = {index: [index] for index in range(count)}
    links: dict[int, dict[int, float]] = defaultdict(dict)
    for (a, b), weight in zip(pairs.tolist(), odds.tolist(), strict=True):
        links[a][b] = links[b][a] = weight
    best = [(-weight, a, b) for a, own in links.items() for b, weight in own.items() if a < b and weight > 0]
    heapify(best)
    while best:
        weight, a, b = heappop(best)
        if a not in members or b not in members or links[a][b] != -weight:
            continue
        kept, gone = (a, b) if len(links[a]) >= len(links[b]) else (b, a)
        members[kept] += members.pop(gone)
        own = links[kept]
        for other, weight in links.pop(gone).items():
            del links[other][gone]
            if other != kept:
                own[other] = links[other][kept] = total = own.get(other, 0) + weight
                if total > 0:
                    heappush(best, (-total, kept, other))
    return sorted(sorted(group) for group in members.values())


def band_starts(count: int, pairs: Indices, odds: Floats, forced: Indices) -> list[int]:
    """Cuts a row of places into the bands that hold the greatest sum of odds. One starts at each `forced`."""
    inside = np.zeros((count, count))
    np.add.at(inside, (pairs.min(axis=1), pairs.max(axis=1)), odds)
    inside = inside[::-1].cumsum(axis=0)[::-1].cumsum(axis=1)  # by a band's first and last place
    best, starts = np.zeros(count + 1), [0] * count
    floors = np.maximum.accumulate(np.isin(np.arange(count), forced) * np.arange(count)).tolist()
    for last, floor in enumerate(floors):
        sums = best[floor : last + 1] + inside[floor : last + 1, last]
        starts[last] = floor + int(sums.argmax())
        best[last + 1] = sums[starts[last] - floor] - _CUT_COST
    found = [count]
    while found[-1]:
        found.append(starts[found[-1] - 1])
    return found[:0:-1]
