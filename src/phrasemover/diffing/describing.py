"""From a match, or a sentence without one, to the change that a user sees. Ranking comes later."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from phrasemover.claims.align import find_edits
from phrasemover.diffing import vocabulary
from phrasemover.diffing.definitions import Definitions, defined_in
from phrasemover.diffing.figures import Moved, prose_movements
from phrasemover.diffing.keyed import furniture_key
from phrasemover.diffing.periods import find_periods, names_only_periods
from phrasemover.diffing.phrases import quoted
from phrasemover.diffing.routine import Revision
from phrasemover.diffing.rows import RowComparer
from phrasemover.diffing.updates import Update
from phrasemover.diffing.version import Partners, Version, letters, single
from phrasemover.readers.sentences import unwrap
from phrasemover.results.alignment import Alignment
from phrasemover.results.comparison import Comparison
from phrasemover.results.diff import Change, Figures, Kind, Movement, Reason, Routine
from phrasemover.results.units import Edit, ScoredWord, Span, WordChanges
from phrasemover.scoring.word_changes import word_changes
from phrasemover.text.tokens import tokenize

Spanned = TypeVar("Spanned", Span, ScoredWord)

_REASON_WEIGHT = 0.5
"""An edit is given as a reason if its weight is at least this share of the largest."""
_PLAIN_WORDS, _PLAIN_EDITS = 4, 3
_VALUES = ("date", "identifier", "number")


class Describer:
    """Makes the changes between two versions, each with a distance of 0."""

    def __init__(
        self, old: Version, new: Version, definitions: Definitions, is_rolled: bool
    ) -> None:
        self._versions, self._definitions, self._is_rolled = (old, new), definitions, is_rolled
        self._rows = RowComparer(old.document, new.document, is_rolled)
        self._known_furniture = [_furniture_keys(new, old), _furniture_keys(old, new)]

    def same(self, match: Partners) -> Change:
        old, new = self._versions
        texts = old.written(match.old), new.written(match.new)
        places = old.place(match.old), new.place(match.new)
        return Change("same", *texts, 0.0, *places, 0.0, figures=self._figures(*match))

    def unmatched(self, side: int, place: int, update: Update | None) -> Change:
        """The change for a sentence that only the old (0) or the new (1) version has."""
        version, run = self._versions[side], single(place)
        text, passage = version.written(run), version.place(run)
        kind: Kind = "added" if side else "removed"
        routine: Routine | None = None
        if version.roles[place] == "furniture":
            key = furniture_key(version, place)
            routine = "furniture" if key in self._known_furniture[side] else None
            self._known_furniture[side].add(key)  # only its first copy is reported
        elif version.label(run) == version.line(run):
            routine = "numbering"
        elif all(token.form in "*-_.・" for token in version.tokens(run)):
            routine = "punctuation"
        if not side and update and update.covers(passage.section):
            kind, routine = "omitted", "update"
        texts, places = ((None, text), (None, passage)) if side else ((text, None), (passage, None))
        figures = self._figures(*((range(0), run) if side else (run, range(0))))
        change = Change(
            kind, texts[0], texts[1], 0.0, places[0], places[1], routine=routine, figures=figures
        )
        return change if routine else self._with_uses(change, version.body(run))

    def edited(
        self, revision: Revision, alignment: Alignment, comparison: Comparison | None
    ) -> Change:
        """The change for a match that differs. Only prose of substance has a comparison."""
        change = self.same(revision.match)
        in_old, in_new = (
            _rewrapper(version.written(run), version.body(run))
            for version, run in zip(self._versions, revision.match, strict=True)
        )
        words = word_changes(alignment)
        change = replace(
            change,
            kind="changed",
            method_distance=None if math.isnan(alignment.distance) else alignment.distance,
            words=WordChanges(list(map(in_old, words.source)), list(map(in_new, words.target))),
            reasons=revision.reasons,
            routine=revision.routine,
        )
        if revision.routine:
            return replace(change, kind="reworded") if revision.routine == "punctuation" else change
        if comparison is None:
            return self._unjudged(change, revision)
        edits = tuple(
            replace(e, source=e.source and in_old(e.source), target=e.target and in_new(e.target))
            for e in comparison.edits
        )
        change = replace(change, relation=comparison.relation, edits=edits)
        if comparison.relation != "same":
            movements = (moved := prose_movements(revision.old, revision.new)).movements
            others = [
                reason
                for reason in _reasons(revision, comparison.edits, moved, self._is_rolled)
                if not (revision.reasons and _is_only_form(reason))
            ]
            cited = None if self._is_rolled else revision.other_references
            if cited and all(r.kind != cited.kind for r in others):
                others.append(cited)
            reasons = (*revision.reasons, *_number_reason(movements), *others)
            change = replace(change, reasons=reasons, movements=tuple(movements))
        elif revision.reasons:  # the claim is the same, but the document makes its form matter
            change = replace(change, relation="different")
        else:
            return replace(change, kind="reworded")
        return self._with_uses(change, revision.new)

    def _unjudged(self, change: Change, revision: Revision) -> Change:
        """In a table row or in furniture, every edit that is not proved harmless is a change."""
        blocks = [v.blocks[run[0]] for v, run in zip(self._versions, revision.match, strict=True)]
        movements: list[Movement] = []
        reasons: list[Reason] = []
        ends = [math.inf, math.inf]
        if all(block.row and block.row.values for block in blocks):
            movements, reasons = self._rows.compare(*blocks)
            ends = [block.row.values[0].start for block in blocks if block.row]
        harmless = revision.harmless
        for edit in find_edits(revision.old, revision.new):
            sides = zip((revision.old, revision.new), (edit.old, edit.new), ends, strict=True)
            words = [(text, [t for t in run if t.end < end]) for text, run, end in sides]
            if edit not in harmless and any(t.text != "|" for _, run in words for t in run):
                value = next((t.quantity for t in edit.new if t.quantity), None)
                name = value.kind if value and edit.kind == "value" else "content"
                old, new = ((quoted(text, run),) if run else () for text, run in words)
                reasons.append(Reason(name, old, new))
        shifted = "".join(text for r in reasons if r.kind == "column" for text in r.old + r.new)
        others = [m for m in movements if (m.old and m.new) or m.old + m.new not in shifted]
        reasons = [*reasons, *_number_reason(others)] or [*revision.reasons]
        kind: Kind = "changed" if reasons else "reworded"
        return replace(change, kind=kind, reasons=tuple(reasons), movements=tuple(movements))

    def _with_uses(self, change: Change, sentence: str) -> Change:
        term = defined_in(sentence)
        if not term:
            return change
        return replace(change, term=term, uses=self._definitions.uses(term, change.place))

    def _figures(self, *runs: range) -> Figures | None:
        """The cells of a match between table rows, or of a row with no partner."""
        sides = list(zip(self._versions, runs, strict=True))
        if any(version.roles[run[0]] != "row" for version, run in sides if run):
            return None
        old, new = (version.blocks[run[0]].cells if run else () for version, run in sides)
        return Figures((new or old)[0], old[1:], new[1:])


def _furniture_keys(other: Version, version: Version) -> set[str]:
    """The furniture that is no news: what the other version has, and the lines of the contents."""
    places = (place for place, role in enumerate(other.roles) if role == "furniture")
    keys = {"", *(furniture_key(other, place) for place in places), *map(letters, other.wordings)}
    headings = (n for n, block in enumerate(version.blocks) if block.kind == "heading")
    for run in map(single, headings):
        keys |= {letters(version.line(run)), letters(version.body(run))}
    return keys


def _number_reason(movements: Sequence[Movement]) -> list[Reason]:
    if not movements:
        return []
    is_number = any(m.old_value is not None or m.new_value is not None for m in movements)
    olds, news = [m.old for m in movements if m.old], [m.new for m in movements if m.new]
    return [Reason("number" if is_number else "content", tuple(olds), tuple(news))]


def _reasons(
    revision: Revision, edits: Sequence[Edit], moved: Moved, is_rolled: bool
) -> Iterator[Reason]:
    """The weighty edits, but for figures that the movements pair better, knowing their periods.

    Between two reports, the words for their periods must not outweigh what else was edited.
    """
    dated = [edit for edit in edits if is_rolled and _is_of_period(edit)]
    others = [edit for edit in edits if edit not in dated]
    seen = set()
    for edit in edits:
        spans = edit.source, edit.target
        is_paired = all(s.start in own for s, own in zip(spans, moved.extents, strict=True) if s)
        if moved.movements and edit.reason == "number" and is_paired:
            continue
        old, new = ((span.text,) if span else () for span in spans)
        if edit in dated or (edit.reason == "identifier" and all(map(find_periods, old + new))):
            reason = Reason("date", old, new)
        elif _is_plain(revision.old, edit, others):
            reason = Reason(edit.reason, old, new, edit.step)
        else:
            reason = Reason("meaning", old, new)
        if edit.weight >= _REASON_WEIGHT * (others or edits)[0].weight and reason not in seen:
            seen.add(reason)
            yield reason


def _is_of_period(edit: Edit) -> bool:
    spans = [span for span in (edit.source, edit.target) if span]
    return edit.reason != "date" and all(names_only_periods(span.text) for span in spans)


def _is_plain(old: str, edit: Edit, edits: Sequence[Edit]) -> bool:
    """Whether an edit's reason can be trusted. In a rewrite it may rest on a chance alignment."""
    others = [other for other in edits if other.reason not in _VALUES]
    if edit.reason == "order":
        return sum(other.kind != "swap" for other in others) <= 1
    if edit.reason == "realised" and len(others) > 1:
        return bool(vocabulary.LOOKS_AHEAD.search(old) or vocabulary.HYPOTHETICAL.search(old))
    spans = [span for span in (edit.source, edit.target) if span]
    sides = [tokenize(span.text) for span in spans]
    words = sum(token.kind == "content" for tokens in sides for token in tokens)
    if edit.reason in _VALUES:
        kinds = [{token.quantity.kind for token in tokens if token.quantity} for tokens in sides]
        return words <= len(spans) and all(edit.reason in found for found in kinds)
    if edit.reason in ("negation", "direction") and len(spans) == 1:
        # A whole new clause reverses nothing, whatever its words.
        return words <= (len(others) == 1)
    return words <= _PLAIN_WORDS if len(others) <= _PLAIN_EDITS else len(spans) == 2 >= words


def _is_only_form(reason: Reason) -> bool:
    """Whether an edit is one of capitals or marks, for which the documents have a better name."""
    old, new = (re.sub(r"\W", "", "".join(words).casefold()) for words in (reason.old, reason.new))
    return old == new


def _rewrapper(written: str, body: str) -> Callable[[Spanned], Spanned]:
    """A function that turns a span of a sentence's body into one of the sentence as written."""
    line, places = unwrap(written)
    label = len(line) - len(body)

    def rewrap(span: Spanned) -> Spanned:
        start, end = places[label + span.start], places[label + span.end - 1] + 1
        return replace(span, text=written[start:end], start=start, end=end)

    return (lambda span: span) if body == written else rewrap
