"""How far some passages support a statement: the findings, and the fitted model that weighs them.

scripts/train_check.py writes the model's weights to data/check.json.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise, takewhile
from math import log1p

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
from phrasemover.text.references import QUARTERS
from phrasemover.text.tokens import Token, tokenize
from phrasemover.transport.clouds import Floats

_TELLING = 0.05
"""A passage bears on a verdict if it newly covers this share of the statement."""
_MOST_LACKING = 0.5
"""If more of a statement than this has no match, no judge is asked."""
_UNMATCHED, _MOST_UNMATCHED = 0.3, 0.3
"""Nor if more than this share of its content words have a match that is no better than chance."""
_UNKNOWN_NAME = 0.1
"""Under this match, nothing resembles a name. A judge would fill it in from what it has learned."""
_MENTIONED = 0.58
"""The least coverage of what a statement denies. Chosen on the fitting part of ContractNLI."""
_HALF_TRUE = 0.7
"""The coverage that speaks neither for a statement nor against it."""
_LEAST_ENTAILMENT = {"en": 0.002, "ja": 0.03, "across": 0.9}
"""However well its words are covered, a statement needs this much from the judge.

The English judge doubts many long statements that are true, but is seldom this sure of it. The
Japanese judge gives low figures even to a mere change of politeness. Across languages the words
show next to nothing.
"""
_EVEN_LENGTH, _SHORT = 3, 6
"""The judge's doubt stands if an English statement has at most `_SHORT` content words, or if the
core of the evidence has them all. At `_EVEN_LENGTH` words it must give 0.5, and with more, less."""
_LEAST_IF_SHORT = 0.05
"""What one passage alone must give a short statement, or a Japanese one in the source's words."""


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
    breadth: float
    """From 0 for a source that the passages nearly exhaust, to 1 for a long one."""
    other_measure: Sequence[Token] = ()
    """The statement's measure, if the passages have its words only in other terms."""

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
        """One passage, and those that add to its coverage and share more than a stray word."""
        telling, covered = [first], self.matches[:, first]
        for position, matches in enumerate(self.matches.T):
            is_chance = sum(self._content[:, position] >= COVERED) < min(3, len(self._content) / 2)
            if self.query.masses @ (matches - covered).clip(0) >= _TELLING and not is_chance:
                telling.append(position)
                covered = np.maximum(covered, matches)
        return telling

    @cached_property
    def missing_figures(self) -> list[Token]:
        """The amounts that the evidence lacks, and the dates and codes that the sources lack.

        A date may stand once at the head of a document. "One" is more often a word than a figure.
        An amount is lacking too if it stands here without a date, and there with another.
        """
        exact, here = dict(zip(self.query.tokens, self.exact, strict=True)), self.covered.copy()
        for claimed in figures(self.query.text):
            held, dates = exact[claimed.token], [t for t in claimed.label if is_a("date", t)]
            if dates and any(held % 1) and not any(exact[dates[0]][held == 1]):
                here[self.query.tokens.index(claimed.token)] = 0.0
        return [
            token
            for token, near, anywhere in zip(self.query.tokens, here, self.anywhere, strict=True)
            if token.quantity
            and (near if is_a("number", token) else anywhere) < COVERED
            and (token.key not in ("1", "1st", *QUARTERS) or token.text == "1")
        ]

    @cached_property
    def is_ruled_out(self) -> bool:
        """Whether a figure, a name, a measure or most words are missing, whatever a judge says."""
        found = zip(self.query.tokens, self.covered, strict=True)
        lacks_words = self.lang != "across" and (
            self.lacking > _MOST_LACKING
            or any(token.role == "name" and match < _UNKNOWN_NAME for token, match in found)
            or (self.lang == "en" and self._lacks_content)
        )
        return bool(
            self.missing_figures or self.other_measure or lacks_words or not self.found.size
        )

    @cached_property
    def _is_content(self) -> list[bool]:
        return list(map(carries_content, self.query.tokens))

    @cached_property
    def _content(self) -> Floats:
        """The `matches` of the content words alone."""
        return self.matches[self._is_content]

    @property
    def _lacks_content(self) -> bool:
        unmatched = self._content.max(axis=1) < _UNMATCHED
        return sum(unmatched) > _MOST_UNMATCHED * len(unmatched) or self._denies_the_unmentioned

    @property
    def _denies_the_unmentioned(self) -> bool:
        """Judges accept that what the evidence never mentions is not so, or not allowed.

        What is denied is the rest of the clause, without names, and above all its first word.
        One passage must mention it.
        """
        tokens = tokenize(self.query.text)
        for place, negation in enumerate(tokens):
            if negation.role == "negation" and negation.form not in ("non", "without"):
                rest = tokens[place + 1 :]
                clause = takewhile(lambda t: t.role != "connective" and t.form not in ",;", rest)
                words = (t for t in clause if t.kind == "content" and t.role != "name")
                if denied := list(map(self.query.tokens.index, words)):
                    matches = self.matches[denied]
                    shares = np.average(matches, axis=0, weights=self.rare_masses[denied])
                    if not any((shares >= _MENTIONED) & (matches[0] >= COVERED)):
                        return True
        return False

    def reading(self, count: int, careful: bool = True) -> Answer:
        """What a judge says of the statement, given so many of the most telling passages."""
        order = list(dict.fromkeys([*self.telling(), *range(len(self.passages))]))
        return self._reading_of(order[:count], careful)

    def _reading_of(self, positions: Sequence[int], careful: bool) -> Answer:
        query, judges = self.query, self.query.engine.judges
        for text in premises(query, [self.passages[n] for n in positions]) if judges else ():
            question = Question(text, query.text, "en" if self.lang == "en" else "ja")
            if judges and (answer := judges.ask([question], careful).get(question)):
                return answer
        return Answer(0.0, 0.0)

    @cached_property
    def _readings(self) -> tuple[Answer, Answer]:
        """The larger judge's, of all the evidence and of its core, since the rest may distract."""
        core = min(len(self.telling()), 2) if self.lang == "en" else 1
        whole = self.reading(len(self.passages))
        is_all = core == len(self.passages) or self.lang == "across"
        return whole, whole if is_all else self.reading(core)

    @cached_property
    def features(self) -> Features:
        return self._english_features() if self.lang == "en" else self._japanese_features()

    def _english_features(self) -> Features:
        tokens, masses = self.query.tokens, self.query.masses
        pairs = {pair for passage in self.passages for pair in _word_pairs(passage.text)}
        copied = np.mean([pair in pairs for pair in _word_pairs(self.query.text)] or 1.0)
        whole, core = (log_odds(answer.entailment) for answer in self._readings)
        entailment, covered = (whole + max(whole, core)) / 2, float(masses @ self.covered)
        # The larger judge does not tell a contradiction from a lack of support.
        smaller = self.reading(min(len(self.telling()), 3), careful=False)
        # A long source says who and where far from the passage that says what. The judge then
        # doubts a statement with many names, and the coverage is the better witness.
        names = self.breadth * log1p(sum(token.role == "name" for token in tokens))
        return {
            "entailment": entailment,
            "contradiction": log_odds(smaller.contradiction or 0.0),
            "covered": covered,
            "length": log1p(len(self._content)),
            # Words that are copied from several sentences often join what does not belong together.
            "spliced": float(copied**2 * (covered - masses @ self.matches[:, 0])),
            "entailment with names": names * entailment,
            "covered with names": names * (covered - _HALF_TRUE),
        }

    def _japanese_features(self) -> Features:
        is_denial = any(token.role == "negation" for token in self.query.tokens)
        whole, core = self._readings
        # Verbs are freely reworded, whereas a rare noun that nothing covers is new information.
        is_noun = [t.role in ("word", "name") and len(t.text) > 1 for t in self.query.tokens]
        gaps = self.query.masses * len(self._content) * (1 - self.covered) * is_noun
        return {
            "entailment": log_odds(whole.entailment),
            "core entailment": log_odds(core.entailment),
            "contradiction": log_odds(whole.contradiction or 0.0),
            "core contradiction": log_odds(core.contradiction or 0.0),
            "covered": float(self.query.masses @ self.covered),
            "worst match": float(self._content.max(axis=1).min(initial=1.0)),
            "uncovered noun": float(gaps.max(initial=0.0)),
            "unmatched denial": is_denial * (1 - float(self.rare_masses @ self.covered)),
            "negation": self._differs_in_negation,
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
        return chance if self.is_entailed else min(chance, 0.49)

    @property
    def is_entailed(self) -> bool:
        """Whether the judge gives the least that it must, whatever the other features say."""
        whole, core = (answer.entailment for answer in self._readings)
        verdict = None
        if self.lang == "en":
            verdict = self._is_entailed_in_english(whole, core)
        elif self.lang == "ja":
            verdict = self._is_entailed_in_japanese(whole, core)
        return max(whole, core) >= _LEAST_ENTAILMENT[self.lang] if verdict is None else verdict

    def _is_entailed_in_english(self, whole: float, core: float) -> bool | None:
        """None for a long statement in words of its own, of which the judge knows less."""
        length, telling = len(self._content), self.telling()[:2]
        least = _EVEN_LENGTH / (_EVEN_LENGTH + length)
        subject = self.exact[self._is_content][:1, telling]
        if length <= _SHORT and len(set((subject >= COVERED).flat)) > 1:
            # So few words seldom join two facts, so one passage may not lend the other a subject.
            alone = (self._reading_of([n], careful=True).entailment for n in telling)
            if all(chance < _LEAST_IF_SHORT for chance in alone):
                return False
        if all(self._content[:, telling].max(axis=1) >= COVERED):
            # Other passages could only mislead, unless they show that a figure is another's.
            may_lend = len(telling) > 1 and figures(self.query.text)
            return (min(whole, core) if may_lend else core) >= least
        return whole >= least if length <= _SHORT else None

    def _is_entailed_in_japanese(self, whole: float, core: float) -> bool | None:
        """Coverage cannot tell who did what to whom, so it alone never supports borrowed words."""
        if len(self._content) <= _SHORT:
            return min(whole, core) >= _LEAST_IF_SHORT and not self._borrows_a_word
        return core >= _LEAST_IF_SHORT if self._is_one_passages_words else None

    @property
    def _borrows_a_word(self) -> bool:
        """Whether only other passages have a word that the best one has nothing like.

        The subject does not count, since Japanese leaves it out once it is known.
        """
        named = subject_of(self.query.text)
        return any(
            carries_content(token) and token not in named and own < _UNMATCHED and best >= COVERED
            for token, own, best in zip(
                self.query.tokens, self.matches[:, 0], self.covered, strict=True
            )
        )

    @property
    def _is_one_passages_words(self) -> bool:
        """Whether the evidence has every content word, and only the best passage is telling."""
        exact = self.exact[self._is_content]
        return len(self.telling()) == 1 and bool(exact.max(axis=1).min(initial=1) == 1)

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


def _word_pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(token.key for token in tokenize(text) if token.kind != "mark"))
