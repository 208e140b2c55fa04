"""One search from end to end: select by the filter, rank, judge, and describe the hits."""

from functools import partial
from typing import Any

from phrasemover.errors import PhrasemoverError
from phrasemover.results.check import Passage
from phrasemover.results.hit import Hit, Hits
from phrasemover.search import judging
from phrasemover.search.covering import passage_at, rank_by_coverage, shortlist_size, vectors_at
from phrasemover.search.filters import Where, conditions
from phrasemover.search.index_contents import Contents
from phrasemover.search.ranking import EncodedQuery, Ranked, encoded_query, rank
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
    if stance and contents.chosen_judge is False:
        raise PhrasemoverError("a stance needs the judge, which was turned off")
    query, judged = encoded_query(contents, text), 0
    is_judged = stance or engine.judges_distance
    wanted = (most_judged or max(50, 5 * k)) if is_judged else k
    candidates = candidates or _usual_candidates(contents, wanted, selection)
    caveat = usual_caveat(contents, candidates)
    ranked = _best(contents, query, selection, wanted, candidates)
    if is_judged:
        written = engine.written(query.source)
        passages = [passage_at(contents, r.position, selection, written) for r in ranked]
        shortlist = judging.Shortlist(engine, written, ranked, passages)
        if stance:  # Static vectors come without a judge, but a stance asks for one.
            reader = engine if engine.has_judge else engine.with_judge(True)
            vectors = partial(vectors_at, contents)
            ranked, judged, capped = shortlist.with_stance(stance, k, reader, vectors)
        else:
            ranked, judged, capped = shortlist.by_claim(k)
        if capped and judged < selection.texts:
            caveat = "; ".join(
                filter(None, [caveat, f"the judge read only the nearest {judged:,} texts"])
            )
    hits = (_hit(contents, found, selection, caveat is not None) for found in ranked)
    return Hits(hits, selection.texts, judged, caveat)


def passages_for(contents: Contents, text: str, k: int) -> list[Passage]:
    """The best texts by the ranking that needs no judge; none if the text cannot be scored."""
    selection = contents.selector.select(())
    try:
        query = encoded_query(contents, text)
    except PhrasemoverError:
        return []
    ranked = _best(contents, query, selection, k, _usual_candidates(contents, k, selection))
    return [passage_at(contents, found.position, selection, text) for found in ranked]


def _usual_candidates(contents: Contents, k: int, selection: Selection) -> int | None:
    """Coverage and learned word costs have no tight bounds, so a shortlist is ranked."""
    if contents.by_coverage:
        count = shortlist_size(k)
    elif contents.engine.settings.learned:
        count = 250 + 5 * k
    else:
        return None
    return count if count < selection.texts else None


def _best(
    contents: Contents, query: EncodedQuery, selection: Selection, k: int, candidates: int | None
) -> list[Ranked]:
    if contents.by_coverage:
        return rank_by_coverage(contents, query, selection, k, candidates or selection.texts)
    return rank(contents, query, selection, k, candidates)


def usual_caveat(contents: Contents, candidates: int | None) -> str | None:
    """Why a search is approximate, whatever its query."""
    if candidates:
        return f"the best of {candidates:,} candidates"
    return "the index is compact" if contents.layout.compact else None


def _hit(contents: Contents, ranked: Ranked, selection: Selection, approximate: bool) -> Hit:
    distance, position, relation = ranked
    record = contents.records[position]
    places = contents.places.of(position, contents.records, selection.places)
    key, extra = (places[0].file, places[0].extra) if places else (record.id, record.extra)
    similarity = 1.0 - distance if contents.by_coverage else contents.engine.similarity(distance)
    return Hit(
        *(key, distance, record.text, position, extra, approximate),
        similarity=float(similarity),
        places=places,
        relation=relation,
    )
