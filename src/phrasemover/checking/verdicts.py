"""From evidence to a verdict: supported, contradicted or not found."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from phrasemover.checking import coverage
from phrasemover.checking.coverage import COVERED, Encoded, Query, overlap
from phrasemover.checking.figures import figures, is_a, same_period
from phrasemover.checking.holding import holders, same_unit
from phrasemover.checking.measures import Measure
from phrasemover.checking.overstating import drops_condition, invents_cause, unhedged_words
from phrasemover.checking.premise import spelled_out
from phrasemover.checking.restating import as_paraphrase, is_near_copy
from phrasemover.checking.sources import Candidates
from phrasemover.checking.support import Support
from phrasemover.claims.align import carries_content
from phrasemover.lexicon.wordings import find_grades
from phrasemover.results.check import VERDICTS, Passage, Verdict
from phrasemover.results.comparison import Comparison
from phrasemover.results.units import Span
from phrasemover.text.references import SUPPOSING
from phrasemover.text.tokens import Token, tokenize

_SUPPORTED = 0.5
_LONGEST = 120
"""A statement of more tokens leaves the judge too little room, and is checked in halves."""
_SURE = 0.9
"""Judges call unrelated sentences contradictory, so one that is less sure than this is ignored."""
_SAME_SUBJECT = 0.8
"""The share of a statement, besides what is in dispute, that a contradicting passage has."""
_TRIED_FIGURES = 2


class Finding(NamedTuple):
    verdict: Verdict
    support: float
    unsupported: tuple[Span, ...]
    """With offsets in the statement."""
    evidence: tuple[Passage, ...]
    deciding: int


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
    inquiry = Inquiry(gathered(query, candidates))
    if verdict == "supported":
        return inquiry.chance >= _SUPPORTED
    return inquiry.against is not None and inquiry.chance < _SUPPORTED


def _as_candidates(query: Query, passages: list[Passage]) -> Candidates:
    words = coverage.encode(query.engine, [passage.text for passage in passages])
    return Candidates(passages, coverage.joined(words), None)


def gathered(query: Query, candidates: Candidates) -> Support:
    """The candidates that together cover the most of the statement, and measure nothing else."""
    passages, encoded, weights = candidates
    matches, masses = query.matches(passages, encoded), query.rare_masses(passages, weights)
    breadth = candidates.breadth

    def support(chosen: list[int]) -> Support:
        evidence = [passages[n] for n in chosen]
        return Support(query, evidence, matches[:, chosen], matches.max(axis=1), masses, breadth)

    choose = partial(query.evidence, passages, encoded, matches, masses)
    measure = Measure(query, passages)
    nearest, fitting = choose(), choose(measure.excludes)
    named = [query.tokens.index(token) for token in measure.term if carries_content(token)]
    if fitting == nearest or (matches[named][:, fitting] >= COVERED).any():
        return support(fitting)
    return replace(support(nearest), other_measure=measure.term)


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
    return worse._replace(unsupported=(*first.unsupported, *moved))


@dataclass(frozen=True)
class Inquiry:
    """What the evidence shows. Each question goes to a judge only when its answer is needed."""

    support: Support

    @cached_property
    def comparison(self) -> Comparison | None:
        """The one comparison's, if the statement is a small edit of the best passage."""
        support, query = self.support, self.support.query
        if support.other_measure or not is_near_copy(support):
            return None
        text = spelled_out(query, support.passages[0].text)
        return query.engine.compare([text], [query.text])[0]

    @cached_property
    def _is_changed(self) -> bool:
        """Leaving out a detail may keep a statement true. Leaving out "may" or "not" does not."""
        found = self.comparison
        if not found or found.relation == "same":
            return False
        weighty = (edit for edit in found.edits if edit.weight > 0.5)
        return found.relation != "drops" or any(
            edit.reason in ("negation", "certainty", "realised")
            or edit.step
            or (edit.target and any(map(carries_content, tokenize(edit.target.text))))
            for edit in weighty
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
        return 0.49 if chance >= _SUPPORTED and self._overstates else chance

    @cached_property
    def _unhedged(self) -> list[Token]:
        support = self.support
        return unhedged_words(support.query, [support.passages[n].text for n in support.telling()])

    @cached_property
    def _overstates(self) -> bool:
        """Whether the statement leaves out a hedge or a condition, or gives another cause."""
        query, (best, *others) = self.support.query, self.support.passages
        # The condition of a list's lead-in stands in its items.
        text = " ".join([best.text, *(p.text for p in others if p.lead == best.text)][:2])
        is_firmer = bool(self._unhedged) or drops_condition(query, spelled_out(query, text))
        return is_firmer or invents_cause(self.support)

    @cached_property
    def against(self) -> int | None:
        """The passage that says otherwise of the same subject, if any."""
        if self.support.other_measure:
            return None
        if self.comparison and self.comparison.relation == "opposite":
            return 0
        if self._overstates:
            return None
        against = _other_figure(self.support)
        is_denied = against is None and not self.comparison and _is_denied(self.support)
        return 0 if is_denied else against

    def finding(self) -> Finding:
        support, is_supported = self.support, self.chance >= _SUPPORTED
        against = None if is_supported else self.against
        telling = support.telling(against or 0)
        order = dict.fromkeys([*telling, *range(len(support.passages))])
        evidence = tuple(support.passages[position] for position in order)
        if is_supported:
            return Finding("supported", self.chance, (), evidence, len(telling))
        edits = self.comparison.edits if self.comparison and self._is_changed else ()
        disputed = [edit.target for edit in edits if edit.target and edit.weight > 0.5]
        disputed += [Span(word.text, word.start, word.end) for word in self._unhedged]
        unsupported = _unsupported(support, against, disputed)
        if against is None:
            return Finding("not found", self.chance, unsupported, evidence, len(telling))
        return Finding("contradicted", self.chance, unsupported, evidence, 1)


def _other_figure(support: Support) -> int | None:
    """The passage that has another figure for the same thing, if any.

    It is for the same thing if the statement would be supported with that figure for its own.
    """
    for position, repaired in islice(_repairs(support), _TRIED_FIGURES):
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


def _is_denied(support: Support) -> bool:
    """Whether the best passage says the opposite, of the same subject at the same time."""
    query = support.query
    found = zip(query.tokens, support.matches[:, 0], strict=True)
    if any(match < COVERED and (token.quantity or token.role == "name") for token, match in found):
        return False
    grades = find_grades(query.engine.lexicon, query.text)
    disputed = [
        token.role == "verb" or (match < 1 and any(overlap(grade, token) for grade in grades))
        for token, match in zip(query.tokens, support.exact[:, 0], strict=True)
    ]
    is_same_subject = _shared_subject(support, 0, disputed) >= _SAME_SUBJECT
    said, held = tokenize(query.text), tokenize(support.passages[0].text)
    # What may happen contradicts no fact, and a negation is a second witness beside the judge.
    is_supposed = [any(token.form in SUPPOSING for token in side) for side in (said, held)]
    is_supposed[0] |= any(token.role == "modal" for token in said)
    if not is_same_subject or is_supposed == [False, True]:
        return False
    least = _SURE if _denies_a_word(said, held) == _denies_a_word(held, said) else 0.5
    return (support.reading(1, careful=False).contradiction or 0.0) > least


def _denies_a_word(tokens: Sequence[Token], other: Sequence[Token]) -> bool:
    """Whether a negation stands within a few tokens of one of the other text's content words."""
    keys = {token.key for token in other if token.kind == "content"}
    negations = [place for place, token in enumerate(tokens) if token.role == "negation"]
    return any(t.key in keys for n in negations for t in tokens[max(n - 3, 0) : n + 4])


def _shared_subject(support: Support, position: int, disputed: Sequence[bool]) -> float:
    """The share of the statement's content, without what is in dispute, that a passage has too.

    Across languages no two words are spelled alike, so their vectors decide.
    """
    query = support.query
    masses = query.masses * [carries_content(t) for t in query.tokens] * np.logical_not(disputed)
    matches = support.matches if support.lang == "across" else support.exact
    shared = masses @ (matches[:, position] >= COVERED)
    return float(shared / masses.sum()) if masses.any() else 0.0


def _unsupported(support: Support, against: int | None, disputed: list[Span]) -> tuple[Span, ...]:
    """The runs of words that the evidence lacks, or that the comparison found changed."""
    query = support.query
    exact = support.exact.max(axis=1) if against is None else support.exact[:, against]
    covered = support.covered if against is None else exact
    is_across = support.lang == "across"

    def lacks_support(token: Token, match: float, same: float) -> bool:
        if token in support.other_measure or any(overlap(span, token) for span in disputed):
            return True
        if is_across:
            return bool(token.quantity) and match < COVERED
        if token.role in ("negation", "modal", "quantifier", "relation"):
            return same < COVERED
        return carries_content(token) and match < COVERED

    lacking = [lacks_support(*row) for row in zip(query.tokens, covered, exact, strict=True)]
    # Failing that, it is a direction that the passage denies, a word that only resembles the
    # source's, or one that the best passage lacks.
    content = np.array([carries_content(token) for token in query.tokens], bool)
    guesses = [content & (exact < 1), content & (support.exact[:, against or 0] < 1)]
    if is_across:
        guesses = [content & (covered == covered[content].min(initial=1))]
    if against is not None:
        guesses.insert(0, np.array(query.directions, bool))
    lacking = next((list(found) for found in (lacking, *guesses) if any(found)), lacking)
    spans = []
    for is_lacking, run in groupby(zip(query.tokens, lacking, strict=True), lambda pair: pair[1]):
        if is_lacking:
            tokens = [token for token, _ in run]
            start, end = tokens[0].start, tokens[-1].end
            spans.append(Span(query.text[start:end], start, end))
    return tuple(spans)
