"""How much each change matters, as a distance from 0 to 1. `weights` has every number."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from phrasemover.diffing import vocabulary, weights
from phrasemover.diffing.findings import find_findings, find_risk_factors
from phrasemover.diffing.periods import find_periods
from phrasemover.diffing.references import find_references
from phrasemover.diffing.subjects import Interests, Subjects, edit_key
from phrasemover.diffing.version import Version, wording
from phrasemover.results.diff import Change, Finding, Item, Movement, Reason
from phrasemover.text.characters import width
from phrasemover.text.quantity_words import CURRENCIES
from phrasemover.text.tokens import Token

_MONEY = frozenset(CURRENCIES.values())
_TURNS = ("direction", "opposite", "negation")
_SHORT_LINE = 12
"""In tokens."""
_LONGEST_MEASURE = 50
_LARGEST_SUMS = 0.05
"""The company's size is taken as the sum that this share of its sums exceed."""


class Ranking:
    """Weighs the changes between two versions, each in the light of all the others.

    nearest: by side and place, the relative distance to the closest sentence of the other version.
    is_rolled: whether the versions report different periods.
    """

    def __init__(
        self,
        versions: Sequence[Version],
        changes: Sequence[Change],
        nearest: Mapping[tuple[int, int], float],
        is_rolled: bool,
    ) -> None:
        self._versions, self._changes, self._nearest = versions, changes, nearest
        reported = [change for change in changes if change.is_substantive]
        self._subjects = Subjects(versions, changes if reported else ())
        self._is_rolled = is_rolled
        moved = sum(bool(change.movements) for change in reported)
        self._figures_move = is_rolled and moved > weights.FEW_FIGURES
        unusual = weights.RARE_FIGURES if is_rolled else weights.REVISED_FIGURES
        self._figure_points = weights.FIGURES if self._figures_move else unusual
        self._edits = Counter(key for c in reported for key in set(map(edit_key, c.reasons)) if key)
        self._kept = {wording(c.new) for c in changes if c.old and c.new and c.kind == "same"}
        sums = [value for c in changes if not c.figures for value in _sums(self._tokens(c))]
        sums += [
            abs(m.new_value or 0)
            for c in reported
            if c.figures
            for m in c.movements
            if m.unit != "%"
        ]
        self._company_size = (
            sorted(sums, reverse=True)[int(_LARGEST_SUMS * len(sums))] if sums else 0
        )

    def ranked(self, interests: Interests) -> tuple[list[Change], list[Finding], list[Item]]:
        """The changes in their order with their distances, then the ranked findings and items."""
        changes = [self._weighed(change) for change in self._changes]
        titles = {id(risk.change) for risk in find_risk_factors(changes)}
        order = {id(change): position for position, change in enumerate(changes)}
        scored = [(self._points(f, titles), f) for f in find_findings(changes, self._versions)]
        scored.sort(key=lambda pair: (-pair[0], order[id(pair[1].changes[0])]))
        items, tables = [], 0
        for group in self._subjects.groups([finding for _, finding in scored]):
            findings = []
            for position in group.members:
                points, finding = scored[position]
                if findings:
                    points *= weights.REPEATED if group.repeats else weights.SAME_SUBJECT
                elif finding.is_table and self._figures_move:
                    points *= max(weights.NEXT_TABLE[0] ** tables, weights.NEXT_TABLE[1])
                    tables += 1
                elif not group.repeats:
                    points += _doublings(len(group.members), *weights.MANY_FINDINGS)
                final = _with_distances(finding, points, interests)
                for before, after in zip(finding.changes, final.changes, strict=True):
                    changes[order[id(before)]] = after
                findings.append(final)
            findings.sort(key=lambda finding: -finding.lead.distance)
            items.append(Item(tuple(findings), group.phrases, group.edit))
        items.sort(key=lambda item: -item.lead.distance)
        findings = sorted(
            (f for item in items for f in item.findings), key=lambda f: -f.lead.distance
        )
        return changes, findings, items

    def _points(self, finding: Finding, risk_titles: set[int]) -> float:
        points = finding.lead.distance
        if finding.whole:
            points += _doublings(len(finding.changes), *weights.LONG_PASSAGE)
        if any(id(change) in risk_titles for change in finding.changes):
            points += weights.NEW_RISK_FACTOR
        return points

    def _weighed(self, change: Change) -> Change:
        """The change with its points for a distance, and its figures and reasons in their order."""
        if change.kind == "same":
            return change
        if change.routine:
            return replace(change, distance=weights.ROUTINE[change.routine])
        if change.kind == "reworded":
            low, high = weights.REWORDED
            doubt = max((edit.weight for edit in change.edits), default=0.0)
            return replace(change, distance=low + (high - low) * min(doubt, 0.99))
        text = change.new or change.old or ""
        movements = [replace(m, weight=self._weight(m, change)) for m in change.movements]
        movements.sort(key=lambda movement: -movement.weight)
        least, more = self._figure_points
        figures = least + more * movements[0].weight if movements else 0.0
        gravities = {
            reason: figures
            if movements and reason.kind == "number"
            else self._gravity(reason, change)
            for reason in change.reasons
        }
        if change.figures:
            points = (
                max(gravities.values(), default=weights.ROW[self._figures_move]) * weights.TABLE
            )
        else:
            words = [
                g for reason, g in gravities.items() if reason.kind != "number" or not movements
            ]
            prose = self._prose(change, max(words, default=0.0)) if words or not movements else 0.0
            points = max(prose, figures) + weights.SECOND_REASON * min(prose, figures)
        if any(map(vocabulary.WATCHED_SECTION.search, change.section)):
            points += weights.WATCHED_SECTION
        elif any(map(vocabulary.DETAIL_SECTION.search, change.section)):
            points *= weights.DETAIL_SECTION
        if self._is_rolled and not change.figures:
            points *= weights.SIGNPOST if vocabulary.SIGNPOST.search(text) else 1.0
            is_dated = change.kind == "removed" and any(
                m.kind in ("day", "year") for m in find_periods(text)
            )
            points *= weights.AGED if is_dated else 1.0
            points *= weights.REFERS_BACK if vocabulary.REFERS_BACK.match(text) else 1.0
        reasons = tuple(sorted(gravities, key=lambda reason: -gravities[reason]))
        return replace(change, distance=points, reasons=reasons, movements=tuple(movements))

    def _gravity(self, reason: Reason, change: Change) -> float:
        points = weights.REASONS.get(reason.kind, weights.OTHER_WORDS)
        if (
            self._is_rolled
            and reason.kind == "identifier"
            and all(map(find_references, reason.old + reason.new))
        ):
            return weights.POINTER
        if change.figures and self._figures_move:
            return min(points, weights.ROW[True])
        if points > weights.OTHER_WORDS and change.words:
            words = change.words.source + change.words.target
            points *= weights.REWRITTEN if 2 * sum(w.edited for w in words) > len(words) else 1.0
        if (
            reason.kind in _TURNS
            and self._figures_move
            and _speaks_of_results(self._tokens(change))
        ):
            subject = (
                change.movements[0].measure
                if change.movements
                else (change.new or "")[:_LONGEST_MEASURE].rpartition(" ")[0]
                or (change.new or "")[: _LONGEST_MEASURE // 2]
            )
            points *= weights.RESULTS[_sort_of(subject, change.new or "")]
        if self._edits[edit_key(reason)] > 1 and len(change.reasons) > 1:
            points *= weights.RECURRING
        return points

    def _prose(self, change: Change, gravity: float) -> float:
        """The points of a sentence for its wording, given those of its gravest reason."""
        old, new, tokens = change.old or "", change.new or "", self._tokens(change)
        points = gravity
        if not change.reasons:
            side = int(change.kind == "added")
            unlike = self._nearest.get((side, change.place.sentences[0]), 1.0)
            points = (
                weights.UNMATCHED.get(change.kind, weights.OTHER_WORDS) + weights.UNLIKE * unlike
            )
            largest = max(_sums(tokens), default=0.0)
            points += weights.NEW_AMOUNT * self._materiality(largest) if largest else 0.0
        sides = (0, weights.DROPPED), (1, 1.0)
        words = sum(
            share * sum(len(k) == 1 for k in self._subjects.only_in(change, s))
            for s, share in sides
        )
        unseen = sum(share * self._subjects.unseen(change, side) for side, share in sides)
        points += _saturating(words, *weights.AMOUNT) + _saturating(unseen, *weights.NEW_SUBJECT)
        has_name = self._subjects.brings_a_name(change)
        points += weights.NEW_NAME if has_name else 0.0
        before, after = ({m.lower() for m in vocabulary.BAD_NEWS.findall(t)} for t in (old, new))
        if before != after:
            points += weights.BAD_NEWS * (1.0 if after - before else weights.DROPPED)
        elif after:
            points += weights.ON_BAD_NEWS
        if not self._is_rolled and vocabulary.BINDING.search(new or old):
            points += weights.BINDING
        if self._is_rolled and not old and not has_name and not _sums(tokens):
            points *= weights.HYPOTHETICAL if vocabulary.HYPOTHETICAL.search(new) else 1.0
        points += _saturating(len(change.uses), *weights.DEFINITION)
        is_line = (
            len(tokens) <= _SHORT_LINE
            and (new or old)[-1] not in ".。!?;"
            and len(self._changes) > 1
        )
        is_line = is_line or bool(vocabulary.RUN_TOGETHER.search(new or old))
        if is_line or change.place.block in ("heading", "link", "furniture"):
            points *= weights.LABEL
        return points * (
            weights.COPY if not (old and new) and wording(old or new) in self._kept else 1.0
        )

    def _weight(self, movement: Movement, change: Change) -> float:
        """A movement comes with a weight for how well its two periods compare."""
        old, new = movement.old_value, movement.new_value
        sort = _sort_of(movement.measure, "" if change.figures else change.new or "")
        measure, least = weights.MEASURES[sort]
        if old is None or new is None:
            return movement.weight * measure
        base = max(abs(old), abs(new)) + (weights.PERCENT_FLOOR if movement.unit == "%" else 0)
        relative = abs(new - old) / base if base else 0.0
        relative = min(1.0, relative * (weights.FALL if least and new < old else 1.0))
        size = (1 + weights.HALF_SIZE) * relative / (relative + weights.HALF_SIZE)
        sums = [m for m in change.movements if m.unit in _MONEY or abs(m.new_value or 0) >= 1e7]
        materiality = 1.0 if least else weights.UNSIZED
        if sums and self._figures_move and sort != "guidance":
            largest = max(abs(m.new_value or 0) for m in sums)
            amount = max(abs(new - old), least * abs(new)) if movement in sums else largest
            materiality = self._materiality(amount)
        return min(1.0, movement.weight * (least + (1 - least) * size) * measure * materiality)

    def _materiality(self, amount: float) -> float:
        low, high, least = weights.MATERIAL
        share = min(max(amount / (self._company_size or amount or 1), low), high)
        return least + (1 - least) * math.log(share / low) / math.log(high / low)

    def _tokens(self, change: Change) -> Sequence[Token]:
        return self._versions[change.new_place is not None].tokens(change.place.sentences)


def _sums(tokens: Sequence[Token]) -> list[float]:
    amounts = (t.quantity.value for t in tokens if t.quantity and t.quantity.unit in _MONEY)
    return [abs(amount) for amount in amounts if isinstance(amount, float)]


def _speaks_of_results(tokens: Sequence[Token]) -> bool:
    return any(t.quantity or vocabulary.MOVEMENT_WORD.fullmatch(t.form) for t in tokens)


def _sort_of(measure: str, sentence: str) -> str:
    """The key of a measure in `weights.MEASURES`."""
    if vocabulary.GUIDANCE.search(sentence) and vocabulary.HEADLINE_MEASURE.search(sentence):
        return "guidance"
    # A long label names some adjustment to a measure, and not the measure.
    names = [name for name in measure.split(" › ") if width(name) <= _LONGEST_MEASURE]
    is_headline = any(map(vocabulary.HEADLINE_MEASURE.search, names))
    if is_headline and measure.endswith(names[-1]) and not measure.lower().startswith("cost"):
        return "headline"
    return "obligation" if any(map(vocabulary.OBLIGATION_MEASURE.search, names[-1:])) else "other"


def _saturating(amount: float, most: float, scale: float) -> float:
    return most * (1.0 - math.exp(-amount / scale))


def _doublings(count: int, each: float, most: float) -> float:
    return min(most, each * math.log2(count))


def _with_distances(finding: Finding, points: float, interests: Interests) -> Finding:
    """The lead gets the finding's points, and each other change a share of its own."""
    changes, watched = [], {}
    lead = finding.lead
    for change in finding.changes:
        own = points if change is lead else weights.REST_OF_FINDING * min(change.distance, points)
        distance = change.distance if change.kind == "reworded" else _distance(own)
        if phrases := interests.watched(change):
            distance = weights.WATCHED + (1.0 - weights.WATCHED) * distance
            watched.update(dict.fromkeys(phrases))
        changes.append(replace(change, distance=distance))
    return replace(finding, changes=tuple(changes), watched=tuple(watched))


def _distance(points: float) -> float:
    """Points are kept in order, but squeezed between the rewordings and the watched findings."""
    room = weights.WATCHED - weights.KNEE
    if points > weights.KNEE:
        return weights.KNEE + room * math.tanh((points - weights.KNEE) / room / 2)
    return weights.LEAST + points * (1.0 - weights.LEAST / weights.KNEE)
