"""Having the judge read a query's best texts: for a stance, or to rank under `claim`."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phrasemover.checking.coverage import Encoded, Query
from phrasemover.checking.verdicts import has_verdict
from phrasemover.results.check import Passage, Verdict
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.pricing import SIMILARITIES
from phrasemover.search.ranking import Ranked

STANCES: dict[str, Verdict] = {"agree": "supported", "oppose": "contradicted"}
"""What `check` says of the query when a text with each stance is its only source."""

_BATCH = 8


class Judged(NamedTuple):
    ranked: list[Ranked]
    read: int
    """How many texts the judge was given."""
    capped: bool = False
    """Whether a text beyond those could be nearer than one of the hits."""


class Shortlist(NamedTuple):
    """The best texts for a query, best first."""

    engine: Engine
    query: str
    nearest: list[Ranked]
    passages: list[Passage]

    def by_claim(self, k: int) -> Judged:
        """Reading ends where no text can beat the k-th.

        The judge only adds to a distance, unless it finds the same claim in a text that is further
        than any such text may be.
        """
        assert self.engine.settings.grading is not None
        furthest_same = self.engine.settings.grading.judged_distance(SIMILARITIES["same"][0])
        bounds = [min(ranked.distance, furthest_same) for ranked in self.nearest]
        found: list[Ranked] = []
        while len(found) < len(bounds):
            cutoff = found[k - 1].distance if len(found) >= k else np.inf
            stop = min(len(found) + max(k - len(found), _BATCH), len(bounds))
            ranks = [rank for rank in range(len(found), stop) if bounds[rank] <= cutoff]
            if not ranks:
                return Judged(found[:k], len(found))
            found = sorted(found + self._with_judge_costs(ranks))
        settled = len(found) >= k and found[k - 1].distance <= bounds[-1]
        return Judged(found[:k], len(found), not settled)

    def _with_judge_costs(self, ranks: list[int]) -> list[Ranked]:
        stage_one = np.array([self.nearest[rank].distance for rank in ranks])
        texts = [self.passages[rank].text for rank in ranks]
        costs, relations = self.engine.judged([self.query] * len(texts), texts, stage_one)
        positions = (self.nearest[rank].position for rank in ranks)
        return list(map(Ranked, (stage_one + costs).tolist(), positions, relations))

    def with_stance(
        self, stance: str, k: int, judging: Engine, vectors_at: Callable[[int], Encoded | None]
    ) -> Judged:
        """Check the query against each text alone, until k of them give the stance's verdict.

        The texts that make the very same claim come first, so a few are read even for one hit.
        """
        ranks: list[int] = []
        query, read = Query(judging, self.query), 0
        least = _BATCH if stance == "agree" else 0
        while (len(ranks) < k or read < least) and read < len(self.nearest):
            encoded = vectors_at(self.nearest[read].position)
            if has_verdict(query, self.passages[read], STANCES[stance], encoded):
                ranks.append(read)
            read += 1
        ranked = [self.nearest[rank] for rank in ranks]
        if self.engine.judges_distance and ranks:
            ranked = self._with_judge_costs(ranks)
        relations = ["opposite"] * len(ranks)
        if stance == "agree":
            texts = [self.passages[rank].text for rank in ranks]
            compared = judging.compare([self.query] * len(texts), texts, detail="sameness")
            relations = ["same" if c.relation == "same" else "adds" for c in compared]
        hits = [hit._replace(relation=name) for hit, name in zip(ranked, relations, strict=True)]
        return Judged(sorted(hits, key=lambda hit: (hit.relation != "same", hit))[:k], read)
