"""Fit the weights of the one comparison, and write data/comparison.json.

Labels are for whole pairs, and a pair is the same only if none of its edits changes the claim. So
the chance of each edit is fitted through the product of them all. benchmarks/comparison.py
measures the result on pairs that this script never reads.
"""

import argparse
import json
from copy import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np
from comparison_examples import SAME, training_sets
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.feature_extraction import DictVectorizer

import phrasemover
from phrasemover.claims.case import Case
from phrasemover.claims.decide import hear, hear_carefully
from phrasemover.claims.fitted import Stage, log_odds
from phrasemover.claims.judging import Judges
from phrasemover.claims.pairs import Pair

LABEL_NOISE = 0.01
OVERLOOKING, OVERLOOKED_SHARE = log_odds(0.99), 0.15
WARINESS = 2.0
"""How much more a missed change costs without a judge, where doubt means changed."""
PENALTY = {"edit": 0.15, "rewritten": 0.5, "relation": 0.3, "kept": 5.0}
"""On the squares of the weights. "kept" multiplies it for those that a stage takes over."""
SURE = {"words": (0.06, 0.998), "judged": (0.13, 0.85), "careful": (0.5, 0.5)}
"""Outside these chances of a change a stage is seldom wrong on the training pairs."""
RELATIONS = ("different", "adds", "drops", "opposite")


class Row(NamedTuple):
    case: Case
    allowed: tuple[str, ...]
    weight: float


def rows_of(sets):
    """A pair with listed or graded words also counts as if they were not, since most are not."""
    for weight, miss_cost, examples in sets.values():
        for old, new, allowed in examples:
            if old > new:
                mirrored = {"adds": "drops", "drops": "adds"}
                old, new, allowed = new, old, tuple(mirrored.get(r, r) for r in allowed)
            listed, unlisted = (Case(Pair(old, new), None, flag) for flag in (True, False))
            cases = [listed] if listed.features == unlisted.features else [listed, unlisted]
            share = (weight if "same" in allowed else weight * miss_cost) / len(cases)
            yield from (Row(case, allowed, share) for case in cases if case.findings)


def rounded(names, values):
    return {
        name: round(float(v), 2) for name, v in zip(names, values, strict=True) if abs(v) > 0.01
    }


def bounds_of(name):
    """More entailment is never evidence of a change, and more new content never against one."""
    if "judge" in name:
        return None, 0
    is_count = name.endswith(("extra content", "exchanged content", "content exchanged", "denial"))
    return 0 if is_count and not name.startswith("pair's") else None, None


def fit_edits(rows, near=None):
    """The weights `edit` and `rewritten`, held near zero or near those of another stage."""
    rows = [row for row in rows if row.allowed == SAME or "same" not in row.allowed]
    rows = [row for row in rows if not any(finding.is_exact for finding in row.case.findings)]
    edits = [
        features | {"bias": 1.0}
        for row in rows
        for features in (*row.case.features, row.case.whole)
    ]
    owners = np.repeat(np.arange(len(rows)), [len(row.case.features) + 1 for row in rows])
    vectorizer = DictVectorizer()
    table, names = vectorizer.fit_transform(edits), vectorizer.feature_names_
    rewritten = np.concatenate([row.case.evidence.rewritten for row in rows])
    same = np.array([row.allowed == SAME for row in rows])
    weights = np.array([row.weight for row in rows])
    penalties = np.repeat([PENALTY["edit"], PENALTY["rewritten"]], len(names))
    halves = (near.edit, near.rewritten) if near else ({}, {})
    centre = np.array([half.get(name, 0.0) for half in halves for name in names])
    penalties *= np.tile([PENALTY["kept"] if near and "judge" not in n else 1 for n in names], 2)

    def loss(parameters):
        plain, extra = parameters.reshape(2, -1)
        odds = table @ plain + rewritten * (table @ extra)
        kept = np.exp(-np.bincount(owners, np.logaddexp(0, odds)))
        likelihood = np.where(same, kept, 1 - kept) + LABEL_NOISE
        slope = (weights * np.where(same, kept, -kept) / likelihood)[owners] * expit(odds)
        away = parameters - centre
        gradient = np.r_[slope @ table, (slope * rewritten) @ table] + 2 * penalties * away
        return penalties @ away**2 - weights @ np.log(likelihood), gradient

    start = centre - np.r_[[name in ("bias", "whole") for name in names], np.zeros(len(names))]
    found = minimize(loss, start, jac=True, bounds=list(map(bounds_of, names)) * 2).x
    return [rounded(names, half) for half in found.reshape(2, -1)]


def fit_relations(rows):
    """The weights `adds` and `opposite`, from labels that may leave several relations possible."""
    rows = [row for row in rows if 0 < len(set(row.allowed) & set(RELATIONS)) < len(RELATIONS)]
    vectorizer = DictVectorizer(sparse=False)
    ways = [features | {"bias": 1.0} for row in rows for features in row.case.directions()]
    table, names = vectorizer.fit_transform(ways), vectorizer.feature_names_
    forward, backward = table[::2], table[1::2]
    either = (forward + backward) / 2
    allowed = np.array([[name in row.allowed for name in RELATIONS] for row in rows])
    weights = np.array([row.weight for row in rows])

    def loss(parameters):
        adds, opposite = parameters.reshape(2, -1)
        odds = np.c_[np.zeros(len(rows)), forward @ adds, backward @ adds, either @ opposite]
        chances = softmax(odds, axis=1)
        likelihood = (chances * allowed).sum(axis=1)
        slope = weights[:, None] * chances * (1 - allowed / likelihood[:, None])
        gradient = np.r_[slope[:, 1] @ forward + slope[:, 2] @ backward, slope[:, 3] @ either]
        penalty = PENALTY["relation"]
        return (
            penalty * parameters @ parameters - weights @ np.log(likelihood),
            gradient + 2 * penalty * parameters,
        )

    found = minimize(loss, np.zeros(2 * len(names)), jac=True, method="L-BFGS-B").x
    return [rounded(names, half) for half in found.reshape(2, -1)]


def with_overlooked(rows):
    """Judges do overlook a lone modal, tense or added word, so each also counts as if they had."""
    copies = []
    for row in rows:
        finding, *others = row.case.findings
        is_slight = finding.qualifies or not finding.exchanges_content
        if "same" not in row.allowed and not others and is_slight:
            case = copy(row.case)
            *case.features, case.whole = (
                {
                    name: OVERLOOKING if "judge" in name else value
                    for name, value in own.items()
                    if name != "whole: denial"
                }
                for own in (*case.features, case.whole)
            )
            copies.append(Row(case, row.allowed, OVERLOOKED_SHARE * row.weight))
    return rows + copies


def fit(rows, judges):
    wary = [r._replace(weight=r.weight * (1 if "same" in r.allowed else WARINESS)) for r in rows]
    stages = {"words": Stage(*fit_edits(wary), *fit_relations(rows), SURE["words"])}
    hear([row.case for row in rows], judges)
    rows = [row for row in rows if row.case.answers]
    stages["judged"] = judged = Stage(
        *fit_edits(with_overlooked(rows)), *fit_relations(rows), SURE["judged"]
    )
    for row in rows:
        row.case.weigh(judged)
    # The last stage learns from a wider band than it will see, so that its edges are not a guess.
    rows = [row for row in rows if 0.03 < row.case.change < 0.97]
    heard = set(hear_carefully([row.case for row in rows], judges, {}, both_ways=True))
    rows = [row for row in rows if row.case in heard]
    stages["careful"] = Stage(*fit_edits(with_overlooked(rows), judged), {}, {}, SURE["careful"])
    return stages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    stages = fit(list(rows_of(training_sets(parser.parse_args().data))), Judges())
    path = Path(phrasemover.__file__).parent / "data" / "comparison.json"
    stored = {name: stage._asdict() for name, stage in stages.items()}
    path.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
