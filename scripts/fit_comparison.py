"""Fit the weights of the one comparison, and write data/comparison.json.

Labels are for whole pairs, and a pair is the same only if none of its edits changes the claim. So
the chance of each edit is fitted through the product of them all. benchmarks/comparison.py
measures the result on pairs that this script never reads.
"""

import argparse
import json
import re
from copy import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np
from comparison_examples import SAME, rated_pairs, training_sets
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.feature_extraction import DictVectorizer

import phrasemover
from phrasemover.claims.case import Case
from phrasemover.claims.decide import hear, hear_adapted
from phrasemover.claims.fitted import Stage, log_odds
from phrasemover.claims.judging import Judges
from phrasemover.claims.pairs import Pair

LABEL_NOISE, TOLERANCE = 0.01, 1e-8
OVERLOOKING, OVERLOOKED_SHARE = log_odds(0.99), 0.15
WARINESS = 2.0
"""How much more a missed change costs without a judge, where doubt means changed."""
PENALTY = {"edit": 0.15, "rewritten": 0.5, "relation": 0.3, "kept": 5.0, "state": 100.0, "gap": 2.0}
"""On the squares of the weights. "kept" multiplies it for those that a stage takes over."""
SURE = {"words": (0.06, 0.998), "probed": (0.13, 0.85)}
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


def bounds_of(name, is_judged):
    """More entailment is never evidence of a change, and more new content never against one.

    Only a judge can tell that a rewrite, or a "not" with another word, says the same.
    """
    if "judge" in name:
        return None, 0
    is_count = name.endswith(("extra content", "exchanged content", "content exchanged", "denial"))
    if is_judged:
        return 0 if is_count and not name.startswith("pair's") else None, None
    return 0 if is_count or name.startswith("negat") else None, None


class StateTable:
    """Rows of states, each for the probe of its name, as one table of standardised columns."""

    def __init__(self, names, states):
        self.blocks, self.size, self.width = {}, len(names), 0
        seen = [place for place, state in enumerate(states) if state is not None and state.any()]
        for name in sorted({names[place] for place in seen}):
            places = [place for place in seen if names[place] == name]
            block = np.array([states[place] for place in places])
            mean, scale = block.mean(axis=0), block.std(axis=0) * PENALTY["state"] ** 0.5
            columns = slice(self.width, self.width + len(mean))
            self.blocks[name] = np.array(places), columns, (block - mean) / scale, mean, scale
            self.width = columns.stop

    def odds(self, weights):
        odds = np.zeros(self.size)
        for places, columns, block, _, _ in self.blocks.values():
            odds[places] = block @ weights[columns].astype(np.float32)
        return odds

    def gradient(self, slope):
        parts = (slope[own[0]].astype(np.float32) @ own[2] for own in self.blocks.values())
        return np.concatenate([[], *parts])

    def probes(self, weights):
        """The weights for states as the judge gives them."""
        found = {}
        for name, (_, columns, _, mean, scale) in self.blocks.items():
            own = (weights[columns] / scale).round(5)
            found[name] = np.append(own, (-mean @ own).round(5))
        return found


def fit_edits(rows, with_states=False, near=None):
    """The weights `edit` and `rewritten`, and their probes.

    The weights are held near zero, or near those of another stage.
    """
    rows = [row for row in rows if row.allowed == SAME or "same" not in row.allowed]
    rows = [row for row in rows if not any(finding.is_exact for finding in row.case.findings)]
    cases = [row.case for row in rows]
    owners = np.repeat(np.arange(len(rows)), [len(case.features) for case in cases])
    vectorizer = DictVectorizer()
    plain = vectorizer.fit_transform(own | {"bias": 1.0} for case in cases for own in case.features)
    names = vectorizer.feature_names_
    rewritten = np.concatenate([case.evidence.rewritten for case in cases])
    table = sparse.hstack([plain, plain.multiply(rewritten[:, None])], "csr")
    states = StateTable(
        [name for case in cases for name in case.probes],
        [state for case in cases for state in case.states] if with_states else [],
    )
    same = np.array([row.allowed == SAME for row in rows])
    weights = np.array([row.weight for row in rows])
    penalties = np.repeat([PENALTY["edit"], PENALTY["rewritten"]], len(names))
    penalties *= np.tile([PENALTY["kept"] if near and "judge" not in n else 1 for n in names], 2)
    penalties = np.r_[penalties, np.ones(states.width)]
    halves = (near.edit, near.rewritten) if near else ({}, {})
    centre = np.r_[[half.get(name, 0.0) for half in halves for name in names], [0] * states.width]

    def loss(parameters):
        named, adapting = np.split(parameters, [table.shape[1]])
        odds = table @ named + states.odds(adapting)
        kept = np.exp(-np.bincount(owners, np.logaddexp(0, odds)))
        likelihood = np.where(same, kept, 1 - kept) + LABEL_NOISE
        slope = (weights * np.where(same, kept, -kept) / likelihood)[owners] * expit(odds)
        away = parameters - centre
        gradient = np.r_[slope @ table, states.gradient(slope)] + 2 * penalties * away
        return penalties @ away**2 - weights @ np.log(likelihood), gradient

    start = centre.copy()
    start[[names.index("bias"), names.index("whole")]] -= 1
    bounds = [bounds_of(name, bool(cases[0].answers)) for name in names] * 2
    bounds += [(None, None)] * states.width
    found = minimize(loss, start, jac=True, bounds=bounds, tol=TOLERANCE).x
    *halves, adapting = np.split(found, [len(names), 2 * len(names)])
    return *(rounded(names, half) for half in halves), states.probes(adapting)


def fit_relations(rows, with_states=False):
    """The weights `adds` and `opposite`, and the probes of the latter.

    A label may leave several relations possible. A paraphrase that is taken for a change should
    at least not be called opposite.
    """
    unopposed = ("different", "adds", "drops")
    rows = [row._replace(allowed=unopposed) if row.allowed == SAME else row for row in rows]
    rows = [row for row in rows if 0 < len(set(row.allowed) & set(RELATIONS)) < len(RELATIONS)]
    vectorizer = DictVectorizer(sparse=False)
    ways = [features | {"bias": 1.0} for row in rows for features in row.case.directions()]
    table, names = vectorizer.fit_transform(ways), vectorizer.feature_names_
    forward, backward = table[::2], table[1::2]
    either = (forward + backward) / 2
    states = StateTable(
        [f"{row.case.pair.lang}, opposite" for row in rows],
        [row.case.summary for row in rows] if with_states else [],
    )
    allowed = np.array([[name in row.allowed for name in RELATIONS] for row in rows])
    weights = np.array([row.weight for row in rows])
    penalties = np.repeat([PENALTY["relation"], 1.0], [2 * len(names), states.width])
    cuts = [len(names), 2 * len(names)]

    def loss(parameters):
        adds, opposite, adapting = np.split(parameters, cuts)
        opposed = either @ opposite + states.odds(adapting)
        chances = softmax(np.c_[np.zeros(len(rows)), forward @ adds, backward @ adds, opposed], 1)
        likelihood = (chances * allowed).sum(axis=1)
        _, more, less, against = (
            weights[:, None] * chances * (1 - allowed / likelihood[:, None])
        ).T
        gradient = np.r_[
            more @ forward + less @ backward, against @ either, states.gradient(against)
        ]
        return (
            penalties @ parameters**2 - weights @ np.log(likelihood),
            gradient + 2 * penalties * parameters,
        )

    found = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", tol=TOLERANCE).x
    *halves, adapting = np.split(found, cuts)
    return *(rounded(names, half) for half in halves), states.probes(adapting)


def fit_gaps(rated, judges):
    """The probes that predict how far apart people rate a pair."""
    cases = [Case(Pair(*sorted(texts)), None) for *texts, _ in rated]
    hear([case for case in cases if case.findings], judges)
    names = [f"{case.pair.lang}, gap" for case in cases]
    states = StateTable(names, [case.summary for case in cases])
    gaps = 1 - np.array([rating for *_, rating in rated]) / 5

    def loss(weights):
        odds = states.odds(weights)
        misfit = np.sum(np.logaddexp(0, odds) - gaps * odds)
        gradient = states.gradient(expit(odds) - gaps) + 2 * PENALTY["gap"] * weights
        return misfit + PENALTY["gap"] * weights @ weights, gradient

    found = minimize(loss, np.zeros(states.width), jac=True, method="L-BFGS-B", tol=TOLERANCE)
    return states.probes(found.x)


def with_overlooked(rows):
    """Judges do overlook a lone modal, tense, term or added word, so each counts as if they had."""
    copies = []
    for row in rows:
        finding, *others = row.case.findings
        is_slight = finding.qualifies or finding.renames or not finding.exchanges_content
        if "same" not in row.allowed and not others and is_slight:
            case = copy(row.case)
            case.features = [
                {n: OVERLOOKING if "judge" in n else v for n, v in own.items() if "denial" not in n}
                for own in case.features
            ]
            case.states = None if case.states is None else np.zeros_like(case.states)
            copies.append(Row(case, row.allowed, OVERLOOKED_SHARE * row.weight))
    return rows + copies


def fit_stage(name, edit_rows, relation_rows, with_states=False, near=None):
    edit, rewritten, probes = fit_edits(edit_rows, with_states, near)
    adds, opposite, more = fit_relations(relation_rows, with_states) if relation_rows else [{}] * 3
    return Stage(edit, rewritten, adds, opposite, probes | more, SURE.get(name, (0.5, 0.5)))


def fit(rows, judges):
    wary = [r._replace(weight=r.weight * (1 if "same" in r.allowed else WARINESS)) for r in rows]
    stages = {"words": fit_stage("words", wary, rows)}
    hear([row.case for row in rows], judges)
    rows = [row for row in rows if row.case.answers]
    stages["judged"] = fit_stage("judged", with_overlooked(rows), rows)
    rows = [row for row in rows if row.case.states is not None]
    stages["probed"] = probed = fit_stage("probed", with_overlooked(rows), rows, True)
    for row in rows:
        row.case.weigh(probed)
    # The last stage learns from a wider band than it will see, so that its edges are not a guess.
    rows = [row for row in rows if 0.03 < row.case.change < 0.97]
    heard = set(hear_adapted([row.case for row in rows], judges))
    rows = [row for row in rows if row.case in heard]
    stages["adapted"] = fit_stage("adapted", with_overlooked(rows), [], True, probed)
    return stages


def write(stages):
    """Each named weight has a line of its own, and so has each probe."""
    stored = {name: stage._asdict() for name, stage in stages.items()}
    text = json.dumps(stored, indent=1, default=np.ndarray.tolist)
    text = re.sub(r"\[[^]]*\]", lambda numbers: "".join(numbers[0].split()), text)
    (Path(phrasemover.__file__).parent / "data" / "comparison.json").write_text(
        text + "\n", "utf-8"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    data = parser.parse_args().data
    stages = fit(list(rows_of(training_sets(data))), Judges())
    stages["probed"].probes.update(fit_gaps(list(rated_pairs(data)), Judges()))
    write(stages)


if __name__ == "__main__":
    main()
