"""From the points of the changes to ranked findings and items, with distances from 0 to 1."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from phrasemover.diffing import weights
from phrasemover.diffing.findings import find_findings, find_risk_factors
from phrasemover.diffing.interests import Interests
from phrasemover.diffing.items import find_items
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
    findings = find_findings(changes, versions)
    points = {id(finding): _points(finding, titles) for finding in findings}
    findings.sort(key=lambda finding: (-points[id(finding)], order[id(finding.changes[0])]))
    items, above = [], Counter[str]()
    for item, repeats in find_items(findings, scorer.subjects, changes if scorer.roll else ()):
        sort = "table" if item.findings[0].is_table else section_sort(item.lead)
        each, least = weights.NEXT_OF_ITS_SORT
        share = max(each ** above[sort], least)
        above[sort] += scorer.figures_move and sort in ("table", "lawsuits")
        finals = []
        for finding in item.findings:
            own = points[id(finding)] * (weights.REPEATED if id(finding) in repeats else share)
            finals.append(_with_distances(finding, own, interests))
            for before, after in zip(finding.changes, finals[-1].changes, strict=True):
                changes[order[id(before)]] = after
        items.append(replace(item, findings=tuple(sorted(finals, key=_rank))))
    items.sort(key=_rank)
    return changes, sorted((f for item in items for f in item.findings), key=_rank), items


def _rank(one: Finding | Item) -> float:
    return -one.lead.distance


def _points(finding: Finding, risk_titles: set[int]) -> float:
    is_risk_factor = any(id(change) in risk_titles for change in finding.changes)
    return finding.lead.distance + weights.NEW_RISK_FACTOR * is_risk_factor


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
