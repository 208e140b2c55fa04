"""A query's hits with all that is shown of them: alignments, and the words that match."""

from collections.abc import Sequence
from dataclasses import dataclass

from phrasemover.results.hit import Answer, Hit, Hits, Id
from phrasemover.results.units import Link
from phrasemover.scoring.links import find_links
from phrasemover.search.finding import usual_caveat
from phrasemover.search.index import Index
from phrasemover.text.wording import keyed_words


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
        (measure,) = index.mover.encode([query])
        if measure.problem and not strict:
            hits = Hits(caveat=usual_caveat(index.contents, self.candidates))
            return Answer(key, query, hits, self.where, self.stance, status=measure.problem)
        asked = query if strict else measure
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
    """For each hit, the spans of its content words that are linked to words of the query."""
    engine = index.contents.engine
    batch, (first, *places) = engine.gather([query, *(hit.text for hit in hits)])
    found = []
    for hit, place in zip(hits, places, strict=True):
        links: Sequence[Link] = ()
        if not batch.faults.keys() & {first, place}:
            alignment = engine.align(batch, first, place)
            links = find_links(engine, alignment.source, alignment.target)
        content = [word.start for word in keyed_words(hit.text, engine.lang) if not word.function]
        spans = {(link.target.start, link.target.end) for link in links}
        found.append(sorted((a, b) for a, b in spans if any(a <= start < b for start in content)))
    return found
