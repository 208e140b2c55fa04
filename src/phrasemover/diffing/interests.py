"""The phrases that a user follows with `watch`, or folds with `ignore`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from phrasemover.claims.align import find_edits
from phrasemover.diffing.phrases import key_of
from phrasemover.errors import PhrasemoverError
from phrasemover.readers.sentences import unwrap
from phrasemover.results.diff import Change
from phrasemover.text.tokens import Token, tokenize


class Interests:
    """The phrases that a user follows or ignores. Case and inflection do not matter."""

    def __init__(self, watch: Iterable[str] | str, ignore: Iterable[str] | str) -> None:
        self.watch, self.ignore = _checked(watch, "watch"), _checked(ignore, "ignore")

    def watched(self, change: Change) -> tuple[str, ...]:
        """The watched phrases in a change, or in the heading over it."""
        texts = change.old or "", change.new or "", *change.section[-1:]
        return tuple(p for p in self.watch if any(_covered(text, [p]) for text in texts))

    def without_ignored(self, change: Change) -> Change:
        """Fold a change if it is about an ignored phrase, and about no watched one.

        A sentence that had and still has the phrase is about it, as is a whole new or dropped
        one. Where the phrase came or went, any other edit of the sentence is still reported.
        """
        if not self.ignore or not change.is_substantive or self.watched(change):
            return change
        texts = [unwrap(text)[0] for text in (change.old, change.new) if text]
        covered = [_covered(text, self.ignore) for text in texts]
        is_ignored = all(covered) or any(_covered(h, self.ignore) for h in change.section)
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
