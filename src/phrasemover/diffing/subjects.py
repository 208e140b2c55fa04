"""What changes are about: which subjects are new, which findings share one, and the user's own."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from phrasemover.claims.align import find_edits
from phrasemover.diffing import vocabulary
from phrasemover.diffing.phrases import Key, key_of, noun_phrases, parts, quoted, word_runs
from phrasemover.diffing.version import Version, letters
from phrasemover.errors import PhrasemoverError
from phrasemover.readers.sentences import unwrap
from phrasemover.results.diff import Change, Finding, Movement, Reason
from phrasemover.text.characters import width
from phrasemover.text.tokens import Token, tokenize

_SURGE = 4
"""A phrase is a new subject if so many times more sentences have it than had it before."""
_LABEL_PHRASES = 3
_MEASURE_LETTERS = 16
"""Two measures are the same if they begin with so many equal letters."""
_SHORTEST_COMPOUND = 6
"""In columns of a terminal, so more than three Japanese characters."""
_NAME = re.compile(r"[A-Z][\w-]*[A-Z][\w-]*|[ァ-ヶー]{3,}")
_OF_ONE_SENTENCE = ("number", "direction", "negation", "opposite", "realised", "order", "grammar")
"""Reasons that are news each time, since each sentence gives them another subject."""


class Interests:
    """The phrases that a user follows or ignores. Case and inflection do not matter."""

    def __init__(self, watch: Iterable[str] | str, ignore: Iterable[str] | str) -> None:
        self._watch, self._ignore = _checked(watch, "watch"), _checked(ignore, "ignore")

    def watched(self, change: Change) -> tuple[str, ...]:
        """The watched phrases in a change, or in the heading over it."""
        texts = change.old or "", change.new or "", *change.section[-1:]
        return tuple(p for p in self._watch if any(_covered(text, [p]) for text in texts))

    def without_ignored(self, change: Change) -> Change:
        """Fold a change if it is about an ignored phrase, and about no watched one.

        A sentence that had and still has the phrase is about it, as is a whole new or dropped
        one. Where the phrase came or went, any other edit of the sentence is still reported.
        """
        if not self._ignore or not change.is_substantive or self.watched(change):
            return change
        texts = [unwrap(text)[0] for text in (change.old, change.new) if text]
        covered = [_covered(text, self._ignore) for text in texts]
        is_ignored = all(covered) or any(_covered(h, self._ignore) for h in change.section)
        if any(covered) and not is_ignored:
            is_ignored = all(
                covered[0].intersection(edit.old) or covered[1].intersection(edit.new)
                for edit in find_edits(*texts)
                if any(token.kind != "mark" for token in (*edit.old, *edit.new))
            )
        return replace(change, routine="ignored") if is_ignored else change


def _checked(phrases: Iterable[str] | str, name: str) -> list[str]:
    listed = (
        list(phrases)
        if isinstance(phrases, Iterable) and not isinstance(phrases, str)
        else [phrases]
    )
    for phrase in listed:
        if not isinstance(phrase, str) or not any(map(str.isalnum, phrase)):
            raise PhrasemoverError(f"{name} takes phrases of at least one word, not {phrase!r}")
    return listed


def _covered(text: str, phrases: Iterable[str]) -> set[Token]:
    """The tokens of a text that are part of one of the phrases."""
    tokens = [token for token in tokenize(text) if token.kind != "mark"]
    keys, found = key_of(tokens), set()
    for phrase in phrases:
        wanted = key_of([token for token in tokenize(phrase) if token.kind != "mark"])
        for start in (n for n in range(len(keys)) if keys[n : n + len(wanted)] == wanted):
            found.update(tokens[start : start + len(wanted)])
        # Japanese is split differently in other company, and COVID is part of the code COVID-19.
        for match in re.finditer(rf"(?i)(?<![a-z]){re.escape(phrase)}(?![a-z])", text):
            found.update(t for t in tokens if t.start < match.end() and match.start() < t.end)
    return found


class _Phrase(NamedTuple):
    text: str
    is_whole: bool
    """Whether it is a whole noun phrase, and not only part of one."""


class Group(NamedTuple):
    """Findings that belong together, by their positions."""

    members: list[int]
    phrases: tuple[str, ...]
    edit: Reason | None
    repeats: bool
    """Whether the others only say again what the first says."""


class Subjects:
    """The phrases of the prose of both versions, and how many sentences use each."""

    def __init__(self, versions: Sequence[Version], changes: Iterable[Change]) -> None:
        self._versions = versions
        self._phrases: dict[str, dict[Key, _Phrase]] = {}
        self._uses: tuple[Counter[Key], Counter[Key]] = Counter(), Counter()
        for change in changes:
            for side in (0, 1) if change.place.block != "furniture" else ():
                self._uses[side].update(self._of(change, side).keys())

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

    def words(self, change: Change, side: int) -> float:
        """How many content words one side of a change has that the other side lacks."""
        return sum(len(key) == 1 for key in self.only_in(change, side))

    def unseen(self, change: Change, side: int) -> float:
        """How many words one side of a change has that the other version has nowhere.

        A new phrase of known words counts as half a word.
        """
        return sum(
            1.0 if len(key) == 1 else 0.5 * phrase.is_whole
            for key, phrase in self.only_in(change, side).items()
            if not self._uses[1 - side][key]
        )

    def brings_a_name(self, change: Change) -> bool:
        """Whether the new sentence has a proper name that the old version has nowhere."""
        place = change.new_place
        tokens = self._versions[1].tokens(place.sentences) if place else ()
        names = [(token.key,) for token in tokens if token.role == "name" and len(token.text) > 1]
        is_title = 2 * len(names) > sum(token.kind == "content" for token in tokens)
        return not is_title and any(self._uses[1][key] and not self._uses[0][key] for key in names)

    def groups(self, findings: Sequence[Finding]) -> list[Group]:
        """Group ranked findings: those that repeat each other, then those on one new subject."""
        topics = [self._topics(finding) for finding in findings]
        holders = defaultdict(list)
        for position, finding in enumerate(findings):
            for key in {*_statements(finding), *topics[position]}:
                holders[key].append(position)
        free = dict.fromkeys(range(len(findings)))

        def sharing(keys: Iterable[Hashable]) -> dict[Hashable, list[int]]:
            """For each key, the best free finding and those others that have the key."""
            first = next(iter(free))
            found = {key: [n for n in holders[key] if n in free and n != first] for key in keys}
            return {key: [first, *others] for key, others in found.items() if key and others}

        groups = []
        for position, finding in enumerate(findings):
            if position not in free:
                continue
            weights = {key: weight for key, (weight, _) in topics[position].items()}
            # A figure that is only the third of this finding may be all that a later one says.
            figures = (
                _figure_key(m) for change in finding.changes for m in change.movements if m.weight
            )
            repeats, shared = sharing([*_statements(finding), *figures]), sharing(weights)
            members, key = [position], None
            if repeats:
                key = max(repeats, key=lambda key: len(repeats[key]))
                members = sorted({member for found in repeats.values() for member in found})
            elif shared:
                key, members = max(shared.items(), key=lambda pair: len(pair[1]) * weights[pair[0]])
            for member in members:
                del free[member]
            edit = (
                next((r for r in finding.lead.reasons if edit_key(r) == key), None) if key else None
            )
            label = _label([topics[member] for member in members], key)
            groups.append(Group(members, label, edit, bool(repeats)))
        return groups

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


def _figure_key(movement: Movement) -> Hashable:
    """The same for a move however it is rounded. Round figures are often equal by chance."""
    values = [f"{abs(value):.2e}" for value in (movement.old_value, movement.new_value) if value]
    if len(set(values)) < 2:
        return None
    is_round = all(value[3] == "0" for value in values)
    name = letters(movement.measure.rpartition(" › ")[2])[:_MEASURE_LETTERS]
    return *values, name if is_round else ""


def _statements(finding: Finding) -> Iterator[Hashable]:
    """What a finding says, such that another with one of the same keys only repeats it."""
    lead = finding.lead
    if not finding.is_table:
        yield (
            lead.kind,
            tuple(
                (c.old, c.new) if c.old and c.new else letters(c.old or c.new or "")
                for c in finding.changes
            ),
        )
    if lead.movements and lead.reasons[0].kind in ("number", "direction"):
        yield _figure_key(lead.movements[0])
    keys = set(map(edit_key, lead.reasons))
    if len(keys) == 1 and None not in keys and (not finding.is_table or len(finding.changes) == 1):
        yield keys.pop()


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
