"""How much a plan rearranges its points, measured on its firm links.

A link is firm if it is the largest flow of both its ends. The others only carry the mass that is
left over when two clouds differ in size, and say nothing about order.
"""

import math
from typing import NamedTuple

import numpy as np

from phrasemover.jit import kernel
from phrasemover.transport.clouds import Floats, Integers, Vectors

POSITION_TERMS = ("crossing", "swap")

_TIE = 1e-12
_SHARPNESS = 4


class FirmLinks(NamedTuple):
    sources: Integers
    targets: Integers
    weights: Floats
    """A link's mass, times (1 - cost) ** 4: the order of unlike words means nothing."""


def firm_links(plan: Floats, cost: Floats) -> FirmLinks:
    room = sum(plan.shape)
    links = FirmLinks(np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room))
    count = _fill_firm_links(plan, cost, links)
    return FirmLinks._make(column[:count] for column in links)


@kernel
def _fill_firm_links(plan: Floats, cost: Floats, links: FirmLinks) -> int:
    n, m = plan.shape
    row_most, column_most = np.zeros(n), np.zeros(m)
    for i in range(n):
        for j in range(m):
            row_most[i] = max(row_most[i], plan[i, j])
            column_most[j] = max(column_most[j], plan[i, j])
    count = 0
    for i in range(n):
        for j in range(m):
            if plan[i, j] > _TIE and plan[i, j] >= max(row_most[i], column_most[j]) - _TIE:
                links.sources[count], links.targets[count] = i, j
                links.weights[count] = plan[i, j] * max(1.0 - cost[i, j], 0.0) ** _SHARPNESS
                count += 1
    return count


@kernel
def disorder(links: FirmLinks, source: Vectors, target: Vectors) -> Floats:
    """Each link's part in the square of each term: the position terms, then a row for each head.

    crossing: the weight of the links that cross it.
    swap: the geometric mean of the weights that cross it from the left and from the right. It is
        0 when a clause only moves, and not when two things change places around the link.
    head: the squared differences between the attention from its two ends to the other links.
    """
    count = len(links.weights)
    parts = np.zeros((len(POSITION_TERMS) + len(source), count))
    for link in range(count):
        i, j, weight = links.sources[link], links.targets[link], links.weights[link]
        from_left = from_right = 0.0
        for other in range(count):
            if links.sources[other] < i and links.targets[other] > j:
                from_left += links.weights[other]
            elif links.sources[other] > i and links.targets[other] < j:
                from_right += links.weights[other]
        parts[0, link] = weight * (from_left + from_right)
        parts[1, link] = weight * math.sqrt(from_left * from_right)
        for head in range(len(source)):
            total = 0.0
            for other in range(count):
                gap = source[head, i, links.sources[other]] - target[head, j, links.targets[other]]
                total += links.weights[other] * gap * gap
            parts[len(POSITION_TERMS) + head, link] = count * weight * total
    return parts
