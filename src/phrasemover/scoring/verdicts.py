"""What the judge and the rules for quantities say of pairs of texts."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from phrasemover.models.judge import DEFAULT_JUDGES, Judge, load_judge
from phrasemover.scoring.passages import Centroids, passage_pairs
from phrasemover.text.agreement import close_ups, compare_quantities, overlooked
from phrasemover.text.language import is_japanese
from phrasemover.transport.clouds import Floats

Relation = Literal["same", "adds", "drops", "opposite", "different"]
Progress = Callable[[int], None]
"""Is told how many more pairs are done."""

_OVERLOOKED = 0.01
"""What is left of an entailment that a rule speaks against."""
_PAIRS_AT_ONCE = 128
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
"""The columns of a judge's probabilities."""
_ENTAILED, _CONTRADICTED = (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)


class Verdict(NamedTuple):
    """Probabilities, each from the first text to the second and then the other way."""

    entailment: tuple[float, float]
    contradiction: tuple[float, float]

    @property
    def relation(self) -> Relation:
        """`adds` means that the second text says more than the first, and `drops` less."""
        forward, backward = self.entailment
        if min(forward, backward) > 0.5:
            return "same"
        if max(self.contradiction) > max(0.5, forward, backward):
            return "opposite"
        return "adds" if backward > 0.5 else "drops" if forward > 0.5 else "different"

    @property
    def change(self) -> float:
        """0 for the same claim, a third for one that adds or drops, and 1 for the opposite."""
        return (2.0 - sum(self.entailment) + max(self.contradiction)) / 3.0


class Judging(NamedTuple):
    """A choice of judge. The model is loaded when a pair first needs it."""

    name: str | None
    """None is the default for the language of each pair."""
    precision: str | None
    lang: str
    threads: int
    centroids: Centroids

    def both_ways(
        self, firsts: Sequence[str], seconds: Sequence[str], progress: Progress | None = None
    ) -> list[Verdict]:
        verdicts: list[Verdict] = []
        by_length = np.argsort([len(a) + len(b) for a, b in zip(firsts, seconds, strict=True)])
        for start in range(0, len(firsts), _PAIRS_AT_ONCE):
            part = by_length[start : start + _PAIRS_AT_ONCE].tolist()
            a, b = [firsts[pair] for pair in part], [seconds[pair] for pair in part]
            forward, backward = self.one_way(a + b, b + a).reshape(2, len(part), 3).tolist()
            ways = zip(forward, backward, strict=True)
            verdicts += [Verdict((x[0], y[0]), (x[2], y[2])) for x, y in ways]
            if progress:
                progress(len(part))
        return [verdicts[place] for place in np.argsort(by_length).tolist()]

    def one_way(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Floats:
        """A row of entailment, neutral and contradiction for each pair.

        A long hypothesis is entailed if all its sentences are, and contradicted if any is.
        """
        pairs = zip(premises, hypotheses, strict=True)
        parts = [passage_pairs(*pair, self.centroids, self._fits) for pair in pairs]
        known = self._short_pairs({(own.premise, own.hypothesis) for part in parts for own in part})
        result = np.empty((len(parts), 3))
        for row, part in zip(result, parts, strict=True):
            found = [(known[own.premise, own.hypothesis], own.related) for own in part]
            entailed = min(own[0] for own, _ in found)
            contradicted = max(own[2] * related for own, related in found)
            row[:] = entailed, max(1.0 - entailed - contradicted, 0.0), contradicted
        return result

    def _short_pairs(self, pairs: set[tuple[str, str]]) -> dict[tuple[str, str], Sequence[float]]:
        """Equal texts and conflicting quantities are settled by rule; the judge reads the rest."""
        known: dict[tuple[str, str], Sequence[float]] = {}
        asked: dict[str, dict[tuple[str, str], tuple[str, str]]] = {}
        for pair in sorted(pairs):
            premise, hypothesis, replaced = compare_quantities(*pair, self._language(*pair))
            if premise.split() == hypothesis.split():
                known[pair] = _ENTAILED
            elif replaced:
                known[pair] = _CONTRADICTED
            else:
                shown = (premise, hypothesis) if self._fits(premise, hypothesis) else pair
                asked.setdefault(self._name_for(*pair), {})[pair] = shown
        for name, own in asked.items():
            known.update(zip(own, self._read(name, list(own.values())).tolist(), strict=True))
        return known

    def _read(self, name: str, pairs: list[tuple[str, str]]) -> Floats:
        """A judge's probabilities, with less entailment where it may have overlooked an edit."""
        judge = _loaded(name, self.precision)
        found = judge.probabilities([a for a, _ in pairs], [b for _, b in pairs], self.threads)
        kept, labels = np.ones(len(pairs)), np.full(len(pairs), NEUTRAL)
        closer: list[tuple[int, str, str]] = []
        for at in np.flatnonzero(found[:, ENTAILMENT] > _OVERLOOKED).tolist():
            lang = self._language(*pairs[at])
            if kind := overlooked(*pairs[at], lang):
                kept[at] = _OVERLOOKED
                labels[at] = CONTRADICTION if kind == "opposite" else NEUTRAL
            else:
                closer += [(at, *pair) for pair in close_ups(*pairs[at], lang)]
        if closer:
            places, premises, hypotheses = zip(*closer, strict=True)
            again = judge.probabilities(premises, hypotheses, self.threads)[:, ENTAILMENT]
            np.multiply.at(kept, list(places), np.sqrt(again))  # their geometric mean
        found[np.arange(len(pairs)), labels] += (1.0 - kept) * found[:, ENTAILMENT]
        found[:, ENTAILMENT] *= kept
        return found

    def _language(self, *texts: str) -> str:
        return "ja" if any(map(is_japanese, texts)) else self.lang

    def _name_for(self, *texts: str) -> str:
        return self.name or DEFAULT_JUDGES[self._language(*texts)]

    def _fits(self, premise: str, hypothesis: str) -> bool:
        judge = _loaded(self._name_for(premise, hypothesis), self.precision)
        return judge.fits(premise, hypothesis)


@lru_cache(maxsize=4)
def _loaded(name: str, precision: str | None) -> Judge:
    return load_judge(name, precision)
