"""How badly a plan preserves structure, cell by cell:

mismatch[i, j] = sum over k, l of  loss(A[i, k] - B[j, l]) * plan[k, l]
"""

import numpy as np

from phrasemover.jit import kernel
from phrasemover.transport.tree import Floats


@kernel
def mismatch_into(
    structure_a: Floats, structure_b: Floats, plan: Floats, absolute: bool, out: Floats
) -> None:
    """Set `out` to the mismatch wherever the plan moves mass, and to 0 elsewhere."""
    n, m = plan.shape
    rows, columns = np.empty(n * m, np.int64), np.empty(n * m, np.int64)
    cells = 0
    for i in range(n):
        for j in range(m):
            out[i, j] = 0.0
            rows[cells], columns[cells] = i, j
            cells += plan[i, j] > 0.0
    for cell in range(cells):
        i, j = rows[cell], columns[cell]
        total = 0.0
        for other in range(cells):
            row, column = np.uint64(rows[other]), np.uint64(columns[other])
            gap = abs(structure_a[i, row] - structure_b[j, column])
            total += (gap if absolute else gap * gap) * plan[row, column]
        out[i, j] = total
