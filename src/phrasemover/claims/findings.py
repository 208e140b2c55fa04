"""What each edit of a pair does to its words, values and graded wordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from unicodedata import category

from phrasemover.claims.align import TokenEdit, Tokens
from phrasemover.claims.pairs import Pair
from phrasemover.claims.senses import Sense, senses, unshared
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.lexicon.wordings import (
    CERTAINTIES,
    DIRECTIONS,
    Grade,
    find_grades,
    find_synonyms,
    find_translatable,
)
from phrasemover.text.en import grammar as english
from phrasemover.text.ja import grammar as japanese
from phrasemover.text.quantities import Quantity
from phrasemover.text.tokens import Token

_REACH = 4
"""The tokens beside an edit that may form a listed wording with it, as "to" in "in order to"."""
_PHRASE = 6
"""The tokens from a measure to its figure, as in "a loss for the year of -5"."""
_QUALIFIERS = ("modal", "quantifier", "relation", "connective")
OPPOSED_PREFIXES = (
    *(("", prefix) for prefix in (*english.NEGATIVE_PREFIXES, *japanese.NEGATIVE_PREFIXES)),
    *english.OPPOSED_PREFIXES,
    *japanese.OPPOSED_PREFIXES,
)


@dataclass(frozen=True)
class Finding:
    edit: TokenEdit
    lost: list[Sense]
    gained: list[Sense]
    """The senses of each side that have none like them on the other."""
    grades: tuple[list[Grade], list[Grade]]
    """The graded wordings of each side that the edit touches."""
    conflicts: bool = False
    """Whether a value or a symbol of this edit has given way to another of its kind."""
    is_unmatched: bool = False
    """Whether it has a value that the other text lacks, or a term that it mistranslates."""
    renames: bool = False
    """Whether a term of the lexicon gave way to one that is not its synonym."""

    @cached_property
    def step(self) -> tuple[Grade, Grade] | None:
        """The old and the new grade on one ladder. Equal ones are preferred, then opposite ones."""
        steps = [(a, b) for a in self.grades[0] for b in self.grades[1] if a.ladder == b.ladder]
        return min(
            steps, key=lambda s: (s[0].level != s[1].level, s[0].level * s[1].level), default=None
        )

    @cached_property
    def reversing(self) -> list[Sense]:
        """The senses that gave way to their opposites, on a ladder or by a prefix such as "un"."""
        if not self.edit.old or not self.edit.new:
            return [s for s in self.both if s.first.form in ("non", *japanese.NEGATIVE_PREFIXES)]
        if self.step and self.step[0].level * self.step[1].level < 0:
            sides = zip((self.lost, self.gained), self.step, strict=True)
            return [
                s
                for side, g in sides
                for s in side
                if s.first.start < g.end and g.start < s.last.end
            ]
        pairs = ((a, b) for a in self.lost for b in self.gained)
        return next(([a, b] for a, b in pairs if b.first.form in _opposites(a.first.form)), [])

    @property
    def regrades(self) -> bool:
        """Whether a graded wording gave way to another rung of its ladder."""
        return self.step is not None and self.step[0].level != self.step[1].level

    @property
    def is_exact(self) -> bool:
        """Whether its values or terms alone show a change, so that there is nothing to weigh."""
        return self.conflicts or self.is_unmatched

    @property
    def reverses(self) -> bool:
        return bool(self.reversing)

    @property
    def reverses_direction(self) -> bool:
        return self.reverses and self.step is not None and self.step[0].ladder in DIRECTIONS

    @property
    def qualifies(self) -> bool:
        """Whether it changes if, how, when or of how many a claim holds. Judges overlook that."""
        is_graded = self.regrades if self.step else any(self.grades)
        return self.has_qualifier or is_graded or self.denies or self.retenses

    @property
    def has_qualifier(self) -> bool:
        return any(sense.role in _QUALIFIERS for sense in self.both)

    @property
    def retenses(self) -> bool:
        """Whether the same verb is in the past on one side only."""
        before, after = self.tenses
        old, new = ({t.key for t in run if t.kind == "content"} for run in self.edit[1:3])
        is_same_verb = bool(old & new) or not any(sense.is_content for sense in self.both)
        return is_same_verb and ("past" in before) != ("past" in after)

    @property
    def negates(self) -> bool:
        """Whether the count of negations changed from even to odd, or back.

        A Japanese prefix is a token of its own in some words only, as in 不|安定性 and 不安定.
        """
        negations = (
            sense
            for side, other in ((self.lost, self.gained), (self.gained, self.lost))
            for sense in side
            if sense.role == "negation"
            and not (
                sense.first.form in japanese.NEGATIVE_PREFIXES
                and any(s.is_content and s.first.form[0] == sense.first.form for s in other)
            )
        )
        return len(list(negations)) % 2 == 1

    @property
    def conflict(self) -> str | None:
        """How the edit turns a claim around, if it does: by "negation" or in "direction"."""
        if self.edit.kind == "swap":  # as when "rose" and "fell" trade places
            old, new = (find_grades(None, " ".join(t.text for t in run)) for run in self.edit[1:3])
            is_turned = any(
                a.ladder == b.ladder and a.level * b.level < 0 for a in old for b in new
            )
            return "direction" if is_turned else None
        if self.reverses and self.step and self.step[0].ladder not in CERTAINTIES:
            return "direction"
        return "negation" if self.negates or self.reverses else None

    @property
    def denies(self) -> bool:
        """Whether it negates what both texts say, and not a new word as "not dangerous" does.

        An English negation applies to what follows it, and a Japanese one mostly to what precedes.
        """
        applies_to_own_word = self.exchanges_content and any(
            a.role == "negation" and b.is_content
            for side in (self.lost, self.gained)
            for a in side
            for b in side
            if a.first.start < b.first.start or not a.first.form.isascii()
        )
        return self.negates and not applies_to_own_word

    @property
    def exchanges_content(self) -> bool:
        return all(any(sense.is_content for sense in side) for side in (self.lost, self.gained))

    @property
    def both(self) -> list[Sense]:
        return self.lost + self.gained

    @property
    def tenses(self) -> tuple[set[str], set[str]]:
        old, new = ({t.tense for t in run} - {""} for run in (self.edit.old, self.edit.new))
        return old, new

    @property
    def came_true(self) -> bool:
        """Whether a plan, a risk or a forecast has become a statement about the past."""
        before, after = self.tenses
        was_under_way = before == {"ongoing"} and {"auxiliary", "verb"} <= {
            token.role for token in self.edit.old if token.form.isascii()
        }
        modal = [any(sense.role == "modal" for sense in side) for side in (self.lost, self.gained)]
        return "past" in after and not modal[1] and (modal[0] or was_under_way)

    def mirrored(self) -> "Finding":
        edit, grades = self.edit.mirrored(), self.grades[::-1]
        return replace(self, edit=edit, lost=self.gained, gained=self.lost, grades=grades)


def find(pair: Pair, lexicon: Lexicon | None, with_lists: bool = True) -> list[Finding]:
    """One finding for each of the pair's edits, but for two that cancel each other.

    Fitting sets `with_lists` to False, to learn about the content words that no list knows.
    """
    lost, gained = _unmatched_values(pair)
    conflicting = {q for a in lost for b in gained if a.kind == b.kind for q in (a, b)}
    if pair.is_translation:
        differs = _is_mistranslated(pair, lexicon)
        return [Finding(pair.edits[0], [], [], ([], []), bool(conflicting), differs)]
    grades = [find_grades(lexicon, text) if with_lists else [] for text in (pair.old, pair.new)]
    terms = [find_synonyms(lexicon, text) if with_lists else [] for text in (pair.old, pair.new)]
    old_keys, new_keys = ({token.key for token in side} for side in pair.tokens)
    # "One" is as often an article or a pronoun as a figure.
    lone = {q for q in lost + gained if q.standard not in old_keys & new_keys and q.value != 1}
    findings = []
    for edit in pair.edits:
        before, after = pair.around(edit, _REACH)
        runs = edit.old, edit.new
        sides = [senses(before + run + after, pair.lang, with_lists) for run in runs]
        left = unshared(*sides) if edit.kind != "swap" else ([], [])
        conflicts = any(token.quantity in conflicting for token in edit.old + edit.new)
        conflicts |= all(any(_is_symbol(sense.first) for sense in side) for side in left)
        is_lone = any(token.quantity in lone for token in edit.old + edit.new)
        old, new = (
            {term.key for term in own for t in run if term.start < t.end and t.start < term.end}
            for own, run in zip(terms, runs, strict=True)
        )
        renames = bool(old and new and not old & new) and edit.kind != "swap"
        graded = _touched_grades(pair, edit, grades)
        findings.append(Finding(edit, *left, graded, conflicts, is_lone, renames))
    return _without_cancelled(_with_distant_reversal(findings))


def _is_mistranslated(pair: Pair, lexicon: Lexicon | None) -> bool:
    """Whether a term, or a rung of certainty, gave way to another that both languages list.

    A judge takes "net income" for 営業利益, and "the tenant" for 賃貸人.
    """
    texts = pair.old, pair.new
    old, new = ({term.key for term in find_translatable(lexicon, text)} for text in texts)
    grades = [find_grades(lexicon, text) for text in texts]
    levels = (
        [{grade.level for grade in side if grade.ladder == ladder} for side in grades]
        for ladder in CERTAINTIES
    )
    return bool(old - new and new - old) or any(a and b and not a & b for a, b in levels)


def _is_symbol(token: Token) -> bool:
    """A tick, an emoji or a sign such as ≤ is as exact as a value, and judges cannot read it."""
    return category(token.form[0])[0] == "S"


@lru_cache(maxsize=2**14)
def _opposites(word: str) -> frozenset[str]:
    """The spellings that a prefix would turn into the word's opposite, if they are words."""
    both_ways = (pair for prefixes in OPPOSED_PREFIXES for pair in (prefixes, prefixes[::-1]))
    stems = ((word[len(own) :], other) for own, other in both_ways if word.startswith(own))
    return frozenset(other + stem for stem, other in stems if len(stem) > 2 * word.isascii())


def _unmatched_values(pair: Pair) -> tuple[list[Quantity], list[Quantity]]:
    lost = [t.quantity for edit in pair.edits for t in edit.old if t.quantity]
    gained = [t.quantity for edit in pair.edits for t in edit.new if t.quantity]
    for is_match in (_are_equal, _are_compatible):
        for value in list(lost):
            if partner := next((other for other in gained if is_match(value, other)), None):
                lost.remove(value)
                gained.remove(partner)
    return lost, gained


def _are_equal(a: Quantity, b: Quantity) -> bool:
    return a.standard == b.standard


def _are_compatible(a: Quantity, b: Quantity) -> bool:
    """Whether one is a less complete form of the other: "5" of "$5", or "2024" of "May 2024"."""
    if isinstance(a.value, tuple) and isinstance(b.value, tuple):
        both = [(x, y) for x, y in zip(a.value, b.value, strict=True) if x and y]
        return bool(both) and all(x == y for x, y in both)
    return a.value == b.value and not (a.unit and b.unit)


def _touched_grades(
    pair: Pair, edit: TokenEdit, grades: Sequence[list[Grade]]
) -> tuple[list[Grade], list[Grade]]:
    """The grades in and beside an edit, but for those that both texts have there word for word."""
    near = []
    sides = zip((pair.old, pair.new), pair.tokens, edit[1:3], edit.places, grades, strict=True)
    for text, tokens, run, place, found in sides:
        wider: Tokens = tokens[max(0, place - 1) : place + len(run) + 1]
        touched = (g for g in found if wider and g.start < wider[-1].end and wider[0].start < g.end)
        near.append({(text[g.start : g.end].casefold(), g.ladder): g for g in touched})
    old, new = ([g for key, g in a.items() if key not in b] for a, b in (near, near[::-1]))
    return (old, new) if edit.kind != "swap" else ([], [])


def _with_distant_reversal(findings: list[Finding]) -> list[Finding]:
    """A rewrite may drop a wording in one place, and bring in its opposite in another.

    If these two are all that changed on their ladder, the edits that touch either get both.
    """
    lost, gained = ({grade for f in findings for grade in f.grades[side]} for side in (0, 1))
    for ladder in sorted({grade.ladder for grade in lost} & DIRECTIONS):
        old, new = ([grade for grade in side if grade.ladder == ladder] for side in (lost, gained))
        is_reversed = len(old) == len(new) == 1 and old[0].level * new[0].level < 0
        if is_reversed and not any(f.step == (old[0], new[0]) for f in findings):
            findings = [
                replace(f, grades=(old, new)) if old == f.grades[0] or new == f.grades[1] else f
                for f in findings
            ]
    return findings


def _without_cancelled(findings: list[Finding]) -> list[Finding]:
    """Accounts write a loss either as a loss or as a negative profit."""
    reversals = [finding for finding in findings if finding.reverses]
    signs = [finding for finding in findings if _turns_sign(finding.edit)]
    if len(reversals) != 1 or len(signs) != 1:
        return findings
    is_one_phrase = abs(reversals[0].edit.places[0] - signs[0].edit.places[0]) <= _PHRASE
    return [f for f in findings if not (is_one_phrase and f in reversals + signs)]


def _turns_sign(edit: TokenEdit) -> bool:
    a, b = (run[0].quantity if edit.kind == "value" else None for run in (edit.old, edit.new))
    return bool(a and b and a.unit == b.unit and isinstance(b.value, float) and a.value == -b.value)
