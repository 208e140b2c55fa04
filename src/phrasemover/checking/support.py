"""How far some passages support a statement: the findings, and the fitted model that weighs them.

scripts/train_check.py writes the model's weights to data/check.json.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import groupby, pairwise

import numpy as np

from phrasemover.checking.context import subject_of
from phrasemover.checking.coverage import COVERED, Query, directions
from phrasemover.checking.figures import figures, is_a
from phrasemover.checking.premise import premises
from phrasemover.claims.align import carries_content
from phrasemover.claims.fitted import Features, Weights, log_odds, logistic, score
from phrasemover.claims.judging import Answer, Question
from phrasemover.claims.senses import senses
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import Token, tokenize
from phrasemover.transport.clouds import Floats

_TELLING = 0.05
"""A passage bears on a verdict if it newly covers this share of the statement."""
_MOST_LACKING = 0.5
"""If more of a statement than this has no match, no judge is asked."""
_LEAST_ENTAILMENT = {"en": 0.25, "ja": 0.1, "across": 0.5}
"""However well its words are covered, a statement needs this much from the judge.

The Japanese judge gives low figures even to a mere change of politeness.
"""


@cache
def _weights() -> dict[str, Weights]:
    return dict(json.loads((files("phrasemover") / "data" / "check.json").read_text("utf-8")))


@dataclass(frozen=True, eq=False)
class Support:
    query: Query
    passages: Sequence[Passage]
    """The most telling first."""
    found: Floats
    """For each token of the statement, how well each of the passages matched it in the search."""
    anywhere: Floats
    """For each token, its best match in the sources."""
    rare_masses: Floats
    """How much of the statement each token is, if the sources' common words count for little."""

    @cached_property
    def lang(self) -> str:
        """ "en", "ja", or "across" where the statement and its best passage differ in language."""
        found = {is_japanese(text) for text in (self.query.text, self.passages[0].text)}
        return "across" if len(found) > 1 else "ja" if True in found else "en"

    @cached_property
    def exact(self) -> Floats:
        """For each token and passage, 1 if the passage has the word or one of the same sense."""
        query, said = self.query, _senses(self.query, self.query.text)
        tokens = [
            (*(names for names, a, b in said if a < t.end and t.start < b),) for t in query.tokens
        ]
        alike = []
        for passage in self.passages:
            held = {name for names, *_ in _senses(query, passage.text) for name in names}
            alike.append([any(names & held for names in token) for token in tokens])
        return np.asarray(np.maximum(alike, [query.exact(p) for p in self.passages]).T)

    @cached_property
    def matches(self) -> Floats:
        """For each token and passage, how well the passage covers it, by sense or by vector."""
        return np.maximum(self.found, np.minimum(self.exact, COVERED))

    @cached_property
    def covered(self) -> Floats:
        return np.asarray(self.matches.max(axis=1))

    @cached_property
    def lacking(self) -> float:
        """The share of the statement that no passage covers."""
        return float(self.query.masses @ (self.covered < COVERED))

    def telling(self, first: int = 0) -> list[int]:
        """One passage, and those that add to its coverage."""
        telling, covered = [first], self.matches[:, first]
        for position, matches in enumerate(self.matches.T):
            if self.query.masses @ (matches - covered).clip(0) >= _TELLING:
                telling.append(position)
                covered = np.maximum(covered, matches)
        return telling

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

    @cached_property
    def is_ruled_out(self) -> bool:
        """Whether a figure, its measure or most words are missing, whatever a judge would say."""
        lacks_words = self.lacking > _MOST_LACKING and self.lang != "across"
        lacks_words |= self._names_another_measure or not self.query.tokens
        return bool(self.missing_figures) or lacks_words

    @property
    def _names_another_measure(self) -> bool:
        """Whether the statement measures 営業利益 where the evidence has only 経常利益.

        The Japanese judge takes compounds that end alike for one.
        """
        query = self.query
        if self.lang != "ja" or not (any(query.directions) or figures(query.text)):
            return False
        has = dict(zip(query.tokens, self.exact.max(axis=1) >= COVERED, strict=True))
        held = [name for p in self.passages for name, _ in _compounds(tokenize(p.text))]
        return any(
            other.endswith(name[-2:]) and not name.endswith(other)
            for name, parts in _compounds(subject_of(query.text))[-1:]
            if not all(has[part] for part in parts)
            for other in held
        )

    def reading(self, positions: Sequence[int], careful: bool) -> Answer:
        """What a judge says of the statement, given some of the passages."""
        query, judges = self.query, self.query.engine.judges
        for text in premises(query, [self.passages[n] for n in positions]) if judges else ():
            question = Question(text, query.text, "en" if self.lang == "en" else "ja")
            if judges and (answer := judges.ask([question], careful).get(question)):
                return answer
        return Answer(0.0, 0.0)

    @cached_property
    def entailment(self) -> float:
        """The larger judge's, given all the evidence.

        Japanese has one judge, which other passages distract, so the best passage alone counts too.
        """
        alone = self.close_reading.entailment if self.lang == "ja" else 0.0
        return max(self._careful_reading.entailment, alone)

    @cached_property
    def _careful_reading(self) -> Answer:
        return self.reading(range(len(self.passages)), careful=True)

    @cached_property
    def close_reading(self) -> Answer:
        """The default judge's reading of the best passage alone."""
        is_same = len(self.passages) == 1 and self.lang != "en"
        return self._careful_reading if is_same else self.reading([0], careful=False)

    @cached_property
    def features(self) -> Features:
        tokens, masses = self.query.tokens, self.query.masses
        evidence = [tokenize(passage.text) for passage in self.passages]
        pairs = {pair for words in evidence for pair in _word_pairs(words)}
        is_denial = any(token.role == "negation" for token in tokens)
        copied = sum(pair in pairs for pair in _word_pairs(tokens)) / len(tokens)
        content = [
            match for t, match in zip(tokens, self.covered, strict=True) if carries_content(t)
        ]
        return {
            "entailment": log_odds(self.entailment),
            "contradiction": log_odds(self._careful_reading.contradiction or 0.0),
            "close contradiction": log_odds(self.close_reading.contradiction or 0.0),
            "covered": float(masses @ self.covered),
            # Judges accept that what the evidence never mentions is not so, or not allowed.
            "denies the unmentioned": is_denial * (1 - float(self.rare_masses @ self.covered)),
            "worst match": min(content, default=1.0),
            "negation": self._differs_in_negation,
            # Words that are copied from several sentences often join what does not belong together.
            "spliced": copied * float(masses @ (self.covered - self.matches[:, 0])),
        }

    @cached_property
    def chance(self) -> float:
        """That the evidence supports the statement, from 0 to 1."""
        covered = float(self.query.masses @ self.covered)
        if self.is_ruled_out:
            return 0.1 * covered
        if not self.query.engine.has_judge:
            return covered if self._is_spelled_out else 0.49 * covered
        chance = logistic(score(_weights()[self.lang], self.features))
        return chance if self.entailment >= _LEAST_ENTAILMENT[self.lang] else min(chance, 0.49)

    @property
    def _differs_in_negation(self) -> bool:
        """Whether a word is negated in the statement but never in the evidence, or the reverse."""
        texts = (f"{passage.lead} {passage.text}" for passage in self.passages)
        held = {polarity for text in texts for polarity in _polarities(text)}
        said = _polarities(self.query.text)
        denies = any(negated for _, negated in held)
        return any(
            (key, negated) not in held and ((key, not negated) in held or (negated and not denies))
            for key, negated in said
        )

    @property
    def _is_spelled_out(self) -> bool:
        """Whether the best passage has every word that matters, and negates and hedges alike."""
        stances = [
            sorted(token.key for token in tokenize(text) if token.role in ("negation", "modal"))
            for text in (self.query.text, f"{self.passages[0].lead} {self.passages[0].text}")
        ]
        found = zip(self.query.tokens, self.query.directions, self.exact[:, 0], strict=True)
        return stances[0] == stances[1] and all(
            token.kind == "function" or match >= (1 if is_direction else COVERED)
            for token, is_direction, match in found
        )


def _senses(query: Query, text: str) -> list[tuple[frozenset[str], int, int]]:
    """The names and the span of each wording. Words for one direction share a name."""
    words = senses(tokenize(text), "ja" if is_japanese(text) else "en")
    grades = directions(query.engine.lexicon, text)
    return [(s.names, s.first.start, s.last.end) for s in words if s.role != "value"] + [
        (frozenset([f"{g.ladder} {np.sign(g.level)}"]), g.start, g.end) for g in grades
    ]


def _polarities(text: str) -> set[tuple[str, bool]]:
    """The key of each content word, with whether it is the one that a negation bears on."""
    tokens, found, negated = tokenize(text), set(), False
    for token in reversed(tokens) if is_japanese(text) else tokens:
        if token.kind == "content":
            found.add((token.key, negated))
        negated = token.role == "negation" or (negated and token.kind == "function")
    return found


def _compounds(tokens: Sequence[Token]) -> list[tuple[str, list[Token]]]:
    """Each run of nouns, as one word and in its parts."""
    groups = groupby(tokens, lambda token: token.role in ("word", "modifier"))
    runs = [list(run) for is_noun, run in groups if is_noun]
    return [("".join(token.form for token in run), run) for run in runs]


def _word_pairs(tokens: Sequence[Token]) -> list[tuple[str, str]]:
    return list(pairwise(token.key for token in tokens if token.kind != "mark"))
