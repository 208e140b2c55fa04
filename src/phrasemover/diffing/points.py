"""The points that one change earns. `weights` has every number, and `ranking` orders by them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from phrasemover.diffing import vocabulary, weights
from phrasemover.diffing.figures import find_figures
from phrasemover.diffing.periods import Roll, find_periods, lengths_in, names_only_periods
from phrasemover.diffing.references import find_references
from phrasemover.diffing.stakes import is_sum, measure_sort, section_sort, subject_of, sums_in
from phrasemover.diffing.subjects import Subjects
from phrasemover.diffing.version import Version, enclosing, letters
from phrasemover.readers.sections import Headings
from phrasemover.results.diff import Change, Movement, Reason
from phrasemover.text.language import is_japanese
from phrasemover.text.tokens import Token

_REVERSALS = ("negation", "realised", "opposite", "direction", "certainty")
_EXPECTED = ("bad news", "event", "outlook", "other")
"""The stakes that say little in a section that is rewritten for every report."""
_LONG_SECTION = 20
"""In sentences."""
_FEW_WORDS = 3
_SHORT_LINE = 12
"""In tokens."""
_FINISHED = re.compile(r"[.。!?;][”’\")）」¹²³⁰-⁹]*$")
_VALUE = re.compile(r"\d+(?:[,.]\d+)+")


class Scorer:
    """Weighs the changes between two versions, each in the light of all the others."""

    def __init__(self, versions: Sequence[Version], changes: Sequence[Change], roll: Roll) -> None:
        self._versions, self.roll = versions, roll
        reported = [change for change in changes if change.is_substantive]
        self.subjects = Subjects(versions, changes if reported else ())
        moved = sum(bool(change.movements) for change in reported)
        rows = sum(bool(change.figures and change.old and change.new) for change in changes)
        few, share = weights.FEW_FIGURES
        self.figures_move = bool(roll) and moved > max(few, share * rows)
        """Whether a figure that moved is only to be expected."""
        self._is_split = any(vocabulary.SHARE_SPLIT.search(c.new or "") for c in reported)
        self._is_alone = len(changes) == 1
        self._edits = Counter(key for c in reported for key in set(map(_habit, c.reasons)))
        self._said = [{*v.wordings, *_VALUE.findall(v.document.text)} for v in versions]
        self._old_titles = set(versions[0].titles)
        self._turnover = _turnover(changes)
        sums = [value for c in reported if not c.figures for value in sums_in(self._tokens(c))]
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
        least, more = weights.FIGURES[bool(self.roll), self.figures_move]
        figures = least + more * movements[0].weight if movements else 0.0
        words = [r for r in change.reasons if r.kind != "number" or not movements]
        gravities = {r: self._gravity(r, change) if r in words else figures for r in change.reasons}
        if change.figures:
            points = weights.TABLE * max(gravities.values(), default=weights.ROW[self.figures_move])
        else:
            gravest = max([weights.REASONS.get(change.kind, 0.0), *(gravities[r] for r in words)])
            prose = self._prose(change, gravest) if words or not movements else 0.0
            points = max(prose, figures) + weights.SECOND_REASON * min(prose, figures)
        section = weights.SECTIONS[section_sort(change)]
        points *= section if self.figures_move else max(section, 1.0)
        points *= math.prod(weights.DISCOUNTS[name] for name in self._discounts(change))
        # Beside another reason, the periods that a report names are no news.
        news = [r for r in gravities if r.kind != "date" or not self._is_pointer(r, change)]
        reasons = tuple(sorted(news or gravities, key=lambda reason: -gravities[reason]))
        return replace(change, distance=points, reasons=reasons, movements=tuple(movements))

    def _gravity(self, reason: Reason, change: Change) -> float:
        kind = "quantifier" if reason.kind == "degree" and not reason.step else reason.kind
        if kind == "meaning" and change.relation == "opposite" and len(change.reasons) == 1:
            kind = "opposite"
        kind = "meaning" if reason.old == reason.new else kind  # the same words in another place
        points = weights.REASONS.get(kind, weights.REASONS["meaning"])
        if self._is_pointer(reason, change):
            return weights.REASONS["pointer"]
        if change.figures and self.figures_move:
            return min(points, weights.ROW[True])
        return points / self._edits[_habit(reason)] ** weights.RECURRING if self.roll else points

    def _is_pointer(self, reason: Reason, change: Change) -> bool:
        """Whether an edit of a report only names another place, or another of its periods."""
        if not self.roll or reason.kind not in ("date", "identifier", "number"):
            return self.figures_move and reason.kind in ("place", "term")
        is_worded = not any(word.isdigit() for word in reason.old + reason.new)
        if is_worded and all(map(names_only_periods, reason.old + reason.new)):
            return not any(mention.is_term for mention in find_periods(change.new or ""))
        for words, text in ((reason.old, change.old or ""), (reason.new, change.new or "")):
            periods = (
                m
                for m in find_periods(text)
                if m.is_reported or m.kind == "quarter" or (m.is_past and change.movements)
            )
            named = [text[m.start : m.end] for m in periods if not m.is_term]
            named += [text[start:end] for start, end, _ in find_references(text)]
            if not all(any(name in word for name in named) for word in words):
                return False
        return True

    def _prose(self, change: Change, gravity: float) -> float:
        """The points of a sentence for its wording, given those of its gravest reason."""
        merits = self._merits(change)
        for name, count in merits.items():
            most, scale = weights.MERITS[name]
            gravity += most * (1.0 - math.exp(-count / scale))
        if not self.figures_move:
            return gravity
        stake = self._stake(change, merits)
        is_fact = merits["bad news"] > weights.UNHEARD_OF or merits["amount"] > weights.TELLING_SUM
        paths = [path for path in enclosing(change.section) if path in self._turnover]
        is_rewritten = stake == "risk" and change.old and change.new
        is_expected = paths and (stake in _EXPECTED or is_rewritten) and not is_fact
        usual = weights.TURNOVER * self._turnover[paths[-1]] if is_expected else 0.0
        return gravity * weights.STAKES[stake] * (1.0 - usual)

    def _merits(self, change: Change) -> dict[str, float]:
        """How much of each of `weights.MERITS` a sentence has."""
        text, dropped = self._text(change), weights.DROPPED[self._is_aged(change)]
        went, came = (self.subjects.news(change, side) for side in (0, 1))
        merits = {name: came[name] + dropped * went[name] for name in came}
        merits |= {"uses": len(change.uses), "amount": 0}
        if not change.old:  # or else its figures are weighed as movements
            sort, sums = measure_sort(subject_of(text), change), sums_in(self._tokens(change))
            has_rate = any(figure.unit == "%" for figure in find_figures(text))
            size = weights.UNSIZED if has_rate else weights.MATERIAL[-1] * (sort != "other")
            size = self._materiality(max(sums)) if sums else size
            merits["amount"] = weights.MEASURES[sort][0] * size
        if self.roll:
            dates = [find_periods(side or "") for side in (change.old, change.new)]
            before, after = (sum(map(self.roll.is_new_event, side)) for side in dates)
            merits["event"] = after > before and all(r.kind != "date" for r in change.reasons)
        else:
            is_negotiated = any(map(vocabulary.NEGOTIATED.search, (text, *change.section[-1:])))
            reaches = any(not (reason.old and reason.new) for reason in change.reasons)
            merits["negotiated"], merits["scope"] = is_negotiated, is_negotiated and reaches
        return merits

    def _stake(self, change: Change, merits: dict[str, float]) -> str:
        """The greatest of `weights.STAKES` that a sentence of a report has."""
        text, section = self._text(change), section_sort(change)
        subject, heading = subject_of(text), "".join(change.section[-1:])
        is_bad = letters(heading) not in self._old_titles and vocabulary.BAD_NEWS.search(heading)
        speaks_of_results = not subject and vocabulary.HEADLINE_WORD.search(text)
        has_outlook = speaks_of_results or vocabulary.LOOKS_AHEAD.search(text)
        turns = [r.kind in _REVERSALS and self._edits[_habit(r)] == 1 for r in change.reasons]
        is_reversed = turns == [True] and merits["new wording"] <= _FEW_WORDS
        has = {
            "reversal": is_reversed and not (subject and change.reasons[0].kind == "direction"),
            "risk": section in ("risks", "events") or is_bad,
            "bad news": merits["bad news"] > weights.RARE,
            "event": merits["event"],
            "lawsuit": section == "lawsuits",
            "outlook": has_outlook or merits["new name"],
        }
        # Figures are weighed by themselves. Other words beside them or a trend only explain it.
        sums = () if vocabulary.PER_SHARE.search(text) else sums_in(self._tokens(change))
        is_petty = sums and max(sums) < weights.MATERIAL[0] * self._company_size
        only_explains = change.movements or (
            subject and {r.kind for r in change.reasons} == {"meaning"}
        )
        stakes = ["other" if only_explains or is_petty else measure_sort(subject, change)]
        stakes += filter(has.get, has)
        return max(stakes, key=weights.STAKES.__getitem__)

    def _discounts(self, change: Change) -> list[str]:
        """The keys of `weights.DISCOUNTS` that apply."""
        text, tokens, is_new = self._text(change), self._tokens(change), not change.old
        if change.figures:
            return ["copy"] if change.movements and self._is_copy(change) else []
        says_nothing = vocabulary.NO_CHANGES.search(text)
        is_unfinished = not (_FINISHED.search(text) or self._is_alone)
        is_line = is_unfinished and (len(tokens) <= _SHORT_LINE or is_japanese(text))
        is_cells = is_japanese(text) and vocabulary.RUN_TOGETHER.search(text)
        applies: dict[str, object] = {
            "no news": is_new and says_nothing and not vocabulary.EXCEPTION.search(text),
            "label": is_line or is_cells or change.place.block in ("heading", "furniture"),
            "copy": change.place.block == "link" or self._is_copy(change),
            "new definition": change.term and not (change.old and change.new),
        }
        if self.roll:
            lengths = lengths_in(text) or lengths_in("".join(change.section[-1:]))
            is_note = section_sort(change) not in ("risks", "events")
            sums = sums_in(tokens)
            is_fact = any(token.quantity or token.role == "name" for token in tokens)
            applies |= {
                "hypothetical": is_new and not is_fact and vocabulary.HYPOTHETICAL.search(text),
                "aged": self._is_aged(change) and (not change.new or self._is_old_news(text)),
                "procedure": not sums and vocabulary.PROCEDURE.search(text),
                "year to date": lengths == {True},
                "refers back": is_note and vocabulary.REFERS_BACK.match(change.new or text),
                "boilerplate": says_nothing or (not sums and vocabulary.BOILERPLATE.search(text)),
            }
        return [name for name, holds in applies.items() if holds]

    def _is_copy(self, change: Change) -> bool:
        """Whether the other version says the same, of a lone sentence or of a comparative."""
        if change.old and change.new and not (self.roll and change.movements):
            return False
        side = int(change.new_place is not None)
        text = self._versions[side].wordings[change.place.sentences[0]]
        values = _VALUE.findall(text)
        is_known = len(values) > 1 and self._said[1 - side].issuperset(values)
        return is_known or text in self._said[1 - side]

    def _is_aged(self, change: Change) -> bool:
        """Whether what a report no longer says is only old news, and no risk or guidance."""
        old = change.old or ""
        is_guidance = vocabulary.LOOKS_AHEAD.search(old) and vocabulary.HEADLINE_WORD.search(old)
        return self.figures_move and section_sort(change) != "risks" and not is_guidance

    def _is_old_news(self, text: str) -> bool:
        """Whether a sentence speaks only of what the old report covered, or on another basis."""
        dates = [m for m in find_periods(text) if m.kind in ("day", "month", "year")]
        is_old = dates and all(m.months <= (self.roll.start or 0) for m in dates)
        return bool(is_old or vocabulary.OTHER_BASIS.search(text))

    def _weight(self, movement: Movement, change: Change) -> float:
        """A movement comes with a weight for how well its two periods compare."""
        old, new, weight = movement.old_value, movement.new_value, movement.weight
        sort = measure_sort(movement.measure, change)
        measure, least = weights.MEASURES[sort]
        if self.figures_move and not (movement.old and movement.new) and (old or new):
            old, new = old or 0.0, new or 0.0  # an empty cell
        if old is None or new is None:
            return weight * measure * (weights.COMPARATIVE if self.figures_move else 1.0)
        base = max(abs(old), abs(new)) + (weights.PERCENT_FLOOR if movement.unit == "%" else 0)
        relative = abs(new - old) / base if base else 0.0
        felt = min(1.0, relative * (weights.FALL if least and new < old else 1.0))
        size = (1 + weights.HALF_SIZE) * felt / (felt + weights.HALF_SIZE)
        materiality = 1.0 if least else weights.UNSIZED
        if self.figures_move and sort != "guidance":
            sums = [abs(m.new_value or 0) for m in change.movements if is_sum(m)]
            is_dividend = bool(vocabulary.DIVIDEND.search(movement.measure))
            is_small = sort != "other" and is_sum(movement) and abs(new) < weights.LARGEST_PER_SHARE
            if is_small or vocabulary.PER_SHARE.search(movement.measure):
                materiality = weights.PER_SHARE[is_dividend and not self._is_split]
            elif is_sum(movement):
                materiality = self._materiality(max(abs(new - old), abs(new) if least else 0))
            elif sums:  # What a rate's move is worth in money is its share of the sum beside it.
                materiality = self._materiality(min(relative, 1.0) * max(sums))
        return min(1.0, weight * (least + (1 - least) * size) * measure * materiality)

    def _materiality(self, amount: float) -> float:
        low, high, least = weights.MATERIAL
        share = min(max(amount / (self._company_size or amount or 1), low), high)
        return least + (1 - least) * math.log(share / low) / math.log(high / low)

    def _text(self, change: Change) -> str:
        return self._versions[change.new_place is not None].body(change.place.sentences)

    def _tokens(self, change: Change) -> Sequence[Token]:
        return self.subjects.tokens(change, change.new_place is not None)


def _habit(reason: Reason) -> Hashable:
    """The same for each time that an edit is made, and for all dates that move equally far."""
    dates = [find_periods(text) for text in (*reason.old, *reason.new)]
    if reason.kind == "date" and len(dates) == 2 and all(dates):
        return round(dates[1][0].months - dates[0][0].months)
    return reason.old, reason.new


def _turnover(changes: Sequence[Change]) -> dict[Headings, float]:
    """For each long section that both versions have, the share of its sentences that changed."""
    sections = defaultdict(list)
    for change in (c for c in changes if not c.figures and c.kind != "omitted"):
        for path in enclosing(change.section):
            sections[path].append(change)
    return {
        path: sum(change.is_substantive for change in members) / len(members)
        for path, members in sections.items()
        if len(members) >= _LONG_SECTION and any(c.old and c.new for c in members)
    }
