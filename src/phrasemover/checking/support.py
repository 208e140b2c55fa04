"""How far some passages support a statement: the findings, and the fitted model that weighs them.

scripts/train_check.py writes the model's weights to data/check.json.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from itertools import pairwise
from math import log1p
from operator import attrgetter

import numpy as np

from phrasemover.checking.coverage import COVERED, Query, directions, overlap
from phrasemover.checking.figures import figures, is_a, lists_figures
from phrasemover.checking.holding import is_another_part_of_year
from phrasemover.checking.naming import Naming
from phrasemover.checking.omissions import may_have_lost_a_limit
from phrasemover.checking.parties import exchanged
from phrasemover.checking.passages import is_lead_in
from phrasemover.checking.premise import premises, spelled_out
from phrasemover.checking.rows import CELL_JOINER
from phrasemover.checking.trends import is_guessed, is_opposed, signs
from phrasemover.claims.align import carries_content
from phrasemover.claims.fitted import Features, Weights, log_odds, logistic, score
from phrasemover.claims.judging import Answer, Question
from phrasemover.claims.senses import senses_of
from phrasemover.lexicon.wordings import find_grades, find_translatable
from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese
from phrasemover.text.references import CONDITIONS, EARLIER, PARTS_OF_YEAR
from phrasemover.text.tokens import Token, tokenize
from phrasemover.transport.clouds import Floats

_TELLING = 0.05
"""A passage bears on a verdict if it newly covers this share of the statement."""
_UNKNOWN_NAME = 0.1
"""Under this match, nothing resembles a name. A judge would fill it in from what it has learned."""
_SURE_ACROSS = 0.9
"""Across languages the judge errs more and no words can check it, so it must be this sure."""
_FIRMNESS = ("likelihood", "evidence", "obligation", "commitment", "effort", "quantity")
"""The ladders that say how firmly a thing is stated."""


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
    namings: Sequence[Naming]
    """For each passage, how exactly the statement names what it measures."""
    breadth: float
    """From 0 for a source that the passages nearly exhaust, to 1 for a long one."""
    _answers: dict[tuple[int, ...], Answer] = field(default_factory=dict, init=False, repr=False)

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
        if signs(self.query, self.passages[first].text):  # another's trend cannot replace its own
            covered = np.maximum(covered, self.query.directions)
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
        An amount is lacking too if it stands here without a date, and there with another. A quarter
        or a half often goes without saying, so it lacks only if the best passage has another.
        """
        exact, here = dict(zip(self.query.tokens, self.exact, strict=True)), self.covered.copy()
        for claimed in figures(self.query.text):
            held, dates = exact[claimed.token], [t for t in claimed.label if is_a("date", t)]
            if dates and any(held % 1) and not any(exact[dates[0]][held == 1]):
                here[self.query.tokens.index(claimed.token)] = 0.0
        steps, best = pairwise(self.query.tokens), self.passages[0].text
        periods = [t for t, after in steps if t.key == "1 year" and after.form in EARLIER]

        def is_missing(token: Token, near: float, anywhere: float) -> bool:
            if token.key in PARTS_OF_YEAR:
                is_told = exact[token][self.telling()].max() >= COVERED
                return not is_told and is_another_part_of_year(self.query.text, best)
            is_word = token in periods or (token.key in ("1", "1st") and token.text != "1")
            return not is_word and (near if is_a("number", token) else anywhere) < COVERED

        found = zip(self.query.tokens, here, self.anywhere, strict=True)
        return [
            token for token, *matches in found if token.quantity and is_missing(token, *matches)
        ]

    @cached_property
    def lacks_particulars(self) -> bool:
        """Whether a figure, a name or the right set of accounts is missing, which judges overlook.

        Across languages, the only names that can be compared are the lexicon's translated terms.
        """
        query, found = self.query, zip(self.query.tokens, self.covered, strict=True)
        if self.lang == "across":
            terms = find_translatable(query.engine.lexicon, query.text)
            found = zip(query.tokens, self.exact.max(axis=1), strict=True)
            lacks_name = any(not match and overlap(term, t) for t, match in found for term in terms)
        else:
            lacks_name = any(t.role == "name" and match < _UNKNOWN_NAME for t, match in found)
        lacks_name |= self.naming.has_other_accounts
        return bool(self.missing_figures or lacks_name or not self.found.size)

    @cached_property
    def _content(self) -> Floats:
        """The `matches` of the content words alone."""
        return self.matches[list(map(carries_content, self.query.tokens))]

    @cached_property
    def answer(self) -> Answer:
        """What the judge says of the statement, given as much of the evidence as it can read."""
        return self._answer_on([*self.telling(), *range(len(self.passages))])

    @cached_property
    def core_answer(self) -> Answer:
        """Likewise given only the telling passages, since others may distract or lend it words."""
        telling, best = self.telling(), self.passages[0]
        core = set(telling)
        if is_lead_in(best.text):  # it is read with an item, which may hold its condition
            core.update([n for n, item in enumerate(self.passages) if item.lead == best.text][:1])
        is_all = len(core) == len(self.passages) or self.lang == "across"
        return self.answer if is_all else self._answer_on([*telling, *core])

    def is_denied_by(self, position: int) -> bool:
        """Whether the judge, given one passage alone, finds a contradiction likelier than not."""
        return (self._answer_on([position]).contradiction or 0.0) > 0.5

    def _answer_on(self, positions: list[int]) -> Answer:
        """The judge reads the same passages only once."""
        chosen = tuple(dict.fromkeys(positions))
        if chosen not in self._answers:
            self._answers[chosen] = self._read([self.passages[n] for n in chosen])
        return self._answers[chosen]

    def _read(self, passages: list[Passage]) -> Answer:
        query, judges = self.query, self.query.engine.judges
        texts = premises(query, passages)
        words = tuple((token.start, token.end) for token in query.tokens)
        lang = "en" if self.lang == "en" else "ja"
        questions = (Question(text, query.text, lang, words) for text in texts)
        read = (judges.ask([question], adapted=True) for question in questions) if judges else ()
        return next((answer for found in read for answer in found.values()), Answer(0.0, 0.0))

    @cached_property
    def naming(self) -> Naming:
        """That of the best passage. Of those that hold a figure, the worst named counts."""
        is_figure = [is_a("number", token) for token in self.query.tokens]
        holding = [np.flatnonzero(matches == 1).tolist() for matches in self.exact[is_figure]]
        by_misfit = attrgetter("misfit")
        best = (min((self.namings[n] for n in own), key=by_misfit) for own in holding if own)
        return max(best, key=by_misfit, default=self.namings[0])

    @cached_property
    def exchanged_parties(self) -> list[Token]:
        """The words that the evidence has, but in another party's place."""
        return exchanged(self.query.text, self.passages[0].text) if self.lang == "ja" else []

    @property
    def is_weighed(self) -> bool:
        """Whether the fitted model applies. It needs a default judge, and words of one language."""
        return self.answer.marks is not None and self.lang != "across"

    @cached_property
    def features(self) -> Features:
        """The findings that the fitted model weighs."""
        assert self.answer.marks is not None
        query, covered = self.query, float(self.query.masses @ self.covered)
        pairs = {pair for passage in self.passages for pair in _word_pairs(passage.text)}
        limits = (self.core_answer.marks or self.answer.marks).limits
        copied = np.mean([pair in pairs for pair in _word_pairs(query.text)] or 1.0)
        return {
            "entailment": log_odds(self.answer.entailment),
            "core entailment": log_odds(self.core_answer.entailment),
            "misnamed": self.naming.misfit,
            "outnamed": float(self.naming.is_outnamed),
            "guessed trend": float(is_guessed(query, [self.passages[n] for n in self.telling()])),
            "opposed trend": float(is_opposed(query, self.passages[0])),
            "exchanged parties": float(bool(self.exchanged_parties)),
            "lost limit": float(np.logaddexp(0, max(odds for *_, odds in limits))),
            "worst doubt": float(self.answer.marks.doubts.max()),
            "length": log1p(len(self._content)),
            # Words that are copied from several sentences often join what does not belong together.
            "spliced": float(copied**2 * (covered - query.masses @ self.matches[:, 0])),
            # A long source says who, where and when far from the passage that says what.
            "breadth": self.breadth,
        }

    @cached_property
    def chance(self) -> float:
        """That the evidence supports the statement, from 0 to 1."""
        covered = float(self.query.masses @ self.covered)
        if self.lacks_particulars:
            return 0.1 * covered
        if self.is_weighed:
            return logistic(score(_weights()[self.lang], self.features))
        is_doubtful = bool(self.naming.misfit or self.exchanged_parties)
        if not self.query.engine.has_judge:
            return covered if self._is_spelled_out and not is_doubtful else 0.49 * covered
        chance = self.answer.entailment
        if self.lang == "across":
            chance = logistic(log_odds(chance) - log_odds(_SURE_ACROSS))
        # No other judge has learned what a term loses with a word, so doubt goes against it.
        return chance * (0.49 if is_doubtful else 1.0)

    @property
    def _is_spelled_out(self) -> bool:
        """Whether the best passage has every word that matters, and qualifies them alike."""
        query, best = self.query, self.passages[0]
        if is_lead_in(best.text) or lists_figures(best.text):
            return False
        is_row = CELL_JOINER in best.text
        if not is_row and may_have_lost_a_limit(query.text, spelled_out(query, best)):
            return False
        found = zip(query.tokens, query.directions, self.exact[:, 0], strict=True)
        held = best.text if is_row else f"{best.lead} {best.text}"
        return _qualifiers(query, query.text) == _qualifiers(query, held) and all(
            token.kind == "function" or match >= (1 if is_direction else COVERED)
            for token, is_direction, match in found
        )


def _qualifiers(query: Query, text: str) -> list[str]:
    """The negations, modals, conditions and hedges of a text, wherever they stand."""
    words = (
        token.key
        for token in tokenize(text)
        if token.role in ("negation", "modal") or token.form in CONDITIONS
    )
    grades = find_grades(query.engine.lexicon, text)
    return sorted([*words, *(f"{g.ladder} {g.level}" for g in grades if g.ladder in _FIRMNESS)])


def _word_pairs(text: str) -> list[tuple[str, str]]:
    return list(pairwise(token.key for token in tokenize(text) if token.kind != "mark"))


def _senses(query: Query, text: str) -> list[tuple[frozenset[str], int, int]]:
    """The names and the span of each wording. Words for one direction share a name."""
    words = senses_of(text)
    grades = directions(query.engine.lexicon, text)
    return [(s.names, s.first.start, s.last.end) for s in words if s.role != "value"] + [
        (frozenset([f"{g.ladder} {np.sign(g.level)}"]), g.start, g.end) for g in grades
    ]
