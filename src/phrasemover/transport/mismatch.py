"""How badly a plan preserves structure, cell by cell.

The mismatch of (i, j) is the sum over k, l of loss(A[i, k] - B[j, l]) * plan[k, l].
"""

import numpy as np

from phrasemover.jit import inline, kernel
from phrasemover.transport.lanes import item
from phrasemover.transport.tree import Floats


@kernel
def mismatch_into(
    structure_a: Floats, structure_b: Floats, plan: Floats, absolute: bool, out: Floats
) -> None:
    """Set `out` to the mismatch wherever the plan moves mass, and to 0 elsewhere."""
    n, m = plan.shape
    rows, columns = np.empty(n * m + 1, np.int32), np.empty(n * m + 1, np.int32)
    cells = 0
    for i in range(n):
        for j in range(m):
            out[i, j] = 0.0
            rows[cells], columns[cells] = i, j
            cells += plan[i, j] > 0.0
    if not absolute and cells * cells > 2 * n * m * (n + m):
        _expand_square(structure_a, structure_b, plan, out)
        return
    for cell in range(cells):
        from_i, from_j = rows[cell] * n, columns[cell] * m
        total = 0.0
        for other in range(cells):
            row, column = rows[other], columns[other]
            gap = abs(item(structure_a, from_i + row) - item(structure_b, from_j + column))
            total += (gap if absolute else gap * gap) * item(plan, row * m + column)
        out[rows[cell], columns[cell]] = total


@inline
def _expand_square(structure_a: Floats, structure_b: Floats, plan: Floats, out: Floats) -> None:
    """For a dense plan: (x - y)**2 = x*x - 2*x*y + y*y turns quartic work into cubic."""
    n, m = plan.shape
    for j in range(m):
        for k in range(n):
            mass = first = second = 0.0
            for column in range(m):
                mass += plan[k, column]
                first += plan[k, column] * structure_b[j, column]
                second += plan[k, column] * structure_b[j, column] * structure_b[j, column]
            for i in range(n):
                out[i, j] += (mass * structure_a[i, k] - 2.0 * first) * structure_a[i, k] + second
        for i in range(n):
            if not (plan[i, j] > 0.0 and out[i, j] > 0.0):
                out[i, j] = 0.0
