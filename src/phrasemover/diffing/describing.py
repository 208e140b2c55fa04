"""From a match, or a sentence without one, to the change that a user sees."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from phrasemover.diffing import ranking
from phrasemover.diffing.judging import JudgeSession
from phrasemover.diffing.reasons import Signals, as_reason, find_differences, routine_reasons
from phrasemover.diffing.routine import routine_cause
from phrasemover.diffing.ruler import Ruler, unscored
from phrasemover.diffing.version import Partners, Version, single, wording
from phrasemover.readers.sentences import unwrap
from phrasemover.results.changes import ScoredWord, WordChanges
from phrasemover.results.diff import Change, Figures, Reason, Routine
from phrasemover.results.units import Edit, Span
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.verdicts import Verdict
from phrasemover.text.rewrites.revision import Revision

Spanned = TypeVar("Spanned", Span, ScoredWord)

_FIGURE = re.compile(r"[^\w]*[\d.,]*[^\w]*")
_UNFINISHED = re.compile(r"[^.。!?！？;；][\"'”’)）」]*$")
_CAPTION_WORDS = 12


class Edited(NamedTuple):
    """A match whose two sides differ."""

    match: Partners
    revision: Revision
    ruler: Ruler | None
    """What has both sides encoded. Table rows and furniture are never encoded."""
    overlap: float


class Describer:
    """Makes the changes between two versions."""

    def __init__(
        self, engine: Engine, judge: JudgeSession, versions: tuple[Version, Version]
    ) -> None:
        self._engine, self._judge, self._versions = engine, judge, versions
        self._common_words = versions[0].common_words | versions[1].common_words

    def same(self, match: Partners) -> Change:
        old, new = self._versions
        texts = old.written(match.old), new.written(match.new)
        places = old.place(match.old), new.place(match.new)
        return Change("same", *texts, 0.0, *places, 0.0, figures=self._figures(*match))

    def unmatched(self, side: int, place: int, nearest: float, is_copy: bool) -> Change:
        """The change for a removed (side 0) or added (side 1) sentence.

        nearest: the relative distance to the sentence most like it on the other side.
        is_copy: whether a sentence with the same wording has a partner.
        """
        version, run = self._versions[side], single(place)
        text, passage, role = version.written(run), version.place(run), version.roles[place]
        routine: Routine | None = None
        if role == "furniture":
            routine = "furniture"
        elif role == "prose" and all(token.kind == "reference" for token in version.tokens(run)):
            routine = "numbering" if version.tokens(run) else "punctuation"
        if routine:
            distance = ranking.ROUTINE[routine]
        elif role == "row":
            distance = ranking.row_distance(1.0)
        else:
            distance = ranking.unmatched_distance(text, version.tokens(run), nearest, bool(side))
            if _is_label(version, run):
                distance = ranking.label_distance(distance)
            distance = min(distance, ranking.MINOR) if is_copy else distance
        if side:
            change = Change("added", None, text, distance, None, passage)
            return replace(change, routine=routine, figures=self._figures(range(0), run))
        change = Change("removed", text, None, distance, passage, None)
        return replace(change, routine=routine, figures=self._figures(run, range(0)))

    def edited(self, edited: Edited, verdict: Verdict | None, edits: Sequence[Edit] = ()) -> Change:
        """The change for a match that differs. The `edits` have spans into its statements."""
        match, revision, ruler, overlap = edited
        texts = revision.old.text, revision.new.text
        alignment = ruler.align(*texts) if ruler else unscored(self._engine, *texts)
        change = self.same(match)
        words = alignment.changes
        in_old, in_new = _rewrapper(change.old or ""), _rewrapper(change.new or "")
        change = replace(
            change,
            method_distance=None if math.isnan(alignment.distance) else alignment.distance,
            words=WordChanges(list(map(in_old, words.source)), list(map(in_new, words.target))),
            edits=tuple(
                Edit(e.source and in_old(e.source), e.target and in_new(e.target), e.share)
                for e in edits
            ),
        )
        if self._versions[1].roles[match.new[0]] == "furniture":
            return _routine(change, revision, "furniture")
        if change.figures and not ruler:
            return _row(change, change.figures, revision)
        if cause := routine_cause(revision):
            return _routine(change, revision, cause)
        relative = ruler.relative(alignment.distance, overlap) if ruler else 0.0
        remoteness = ruler.remoteness(alignment, revision.unshared) if ruler else {}
        signals = Signals(relative, remoteness, verdict, self._common_words, edits)
        change = _prose(change, revision, signals, self._judge.is_present)
        if not change.routine and _is_label(self._versions[1], match.new):
            return replace(change, distance=ranking.label_distance(change.distance))
        return change

    def _figures(self, *runs: range) -> Figures | None:
        """The cells of a match between table rows, or of a row with no partner."""
        sides = list(zip(self._versions, runs, strict=True))
        if any(version.roles[run[0]] != "row" for version, run in sides if run):
            return None
        old, new = (version.blocks[run[0]].cells if run else () for version, run in sides)
        return Figures((new or old)[0], old[1:], new[1:])


def _is_label(version: Version, run: range) -> bool:
    """Whether it is a heading or a caption: a few words with no stop, among real sentences."""
    block = version.blocks[run[0]]
    short = len(version.tokens(run)) <= _CAPTION_WORDS * (2 if block.label else 1)
    unfinished = len(version) > 1 and bool(_UNFINISHED.search(version.written(run)))
    return unfinished and (short or block.kind == "heading")


def _routine(change: Change, revision: Revision, cause: Routine) -> Change:
    reasons = tuple(routine_reasons(revision))
    changed = reasons or (cause == "furniture" and revision.substitutions)
    return replace(
        change,
        kind="changed" if changed else "reworded",
        distance=ranking.ROUTINE[cause],
        reasons=reasons,
        routine=cause,
    )


def _prose(change: Change, revision: Revision, signals: Signals, judged: bool) -> Change:
    differences = find_differences(revision, signals)
    relation = signals.verdict.relation if signals.verdict else None
    if judged and not relation:  # only values differ, and those the rules compare
        relation = "same"
    change = replace(change, relation=relation)
    dated = [reason for reason in routine_reasons(revision) if reason.kind == "date"]
    if not differences:
        # A sentence that was rolled forward is no less routine for a change of its grammar.
        if revision.settled and not any(t.is_content for side in revision.unshared for t in side):
            return _routine(change, revision, "period" if revision.is_rolled else "numbering")
        reasons = tuple(dated)
        doubt = signals.verdict.change if signals.verdict else 0.0
        distance = ranking.edited_distance([], max(signals.relative, doubt))
        return replace(
            change, kind="changed" if reasons else "reworded", distance=distance, reasons=reasons
        )
    gravities = [ranking.gravity(difference, revision, relation) for difference in differences]
    ranked = sorted(zip(gravities, differences, strict=True), key=lambda item: -item[0])
    return replace(
        change,
        kind="changed",
        distance=ranking.edited_distance(gravities, signals.relative),
        reasons=(*(as_reason(d, revision, signals) for _, d in ranked), *dated * revision.is_light),
        relation="different" if relation == "same" else relation,
    )


def _row(change: Change, figures: Figures, revision: Revision) -> Change:
    """Cells are compared as written, since a bracket or a dash in a table is part of a figure."""
    old, new = (
        [wording(c) for c in cells if _FIGURE.fullmatch(c)] for cells in (figures.old, figures.new)
    )
    years = {token.value for pair in revision.settled for token in pair}
    if [c for c in old if c not in years] == [c for c in new if c not in years]:
        if cause := routine_cause(revision):
            return _routine(change, revision, cause)
        numbers = revision.unshared.where(lambda token: token.kind == "number")
        reason = Reason("number" if any(numbers) else "content", *revision.quote(revision.unshared))
    else:
        pairs = [(a, b) for a, b in zip(old, new, strict=False) if a != b]
        lost_cells, gained_cells = zip(*pairs, strict=True) if len(old) == len(new) else (old, new)
        reason = Reason("number", tuple(lost_cells), tuple(gained_cells))
    distance = ranking.row_distance(ranking.figures_moved(*revision.tokens))
    if not reason.old and not reason.new:
        return replace(change, kind="reworded", distance=distance)
    return replace(change, kind="changed", distance=distance, reasons=(reason,))


def _rewrapper(written: str) -> Callable[[Spanned], Spanned]:
    """A function that turns a span of the text on one line into one of the text as written."""
    line, places = unwrap(written)

    def rewrap(span: Spanned) -> Spanned:
        start, end = places[span.start], places[span.end - 1] + 1
        return replace(span, text=written[start:end], start=start, end=end)

    return (lambda span: span) if line == written else rewrap
