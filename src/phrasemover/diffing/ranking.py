"""From the points of the changes to ranked findings and items, with distances from 0 to 1."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from phrasemover.diffing import weights
from phrasemover.diffing.findings import find_findings, find_risk_factors
from phrasemover.diffing.interests import Interests
from phrasemover.diffing.points import Scorer
from phrasemover.diffing.stakes import section_sort
from phrasemover.diffing.version import Version
from phrasemover.results.diff import Change, Finding, Item


def ranked(
    versions: Sequence[Version], in_order: Sequence[Change], scorer: Scorer, interests: Interests
) -> tuple[list[Change], list[Finding], list[Item]]:
    """The changes in their order with their distances, then the ranked findings and items."""
    changes = list(map(scorer.weighed, in_order))
    titles = {id(risk.change) for risk in find_risk_factors(changes)}
    order = {id(change): position for position, change in enumerate(changes)}
    scored = [(_points(f, titles), f) for f in find_findings(changes, versions)]
    scored.sort(key=lambda pair: (-pair[0], order[id(pair[1].changes[0])]))
    items, above = [], Counter[str]()
    for group in scorer.subjects.groups([finding for _, finding in scored]):
        findings: list[Finding] = []
        for position in group.members:
            points, finding = scored[position]
            if findings:
                points *= weights.REPEATED if position in group.repeats else 1.0
            else:
                sort = "table" if finding.is_table else section_sort(finding.lead)
                if scorer.figures_move and sort in ("table", "lawsuits"):
                    each, least = weights.NEXT_OF_ITS_SORT
                    points *= max(each ** above[sort], least)
                    above[sort] += 1
                points += _doublings(group.on_subject, *weights.MANY_FINDINGS)
            final = _with_distances(finding, points, interests)
            for before, after in zip(finding.changes, final.changes, strict=True):
                changes[order[id(before)]] = after
            findings.append(final)
        items.append(Item(tuple(sorted(findings, key=_rank)), group.phrases, group.edit))
    items.sort(key=_rank)
    return changes, sorted((f for item in items for f in item.findings), key=_rank), items


def _rank(one: Finding | Item) -> float:
    return -one.lead.distance


def _points(finding: Finding, risk_titles: set[int]) -> float:
    points = finding.lead.distance
    if finding.whole:
        points += _doublings(len(finding.changes), *weights.LONG_PASSAGE)
    if any(id(change) in risk_titles for change in finding.changes):
        return points + weights.NEW_RISK_FACTOR
    return points


def _doublings(count: int, each: float, most: float) -> float:
    return min(most, each * math.log2(count))


def _with_distances(finding: Finding, points: float, interests: Interests) -> Finding:
    """The lead gets the finding's points, and each other change a share of its own."""
    changes, watched = [], {}
    lead = finding.lead
    for change in finding.changes:
        own = points if change is lead else weights.REST_OF_FINDING * min(change.distance, points)
        distance = change.distance if change.kind == "reworded" else _distance(own)
        if phrases := interests.watched(change):
            distance = weights.WATCHED + (1.0 - weights.WATCHED) * distance
            watched.update(dict.fromkeys(phrases))
        changes.append(replace(change, distance=distance))
    return replace(finding, changes=tuple(changes), watched=tuple(watched))


def _distance(points: float) -> float:
    """Points are kept in order, but squeezed between the rewordings and the watched findings."""
    room = weights.WATCHED - weights.KNEE
    if points > weights.KNEE:
        return weights.KNEE + room * math.tanh((points - weights.KNEE) / room / 2)
    return weights.LEAST + points * (1.0 - weights.LEAST / weights.KNEE)
