"""The runs of items that two sequences have in common, as an ordinary diff finds them."""

from collections.abc import Sequence
from difflib import SequenceMatcher

_LONG = 2_000
"""The items in two sequences together, past which they are compared three at a time."""


def common_runs(a: Sequence[str], b: Sequence[str]) -> list[tuple[int, int, int]]:
    """Where each run starts in `a` and in `b`, and its length."""
    if a == b:
        return [(0, 0, len(a))]
    if len(a) + len(b) <= _LONG:
        blocks = SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()
        return [(i, j, size) for i, j, size in blocks if size]
    # difflib takes quadratic time in how often an item repeats, and triples of words seldom do.
    head, tail = common_ends(a, b)
    x, y = (
        [tuple(items[i : i + 3]) for i in range(head, len(items) - tail - 2)] for items in (a, b)
    )
    runs, done_a, done_b = [(0, 0, head)], 0, 0
    for i, j, size in SequenceMatcher(None, x, y).get_matching_blocks()[:-1]:
        taken = max(done_a - i, done_b - j, 0)  # by the last two items of the run before
        runs.append((head + i + taken, head + j + taken, size + 2 - taken))
        done_a, done_b = i + size + 2, j + size + 2
    return [run for run in (*runs, (len(a) - tail, len(b) - tail, tail)) if run[2]]


def common_ends(a: Sequence[str], b: Sequence[str]) -> tuple[int, int]:
    """How many items are equal at the start of both sequences, and how many more at the end."""
    most = min(len(a), len(b))
    head = next((i for i in range(most) if a[i] != b[i]), most)
    return head, next((i for i in range(most - head) if a[-1 - i] != b[-1 - i]), most - head)
