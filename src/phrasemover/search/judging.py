"""Having the judge read a query's best texts: for a stance, or to rank under `claim`."""

from typing import NamedTuple

import numpy as np

from phrasemover.results.check import Passage
from phrasemover.scoring.engine import Engine
from phrasemover.search.ranking import Ranked

STANCES = {"agree": ("same", "adds"), "oppose": ("opposite",)}
"""The relations of a text to the query that make each stance, in the order of the hits."""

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
        """The judge only adds to a distance, so reading ends where no text can beat the k-th."""
        found: list[Ranked] = []
        while len(found) < len(self.nearest):
            cutoff = found[k - 1].distance if len(found) >= k else np.inf
            stop = min(len(found) + max(k - len(found), _BATCH), len(self.nearest))
            ranks = [r for r in range(len(found), stop) if self.nearest[r].distance <= cutoff]
            if not ranks:
                return Judged(found[:k], len(found))
            found = sorted(found + self._with_judge_costs(ranks))
        settled = len(found) >= k and found[k - 1].distance <= self.nearest[-1].distance
        return Judged(found[:k], len(found), not settled)

    def _with_judge_costs(self, ranks: list[int]) -> list[Ranked]:
        stage_one = np.array([self.nearest[rank].distance for rank in ranks])
        texts = [self.passages[rank].text for rank in ranks]
        costs, relations = self.engine.judged([self.query] * len(texts), texts, stage_one)
        positions = (self.nearest[rank].position for rank in ranks)
        return list(map(Ranked, (stage_one + costs).tolist(), positions, relations))

    def with_stance(self, stance: str, k: int) -> Judged:
        """Read until k texts take the stance. Those that make the same claim come first."""
        wanted, relations, count = STANCES[stance], {}, 0
        while len(relations) < k and count < len(self.nearest):
            stop = min(count + max(k - len(relations), _BATCH), len(self.nearest))
            read = enumerate(self._relations(self.passages[count:stop], stance), count)
            relations |= {rank: relation for rank, relation in read if relation in wanted}
            count = stop
        ranks = sorted(relations, key=lambda rank: (wanted.index(relations[rank]), rank))[:k]
        ranked = [self.nearest[rank] for rank in ranks]
        if self.engine.judges_distance and ranks:
            ranked = self._with_judge_costs(ranks)
        hits = [hit._replace(relation=relations[r]) for hit, r in zip(ranked, ranks, strict=True)]
        return Judged(sorted(hits, key=lambda hit: (wanted.index(str(hit.relation)), hit)), count)

    def _relations(self, passages: list[Passage], stance: str) -> list[str]:
        texts = [passage.text for passage in passages]
        return [c.relation for c in self.engine.compare([self.query] * len(texts), texts)]
