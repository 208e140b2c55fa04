"""The points that one change earns. `weights` has every number, and `ranking` orders by them."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from phrasemover.diffing import vocabulary, weights
from phrasemover.diffing.figures import find_figures
from phrasemover.diffing.periods import find_periods
from phrasemover.diffing.references import find_references
from phrasemover.diffing.subjects import Subjects, edit_key
from phrasemover.diffing.version import Version, wording
from phrasemover.results.diff import Change, Movement, Reason
from phrasemover.text.characters import width
from phrasemover.text.language import is_japanese
from phrasemover.text.quantity_words import CURRENCIES
from phrasemover.text.tokens import Token, tokenize

_MONEY = frozenset(CURRENCIES.values())
_TURNS = ("direction", "opposite", "negation")
_VALUES = ("date", "identifier", "number")
_BRACKETS = re.compile(r"\s?\([^()]*\)")
_SHORT_LINE = 12
"""In tokens."""
_LONGEST_MEASURE = 60
"""In columns of a terminal. A longer label names some adjustment to a measure."""


class Scorer:
    """Weighs the changes between two versions, each in the light of all the others.

    nearest: by side and place, the relative distance to the closest sentence of the other version.
    is_rolled: whether the versions report different periods.
    is_interim: whether the new version reports part of a year, and the old one a whole year.
    """

    def __init__(
        self,
        versions: Sequence[Version],
        changes: Sequence[Change],
        nearest: Mapping[tuple[int, int], float],
        is_rolled: bool,
        is_interim: bool,
    ) -> None:
        self._versions, self._nearest, self._is_interim = versions, nearest, is_interim
        reported = [change for change in changes if change.is_substantive]
        self.subjects = Subjects(versions, changes if reported else ())
        self.is_rolled = is_rolled
        moved = sum(bool(change.movements) for change in reported)
        self.figures_move = is_rolled and moved > weights.FEW_FIGURES
        """Whether a figure that moved is only to be expected."""
        self._is_alone = len(changes) == 1
        self._edits = Counter(key for c in reported for key in set(map(edit_key, c.reasons)) if key)
        self._kept = {wording(c.new) for c in changes if c.new and c.kind == "same"}
        sums = [value for c in reported if not c.figures for value in _sums(self._tokens(c))]
        cells = (m for c in reported if c.figures for m in c.movements if m.unit != "%")
        sums = sorted([*sums, *(abs(m.new_value or 0) for m in cells)], reverse=True)
        self._company_size = sums[int(weights.LARGEST_SUMS * len(sums))] if sums else 0

    def weighed(self, change: Change) -> Change:
        """The change with its points for a distance, and its figures and reasons in their order."""
        if change.kind == "same":
            return change
        if change.routine:
            return replace(change, distance=weights.ROUTINE[change.routine])
        if change.kind == "reworded":
            low, high = weights.REWORDED
            doubt = max((edit.weight for edit in change.edits), default=0.0)
            return replace(change, distance=low + (high - low) * min(doubt, 0.99))
        movements = [replace(m, weight=self._weight(m, change)) for m in change.movements]
        movements.sort(key=lambda movement: -movement.weight)
        change = replace(change, movements=tuple(movements))
        least, more = weights.FIGURES[self.is_rolled, self.figures_move]
        figures = least + more * movements[0].weight if movements else 0.0
        words = [r for r in change.reasons if r.kind != "number" or not movements]
        gravities = {r: self._gravity(r, change) if r in words else figures for r in change.reasons}
        if change.figures:
            points = weights.TABLE * max(gravities.values(), default=weights.ROW[self.figures_move])
        else:
            gravest = max((gravities[reason] for reason in words), default=0.0)
            prose = self._prose(change, gravest) if words or not movements else 0.0
            points = max(prose, figures) + weights.SECOND_REASON * min(prose, figures)
        if _stands_under(change, vocabulary.WATCHED_SECTION):
            points += weights.WATCHED_SECTION
        elif _stands_under(change, vocabulary.BACKGROUND_SECTION):
            points *= weights.BACKGROUND_SECTION
        elif _stands_under(change, vocabulary.DETAIL_SECTION):
            points *= weights.DETAIL_SECTION
        text = " ".join((change.new or change.old or "").split())
        if change.kind == "added" and vocabulary.NO_CHANGES.search(text):
            points *= weights.SIGNPOST if vocabulary.EXCEPTION.search(text) else weights.NO_NEWS
        elif self.is_rolled and not change.figures:
            is_signpost = change.place.block == "link" or vocabulary.SIGNPOST.search(text)
            points *= weights.SIGNPOST if is_signpost else 1.0
            points *= weights.REFERS_BACK if vocabulary.REFERS_BACK.match(text) else 1.0
        reasons = tuple(sorted(gravities, key=lambda reason: -gravities[reason]))
        return replace(change, distance=points, reasons=reasons)

    def _gravity(self, reason: Reason, change: Change) -> float:
        points = weights.REASONS.get(reason.kind, weights.OTHER_WORDS)
        if self.is_rolled and (reason.kind == "place" or _only_points(reason, change)):
            return weights.POINTER
        if change.figures and self.figures_move:
            return min(points, weights.ROW[True])
        if points > weights.OTHER_WORDS and not change.figures:
            points -= (points - weights.OTHER_WORDS) * (1.0 - _plainness(reason, change))
        tokens = self._tokens(change)
        is_result = any(t.quantity or vocabulary.MOVEMENT_WORD.fullmatch(t.form) for t in tokens)
        if reason.kind in _TURNS and self.figures_move and is_result:
            points *= weights.RESULTS[_subject_sort(change)]
        if self._edits[edit_key(reason)] > 1 and len(change.reasons) > 1:
            points *= weights.RECURRING
        return points

    def _prose(self, change: Change, gravity: float) -> float:
        """The points of a sentence for its wording, given those of its gravest reason."""
        old, new, tokens = change.old or "", change.new or "", self._tokens(change)
        text, sums = new or old, _sums(tokens)
        points = gravity if change.reasons else self._unmatched(change, sums)
        if change.place.block == "link":  # the parts of an address are no subjects
            return points * weights.LABEL
        for measure, scale in (
            (self.subjects.words, weights.AMOUNT),
            (self.subjects.unseen, weights.NEW_SUBJECT),
        ):
            points += _saturating(weights.DROPPED * measure(change, 0) + measure(change, 1), *scale)
        has_name = self.subjects.brings_a_name(change)
        points += weights.NEW_NAME if has_name else 0.0
        before, after = (set(_bad_news(side)) for side in (old, new))
        surprise = self._surprise(after - before, 0) + weights.DROPPED * self._surprise(
            before - after, 1
        )
        points += max(_saturating(surprise, *weights.BAD_NEWS), weights.ON_BAD_NEWS if after else 0)
        points += _saturating(len(change.uses), *weights.DEFINITION)
        if not self.is_rolled:
            points = self._as_a_clause(change, points)
        elif not (sums or before or after or _has_stakes(change)):
            points *= weights.DESCRIPTIVE
        elif not (old or sums or has_name) and vocabulary.HYPOTHETICAL.search(new):
            points *= weights.HYPOTHETICAL
        is_list = len(tokens) <= _SHORT_LINE or sum(t.kind == "value" for t in tokens) > 2
        is_line = is_list and text[-1] not in ".。!?;" and not self._is_alone
        is_label = change.place.block in ("heading", "furniture")
        points *= (
            weights.LABEL if is_line or is_label or vocabulary.RUN_TOGETHER.search(text) else 1
        )
        return points * (weights.COPY if not (old and new) and wording(text) in self._kept else 1.0)

    def _as_a_clause(self, change: Change, points: float) -> float:
        """Outside periodic reports, a sentence counts for the rights and duties that it sets."""
        text = change.new or change.old or ""
        if change.term and not (change.old and change.new):
            return points * weights.NEW_DEFINITION
        points += weights.BINDING if vocabulary.BINDING.search(text) else 0.0
        if any(map(vocabulary.NEGOTIATED.search, (text, *change.section[-1:]))):
            points += weights.NEGOTIATED
            cites_other = any(reason.kind == "identifier" for reason in change.reasons)
            points += weights.SCOPE if cites_other or change.relation in ("adds", "drops") else 0.0
        return points

    def _surprise(self, words: set[str], side: int) -> float:
        """Each word of bad news counts for less, the more often that version has it anyway."""
        return sum(1 / (1 + math.log1p(self._bad_words[side][word])) for word in words)

    @cached_property
    def _bad_words(self) -> list[Counter[str]]:
        return [Counter(_bad_news(version.document.text)) for version in self._versions]

    def _unmatched(self, change: Change, sums: Sequence[float]) -> float:
        unlike = self._nearest.get((int(change.kind == "added"), change.place.sentences[0]), 1.0)
        points = weights.UNMATCHED.get(change.kind, weights.OTHER_WORDS) + weights.UNLIKE * unlike
        sort = _subject_sort(change)
        if sums:
            points += weights.NEW_AMOUNT[sort] * self._materiality(max(sums))
        elif sort == "headline" and change.new and vocabulary.TURN.search(change.new):
            points += weights.NEW_RESULT
        return points

    def _weight(self, movement: Movement, change: Change) -> float:
        """A movement comes with a weight for how well its two periods compare."""
        old, new, weight = movement.old_value, movement.new_value, movement.weight
        sort = _sort_of(movement.measure, change)
        measure, least = weights.MEASURES[sort]
        is_balance = vocabulary.BALANCE.search(
            (movement.column if change.figures else change.new) or ""
        )
        if self._is_interim and sort != "guidance" and not is_balance:
            weight = min(weight, weights.COMPARATIVE)
        if self.figures_move and not (movement.old and movement.new) and (old or new):
            old, new = old or 0.0, new or 0.0  # an empty cell
        if old is None or new is None:
            return weight * measure
        base = max(abs(old), abs(new)) + (weights.PERCENT_FLOOR if movement.unit == "%" else 0)
        relative = abs(new - old) / base if base else 0.0
        felt = min(1.0, relative * (weights.FALL if least and new < old else 1.0))
        size = (1 + weights.HALF_SIZE) * felt / (felt + weights.HALF_SIZE)
        sums = [m for m in change.movements if _is_sum(m)]
        materiality = 1.0 if least else weights.UNSIZED
        if (
            self.figures_move
            and vocabulary.PER_SHARE.search(movement.measure)
            and sort != "guidance"
        ):
            materiality = weights.PER_SHARE
        elif sums and self.figures_move and sort != "guidance":
            # What a rate's move is worth in money is its share of the sum beside it.
            beside = min(relative, 1.0) * max(abs(m.new_value or 0) for m in sums)
            amount = max(abs(new - old), least * abs(new)) if movement in sums else beside
            materiality = self._materiality(amount)
        return min(1.0, weight * (least + (1 - least) * size) * measure * materiality)

    def _materiality(self, amount: float) -> float:
        low, high, least = weights.MATERIAL
        share = min(max(amount / (self._company_size or amount or 1), low), high)
        return least + (1 - least) * math.log(share / low) / math.log(high / low)

    def _tokens(self, change: Change) -> Sequence[Token]:
        return self._versions[change.new_place is not None].tokens(change.place.sentences)


def _stands_under(change: Change, heading: re.Pattern[str]) -> bool:
    return any(map(heading.search, change.section))


def _bad_news(text: str) -> list[str]:
    return [word.lower() for word in vocabulary.BAD_NEWS.findall(text)]


def _has_stakes(change: Change) -> bool:
    """Whether a sentence speaks of results, obligations or the outlook, or stands among risks."""
    marks = vocabulary.HEADLINE_WORD, vocabulary.OBLIGATION_MEASURE, vocabulary.GUIDANCE
    text = change.new or change.old or ""
    return any(m.search(text) for m in marks) or _stands_under(change, vocabulary.WATCHED_SECTION)


def _plainness(reason: Reason, change: Change) -> float:
    """1 for a short edit that stands nearly alone; less where it may rest on a chance alignment."""
    words = sum(token.kind == "content" for w in reason.old + reason.new for token in tokenize(w))
    edits = sum(edit.reason not in _VALUES for edit in change.edits)
    if reason.kind == "order":  # in a rewrite, some word always turns up elsewhere
        return float(all(edit.kind == "swap" or edit.weight < 0.5 for edit in change.edits))
    most_words, most_edits = weights.PLAIN_EDIT
    return min(1.0, most_words / max(words, 1)) ** 2 * min(1.0, most_edits / max(edits, 1))


def _only_points(reason: Reason, change: Change) -> bool:
    """Whether an edit only names other clauses, or other periods that its sentence reports on."""
    if reason.kind not in _VALUES:
        return False
    for words, text in ((reason.old, change.old or ""), (reason.new, change.new or "")):
        periods = [
            text[m.start : m.end]
            for m in find_periods(text)
            if not m.is_term and (m.is_reported or m.kind == "quarter")
        ]
        if not all(find_references(w) or any(period in w for period in periods) for w in words):
            return False
    return True


def _sums(tokens: Sequence[Token]) -> list[float]:
    amounts = (t.quantity.value for t in tokens if t.quantity and t.quantity.unit in _MONEY)
    return [abs(amount) for amount in amounts if isinstance(amount, float)]


def _is_sum(movement: Movement) -> bool:
    """A table seldom gives each cell its currency, so any large value there is taken as money."""
    return movement.unit in _MONEY or abs(movement.new_value or movement.old_value or 0) >= 1e7


def _subject_sort(change: Change) -> str:
    """The sort of what a sentence is about: the measure of its first figure, or its opening."""
    text = change.new or change.old or ""
    if figure := next(find_figures(text), None):
        return _sort_of(figure.measure, change)
    turn = vocabulary.TURN.search(text)
    subject = (
        re.split("[はがも]", text)[0] if is_japanese(text) else text[: turn.start() if turn else 0]
    )
    return _sort_of(subject.strip(), change)


def _sort_of(measure: str, change: Change) -> str:
    """The key of a measure in `weights.MEASURES`. The groups above a row may name its measure."""
    names = [_BRACKETS.sub("", name) for name in measure.split(" › ")]
    is_short = width(names[-1].rpartition("、")[0] or names[-1]) <= _LONGEST_MEASURE
    names = [name.partition("、")[0] for name in names]  # EDINET names the statement after a comma
    is_headline = any(map(vocabulary.HEADLINE_MEASURE.search, names))
    if is_short and is_headline and not vocabulary.LESSER_MEASURE.search(measure):
        is_forecast = not change.figures and vocabulary.GUIDANCE.search(change.new or "")
        is_note = _stands_under(change, vocabulary.DETAIL_SECTION)
        return "headline" if not is_forecast else "other" if is_note else "guidance"
    return "obligation" if is_short and vocabulary.OBLIGATION_MEASURE.search(names[-1]) else "other"


def _saturating(amount: float, most: float, scale: float) -> float:
    return most * (1.0 - math.exp(-amount / scale))
