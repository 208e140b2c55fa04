"""One search from end to end: select by the filter, rank, judge, and describe the hits."""

from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.results.hit import Hit, Hits
from phrasemover.search import judging
from phrasemover.search.contents import Contents
from phrasemover.search.filters import Where, conditions
from phrasemover.search.ranking import Ranked, encoded_query, rank
from phrasemover.search.selection import Selection


def find(
    contents: Contents,
    text: Any,
    k: int,
    candidates: int | None,
    where: Where,
    stance: str | None,
    most_judged: int | None,
) -> Hits:
    if stance not in (None, *judging.STANCES):
        raise PhrasemoverError(f"stance must be 'agree' or 'oppose', not {stance!r:.40}")
    engine, selection = contents.engine, contents.selector.select(conditions(where))
    if stance and not engine.has_judge:
        raise PhrasemoverError("a stance needs the judge, which was turned off")
    query, judged = encoded_query(engine, text), 0
    caveat = usual_caveat(contents, candidates)
    if stance or engine.judges_distance:
        nearest = rank(contents, query, selection, most_judged or max(50, 5 * k), candidates)
        texts = [contents.records.text(own.position) for own in nearest]
        shortlist = judging.Shortlist(engine, engine.written(query.source), nearest, texts)
        ranked, judged, capped = (
            shortlist.with_stance(stance, k) if stance else shortlist.by_claim(k)
        )
        if capped and judged < selection.texts:
            caveat = "; ".join(
                filter(None, [caveat, f"the judge read only the nearest {judged:,} texts"])
            )
    else:
        ranked = rank(contents, query, selection, k, candidates)
    hits = (_hit(contents, own, selection, caveat is not None) for own in ranked)
    return Hits(hits, selection.texts, judged, caveat)


def usual_caveat(contents: Contents, candidates: int | None) -> str | None:
    """Why a search is approximate, whatever its query."""
    if candidates:
        return f"the nearest of {candidates:,} candidates"
    return "the index is compact" if contents.layout.compact else None


def _hit(contents: Contents, ranked: Ranked, selection: Selection, approximate: bool) -> Hit:
    distance, position, relation = ranked
    record = contents.records[position]
    places = contents.places.of(position, contents.records, selection.places)
    key, extra = (places[0].file, places[0].extra) if places else (record.id, record.extra)
    return Hit(
        *(key, distance, record.text, position, extra, approximate),
        similarity=float(contents.engine.similarity(distance)),
        places=places,
        relation=relation,
    )
