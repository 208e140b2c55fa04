"""How far some passages support a statement: the findings, and the fitted model that weighs them.

scripts/train_check.py writes the model's weights to data/check.json.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import pairwise
from math import exp, log, log1p

import numpy as np

from phrasemover.checking.coverage import COVERED, Query
from phrasemover.checking.figures import is_a
from phrasemover.checking.premise import premise
from phrasemover.models.judge import CAREFUL_JUDGES, DEFAULT_JUDGES, Judge, load_judge
from phrasemover.results.check import Passage
from phrasemover.scoring.engine import Engine
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import Token, tokenize
from phrasemover.transport.clouds import Floats

JUDGED_PASSAGES = 5
"""How many passages the judge reads together."""
_loaded = lru_cache(maxsize=4)(load_judge)


def log_odds(probability: float) -> float:
    return log((probability + 1e-3) / (1.0 - probability + 1e-3))


def judge_for(engine: Engine, lang: str, careful: bool = True) -> Judge:
    """The engine's own judge, or else the language's larger or smaller default."""
    defaults = CAREFUL_JUDGES if careful else DEFAULT_JUDGES
    return _loaded(engine.judge if isinstance(engine.judge, str) else defaults[lang])


@cache
def _weights() -> dict[str, dict[str, float]]:
    stored = (files("phrasemover") / "data" / "check.json").read_text("utf-8")
    return dict(json.loads(stored))


@dataclass(frozen=True, eq=False)
class Support:
    query: Query
    passages: Sequence[Passage]
    """The most telling first."""
    matches: Floats
    """For each token of the statement, how well each of the passages covers it."""
    anywhere: Floats
    """For each token, its best match in the sources."""

    @cached_property
    def lang(self) -> str:
        """ "en", "ja", or "across" where the statement and its best passage differ in language."""
        found = {is_japanese(text) for text in (self.query.text, self.passages[0].text)}
        return "across" if len(found) > 1 else "ja" if True in found else "en"

    @cached_property
    def covered(self) -> Floats:
        return np.asarray(self.matches[:, :JUDGED_PASSAGES].max(axis=1))

    @cached_property
    def missing_figures(self) -> list[Token]:
        """The amounts that the evidence lacks, and the dates and codes that the sources lack.

        A date may stand once at the head of a document. "One" is more often a word than a figure.
        """
        return [
            token
            for token, here, anywhere in zip(
                self.query.tokens, self.covered, self.anywhere, strict=True
            )
            if token.quantity
            and (here if is_a("number", token) else anywhere) < COVERED
            and (token.key not in ("1", "1st", "Q1", "Q2", "Q3", "Q4") or token.text == "1")
        ]

    def reading(self, count: int, careful: bool) -> tuple[float, float | None]:
        """A judge's probabilities that the first passages entail and contradict the statement."""
        engine, statement = self.query.engine, self.query.text
        judge = judge_for(engine, "en" if self.lang == "en" else "ja", careful)
        text = premise(statement, self.passages[:count], lambda text: judge.fits(text, statement))
        if not text:
            return 0.0, 0.0
        entailment, _, contradiction = judge.probabilities([text], [statement], engine.threads)[0]
        return entailment, contradiction if judge.tells_contradiction else None

    @cached_property
    def _careful_reading(self) -> tuple[float, float | None]:
        return self.reading(JUDGED_PASSAGES, careful=True)

    @cached_property
    def contradiction(self) -> float:
        """The larger English judge has no such label, so the smaller reads the best passage."""
        if not self.query.engine.has_judge:
            return 0.0
        if self.lang == "en":
            return self.reading(1, careful=False)[1] or 0.0
        return self._careful_reading[1] or 0.0

    @cached_property
    def features(self) -> dict[str, float]:
        tokens, masses = self.query.tokens, self.query.masses
        lacking = [t.kind != "function" for t in tokens] & (self.covered < COVERED)
        covered = float(masses @ self.covered)
        evidence = [tokenize(passage.text) for passage in self.passages[:JUDGED_PASSAGES]]
        pairs = {pair for words in evidence for pair in _word_pairs(words)}
        copied = sum(pair in pairs for pair in _word_pairs(tokens)) / len(tokens)
        return {
            "entailment": log_odds(self._careful_reading[0]),
            "contradiction": log_odds(self.contradiction),
            "covered": covered,
            "words lacking": log1p(lacking.sum()),
            "names lacking": log1p((lacking & [token.role == "name" for token in tokens]).sum()),
            # Words that are copied from several sentences often join what does not belong together.
            "spliced": copied * (covered - float(masses @ self.matches[:, 0])),
            "length": log(len(tokens)),
        }

    @cached_property
    def chance(self) -> float:
        """From 0 to 1, and under a half if a figure is missing, whatever the judge would say."""
        covered = float(self.query.masses @ self.covered)
        if self.missing_figures:
            return 0.1 * covered
        if not self.query.engine.has_judge:
            return covered if self._is_spelled_out else 0.49 * covered
        weights = _weights()[self.lang]
        terms = (weights.get(name, 0.0) * value for name, value in self.features.items())
        return 1.0 / (1.0 + exp(-weights["bias"] - sum(terms)))

    @property
    def _is_spelled_out(self) -> bool:
        """Whether the best passage has every word that matters, and negates and hedges alike."""
        stances = [
            sorted(token.key for token in tokenize(text) if token.role in ("negation", "modal"))
            for text in (self.query.text, f"{self.passages[0].lead} {self.passages[0].text}")
        ]
        found = zip(self.query.tokens, self.query.exact(self.passages[0]), strict=True)
        matters = [match for token, match in found if token.kind != "function"]
        return stances[0] == stances[1] and min(matters, default=0.0) >= COVERED


def _word_pairs(tokens: Sequence[Token]) -> list[tuple[str, str]]:
    return list(pairwise(token.key for token in tokens if token.kind != "mark"))
