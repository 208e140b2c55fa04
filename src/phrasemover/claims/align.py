"""The one aligner: the typed edits that turn one text into another. It needs no model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from phrasemover.results.units import EditKind
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import Token, tokenize

Tokens = tuple[Token, ...]


class TokenEdit(NamedTuple):
    """A run of tokens of the old text, and the run that the new text has for it.

    In a swap, words that both texts have either moved, or stand in each other's places.
    """

    kind: EditKind
    old: Tokens
    new: Tokens
    places: tuple[int, int]
    """The position of each run among its text's tokens. An empty run has the one where it lacks."""

    def mirrored(self) -> "TokenEdit":
        """The edit that undoes this one."""
        kind = _MIRRORED.get(self.kind, self.kind)
        return TokenEdit(kind, self.new, self.old, (self.places[1], self.places[0]))


_MIRRORED: dict[EditKind, EditKind] = {"insertion": "deletion", "deletion": "insertion"}


class _Gap(NamedTuple):
    """The positions of the tokens that differ at one place."""

    old: range
    new: range


@lru_cache(maxsize=1_024)
def find_edits(old: str, new: str) -> list[TokenEdit]:
    """The edits in the order of the new text. Exchanging the texts mirrors them exactly."""
    if old > new:
        edits = [edit.mirrored() for edit in find_edits(new, old)]
    else:
        edits = _edits(tokenize(old), tokenize(new))
    return sorted(edits, key=lambda edit: edit.places[::-1])


def carries_content(token: Token) -> bool:
    return token.kind in ("content", "value")


def _edits(old: Tokens, new: Tokens) -> list[TokenEdit]:
    gaps = list(_gaps(old, new))
    lost = Counter(old[i].key for gap in gaps for i in gap.old)
    gained = Counter(new[j].key for gap in gaps for j in gap.new)
    edits, others = [], []
    for gap in gaps:
        a, b = ({t.key for t in run if carries_content(t)} for run in _runs(old, new, gap))
        if a and b and not a & b and a <= gained.keys() and b <= lost.keys():
            edits.append(_edit(old, new, gap, "swap"))
        elif _edit(old, new, gap).kind == "value":
            edits.append(_edit(old, new, gap))
        else:
            others.append(gap)
    moves = _moves(old, new, others)
    moved = {i for move in moves for i in move.old}, {j for move in moves for j in move.new}
    rest = [piece for gap in others for piece in _without(gap, *moved)]
    if moves:
        rest = _joined_across(old, new, rest)
    edits += [_edit(old, new, move, "swap") for move in moves]
    return edits + [_edit(old, new, gap) for gap in rest]


def _gaps(old: Tokens, new: Tokens) -> Iterator[_Gap]:
    """Values are aligned by their kind, so that each is paired with the one that took its place."""
    a, b = ([f"<{t.quantity.kind}>" if t.quantity else t.key for t in side] for side in (old, new))
    done_old = done_new = 0
    for start_old, start_new, size in _kept_runs(a, b):
        for i, j in enumerate(range(start_new, start_new + size), start_old):
            x, y = old[i], new[j]
            if x.form != y.form and not x.quantity:
                continue  # another inflection belongs with the edit beside it
            if i > done_old or j > done_new:
                yield _Gap(range(done_old, i), range(done_new, j))
            if x.key != y.key if x.quantity else (x.role == "name") != (y.role == "name") and i * j:
                yield _Gap(range(i, i + 1), range(j, j + 1))
            done_old, done_new = i + 1, j + 1
    if done_old < len(old) or done_new < len(new):
        yield _Gap(range(done_old, len(old)), range(done_new, len(new)))


def _kept_runs(a: list[str], b: list[str]) -> list[tuple[int, int, int]]:
    """Words stay in their places if that keeps as many: "to" in "from Paris to Rome", reversed."""
    runs = common_runs(a, b)
    in_place = [(i, i, 1) for i, pair in enumerate(zip(a, b, strict=False)) if pair[0] == pair[1]]
    is_as_good = len(a) == len(b) and len(in_place) >= sum(size for _, _, size in runs)
    return in_place if is_as_good else runs


def _moves(old: Tokens, new: Tokens, gaps: Sequence[_Gap]) -> list[_Gap]:
    """The runs around content words that leave one gap and turn up in another."""
    free_old = {i: number for number, gap in enumerate(gaps) for i in gap.old}
    free_new = {j: number for number, gap in enumerate(gaps) for j in gap.new}
    places = defaultdict(list)
    for j in free_new:
        if carries_content(new[j]):
            places[new[j].form].append(j)

    def is_shared(i: int, j: int) -> bool:
        return i in free_old and j in free_new and old[i].form == new[j].form

    moves = []
    for i in list(free_old):
        partners = (j for j in places.get(old[i].form, ()) if is_shared(i, j))
        j = next((j for j in partners if free_old[i] != free_new[j]), -1)
        if j < 0:
            continue
        before, after = 0, 1
        while is_shared(i - before - 1, j - before - 1):
            before += 1
        while is_shared(i + after, j + after):
            after += 1
        moves.append(_Gap(range(i - before, i + after), range(j - before, j + after)))
        for x, y in zip(*moves[-1], strict=True):
            del free_old[x], free_new[y]
    return moves


def _without(gap: _Gap, moved_old: set[int], moved_new: set[int]) -> Iterator[_Gap]:
    """What is left of a gap, as pairs of unbroken runs."""
    olds, news = _unbroken(gap.old, moved_old), _unbroken(gap.new, moved_new)
    for number in range(max(len(olds), len(news))):
        yield _Gap(
            olds[number] if number < len(olds) else range(gap.old.stop, gap.old.stop),
            news[number] if number < len(news) else range(gap.new.stop, gap.new.stop),
        )


def _unbroken(places: range, taken: set[int]) -> list[range]:
    runs: list[range] = []
    for place in places:
        if place not in taken:
            start = runs.pop().start if runs and runs[-1].stop == place else place
            runs.append(range(start, place + 1))
    return runs


def _joined_across(old: Tokens, new: Tokens, gaps: list[_Gap]) -> list[_Gap]:
    """In a reordered sentence, a lone deletion and a lone insertion are one replacement."""
    deleted = [gap for gap in gaps if not gap.new and any(carries_content(old[i]) for i in gap.old)]
    added = [gap for gap in gaps if not gap.old and any(carries_content(new[j]) for j in gap.new)]
    if len(deleted) != 1 or len(added) != 1:
        return gaps
    others = [gap for gap in gaps if gap is not deleted[0] and gap is not added[0]]
    return [*others, _Gap(deleted[0].old, added[0].new)]


def _runs(old: Tokens, new: Tokens, gap: _Gap) -> tuple[Tokens, Tokens]:
    return old[gap.old.start : gap.old.stop], new[gap.new.start : gap.new.stop]


def _edit(old: Tokens, new: Tokens, gap: _Gap, kind: EditKind | None = None) -> TokenEdit:
    a, b = _runs(old, new, gap)
    if not kind and len(a) == len(b) == 1 and a[0].quantity and b[0].quantity:
        kind = "value"
    kind = kind or ("replacement" if a and b else "deletion" if a else "insertion")
    return TokenEdit(kind, a, b, (gap.old.start, gap.new.start))
