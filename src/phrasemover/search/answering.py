"""A query's hits with all that is shown of them: alignments, and the words that match."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon.wordings import find_related, find_synonyms
from phrasemover.results.hit import Answer, Hit, Hits, Id
from phrasemover.scoring.links import find_links
from phrasemover.scoring.measure import Measure
from phrasemover.search.finding import usual_caveat
from phrasemover.search.index import Index
from phrasemover.search.ranking import encoded_query
from phrasemover.text.tokens import tokenize


@dataclass(frozen=True)
class SearchOptions:
    """How to answer each of some queries. The first five fields are those of `Index.search`."""

    k: int
    candidates: int | None
    where: Sequence[str]
    stance: str | None
    most_judged: int | None
    align: bool
    mark: bool

    def answer(self, index: Index, key: Id, query: str, strict: bool) -> Answer:
        """Unless `strict`, a query that cannot be scored is answered with the reason."""
        asked: str | Measure = query
        if not strict:
            (asked,) = index.mover.encode([query])
            try:
                encoded_query(index.contents, asked)
            except PhrasemoverError:
                hits = Hits(caveat=usual_caveat(index.contents, self.candidates))
                return Answer(key, query, hits, self.where, self.stance, status=str(asked.problem))
        hits = index.search(
            asked,
            self.k,
            self.candidates,
            where=self.where,
            stance=self.stance,
            most_judged=self.most_judged,
        )
        alignments = [index.align(query, hit) for hit in hits if self.align]
        matches = _matches(index, query, hits) if self.mark else []
        return Answer(key, query, hits, self.where, self.stance, alignments, matches)


def _matches(index: Index, query: str, hits: Sequence[Hit]) -> list[list[tuple[int, int]]]:
    """For each hit, the spans of its content words that stand for words of the query."""
    engine = index.contents.engine
    batch, (first, *places) = engine.gather([query, *(hit.text for hit in hits)])
    keys = {token.key for token in tokenize(query)}
    found = []
    for hit, place in zip(hits, places, strict=True):
        linked: list[Any] = []
        if not batch.faults.keys() & {first, place}:
            alignment = engine.align(batch, first, place)
            linked = [
                link.target for link in find_links(engine, alignment.source, alignment.target)
            ]
        for find_terms in (find_synonyms, find_related):
            groups = {term.key for term in find_terms(engine.lexicon, query)}
            linked += [term for term in find_terms(engine.lexicon, hit.text) if term.key in groups]
        found.append(
            [
                (token.start, token.end)
                for token in tokenize(hit.text)
                if token.kind in ("content", "value")
                and (token.key in keys or any(s.start <= token.start < s.end for s in linked))
            ]
        )
    return found
