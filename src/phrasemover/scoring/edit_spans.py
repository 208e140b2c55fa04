"""Where two texts differ, and the texts in between that have only some of the differences."""

from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple

import numpy as np

from phrasemover.results.units import Link, Span
from phrasemover.text.language import is_japanese
from phrasemover.text.quantities import find_quantities
from phrasemover.text.wording import keyed_words

_ANCHOR_WORDS = 4  # a common run of this length is taken to be in its place
_MOST_CELLS = 40_000  # a larger stretch between two such runs is not aligned word by word
_MOST_MOVES = 8
_GAP_COST, _PARTNER_COST = 0.6, 0.5  # replacing a word costs 1


class EditToken(NamedTuple):
    """A word, or a quantity in its standard spelling."""

    start: int
    end: int
    form: str
    key: str
    function: bool = False
    quantity: str = ""
    """The kind of quantity, if it is one."""
    moved: int = 0
    """The number of the moved run of tokens that it belongs to, counted from 1."""


class Hunk(NamedTuple):
    """Some consecutive tokens of the first text, and those that the second has in their place."""

    old: list[EditToken]
    new: list[EditToken]
    old_stretch: tuple[int, int]
    new_stretch: tuple[int, int]
    """The characters to exchange, with the spaces and punctuation around the tokens."""


def span_of(text: str, tokens: Sequence[EditToken]) -> Span | None:
    if not tokens:
        return None
    return Span(text[tokens[0].start : tokens[-1].end], tokens[0].start, tokens[-1].end)


def differences(first: str, second: str, lang: str, links: Sequence[Link]) -> list[Hunk]:
    """In reading order. Case, punctuation and the spelling of a quantity make no difference."""
    old, new = _tokens(first, lang), _tokens(second, lang)
    if is_japanese(first) != is_japanese(second) and not _shares_most(old, new):
        return [Hunk(old, new, (0, len(first)), (0, len(second)))]  # a translation
    linked = {(link.source.start, link.target.start) for link in links}
    blocks = list(_blocks(old, new, linked))
    if _mark_moves(old, new, blocks):
        blocks = list(_blocks(old, new, linked))
    found = []
    for (i, j), (k, m), closed in blocks:
        stretches = _stretch(first, old, i, k, closed), _stretch(second, new, j, m, closed)
        found.append(Hunk(old[i:k], new[j:m], *stretches))
    return found


def _shares_most(old: list[EditToken], new: list[EditToken]) -> bool:
    forms = [{token.form for token in side if not token.quantity} for side in (old, new)]
    return 2 * len(forms[0] & forms[1]) >= min(map(len, forms))


def undone(first: str, second: str, chosen: Sequence[Hunk]) -> str:
    """The second text with the first one's wording at the chosen differences, given in order."""
    parts, done = [], 0
    for difference in chosen:
        parts += [second[done : difference.new_stretch[0]], first[slice(*difference.old_stretch)]]
        done = difference.new_stretch[1]
    text = ""
    for part in (*parts, second[done:]):
        joint = text[-1:] + part[:1]
        text += " " * (len(joint) == 2 and joint.isascii() and joint.isalnum()) + part
    return text


def _tokens(text: str, lang: str) -> list[EditToken]:
    taken = np.zeros(len(text), bool)
    tokens = []
    for found in find_quantities(text, lang):
        taken[found.start : found.end] = True
        tokens.append(EditToken(*found[:2], found.standard, found.standard, False, found.kind))
    for word in keyed_words(text, lang):
        free = word.start + np.flatnonzero(~taken[word.start : word.end])
        if len(free) == word.end - word.start:
            tokens.append(EditToken(word.start, word.end, word.form, word.key, word.function))
        elif len(free) and free[-1] - free[0] < len(free):  # the 期 of 3月期
            start, end = int(free[0]), int(free[-1]) + 1
            tokens.append(EditToken(start, end, text[start:end], text[start:end]))
    return sorted(tokens)


def _stretch(
    text: str, tokens: list[EditToken], start: int, stop: int, closed: bool
) -> tuple[int, int]:
    """From the token before to the next token, or if another difference follows, to its own end."""
    begin = tokens[start - 1].end if start else 0
    if closed:
        return begin, tokens[stop].start if stop < len(tokens) else len(text)
    return begin, tokens[stop - 1].end if stop > start else begin


_Place = tuple[int, int]


def _mark_moves(
    old: list[EditToken], new: list[EditToken], blocks: list[tuple[_Place, _Place, bool]]
) -> bool:
    """Mark the runs of two or more differing tokens that both texts have, unless they swapped."""
    wordings = [
        (tuple(t.form for t in old[i:k]), tuple(t.form for t in new[j:m]))
        for (i, j), (k, m), _ in blocks
    ]
    mirrored = {wording[::-1] for wording in wordings}
    forms: tuple[list[object], list[object]] = [None] * len(old), [0] * len(new)
    for ((i, j), (k, m), _), wording in zip(blocks, wordings, strict=True):
        if wording not in mirrored:
            forms[0][i:k], forms[1][j:m] = wording
    moves = 0
    while moves < _MOST_MOVES:
        forms[1][:] = [form or -place for place, form in enumerate(forms[1])]  # these match nothing
        i, j, size = SequenceMatcher(None, *forms).find_longest_match()
        if size < 2 or all(token.function for token in old[i : i + size]):
            break
        moves += 1
        for tokens, own, start in ((old, forms[0], i), (new, forms[1], j)):
            for place in range(start, start + size):
                tokens[place], own[place] = tokens[place]._replace(moved=moves), None
    return moves > 0


def _blocks(
    old: list[EditToken], new: list[EditToken], linked: Collection[_Place]
) -> Iterator[tuple[_Place, _Place, bool]]:
    """Each run of differing tokens: where it begins and ends, and whether equal text follows.

    A run is cut so that a pair of quantities, or words that moved, stand alone, and so that no
    part has two linked pairs.
    """
    begun = here = (0, 0)
    has_pair = ends_in_quantity = False
    last_moved = 0
    for step in _path(old, new, linked):
        equal = quantities = pair = False
        if step == (here[0] + 1, here[1] + 1):
            a, b = old[here[0]], new[here[1]]
            equal, quantities = a.form == b.form, bool(a.quantity and b.quantity)
            pair = (
                (a.start, b.start) in linked and a.key != b.key and not (a.function or b.function)
            )
        moved = old[here[0]].moved if step[0] > here[0] else -new[here[1]].moved
        if equal or quantities or ends_in_quantity or (pair and has_pair) or moved != last_moved:
            if begun != here:
                yield begun, here, equal
            begun, has_pair = step if equal else here, False
        here, has_pair, ends_in_quantity = step, has_pair or pair, quantities and not equal
        last_moved = moved
    if begun != here:
        yield begun, here, True


def _path(
    old: list[EditToken], new: list[EditToken], linked: Collection[_Place]
) -> Iterator[_Place]:
    """How many tokens of each text are done after each step of the cheapest edit script."""
    forms = [token.form for token in old], [token.form for token in new]
    i = j = 0
    for k, m, size in _common_runs(*forms):
        small = (k - i) * (m - j) <= _MOST_CELLS
        if 0 < size < _ANCHOR_WORDS and (k + size - i) * (m + size - j) <= _MOST_CELLS // 4:
            continue
        if small:
            yield from ((i + a, j + b) for a, b in _cheapest(old[i:k], new[j:m], linked))
        else:
            yield k, m
        yield from ((k + step, m + step) for step in range(1, size + 1))
        i, j = k + size, m + size


def _common_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """Their places and lengths, ending with an empty run.

    difflib starts no run at a frequent word of a long text, so a common ending is split off first.
    """
    tail = sum(1 for _ in takewhile(bool, map(eq, reversed(old), reversed(new))))
    k, m = len(old) - tail, len(new) - tail
    runs = SequenceMatcher(None, old[:k], new[:m]).get_matching_blocks()[:-1]
    return [*runs, (k, m, tail), (len(old), len(new), 0)]


def _cheapest(
    old: list[EditToken], new: list[EditToken], linked: Collection[_Place]
) -> list[_Place]:
    """Levenshtein's alignment, in which replacing a word by its partner costs less."""

    def replacing(a: EditToken, b: EditToken) -> float:
        partners = a.key == b.key or (a.start, b.start) in linked
        if a.moved or b.moved:
            return np.inf
        if a.form == b.form:
            return 0.0
        return _PARTNER_COST if partners or (a.quantity and a.quantity == b.quantity) else 1.0

    best: dict[_Place, tuple[float, _Place]] = {(0, 0): (0.0, (0, 0))}
    for i in range(len(old) + 1):
        for j in range(0 if i else 1, len(new) + 1):
            ways = [(best[at][0] + _GAP_COST, at) for at in ((i - 1, j), (i, j - 1)) if at in best]
            if i and j:
                at = i - 1, j - 1
                ways.append((best[at][0] + replacing(old[i - 1], new[j - 1]), at))
            best[i, j] = min(ways)
    path, at = [], (len(old), len(new))
    while at != (0, 0):
        path.append(at)
        at = best[at][1]
    return path[::-1]
