"""From evidence to a verdict: supported, contradicted or not found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from phrasemover.checking import coverage
from phrasemover.checking.coverage import COVERED, Encoded, Query, overlap
from phrasemover.checking.figures import figures, is_a, same_period
from phrasemover.checking.holding import holders
from phrasemover.checking.naming import namings
from phrasemover.checking.omissions import lost_limits
from phrasemover.checking.precision import leaves_room, same_unit
from phrasemover.checking.premise import spelled_out
from phrasemover.checking.restating import as_paraphrase, is_near_copy
from phrasemover.checking.sources import Candidates
from phrasemover.checking.support import Support
from phrasemover.claims.align import carries_content
from phrasemover.lexicon.wordings import find_grades
from phrasemover.results.check import VERDICTS, Passage, Verdict
from phrasemover.results.comparison import Comparison
from phrasemover.results.units import Edit, Span
from phrasemover.text.tokens import tokenize

_SUPPORTED = 0.5
_LONGEST = 120
"""A statement of more tokens leaves the judge too little room, and is checked in halves."""
_SURE = 0.9
"""Judges call unrelated sentences contradictory, so one that is less sure than this is ignored."""
_SAME_SUBJECT = 0.8
"""The share of a statement, besides what is in dispute, that a passage with another figure has."""
_RELATED = 0.5
"""The same share for a passage that the judge finds to deny the statement."""
_MOST_LACKING = 0.75
"""To save time, a search does not have the judge read a text that lacks more of the query."""
_QUALIFYING = ("modal", "quantifier", "relation", "coordinator", "negation")
"""The roles of the small words whose loss a judge overlooks."""
_TRIED = 2
"""So many figures or passages are tried as the one that contradicts."""
_CONTENDERS = 200
"""The evidence is chosen from so many of the best passages, and the best for each word."""
_MISNAMED = 0.06
"""What a passage loses as evidence for a term with more words than the statement's, or a part's."""
_NEARLY_AS_DOUBTFUL = 0.5
"""If the judge doubts no word outright, those within these log odds of the worst are marked."""


class Finding(NamedTuple):
    verdict: Verdict
    support: float
    unsupported: tuple[Span, ...]
    """With offsets in the statement."""
    evidence: tuple[Passage, ...]
    deciding: int
    omitted: tuple[str, ...] = ()


def verdict_on(query: Query, search: Callable[[Query], Candidates]) -> Finding:
    """Find a statement's evidence, and say what it shows."""
    if len(query.tokens) > _LONGEST:
        return _in_halves(query, search)
    return Inquiry(gathered(query, search(query))).finding()


def has_verdict(query: Query, passage: Passage, verdict: Verdict, encoded: Encoded | None) -> bool:
    """Whether one passage alone gives a statement this verdict, with no needless reading."""
    candidates = (
        Candidates([passage], encoded, None) if encoded else _as_candidates(query, [passage])
    )
    if len(query.tokens) > _LONGEST:
        return _in_halves(query, lambda _: candidates).verdict == verdict
    inquiry = Inquiry(support := gathered(query, candidates))
    if support.lang != "across" and support.lacking > _MOST_LACKING and verdict == "supported":
        return False
    if verdict == "supported":
        return inquiry.chance >= _SUPPORTED
    return inquiry.against is not None and inquiry.chance < _SUPPORTED


def _as_candidates(query: Query, passages: list[Passage]) -> Candidates:
    words = coverage.encode(query.engine, [passage.text for passage in passages])
    return Candidates(passages, coverage.joined(words), None)


def gathered(query: Query, candidates: Candidates) -> Support:
    """The candidates that together cover the most of the statement."""
    passages, encoded, weights = candidates
    matches, masses = query.matches(passages, encoded), query.rare_masses(passages, weights)
    best = np.argsort(-masses @ matches, kind="stable")[:_CONTENDERS]
    places = np.union1d(best, matches.argmax(axis=1)).tolist()
    named = dict(zip(places, namings(query, [passages[n] for n in places]), strict=True))
    misfits = np.full(len(passages), np.inf)
    misfits[places] = [_MISNAMED * own.misfit for own in named.values()]
    chosen = query.evidence(passages, encoded, matches, masses, misfits)
    return Support(
        query,
        [passages[n] for n in chosen],
        matches[:, chosen],
        matches.max(axis=1),
        [named[n] for n in chosen],
        candidates.breadth,
    )


def _in_halves(query: Query, search: Callable[[Query], Candidates]) -> Finding:
    """The finding of the worse half. The cut is at the comma nearest to the middle, if any."""
    tokens = tokenize(query.text)
    middle = range(len(tokens) // 4, 3 * len(tokens) // 4)
    cut = min(middle, key=lambda n: (tokens[n - 1].form not in ",;", abs(2 * n - len(tokens))))
    offset = tokens[cut].start
    first, second = (
        verdict_on(Query(query.engine, half), search)
        for half in (query.text[:offset], query.text[offset:])
    )
    moved = (Span(span.text, span.start + offset, span.end + offset) for span in second.unsupported)
    worse = max(first, second, key=lambda found: (VERDICTS.index(found.verdict), -found.support))
    omitted = tuple(words for words in worse.omitted if words not in query.text)
    return worse._replace(unsupported=(*first.unsupported, *moved), omitted=omitted)


@dataclass(frozen=True)
class Inquiry:
    """What the evidence shows. Each question goes to a judge only when its answer is needed."""

    support: Support

    @cached_property
    def comparison(self) -> Comparison | None:
        """The one comparison's, if the statement is a small edit of the best passage."""
        support, query = self.support, self.support.query
        if not is_near_copy(support):
            return None
        text = spelled_out(query, support.passages[0])
        return query.engine.compare([text], [query.text])[0]

    @property
    def _weighty(self) -> list[Edit]:
        """The comparison's edits that more likely than not change the claim."""
        edits = self.comparison.edits if self.comparison else ()
        return [edit for edit in edits if edit.weight > 0.5]

    @cached_property
    def _is_changed(self) -> bool:
        """Leaving out a detail may keep a statement true. Leaving out "may" or "not" does not."""
        found = self.comparison
        if not found or found.relation == "same":
            return False
        only_omits = found.relation == "drops" or all(map(_omits_a_detail, found.edits))
        return not only_omits or any(
            edit.reason in ("negation", "certainty", "realised")
            or edit.step
            or (edit.target and any(map(carries_content, tokenize(edit.target.text))))
            for edit in self._weighty
        )

    @cached_property
    def chance(self) -> float:
        support = self.support
        found = None if support.missing_figures else self.comparison
        if found and self._is_changed:
            return min(1.0 - found.change, 0.49)
        chance = 1.0 - found.change / 2 if found and found.relation == "same" else support.chance
        if chance < _SUPPORTED and not found and (same := as_paraphrase(support)):
            chance = 1.0 - same.change / 2
        return chance

    @cached_property
    def against(self) -> int | None:
        """The passage that says otherwise of the same subject, if any."""
        if _is_within_bounds(self.support):
            return None
        if self.comparison and self.comparison.relation == "opposite":
            return None if self.support.namings[0].misfit else 0
        against = _other_figure(self.support)
        return against if against is not None or self._is_changed else _denying(self.support)

    def finding(self) -> Finding:
        support, is_supported = self.support, self.chance >= _SUPPORTED
        against = None if is_supported else self.against
        telling = support.telling(against or 0)
        order = dict.fromkeys([*telling, *range(len(support.passages))])
        evidence = tuple(support.passages[position] for position in order)
        if is_supported:
            return Finding("supported", self.chance, (), evidence, len(telling))
        disputed = [edit.target for edit in self._weighty if edit.target and self._is_changed]
        omitted = () if against is not None else self._omitted
        unsupported = _unsupported(support, against, disputed, bool(omitted))
        if against is None:
            return Finding("not found", self.chance, unsupported, evidence, len(telling), omitted)
        return Finding("contradicted", self.chance, unsupported, evidence, 1)

    @property
    def _omitted(self) -> tuple[str, ...]:
        """The words of the evidence that limit its claim, and that the statement leaves out."""
        if self._is_changed:
            return tuple(e.source.text for e in self._weighty if e.source and not e.target)
        marks = None if self.support.lacks_particulars else self.support.core_answer.marks
        return tuple(lost_limits(self.support.query.text, marks)) if marks else ()


def _omits_a_detail(edit: Edit) -> bool:
    """Whether it only leaves words out, and none that qualifies, as "on or" does a deadline."""
    omitted = tokenize(edit.source.text) if edit.source and not edit.target else ()
    return bool(omitted) and not any(token.role in _QUALIFYING for token in omitted)


def _is_within_bounds(support: Support) -> bool:
    """Whether figures are missing, and the best passage has a bound that allows each."""
    best = support.passages[0].text
    missing = [f for f in figures(support.query.text) if f.token in support.missing_figures]
    return bool(missing) and all(
        any(leaves_room(held, best, claimed) for held in figures(best)) for claimed in missing
    )


def _other_figure(support: Support) -> int | None:
    """The passage that has another figure for the same thing, if any.

    It is for the same thing if the statement would be supported with that figure for its own.
    """
    for position, repaired in islice(_repairs(support), _TRIED):
        query = Query(support.query.engine, repaired)
        passages = [support.passages[n] for n in support.telling(position)]
        if gathered(query, _as_candidates(query, passages)).chance >= _SUPPORTED:
            return position
    return None


def _repairs(support: Support) -> Iterator[tuple[int, str]]:
    """The statement with a passage's figure for its wrong one, for passages on the same subject."""
    query, text = support.query, support.query.text
    disputed = np.logical_or([is_a("number", token) for token in query.tokens], query.directions)
    shares = [_shared_subject(support, n, list(disputed)) for n in range(len(support.passages))]
    related = [n for n, share in enumerate(shares) if share >= max(_SAME_SUBJECT, *shares)]
    found = dict(zip(query.tokens, support.exact[:, related].max(axis=1, initial=0), strict=True))
    wrong = [figure for figure in figures(text) if found[figure.token] < COVERED]
    others = [figure for figure in figures(text) if figure not in wrong]
    for position in related if wrong else ():
        passage = support.passages[position]
        taken = {held for other in others for held, _ in holders(other, text, passage.text)}
        free = [held for held in figures(passage.text) if held not in taken]
        options = [
            [held for held in free if same_unit(claimed, held) and same_period(claimed, held)]
            for claimed in wrong
        ]
        for choice in range(min(map(len, options))):
            repaired = text
            for claimed, held in reversed(list(zip(wrong, options, strict=True))):
                start, end = claimed.token.start, claimed.token.end
                written = held[choice].token.text
                repaired = repaired[:start] + written + repaired[end:]
            placed = (holders(figure, repaired, passage.text) for figure in figures(repaired))
            if sum(any(ok for _, ok in found) for found in placed) >= len(wrong):
                yield position, repaired


def _denying(support: Support) -> int | None:
    """The passage on the statement's subject that denies it, alone and among the other evidence."""
    query = support.query
    if support.lacks_particulars:
        return None
    if support.lang == "across" and support.breadth:
        return None  # vectors alone find look-alikes in a long source, and the judge denies them
    grades = find_grades(query.engine.lexicon, query.text)
    disputed = [
        token.role == "verb"
        or is_a("number", token)
        or (match < 1 and any(overlap(grade, token) for grade in grades))
        for token, match in zip(query.tokens, support.exact.max(axis=1), strict=True)
    ]
    shares = [_shared_subject(support, n, disputed) for n in range(len(support.passages))]
    related = [n for n in np.argsort(np.negative(shares), kind="stable") if shares[n] >= _RELATED]
    if not related or (support.answer.contradiction or 0.0) <= _SURE:
        return None
    return next((int(n) for n in related[:_TRIED] if support.is_denied_by(n)), None)


def _shared_subject(support: Support, position: int, disputed: Sequence[bool]) -> float:
    """The share of the statement's content, without what is in dispute, that a passage has too.

    Across languages no two words are spelled alike, so their vectors decide. A passage on a
    narrower measure, or on a part, has another subject.
    """
    query = support.query
    if support.namings[position].misfit:
        return 0.0
    masses = query.masses * [carries_content(t) for t in query.tokens] * np.logical_not(disputed)
    matches = support.matches if support.lang == "across" else support.exact
    shared = masses @ (matches[:, position] >= COVERED)
    return float(shared / masses.sum()) if masses.any() else 0.0


def _unsupported(
    support: Support, against: int | None, changed: list[Span], omits: bool
) -> tuple[Span, ...]:
    """The runs of words that the comparison found changed, are exchanged, or else lack support."""
    query = support.query
    has_other_cause = changed or support.lacks_particulars or against is not None
    marked = changed if has_other_cause else support.exchanged_parties
    lacking = [any(overlap(span, token) for span in marked) for token in query.tokens]
    if not any(lacking):
        lacking = _lacks_support(support, against, omits)
    spans = []
    for is_lacking, run in groupby(zip(query.tokens, lacking, strict=True), lambda pair: pair[1]):
        if is_lacking:
            tokens = [token for token, _ in run]
            start, end = tokens[0].start, tokens[-1].end
            spans.append(Span(query.text[start:end], start, end))
    return tuple(spans)


def _lacks_support(support: Support, against: int | None, omits: bool) -> list[bool]:
    """The words that the judge doubts. Where it has no say, those that the evidence lacks.

    There need be none if the statement `omits` a limit.
    """
    tokens = support.query.tokens
    if not support.lacks_particulars and (marks := support.answer.marks):
        nearly_worst = marks.doubts.max() - _NEARLY_AS_DOUBTFUL
        return list(marks.doubts >= (0.0 if omits else min(0.0, nearly_worst)))
    exact = support.exact.max(axis=1) if against is None else support.exact[:, against]
    covered = support.covered if against is None else exact
    is_compared = [
        bool(token.quantity) or (support.lang != "across" and token.kind != "function")
        for token in tokens
    ]
    lacking = (covered < COVERED) & is_compared | [t in support.missing_figures for t in tokens]
    return list(lacking if lacking.any() or omits else (exact < 1) & is_compared)
