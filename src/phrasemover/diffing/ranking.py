"""How much a change matters, as a distance from 0 to 1 by which the changes are ranked.

Routine changes lie under 0.01, and rewordings and table rows under 0.2. Above those come new
figures and altered wording, then new and dropped disclosures, reversals, and risks come true.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from phrasemover.diffing.findings import find_findings
from phrasemover.results.diff import Change, Finding
from phrasemover.text.rewrites.conflicts import Discrepancy
from phrasemover.text.rewrites.revision import Revision
from phrasemover.text.rewrites.tokens import Token
from phrasemover.text.rewrites.vocabulary import is_watched_section, names_a_risk

ROUTINE = {"period": 0.008, "numbering": 0.006, "punctuation": 0.004, "furniture": 0.002}
_LEAST = 0.02
MINOR = 0.2
_GRAVITY = {
    "realised": 0.85,
    "negation": 0.7,
    "direction": 0.73,
    "opposite": 0.6,
    "connective": 0.5,
    "order": 0.55,
    "certainty": 0.5,
    "identifier": 0.42,
    "name": 0.42,
    "degree": 0.42,
    "date": 0.3,
}
_RISK = 0.1
_WATCHED = 0.06
_RARE_FIGURE = 0.2
_FEW_FIGURES = 3
_REPEATED = 0.6
"""What is left of the distance of a change that repeats or elaborates a higher one."""
_LEADS_IN = re.compile(
    r"[:：]$|(?:次|以下|下記)の(?:とおり|通り)|(?i:following tables?|as follows)"
)


def gravity(difference: Discrepancy, revision: Revision, relation: str | None) -> float:
    """The distance that one difference is worth by itself, given the judge's relation."""
    old, new = difference.tokens
    if difference.kind == "number":
        # The figures of a new period are expected to be new.
        moved = figures_moved(old, new) if len(old) == len(new) or not (old and new) else 0.3
        return (0.22 if revision.is_rolled else 0.3) + 0.22 * moved
    if difference.kind in _GRAVITY:
        return _GRAVITY[difference.kind]
    if relation == "opposite" and revision.is_light and max(len(old), len(new)) <= 2:
        return _GRAVITY["opposite"]
    amount = 1.0 - math.exp(-max(len(old), len(new)) / 8)
    return 0.28 + 0.25 * amount + _RISK * _names_a_risk([*old, *new])


def figures_moved(old: Sequence[Token], new: Sequence[Token]) -> float:
    """From 0 to 1: the mean relative change of the numbers, taken in order."""
    a, b = ([t.quantity for t in side if t.quantity and t.kind == "number"] for side in (old, new))
    moves = [
        min(1.0, abs(x.value - y.value) / max(abs(x.value), abs(y.value), 1e-12))
        if x.unit == y.unit and isinstance(x.value, float) and isinstance(y.value, float)
        else 1.0
        for x, y in zip(a, b, strict=False)
    ]
    return sum(moves) / len(moves) if moves else 0.5


def edited_distance(gravities: Sequence[float], relative: float) -> float:
    """The gravest difference decides. The others and the vectors' distance add a little."""
    if not gravities:
        return _LEAST + (MINOR - _LEAST) * relative
    gravest = max(gravities)
    return gravest + (1.0 - gravest) * min(0.3, 0.2 * relative + 0.03 * (len(gravities) - 1))


def row_distance(moved: float) -> float:
    """For a table row whose figures moved by this much, from 0 to 1."""
    return _LEAST + (MINOR - _LEAST) * moved


def unmatched_distance(text: str, tokens: Sequence[Token], nearest: float, added: bool) -> float:
    """An added or removed sentence counts for more, the more it says that no other sentence does.

    nearest: the relative distance to the sentence most like it in the other document.
    """
    words = sum(token.is_content and token.word is not None for token in tokens)
    if not words:
        return _LEAST
    figures = sum(token.kind == "number" for token in tokens)
    substance = min(1.0, 0.4 + 0.1 * words) * (1.0 - 0.3 * min(1.0, 2 * figures / words))
    distance = (0.34 + 0.24 * nearest + 0.04 * added) * substance
    return distance * (_REPEATED if _LEADS_IN.search(text) else 1.0) + _RISK * _names_a_risk(tokens)


def label_distance(distance: float) -> float:
    """For a heading or a caption, which states nothing by itself."""
    return max(_LEAST, _REPEATED * distance)


def _names_a_risk(tokens: Sequence[Token]) -> bool:
    return any(names_a_risk(token.value) for token in tokens if token.word)


def weigh_together(in_order: list[Change]) -> list[Change]:
    """Adjust the distances of the prose for what only the whole diff shows.

    Sections on risks count for more, and so does a new figure where few changed. Each piece of
    news is ranked once: a whole passage by one of its sentences, and an edit that recurs by its
    first occurrences.
    """
    findings = find_findings(in_order)
    figures_are_rare = sum(_kinds(f.lead)[:1] == ["number"] for f in findings) <= _FEW_FIGURES
    distances: dict[int, float] = {}
    seen = Counter[object]()
    for finding in findings:
        lead, kinds = finding.lead, _kinds(finding.lead)
        distance = _raised(finding, figures_are_rare and kinds[:1] == ["number"])
        edit = lead.reasons[0] if kinds and kinds[0] not in ("direction", "negation") else None
        if seen[lead.new or lead.old] or (edit and seen[edit] > 1):
            distance *= _REPEATED
        elif kinds[:2] == ["direction", "number"]:  # in a report of results, many figures turn
            distance *= max(0.75, 0.96 ** seen["direction", "number"])
            seen["direction", "number"] += 1
        seen.update([lead.new or lead.old, edit])
        distances |= {id(change): _REPEATED * change.distance for change in finding.changes}
        distances[id(lead)] = distance
    return [
        replace(c, distance=max(distances[id(c)], _LEAST)) if id(c) in distances else c
        for c in in_order
    ]


def _kinds(change: Change) -> list[str]:
    return [reason.kind for reason in change.reasons]


def _raised(finding: Finding, is_rare_figure: bool) -> float:
    """The distance of a finding, raised for its length, its section, or a figure among few."""
    distance = finding.lead.distance
    more = min(0.1, 0.025 * math.log2(len(finding.changes))) + _RARE_FIGURE * is_rare_figure
    more += _WATCHED * any(map(is_watched_section, finding.section))
    return distance + 2 * more * min(0.5, 1.0 - distance) * (distance > MINOR)
