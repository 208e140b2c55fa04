"""Makes the fused solver symmetric, by ordering the two sides, and exactly 0 for a copy."""

from phrasemover.jit import step
from phrasemover.transport.tree import Floats, Workspace

_SPARE_EFFORT = 256
_COST_NOISE = 1e-12


@step
def comes_second(
    a: Floats, b: Floats, cost: Floats, structure_a: Floats, structure_b: Floats
) -> bool:
    """Whether to swap the sides. If neither order comes first, both are the same problem."""
    n = len(a)
    if n != len(b):
        return n > len(b)
    for i in range(n):
        if a[i] != b[i]:
            return a[i] > b[i]
        for k in range(n):
            if structure_a[i, k] != structure_b[i, k]:
                return structure_a[i, k] > structure_b[i, k]
            if cost[i, k] != cost[k, i]:
                return cost[i, k] > cost[k, i]
    return False


@step
def find_relabelling(
    a: Floats,
    b: Floats,
    cost: Floats,
    structure_a: Floats,
    structure_b: Floats,
    work: Workspace,
) -> bool:
    """Search for a one-to-one match that keeps masses and structure, on each row's lowest cost.

    Such a match is a global optimum, which descent can miss: on a ring it starts at a saddle.
    Unit i tries unit i first, so a plain copy is always found; a shuffled copy is found unless
    backtracking runs too long. Unlike sides fail on the first unit. `cost` is flat, and the
    match is left in the workspace's `row` and `column`.
    """
    n = len(a)
    if n != len(b):
        return False
    for i in range(n):
        work.row[i], work.amount[i] = i, 0.0
    depth = deepest = offset = 0
    effort = n * n * (n + _SPARE_EFFORT)  # in comparisons; about what a few steps of descent take
    while effort > 0:
        effort -= depth + 1
        i = work.row[depth]
        if offset < n:
            j = i + offset if i + offset < n else i + offset - n
            work.column[depth], work.span[depth] = j, offset
            offset += 1
            if (
                a[i] == b[j]
                and _keeps_structure(structure_a, structure_b, work, depth)
                and _is_cheapest(cost, n, i, j)
            ):
                depth, offset = depth + 1, 0
                if depth == n:
                    return True
                if depth > deepest:
                    deepest = depth
                    _put_most_linked_next(structure_a, work, depth)
        elif depth == 0:
            break
        else:
            depth -= 1
            offset = work.span[depth] + 1
    return False


@step
def _put_most_linked_next(structure: Floats, work: Workspace, depth: int) -> None:
    """A unit that is linked to the matched ones has few partners to try."""
    units, links = work.row, work.amount
    newest, best = units[depth - 1], depth
    for at in range(depth, len(structure)):
        links[units[at]] += abs(structure[newest, units[at]]) + abs(structure[units[at], newest])
        best = at if links[units[at]] > links[units[best]] else best
    units[depth], units[best] = units[best], units[depth]


@step
def _keeps_structure(structure_a: Floats, structure_b: Floats, work: Workspace, depth: int) -> bool:
    i, j = work.row[depth], work.column[depth]
    for earlier in range(depth, -1, -1):
        row, column = work.row[earlier], work.column[earlier]
        if (
            ((column == j) & (row != i))
            | (structure_a[i, row] != structure_b[j, column])
            | (structure_a[row, i] != structure_b[column, j])
        ):
            return False
    return True


@step
def _is_cheapest(cost: Floats, n: int, i: int, j: int) -> bool:
    saving = size = 0.0
    for at in range(i * n, i * n + n):
        saving = cost[i * n + j] - cost[at] if cost[i * n + j] - cost[at] > saving else saving
        size += abs(cost[at])
    return saving <= _COST_NOISE * size / n
