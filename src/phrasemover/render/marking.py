"""The text of a change, cut into the stretches that were edited and those that were not."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from phrasemover.readers.sentences import unwrap
from phrasemover.results.diff import Change
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import tokenize

_DECIDING_SHARE = 0.25
_LONGEST_DECIDING = 40  # characters; a longer edit stands out without emphasis
_LONGEST_FIGURE = 24  # characters
_LEAST_KEPT = 0.6  # of the shorter text, for one marked-up sentence to read better than two
_CONTEXT = 110  # characters that are shown on each side of an edit, in a shortened sentence
_ISLAND, _LONG_EDIT = 3, 12  # bytes: "of" or "の" between two long edits is part of one rewrite
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—―−", "''\"\"------", " ")


class Stretch(NamedTuple):
    text: str
    score: float | None = None
    """The highest change score of its words, or None if they were left alone."""
    deciding: bool = False
    """Whether it is a short edit that much of the verdict rests on."""
    old: bool = False


def is_figure(text: str) -> bool:
    """Whether it is short and mostly digits or signs, and so should not break across lines."""
    letters = sum(map(str.isalpha, text))
    return len(text) <= _LONGEST_FIGURE and letters <= sum(map(str.isdigit, text))


def word_edits(old: str, new: str) -> list[tuple[slice, slice]]:
    """The stretches of whole words to replace in `old`, in order, so that it equals `new`.

    Unlike the edits that a verdict rests on, these cover every difference, down to a comma.
    """
    if old == new:
        return []
    spans = _word_spans(old), _word_spans(new)
    words = [old[span] for span in spans[0]], [new[span] for span in spans[1]]
    kept = [
        (spans[0][first + step], spans[1][second + step])
        for first, second, size in common_runs(*words)
        for step in range(size)
    ]
    ends = (slice(0, 0), slice(0, 0)), (slice(len(old), None), slice(len(new), None))
    edits: list[tuple[slice, slice]] = []
    for before, after in pairwise([ends[0], *kept, ends[1]]):
        lost, gained = (slice(a.stop, b.start) for a, b in zip(before, after, strict=True))
        if old[lost] == new[gained]:
            continue
        if edits and _is_island(old, new, edits[-1], (lost, gained)):
            last = edits.pop()
            lost, gained = slice(last[0].start, lost.stop), slice(last[1].start, gained.stop)
        edits.append((lost, gained))
    return [_without_shared_spaces(old, new, *edit) for edit in edits]


def _word_spans(text: str) -> list[slice]:
    """Words, signs and line feeds. Only spaces lie between them."""
    cuts = {cut for token in tokenize(text) for cut in (token.start, token.end)}
    cuts.update(cut for gap in re.finditer(r" +|\n", text) for cut in gap.span())
    spans = (slice(*span) for span in pairwise(sorted(cuts | {0, len(text)})))
    return [span for span in spans if text[span].strip(" ")]


def _is_island(old: str, new: str, *edits: tuple[slice, slice]) -> bool:
    """Whether what two edits leave between them is too slight to keep them apart."""
    between = old[edits[0][0].stop : edits[1][0].start]
    if between == "-":  # They are parts of one compound.
        return True
    between = between.strip(" ")
    shortest = min(max(_size(old[lost]), _size(new[gained])) for lost, gained in edits)
    return _size(between) <= _ISLAND and shortest > _LONG_EDIT and between != "\n"


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def _without_shared_spaces(old: str, new: str, lost: slice, gained: slice) -> tuple[slice, slice]:
    lead = int(old[lost][:1] == new[gained][:1] == " ")
    trail = int(old[lost][lead:][-1:] == new[gained][lead:][-1:] == " ")
    return (
        slice(lost.start + lead, lost.stop - trail),
        slice(gained.start + lead, gained.stop - trail),
    )


def both_sides(change: Change) -> tuple[list[Stretch], list[Stretch]]:
    """The old text and the new one, each on one line."""
    old, new, edits = _compared(change)
    return old.whole([edit[0] for edit in edits]), new.whole([edit[1] for edit in edits])


def redline(change: Change) -> list[Stretch] | None:
    """The new text with the old wording in its place, or None if too little was kept for that."""
    old, new, edits = _compared(change)
    kept = len(new.line) - sum(len(new.line[gained]) for _, gained in edits)
    if not (old.line and new.line) or kept <= _LEAST_KEPT * min(len(old.line), len(new.line)):
        return None
    stretches, done = [], 0
    for lost, gained in edits:
        stretches.append(Stretch(new.line[done : gained.start]))
        stretches += [*old.marked(lost), *new.marked(gained)]
        done = gained.stop
    return [*stretches, Stretch(new.line[done:])]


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
    """The old or the new text of a change, on one line."""

    def __init__(self, change: Change, side: str) -> None:
        self._is_old = side == "source"
        self.line, self._places = unwrap((change.old if self._is_old else change.new) or "")
        self._words = getattr(change.words, side, ())
        self._starts = [word.start for word in self._words]
        deciding = (
            e for e in change.edits if change.kind == "changed" and e.share >= _DECIDING_SHARE
        )
        self._deciding = [span for edit in deciding if (span := getattr(edit, side))]

    def marked(self, span: slice) -> Iterator[Stretch]:
        """An edit's words, and the spaces around them as plain text."""
        text = self.line[span]
        if words := text.strip():
            start, end = self._places[span.start], self._places[span.stop - 1] + 1
            within = self._words[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
            score = max((word.score for word in within), default=0.5)
            deciding = len(words) <= _LONGEST_DECIDING and any(
                edit.start < end and start < edit.end for edit in self._deciding
            )
            before, _, after = text.partition(words)
            parts = Stretch(before), Stretch(words, score, deciding, self._is_old), Stretch(after)
            yield from (part for part in parts if part.text)
        elif text:
            yield Stretch(text)

    def whole(self, spans: list[slice]) -> list[Stretch]:
        stretches, done = [], 0
        for span in spans:
            stretches += [Stretch(self.line[done : span.start]), *self.marked(span)]
            done = span.stop
        return [*stretches, Stretch(self.line[done:])] if self.line else []


def _compared(change: Change) -> tuple[_Side, _Side, list[tuple[slice, slice]]]:
    """Both sides and their edits, without those of spacing and of the style of quotes."""
    old, new = _Side(change, "source"), _Side(change, "target")
    edited = change.kind != "same" and old.line and new.line
    edits = word_edits(old.line, new.line) if edited else []
    return old, new, [(a, b) for a, b in edits if _plain(old.line[a]) != _plain(new.line[b])]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
