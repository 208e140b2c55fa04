"""The side-by-side page for a diff of documents."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phrasemover.render.pages.templating import render
from phrasemover.results.changes import ScoredWord
from phrasemover.results.diff import Change, Diff
from phrasemover.text.sentences import unwrap

_HEADLINES = 5


class Stretch(NamedTuple):
    text: str
    score: float | None
    """The highest change score of its words, or None if they were left alone."""


class Row(NamedTuple):
    number: int
    change: Change
    old: list[Stretch]
    new: list[Stretch]
    opens_paragraph: bool


def stretches(text: str | None, words: Sequence[ScoredWord]) -> Iterator[Stretch]:
    """The whole text on one line. Edited words that stand together are one stretch."""
    if text is None:
        return
    runs: list[tuple[int, int, float]] = []
    joining = False
    for word in words:
        if word.edited and joining:
            runs[-1] = runs[-1][0], word.end, max(runs[-1][2], word.score)
        elif word.edited:
            runs.append((word.start, word.end, word.score))
        joining = word.edited
    line, places = unwrap(text)
    done = 0
    for start, end, score in runs:
        start, end = max(done, bisect_left(places, start)), bisect_left(places, end)
        yield Stretch(line[done:start], None)
        yield Stretch(line[start:end], score)
        done = end
    yield Stretch(line[done:], None)


def both_sides(change: Change) -> tuple[list[Stretch], list[Stretch]]:
    words = change.words
    return (
        list(stretches(change.old, words.source if words else ())),
        list(stretches(change.new, words.target if words else ())),
    )


def diff_page(diff: Diff, old_name: str, new_name: str) -> str:
    rows, paragraph = [], 0
    for number, change in enumerate(diff.in_order, 1):
        own = change.new_place.paragraph if change.new_place else paragraph
        rows.append(Row(number, change, *both_sides(change), own != paragraph))
        paragraph = own
    ranked = sorted((r for r in rows if r.change.kind != "same"), key=lambda r: -r.change.distance)
    return render(
        "diff.html",
        {
            "diff": diff,
            "lang": diff.lang,
            "old_name": old_name,
            "new_name": new_name,
            "rows": rows,
            "headlines": ranked[:_HEADLINES],
            "others": ranked[_HEADLINES:],
        },
    )
