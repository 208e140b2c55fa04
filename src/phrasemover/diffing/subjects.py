"""What changes are about: which subjects are new, and which findings share one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from phrasemover.diffing import vocabulary
from phrasemover.diffing.periods import lengths_in
from phrasemover.diffing.phrases import Key, key_of, noun_phrases, parts, quoted, word_runs
from phrasemover.diffing.stakes import section_sort, subject_of, sums_in
from phrasemover.diffing.version import Version, enclosing, letters
from phrasemover.results.diff import Change, Finding, Movement, Reason
from phrasemover.text.characters import width
from phrasemover.text.tokens import Token, tokenize

_SURGE = 4
"""A phrase is a new subject if so many times more sentences have it than had it before."""
_LABEL_PHRASES = 3
_SHORT_SECTION = 25
"""In sentences. A section this short has one subject, such as a lawsuit, a loan or a segment."""
_MEASURE_LETTERS = 16
"""Two measures are the same if they begin with so many equal letters."""
_SHORTEST_COMPOUND = 6
"""In columns of a terminal, so more than three Japanese characters."""
_NAME = re.compile(r"[A-Z][\w-]*[A-Z][\w-]*|[ァ-ヶー]{3,}")
_OF_ONE_SENTENCE = ("number", "direction", "negation", "opposite", "realised", "order")
"""Reasons that are news each time, since each sentence gives them another subject."""


class _Phrase(NamedTuple):
    text: str
    is_whole: bool
    """Whether it is a whole noun phrase, and not only part of one."""


class Group(NamedTuple):
    """Findings that belong together, by their positions."""

    members: list[int]
    phrases: tuple[str, ...]
    edit: Reason | None
    repeats: set[int]
    """Those that only say again what the first says."""
    on_subject: int
    """How many of them share a new subject."""


class Subjects:
    """The phrases of the prose of both versions, and how many sentences use each."""

    def __init__(
        self, versions: Sequence[Version], changes: Iterable[Change], is_report: bool
    ) -> None:
        self._versions, self._is_report = versions, is_report
        self._phrases: dict[str, dict[Key, _Phrase]] = {}
        self._uses: tuple[Counter[Key], Counter[Key]] = Counter(), Counter()
        self._pairs: tuple[set[Key], set[Key]] = set(), set()
        self._sizes = Counter[tuple[str, ...]]()
        for change in (change for change in changes if change.place.block != "furniture"):
            if not change.figures and change.kind != "omitted":
                self._sizes.update([(), *enclosing(change.section)])
            for side in (0, 1):
                self._uses[side].update(self._of(change, side).keys())
                self._pairs[side].update(self._pairs_of(change, side))

    def _tokens(self, change: Change, side: int) -> Sequence[Token]:
        place = change.new_place if side else change.old_place
        return self._versions[side].tokens(place.sentences) if place and not change.figures else ()

    def _pairs_of(self, change: Change, side: int) -> set[Key]:
        """Each content word with the next, however far that is."""
        return set(pairwise(t.key for t in self._tokens(change, side) if t.kind == "content"))

    def _of(self, change: Change, side: int) -> dict[Key, _Phrase]:
        place = change.new_place if side else change.old_place
        if not place:
            return {}
        version = self._versions[side]
        text = version.body(place.sentences)
        if change.figures:
            text = change.figures.label
        if text not in self._phrases:
            runs = word_runs(tokenize(text))
            whole = {phrase for run in runs for phrase in noun_phrases(run)}
            self._phrases[text] = {
                key_of(words): _Phrase(quoted(text, words), words in whole)
                for run in runs
                for words in parts(run)
            }
        return self._phrases[text]

    def only_in(self, change: Change, side: int) -> dict[Key, _Phrase]:
        """The phrases that the old (0) or the new (1) side of a change has, and the other lacks."""
        other = self._of(change, 1 - side)
        return {key: phrase for key, phrase in self._of(change, side).items() if key not in other}

    def news(self, change: Change, side: int) -> dict[str, float]:
        """What one side of a change has that the other version lacks, as in `weights.MERITS`.

        A new phrase of known words counts as half a word. A word of bad news counts for less, the
        more often the other version has it anyway.
        """
        phrases, uses = self.only_in(change, side), self._uses[1 - side]
        unseen = {key: phrase for key, phrase in phrases.items() if not uses[key]}
        tokens = self._tokens(change, side)
        names = [(token.key,) for token in tokens if token.role == "name" and len(token.text) > 1]
        is_title = 2 * len(names) > sum(token.kind == "content" for token in tokens)
        texts = [(text or "").lower() for text in (change.old, change.new)]
        bad = {
            word for word in vocabulary.BAD_NEWS.findall(texts[side]) if word not in texts[1 - side]
        }
        return {
            "new wording": len(self._pairs_of(change, side) - self._pairs[1 - side]),
            "new subject": sum(1 if len(key) == 1 else p.is_whole / 2 for key, p in unseen.items()),
            "new name": 0 if is_title else len(unseen.keys() & names),
            "bad news": sum(1 / (1 + math.log1p(self._bad_words[1 - side][word])) for word in bad),
        }

    @cached_property
    def _bad_words(self) -> list[Counter[str]]:
        texts = (version.document.text.lower() for version in self._versions)
        return [Counter(vocabulary.BAD_NEWS.findall(text)) for text in texts]

    def groups(self, findings: Sequence[Finding]) -> list[Group]:
        """Group ranked findings: those that repeat each other, or share a subject or a place."""
        topics = [self._topics(finding) for finding in findings]
        holders = defaultdict(list)
        for position, finding in enumerate(findings):
            # A figure of its own is news of its own, wherever it stands.
            places = [] if finding.lead.movements else self._places(finding)
            for key in filter(None, {*self._statements(finding), *topics[position], *places}):
                holders[key].append(position)
        free = set(range(len(findings)))

        def sharing(*keys: Hashable) -> set[int]:
            return free.intersection(n for key in keys for n in holders[key])

        groups = []
        for position, finding in enumerate(findings):
            if position not in free:
                continue
            free.remove(position)
            # A figure that is only the third of this finding may be all that a later one says.
            moved = (m for change in finding.changes for m in change.movements if m.weight)
            statements = list(self._statements(finding))
            sums = () if finding.is_table else sums_in(self._tokens(finding.lead, 1))
            repeats = sharing(*statements, *chain.from_iterable(map(_figure_keys, moved)), *sums)
            if finding.is_table:  # a sentence on another row says why that moved
                repeats = {n for n in repeats if findings[n].is_table} | sharing(*statements)
            edit = next((r for r in finding.lead.reasons if repeats & sharing(edit_key(r))), None)
            own = {} if edit else topics[position]
            subject = max(own, key=lambda key: len(sharing(key)) * own[key][0], default=None)
            others = sharing(subject)
            members = [
                position,
                *sorted(repeats | others | sharing(*([] if edit else self._places(finding, True)))),
            ]
            free.difference_update(members)
            label = _label([topics[member] for member in members], subject if others else None)
            groups.append(Group(members, label, edit, repeats, 1 + len(others)))
        return groups

    def _places(self, finding: Finding, leads: bool = False) -> list[Hashable]:
        """In a report, its paragraph, and the short section that it leads or would follow in."""
        lead = finding.lead
        if not self._is_report or finding.is_table:
            return []
        most = min(_SHORT_SECTION, self._sizes[()] / 5)
        short = [path for path in enclosing(lead.section) if self._sizes[path] <= most]
        if section_sort(lead) == "main":  # where each heading and each sum is news of its own
            short = short[-1:] if leads or not sums_in(self._tokens(lead, 1)) else []
        return [(bool(lead.new), lead.place.paragraph), *short[:1]]

    def _statements(self, finding: Finding) -> Iterator[Hashable]:
        """What a finding says, such that another with one of the same keys only repeats it."""
        lead, changes = finding.lead, finding.changes
        if not finding.is_table:
            texts = (
                (c.old, c.new) if c.old and c.new else letters(c.old or c.new or "")
                for c in changes
            )
            yield lead.kind, tuple(texts)
        if lead.movements and lead.reasons[0].kind in ("number", "direction"):
            yield from _figure_keys(lead.movements[0])
        if not lead.old and lengths_in(lead.new or ""):  # the quarter, and again the year to date
            yield subject_of(lead.new or "")
        if len(changes) == 1:
            sums = sums_in(self._tokens(lead, 1))[:1]
            yield from (value for value in sums if len(f"{value:.0f}".rstrip("0")) > 3)
        keys = set(map(edit_key, lead.reasons))
        if len(keys) == 1 and (not finding.is_table or len(changes) == 1):
            yield keys.pop()

    def _topics(self, finding: Finding) -> dict[Hashable, tuple[float, str]]:
        """The subjects that a finding brings or drops, each with a weight and as written."""
        topics: dict[Hashable, tuple[float, str]] = {}
        if finding.is_table or any(reason.kind == "number" for reason in finding.lead.reasons[:1]):
            return topics  # its news is a figure
        for change, side in ((change, side) for change in finding.changes for side in (1, 0)):
            for key, phrase in self.only_in(change, side).items():
                uses, before = self._uses[side][key], self._uses[1 - side][key]
                if uses >= _SURGE * before and self._names_a_subject(key, phrase, side):
                    weight = math.log(1 + uses / (1 + before)) * min(len(key), 3) ** 0.5
                    topics.setdefault((side, key), (weight * (1 + phrase.is_whole), phrase.text))
        return topics

    def _names_a_subject(self, key: Key, phrase: _Phrase, side: int) -> bool:
        """A word of bad news does, or a name or compound noun with a word that is itself new."""
        text = phrase.text
        if vocabulary.BAD_NEWS.search(text):
            return phrase.is_whole or (text.isascii() and not text.endswith(("ed", "ing")))
        is_new = any(self._uses[side][(w,)] >= _SURGE * self._uses[1 - side][(w,)] for w in key)
        is_compound = len(key) > 1 and width(text) > _SHORTEST_COMPOUND
        return is_new and phrase.is_whole and (is_compound or bool(_NAME.fullmatch(text)))


def edit_key(reason: Reason) -> Hashable:
    """The same for each time that an edit recurs, or None if it is news each time."""
    words = tuple(text.casefold() for text in reason.old), tuple(t.casefold() for t in reason.new)
    return None if reason.kind in _OF_ONE_SENTENCE else words


def _figure_keys(movement: Movement) -> Iterator[Hashable]:
    """The same for a move however it is rounded. Two digits may agree by chance, so need a name."""
    values = [abs(value) for value in (movement.old_value, movement.new_value) if value]
    rough, exact = (tuple(f"{value:.{digits}e}" for value in values) for digits in (1, 2))
    if len(set(exact)) == 2:
        names = vocabulary.HEADLINE_WORD.findall(movement.measure.lower())
        yield rough, names[-1] if names else letters(movement.measure)[:_MEASURE_LETTERS]
        yield exact if any(value[3] != "0" for value in exact) else None


def _label(
    topics: Sequence[dict[Hashable, tuple[float, str]]], shared: Hashable
) -> tuple[str, ...]:
    """The best phrases of some findings, the one they share first, and none a part of another."""
    weights: dict[str, float] = defaultdict(float)
    for found in topics:
        for key, (weight, text) in found.items():
            weights[text] += math.inf if key == shared else weight
    chosen: list[str] = []
    for text in sorted(weights, key=lambda text: -weights[text]):
        if not any(text.lower() in c.lower() or c.lower() in text.lower() for c in chosen):
            chosen.append(text)
        if len(chosen) == _LABEL_PHRASES:
            break
    return tuple(chosen)
