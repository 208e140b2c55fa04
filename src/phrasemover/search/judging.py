"""Having the judge read a query's nearest texts: for a stance, or to rank under `claim`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from phrasemover.scoring.edit_spans import differences
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.verdicts import CONTRADICTION, ENTAILMENT
from phrasemover.search.ranking import Ranked
from phrasemover.text.wording import keyed_words
from phrasemover.transport.clouds import Floats

STANCES = ("agree", "oppose")

_BATCH = 8
_ORDER = {"same": 0, "adds": 1, "drops": 2, "opposite": 3}
_LIKELY, _SURE, _CERTAIN = 0.5, 0.9, 0.97
_SUPPORTING, _MIXED = 0.8, 0.02
"""A text that says one thing in one clause and the opposite in another has a little of both."""
_SAME_WORD, _RELATED_WORDS = 0.7, 0.25
"""Cosines between word vectors."""
_FEW_WORDS = 5


class Judged(NamedTuple):
    ranked: list[Ranked]
    read: int
    """How many texts the judge was given."""
    capped: bool = False
    """Whether a text beyond those could be nearer than one of the hits."""


class Shortlist(NamedTuple):
    """The texts nearest to a query, nearest first."""

    engine: Engine
    query: str
    nearest: list[Ranked]
    texts: list[str]

    def by_claim(self, k: int) -> Judged:
        """The judge only adds to a distance, so reading ends where no text can beat the k-th."""
        found: list[Ranked] = []
        while len(found) < len(self.nearest):
            cutoff = found[k - 1].distance if len(found) >= k else np.inf
            stop = min(len(found) + max(k - len(found), _BATCH), len(self.nearest))
            places = [at for at in range(len(found), stop) if self.nearest[at].distance <= cutoff]
            if not places:
                return Judged(found[:k], len(found))
            found = sorted(found + self._with_judge_costs(places))
        settled = len(found) >= k and found[k - 1].distance <= self.nearest[-1].distance
        return Judged(found[:k], len(found), not settled)

    def _with_judge_costs(self, places: list[int]) -> list[Ranked]:
        stage_one = np.array([self.nearest[at].distance for at in places])
        texts = [self.texts[at] for at in places]
        costs, relations = self.engine.judged([self.query] * len(texts), texts, stage_one)
        positions = (self.nearest[at].position for at in places)
        return list(map(Ranked, (stage_one + costs).tolist(), positions, relations))

    def with_stance(self, stance: str, k: int) -> Judged:
        """Read until k texts take the stance. Those that make the same claim come first."""
        relation_of = self._agreeing if stance == "agree" else self._opposing
        relations: dict[int, str] = {}
        count = 0
        while len(relations) < k and count < len(self.nearest):
            stop = min(count + max(k - len(relations), _BATCH), len(self.nearest))
            relations.update(self._read(range(count, stop), relation_of))
            count = stop
        places = sorted(relations, key=lambda at: (_ORDER[relations[at]], at))[:k]
        ranked = [self.nearest[at] for at in places]
        if self.engine.judges_distance and places:
            ranked = self._with_judge_costs(places)
        ranked = [
            own._replace(relation=relations[at]) for own, at in zip(ranked, places, strict=True)
        ]
        return Judged(sorted(ranked, key=lambda own: (_ORDER[str(own.relation)], own)), count)

    def _read(
        self, places: range, relation_of: Callable[[str, Floats], str | None]
    ) -> Iterator[tuple[int, str]]:
        """Each text is read as a premise for the query. Few need the other direction too."""
        texts = [self.texts[at] for at in places]
        readings = self.engine.one_way(texts, [self.query] * len(texts))
        for at, text, reading in zip(places, texts, readings, strict=True):
            if relation := relation_of(text, reading):
                yield at, relation

    def _agreeing(self, text: str, reading: Floats) -> str | None:
        """A text that follows from the query as well needs less certainty to count."""
        entailment = reading[ENTAILMENT]
        if entailment < 1 - _SUPPORTING or reading[CONTRADICTION] > entailment:
            return "drops" if reading[CONTRADICTION] < _MIXED and self._restates(text) else None
        supporting = entailment > _SUPPORTING and reading[CONTRADICTION] < _MIXED
        own, asked = len(self._content(text)), len(self._content(self.query))
        if own > 1.5 * asked + 2:
            return "adds" if supporting else None
        back = self.engine.one_way([self.query], [text])[0]
        if back[ENTAILMENT] > (_LIKELY if supporting else _SURE):
            return self._by_wording(text)
        return "adds" if supporting and back[CONTRADICTION] < _LIKELY else None

    def _restates(self, text: str) -> bool:
        """Whether the text says nearly all of a long query in other words, and follows from it.

        The judge denies the other direction as soon as it misses one detail in the new wording.
        """
        own, asked = len(self._content(text)), len(self._content(self.query))
        if asked <= _FEW_WORDS or not 0.8 < own / asked < 1.25 or self._by_wording(text) != "same":
            return False
        return bool(self.engine.one_way([self.query], [text])[0, ENTAILMENT] > _SURE)

    def _by_wording(self, text: str) -> str:
        """Judges overlook a word that a copy of the query gains or loses."""
        changes = differences(self.query, text, self.engine.lang, ())
        lost = any(not token.function for change in changes for token in change.old)
        gained = any(not token.function for change in changes for token in change.new)
        return "same" if lost == gained else "adds" if gained else "drops"

    def _opposing(self, text: str, reading: Floats) -> str | None:
        """Judges call texts on different subjects contradictory, so the subject is checked too."""
        if reading[CONTRADICTION] < _SURE:
            return None
        cosines = self._best_cosines(text)
        shared = np.count_nonzero(cosines > _SAME_WORD)
        if reading[CONTRADICTION] > _CERTAIN and shared >= max(len(cosines) - 1, 1):
            return "opposite"
        short = max(len(cosines), len(self._content(text))) <= _FEW_WORDS
        if not (2 * shared >= len(cosines) or (short and cosines.mean() > _RELATED_WORDS)):
            return None
        back = self.engine.one_way([self.query], [text])[0]
        return "opposite" if back[CONTRADICTION] > _LIKELY else None

    def _best_cosines(self, text: str) -> Floats:
        """For each content word of the query, its cosine with the likest word of the text."""
        batch, (first, second) = self.engine.gather([self.query, text])
        if batch.faults:
            return np.zeros(1)
        alignment, starts = self.engine.align(batch, first, second), self._content(self.query)
        cosines = (alignment.source.directions @ alignment.target.directions.T).max(axis=1)
        content = [any(u.start <= at < u.end for at in starts) for u in alignment.source.units]
        return np.asarray(cosines[content] if any(content) else cosines, np.float64)

    def _content(self, text: str) -> list[int]:
        """Where each content word starts."""
        return [word.start for word in keyed_words(text, self.engine.lang) if not word.function]
