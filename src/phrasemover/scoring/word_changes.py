"""Scoring each word of a revision by how likely a reader is to mark it as changed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from phrasemover.lexicon.wordings import DIRECTIONS, find_grades
from phrasemover.results.alignment import Alignment
from phrasemover.results.units import AlignedText, Flow, ScoredWord, WordChanges
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import Token, tokenize, word_tokens

Floats = NDArray[np.float64]

# A logistic model of whether readers mark a word as changed. benchmarks/changes.py fits it.
BIAS = -0.78
WEIGHTS = {
    "new": 0.32,
    "edited": -0.25,
    "cost": 1.38,
    "mass": 0.47,
    "function word": -1.28,
    "edited number": 3.21,
    "edited date": -1.55,
    "edited direction": 1.23,
    "news beside": 0.83,
    "news nearby": 1.05,
    "length kept": -0.80,
}


@dataclass(frozen=True)
class Evidence:
    """The words of one text, and a value of each feature for each."""

    words: Sequence[Token]
    features: dict[str, Floats]


def word_changes(alignment: Alignment) -> WordChanges:
    old, new = gather_evidence(alignment)
    return WordChanges(_scored(alignment.source.text, old), _scored(alignment.target.text, new))


def scores_from(odds: Floats, edited: Floats) -> Floats:
    """Turn log odds into scores. The fewer words were edited, the lower the others score."""
    kept_factor = min(1.0, 2.0 * edited.sum() / max(len(edited), 1))
    return np.where(edited > 0, 1.0, kept_factor) / (1.0 + np.exp(-odds))


def _scored(text: str, evidence: Evidence) -> list[ScoredWord]:
    odds = np.sum([weight * evidence.features[name] for name, weight in WEIGHTS.items()], axis=0)
    scores = scores_from(BIAS + odds, evidence.features["edited"])
    rows = zip(evidence.words, scores.tolist(), evidence.features["edited"].tolist(), strict=True)
    return [
        ScoredWord(text[word.start : word.end], word.start, word.end, score, bool(edited))
        for word, score, edited in rows
    ]


def gather_evidence(alignment: Alignment) -> tuple[Evidence, Evidence]:
    source, target = alignment.source, alignment.target
    old, new = word_tokens(source.text), word_tokens(target.text)
    kept_old, kept_new = [False] * len(old), [False] * len(new)
    for first, second, size in common_runs([t.form for t in old], [t.form for t in new]):
        kept_old[first : first + size] = kept_new[second : second + size] = [True] * size
    costs_old, costs_new = _unit_costs(source, target, alignment.flows)
    return (
        Evidence(old, _features(old, new, kept_old, source, costs_old)),
        Evidence(new, _features(new, old, kept_new, target, costs_new)),
    )


def _unit_costs(
    source: AlignedText, target: AlignedText, flows: Sequence[Flow]
) -> tuple[Floats, Floats]:
    """1 - cosine from each unit to where its mass went, or with no plan, to its nearest unit.

    The method's own costs would not do: their scale differs from one method to the next.
    """
    if not source.units or not target.units:
        return np.ones(len(source.units)), np.ones(len(target.units))
    if not flows:
        nearness = source.directions @ target.directions.T
        return 1.0 - nearness.max(axis=1), 1.0 - nearness.max(axis=0)
    rows, columns = (
        source.places([f.source for f in flows]),
        target.places([f.target for f in flows]),
    )
    mass = np.array([flow.mass for flow in flows])
    paid = mass * (1.0 - np.einsum("ij,ij->i", source.directions[rows], target.directions[columns]))
    return (
        np.bincount(rows, paid, len(source.units)) / source.mass,
        np.bincount(columns, paid, len(target.units)) / target.mass,
    )


def _features(
    words: Sequence[Token],
    others: Sequence[Token],
    kept: list[bool],
    side: AlignedText,
    costs: Floats,
) -> dict[str, Floats]:
    keys = {word.key for word in others}
    new = np.array([word.key not in keys for word in words], float)
    edited = 1.0 - np.array(kept, float)
    function = np.array([word.kind == "function" for word in words], float)
    stated = _edited_statements(side.text, words, kept)
    news = new * (1.0 - function) * (1.0 - stated["date"])
    runs = [len(list(run)) for _, run in groupby(kept)]
    mass = _by_word(words, side, side.mass * len(side.mass), np.ones(len(words)))
    return {
        "new": new,
        "edited": edited,
        "cost": _by_word(words, side, costs, new).clip(0.0, 1.0),
        "mass": np.log(mass.clip(0.25, 2.0)),
        "function word": function,
        "edited number": stated["number"],
        "edited date": stated["date"],
        "edited direction": stated["direction"],
        "news beside": _nearby(news, 1),
        "news nearby": _nearby(news, 3),
        "length kept": (1.0 - edited) * np.log(np.repeat(runs, runs)),
    }


def _edited_statements(text: str, words: Sequence[Token], kept: list[bool]) -> dict[str, Floats]:
    """Marks all the words of each edited value or direction: "million" changes with its figure."""
    spans = [
        (g.start, g.end, "direction") for g in find_grades(None, text) if g.ladder in DIRECTIONS
    ]
    for token in tokenize(text):
        if token.quantity or token.role == "negation":
            spans.append(
                (token.start, token.end, token.quantity.kind if token.quantity else "direction")
            )
    stated: dict[str, Floats] = defaultdict(lambda: np.zeros(len(words)))
    starts, ends = [word.start for word in words], [word.end for word in words]
    for start, end, kind in spans:
        inside = slice(bisect_right(ends, start), bisect_left(starts, end))
        if not all(kept[inside]):
            stated[kind][inside] = 1.0
    return stated


def _by_word(
    words: Sequence[Token], side: AlignedText, values: Floats, otherwise: Floats
) -> Floats:
    """The mean value of the units over each word's characters."""
    by_character, covered = np.zeros(len(side.text) + 1), np.zeros(len(side.text) + 1)
    for unit, value in zip(side.units, values.tolist(), strict=True):
        by_character[unit.start + 1 : unit.end + 1] = value
        covered[unit.start + 1 : unit.end + 1] = 1.0
    starts, ends = [word.start for word in words], [word.end for word in words]
    total, count = (sums[ends] - sums[starts] for sums in np.cumsum([by_character, covered], 1))
    return np.where(count > 0, total / np.maximum(count, 1.0), otherwise)


def _nearby(values: Floats, reach: int) -> Floats:
    """The mean over the words on either side of each."""
    if len(values) < 2:
        return np.zeros(len(values))
    window = np.ones(2 * reach + 1)
    window[reach] = 0.0
    sums, counts = (np.convolve(x, window)[reach:-reach] for x in (values, np.ones(len(values))))
    return np.asarray(sums / counts, np.float64)
