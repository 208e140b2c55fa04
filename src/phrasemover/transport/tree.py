"""The simplex basis: a spanning tree of rows and columns, held as a walk around it.

The walk crosses every edge twice, once out (row to column) and once back, and notes every node
once. Only the times of these events are stored. An edge lies on the path between two nodes when
the walk from one to the other crosses it once, a subtree is an interval of time, and moving a
subtree shifts intervals. So a pivot follows no pointers: it is a few SIMD passes without a branch.

Nodes are numbered columns first: column j is node j, and row i is node m + i.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.jit import inline, kernel, step
from phrasemover.transport import lanes
from phrasemover.transport.lanes import WIDE

Floats = NDArray[np.float64]

COLUMN_BITS = lanes.TAG_BITS // 2
"""A cell's tag is `row << COLUMN_BITS | column`."""

_NO_FLOW = 2**63 - 1


class Workspace(NamedTuple):
    """Memory for one thread's solves. Every array has room for a last, partly used vector."""

    # For each node.
    potential: Floats  # on a tree edge, the column's potential is the row's plus the cost
    visit: NDArray[np.int32]
    # For each edge.
    row: NDArray[np.int32]
    column: NDArray[np.int32]
    out: NDArray[np.int32]
    back: NDArray[np.int32]
    flow: NDArray[np.int64]
    amount: Floats  # the flow as mass, once a solve has finished
    # Scratch.
    remaining: NDArray[np.int64]
    child: NDArray[np.int32]
    span: NDArray[np.int32]
    unmet: Floats
    scratch: Floats  # three numbers for each node
    # One number each.
    edges: NDArray[np.int32]  # in the tree, or 0 if there is no tree
    capacity: int  # the most nodes that fit


@inline
def _aligned(size: int, dtype: type) -> NDArray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    block: NDArray = np.zeros(size + 2 * WIDE, dtype)
    return block[(-np.int64(block.ctypes.data) & 63) // block.itemsize :]


@kernel
def new_workspace(max_n: int, max_m: int) -> Workspace:
    """Memory for any problem of up to `max_n` rows and `max_m` columns."""
    size = max_n + max_m
    return Workspace(
        _aligned(size, np.float64),
        _aligned(size, np.int32),
        _aligned(size, np.int32),
        _aligned(size, np.int32),
        _aligned(size, np.int32),
        _aligned(size, np.int32),
        _aligned(size, np.int64),
        _aligned(size, np.float64),
        _aligned(size, np.int64),
        _aligned(size, np.int32),
        _aligned(size, np.int32),
        _aligned(size, np.float64),
        _aligned(3 * size, np.float64),
        _aligned(1, np.int32),
        size,
    )


@step
def cell_of(price: float) -> tuple[int, int]:
    """The row and column that a price is tagged with."""
    tag = lanes.tag_of(price)
    return tag >> COLUMN_BITS, tag & ((1 << COLUMN_BITS) - 1)


@step
def lay_out_walk(work: Workspace, n: int, m: int) -> None:
    """Time the walk, given each edge's `child` end, with edges listed from the leaves up."""
    visit, span, out, back = work.visit, work.span, work.out, work.back
    edges = n + m - 1
    for node in range(n + m):
        span[node] = 1
        visit[node] = 0
    for edge in range(edges):
        child = work.child[edge]
        parent = m + work.row[edge] + work.column[edge] - child
        out[edge] = span[parent]
        span[parent] += span[child] + 2
    for edge in range(edges - 1, -1, -1):
        child = work.child[edge]
        parent = m + work.row[edge] + work.column[edge] - child
        down = visit[parent] + out[edge]
        up = down + span[child] + 1
        visit[child] = down + 1
        out[edge] = down if child < m else up
        back[edge] = up if child < m else down
    # Unused lanes go out and back at the same time, which puts them on no path.
    lanes.store(out, edges, lanes.full_wide(np.int32(0)))
    lanes.store(back, edges, lanes.full_wide(np.int32(0)))
    work.edges[0] = edges


@step
def set_potentials(work: Workspace, cost: Floats) -> float:
    """Add up the costs along the walk. Returns the largest potential in absolute value."""
    n, m = cost.shape
    height = work.scratch
    events = 3 * (n + m) - 2
    for time in range(0, events, lanes.WIDTH):
        lanes.store(height, time, lanes.full(0.0))
    for edge in range(n + m - 1):
        rise = cost[work.row[edge], work.column[edge]]
        height[work.out[edge]] = rise
        height[work.back[edge]] = -rise
    level = 0.0
    for time in range(events):
        level += height[time]
        height[time] = level
    largest = 0.0
    for node in range(n + m):
        level = height[work.visit[node]]
        work.potential[node] = level
        largest = abs(level) if abs(level) > largest else largest
    return largest


@step
def pivot(work: Workspace, n: int, m: int, i: int, j: int, reduced: float) -> None:
    """Bring cell (i, j), whose reduced cost is given, into the tree in place of another."""
    at_row, at_column = work.visit[m + i], work.visit[j]
    edge, moved = _push_flow(work, n + m - 1, at_row, at_column)
    out, back = work.out[edge], work.back[edge]
    first = out if out < back else back
    last = back if out < back else out
    # The subtree between `first` and `last` is cut off, and hung by its end of the new edge.
    column_moves = (first < at_column) & (at_column < last)
    inner = at_column if column_moves else at_row
    outer = at_row if column_moves else at_column
    shift = reduced if column_moves else -reduced
    length = last - first + 1
    down = outer + 1 - (length if outer > last else 0)
    for k in range(0, n + m, WIDE):
        visit = lanes.load_wide(work.visit, k)
        level = lanes.load_wide(work.potential, k)
        inside = (visit > first) & (visit < last)
        lanes.store(work.potential, k, lanes.where(inside, level + shift, level))
        _retime(work.visit, k, first, last, inner, outer, down)
        _retime(work.out, k, first, last, inner, outer, down)
        _retime(work.back, k, first, last, inner, outer, down)
    up = down + length - 1
    work.out[edge] = down if column_moves else up
    work.back[edge] = up if column_moves else down
    work.row[edge] = i
    work.column[edge] = j
    work.flow[edge] = moved


@step
def _push_flow(work: Workspace, edges: int, at_row: int, at_column: int) -> tuple[int, int]:
    """Send all it can around the new edge's cycle. Returns the emptied edge and the flow sent.

    The cycle returns from the column to the row through the tree. An edge loses flow if that
    stretch of the walk crosses it only on the way back, and gains if only on the way out.
    """
    start = at_column if at_column < at_row else at_row
    stop = at_row if at_column < at_row else at_column
    gaining = work.out if at_column < at_row else work.back
    losing = work.back if at_column < at_row else work.out
    smallest = lanes.full_wide(_NO_FLOW)
    for k in range(0, edges, WIDE):
        gain, lose = lanes.load_wide(gaining, k), lanes.load_wide(losing, k)
        loses = (lose > start) & (lose < stop) & ((gain < start) | (gain > stop))
        flow = lanes.load_wide(work.flow, k)
        smallest = lanes.where(loses, lanes.lesser(flow, smallest), smallest)
    moved = lanes.least(smallest)
    emptied = lanes.full_wide(np.int32(edges - 1))
    for k in range(0, edges, WIDE):
        gain, lose = lanes.load_wide(gaining, k), lanes.load_wide(losing, k)
        loses = (lose > start) & (lose < stop) & ((gain < start) | (gain > stop))
        gains = (gain > start) & (gain < stop) & ((lose < start) | (lose > stop))
        flow = lanes.load_wide(work.flow, k)
        emptied = lanes.where(loses & (flow == moved), lanes.positions_wide() + k, emptied)
        flow = lanes.where(loses, flow - moved, lanes.where(gains, flow + moved, flow))
        lanes.store(work.flow, k, flow)
    return lanes.least(emptied), moved


@step
def _retime(
    times: NDArray[np.int32], k: int, first: int, last: int, inner: int, outer: int, down: int
) -> None:
    """Rotate the interval from `first` to `last` to begin at `inner`, and put it after `outer`."""
    length = last - first + 1
    old = lanes.load_wide(times, k)
    rotated = old + (down + 1 - inner)
    rotated = lanes.where(old < inner, rotated + (length - 2), rotated)
    shifted = lanes.where(old > last, old - length, old)
    shifted = lanes.where(old > outer, shifted + length, shifted)
    lanes.store(times, k, lanes.where((old > first) & (old < last), rotated, shifted))
