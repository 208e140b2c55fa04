"""The differences between two texts, each with its share of the verdict on them.

An edit is tried by undoing it and judging again. Two edits that each change the claim would hide
one another in that trial, so an edit is also tried alone, with all the others undone.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from phrasemover.results.units import Edit, Link
from phrasemover.scoring.edit_spans import EditToken, Hunk, differences, span_of, undone
from phrasemover.scoring.engine import Engine
from phrasemover.transport.clouds import Floats

Progress = Callable[[int], None] | None

MOST_TRIED = 12
"""Edits of one pair that are tried separately. The smallest others are tried together."""
_TIE_BREAK = 1e-3  # among edits that change nothing, the larger comes first


class _Edit(NamedTuple):
    """What is undone at once: one difference, or the two of a swap or of a move."""

    places: tuple[int, ...]
    """Positions among the pair's differences."""
    shown: list[tuple[list[EditToken], list[EditToken]]]
    size: float


class _Trials(NamedTuple):
    first: str
    second: str
    groups: list[list[_Edit]]
    alone: list[str]
    """For each group, the second text with all the other groups undone."""
    without: list[str]
    """The second text, then for each group, the second text with that group undone."""


def find_edits(
    engine: Engine, first: str, second: str, links: Sequence[Link] | None = None
) -> tuple[Edit, ...]:
    """The edits that turn `first` into `second`, largest share first. The shares add up to 1.

    The engine's judge weighs them or, if it has none, its distance. `links` help to tell
    neighbouring edits apart.
    """
    return _weighed(engine, [_trials(first, second, engine.lang, links or (), MOST_TRIED, True)])[0]


def find_edits_of_pairs(
    engine: Engine,
    firsts: Sequence[str],
    seconds: Sequence[str],
    most_tried: int = 4,
    progress: Progress = None,
) -> list[tuple[Edit, ...]]:
    """The edits of many pairs, for at most `most_tried` verdicts a pair, all in one batch.

    Each edit is only tried alone, and a pair with one edit needs no trial.
    """
    trials = [
        _trials(first, second, engine.lang, (), most_tried, False)
        for first, second in zip(firsts, seconds, strict=True)
    ]
    return _weighed(engine, trials, progress)


def _trials(
    first: str, second: str, lang: str, links: Sequence[Link], most: int, both_ways: bool
) -> _Trials:
    found = differences(first, second, lang, links)
    edits = sorted(_edits(found), key=lambda edit: -edit.size)
    groups = [[edit] for edit in edits[: most - 1]] + [edits[most - 1 :]] * (len(edits) >= most)
    if len(groups) < 2:
        return _Trials(first, second, groups, [], [])

    def undo(group: list[_Edit], inside: bool) -> str:
        places = {place for edit in group for place in edit.places}
        chosen = [own for place, own in enumerate(found) if (place in places) == inside]
        return undone(first, second, chosen)

    without = [second, *(undo(group, True) for group in groups)] if both_ways else []
    return _Trials(first, second, groups, [undo(group, False) for group in groups], without)


def _edits(found: list[Hunk]) -> list[_Edit]:
    """Join each difference with its mirror image: words that changed places, or that moved."""
    edits: list[_Edit] = []
    waiting: dict[tuple[tuple[str, ...], ...], int] = {}
    for place, (old, new, *_) in enumerate(found):
        forms = tuple(tuple(token.form for token in side) for side in (old, new))
        mirror = waiting.pop(forms[::-1], None)
        if mirror is None:
            waiting[forms] = len(edits)
            edits.append(_Edit((place,), [(old, new)], _size([*old, *new])))
            continue
        (earlier,), ((earlier_old, earlier_new),), size = edits[mirror]
        swapped = [(earlier_old, earlier_new), (old, new)]
        moved = [(old or earlier_old, new or earlier_new)]
        edits[mirror] = _Edit((earlier, place), swapped if old and new else moved, size)
    return edits


def _size(tokens: list[EditToken]) -> float:
    """A guess at how much an edit matters, which decides only the order of the trials."""
    weights = (2.0 if t.quantity == "number" else 0.3 if t.function else 1.0 for t in tokens)
    return float(np.sqrt(sum(weights)))


def _weighed(
    engine: Engine, trials: Sequence[_Trials], progress: Progress = None
) -> list[tuple[Edit, ...]]:
    pairs = [(own.first, text) for own in trials for text in (*own.alone, *own.without)]
    distinct = list(dict.fromkeys(pairs))
    changes = dict(zip(distinct, _changes(engine, distinct, progress), strict=True))
    return [
        _shares(own, *(np.array([changes[own.first, t] for t in texts]) for texts in own[3:]))
        for own in trials
    ]


def _changes(engine: Engine, pairs: list[tuple[str, str]], progress: Progress) -> Floats:
    """How far apart the two texts of each pair are."""
    if not pairs:
        return np.empty(0)
    firsts, seconds = map(list, zip(*pairs, strict=True))
    if engine.has_judge:
        return np.array([verdict.change for verdict in engine.verdicts(firsts, seconds, progress)])
    batch, left, right = engine.gather_pairs(firsts, seconds)
    distances = engine.distances(batch, batch, left, right)
    return np.asarray(np.nan_to_num(distances, nan=np.nanmax(distances, initial=1.0)))


def _shares(trials: _Trials, alone: Floats, without: Floats) -> tuple[Edit, ...]:
    effects = alone if len(alone) else np.ones(len(trials.groups))
    if len(without):
        effects = effects + (without[0] - without[1:])
    weighed = []
    for group, effect in zip(trials.groups, effects.clip(0).tolist(), strict=True):
        total = sum(edit.size for edit in group)
        for edit in group:
            weight = (effect / total + _TIE_BREAK) * edit.size / len(edit.shown)
            weighed += [(weight, old, new) for old, new in edit.shown]
    whole = sum(weight for weight, _, _ in weighed)
    return tuple(
        Edit(span_of(trials.first, old), span_of(trials.second, new), weight / whole)
        for weight, old, new in sorted(weighed, key=lambda item: -item[0])
    )
