"""The gradient of the structure term, which need not be symmetric:

    G(T)[i, j] = sum over k, l of  (loss(A[i, k] - B[j, l]) + loss(A[k, i] - B[l, j])) * T[k, l]

The term itself is `offset + sum(G(T) * T) / 2`. Under squared loss, G leaves out the squares of A
and of B: they add the same to every plan, and `offset` holds them.

Matrices here are flat, with a vector of slack at the end. A row's last vector spills into the
next row, which is written after it.
"""

from typing import NamedTuple

from phrasemover.jit import step
from phrasemover.transport import lanes
from phrasemover.transport.lanes import WIDTH
from phrasemover.transport.tree import Floats, Workspace


class Structures(NamedTuple):
    """Both matrices, each laid out so that one loop covers it and its transpose."""

    n: int
    m: int
    left: Floats  # (n, 2n): A beside its transpose
    right: Floats  # (2m, m): the transpose of B above B
    sums: Floats  # (2n, m): scratch
    absolute: bool


@step
def stack(structures: Structures, structure_a: Floats, structure_b: Floats) -> None:
    n, m, left, right, _, _ = structures
    for i in range(n):
        for k in range(n):
            left[2 * n * i + k] = structure_a[i, k]
            left[2 * n * i + n + k] = structure_a[k, i]
    for k in range(m):
        for j in range(m):
            right[k * m + j] = structure_b[j, k]
            right[(m + k) * m + j] = structure_b[k, j]


@step
def mean_square(structure: Floats, masses: Floats) -> float:
    size = len(masses)
    total = lanes.full(0.0)
    for i in range(size):
        for k in range(0, size, WIDTH):
            real = lanes.positions() + k < size
            entries = lanes.load_where(structure, i * size + k, real)
            total += entries * entries * lanes.load_where(masses, k, real) * masses[i]
    return lanes.total(total)


@step
def product_gradient(structures: Structures, a: Floats, shares: Floats, out: Floats) -> None:
    """G at the plan `a[i] * shares[j]`."""
    n, m, left, right, sums, absolute = structures
    if absolute:
        for i in range(n):
            for j in range(0, m, WIDTH):
                total = lanes.full(0.0)
                for k in range(n):
                    part = lanes.full(0.0)
                    for column in range(m):
                        part += _gaps(structures, i, j, k, column) * shares[column]
                    total += part * a[k]
                lanes.store(out, i * m + j, total)
        return
    for side in range(2):
        for j in range(0, m, WIDTH):
            total = lanes.full(0.0)
            for k in range(m):
                total += lanes.load(right, (side * m + k) * m + j) * shares[k]
            lanes.store(sums, side * m + j, total * -2.0)
    for i in range(n):
        outgoing = incoming = 0.0
        for k in range(n):
            outgoing += left[2 * n * i + k] * a[k]
            incoming += left[2 * n * i + n + k] * a[k]
        for j in range(0, m, WIDTH):
            total = lanes.load(sums, j) * outgoing + lanes.load(sums, m + j) * incoming
            lanes.store(out, i * m + j, total)


@step
def vertex_gradient(structures: Structures, work: Workspace, out: Floats) -> None:
    """G at the plan of the last linear solve, which has at most n + m - 1 cells."""
    n, m, left, right, sums, absolute = structures
    if absolute:
        for i in range(n):
            for j in range(0, m, WIDTH):
                total = lanes.full(0.0)
                for edge in range(n + m - 1):
                    gaps = _gaps(structures, i, j, work.row[edge], work.column[edge])
                    total += gaps * work.amount[edge]
                lanes.store(out, i * m + j, total)
        return
    # Rows of `sums` are padded here, because they are added to in no particular order.
    width = (m + WIDTH - 1) & -WIDTH
    for at in range(0, 2 * n * width, WIDTH):
        lanes.store(sums, at, lanes.full(0.0))
    for edge in range(n + m - 1):
        for side in range(2):
            source = (side * m + work.column[edge]) * m
            target = (side * n + work.row[edge]) * width
            for j in range(0, m, WIDTH):
                part = lanes.load(right, source + j) * work.amount[edge]
                lanes.store(sums, target + j, lanes.load(sums, target + j) + part)
    for i in range(n):
        for j in range(0, m, WIDTH):
            outgoing = incoming = lanes.full(0.0)
            for k in range(n):
                outgoing += lanes.load(sums, k * width + j) * lanes.item(left, 2 * n * i + k)
                incoming += lanes.load(sums, (n + k) * width + j) * lanes.item(
                    left, 2 * n * i + n + k
                )
            lanes.store(out, i * m + j, (outgoing + incoming) * -2.0)


@step
def _gaps(structures: Structures, i: int, j: int, row: int, column: int) -> lanes.Vector:
    """The absolute loss between a vector of cells from (i, j) and one other cell, both ways."""
    n, m, left, right, _, _ = structures
    outgoing = lanes.load(right, column * m + j) - lanes.item(left, 2 * n * i + row)
    incoming = lanes.load(right, (m + column) * m + j) - lanes.item(left, 2 * n * i + n + row)
    return lanes.magnitude(outgoing) + lanes.magnitude(incoming)
