"""The text of a change, cut into the stretches that were edited and those that were not."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from phrasemover.readers.sentences import unwrap
from phrasemover.results.changes import ScoredWord
from phrasemover.results.diff import Change
from phrasemover.results.units import Span

_DECIDING_SHARE = 0.25
_LONGEST_DECIDING = 40  # characters; a longer edit stands out without emphasis
_LEAST_KEPT = 0.65  # of the shorter text, for one marked-up sentence to read better than two
_CONTEXT = 110  # characters that are shown on each side of an edit, in a shortened sentence


class Stretch(NamedTuple):
    text: str
    score: float | None = None
    """The highest change score of its words, or None if they were left alone."""
    deciding: bool = False
    """Whether it is a short edit that much of the judge's verdict rests on."""
    old: bool = False


def both_sides(change: Change) -> tuple[list[Stretch], list[Stretch]]:
    """The old text and the new one, each on one line."""
    old, new = _sides(change)
    return list(old.whole()), list(new.whole())


def redline(change: Change) -> list[Stretch] | None:
    """The new text with the old wording in its place, or None if too little was kept for that."""
    old, new = _sides(change)
    kept = [[word for word in side.words if not word.edited] for side in (old, new)]
    letters = [sum(len(word.text) for word in words) for words in (kept[0], old.words, new.words)]
    if len(kept[0]) != len(kept[1]) or letters[0] <= _LEAST_KEPT * min(letters[1:]):
        return None
    gaps = [
        zip([0, *(w.end for w in own)], [*(w.start for w in own), len(side.text)], strict=True)
        for own, side in zip(kept, (old, new), strict=True)
    ]
    stretches, done = [], 0
    for old_gap, (start, end) in zip(*gaps, strict=True):
        lost, gained = old.edited(*old_gap), new.edited(start, end)
        if gained:
            stretches += [new.plain(done, gained[0]), *([old.marked(*lost)] if lost else [])]
            stretches.append(new.marked(*gained))
            done = gained[1]
        elif lost:  # with the space or punctuation that led up to it
            stretches += [new.plain(done, start), old.plain(old_gap[0], lost[0]), old.marked(*lost)]
            stretches += [old.plain(lost[1], old_gap[1])] if start == end else []
            done = start
    return [*stretches, new.plain(done, len(new.text))]


def shortened(stretches: Sequence[Stretch]) -> list[Stretch]:
    """With an ellipsis for the unchanged text that is far from every edit."""
    if len(stretches) < 2:
        return list(stretches)
    short = []
    for place, stretch in enumerate(stretches):
        text = stretch.text
        head, tail = _CONTEXT * (place > 0), _CONTEXT * (place < len(stretches) - 1)
        if stretch.score is None and len(text) > head + tail + _CONTEXT:
            before, after = text[:head], text[len(text) - tail :]
            before, after = before.rsplit(" ", 1)[0], after.split(" ", 1)[-1]
            text = f"{before} … {after}"
        short.append(stretch._replace(text=text))
    return short


class _Side:
    def __init__(
        self, text: str | None, words: Sequence[ScoredWord], deciding: list[Span], old: bool
    ) -> None:
        self.text, self.words, self._deciding, self._old = text or "", words, deciding, old
        self._line, self._places = unwrap(self.text)
        self._starts = [word.start for word in words]

    def _within(self, start: int, end: int) -> Sequence[ScoredWord]:
        return self.words[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def edited(self, start: int, end: int) -> tuple[int, int] | None:
        """The span of the words between two that were kept."""
        words = self._within(start, end)
        return (words[0].start, words[-1].end) if words else None

    def plain(self, start: int, end: int) -> Stretch:
        return Stretch(
            self._line[bisect_left(self._places, start) : bisect_left(self._places, end)]
        )

    def marked(self, start: int, end: int) -> Stretch:
        score = max((word.score for word in self._within(start, end)), default=0.0)
        deciding = end - start <= _LONGEST_DECIDING and any(
            span.start < end and start < span.end for span in self._deciding
        )
        return Stretch(self.plain(start, end).text, score, deciding, self._old)

    def whole(self) -> Iterator[Stretch]:
        done = 0
        for edited, run in groupby(self.words, lambda word: word.edited):
            words = list(run)
            if edited:
                start, end = max(done, words[0].start), words[-1].end
                yield from (self.plain(done, start), self.marked(start, end))
                done = end
        if self.text:
            yield self.plain(done, len(self.text))


def _sides(change: Change) -> tuple[_Side, _Side]:
    words = change.words
    edits = [e for e in change.edits if change.kind == "changed" and e.share >= _DECIDING_SHARE]
    return (
        _Side(
            change.old, words.source if words else (), [e.source for e in edits if e.source], True
        ),
        _Side(
            change.new, words.target if words else (), [e.target for e in edits if e.target], False
        ),
    )
