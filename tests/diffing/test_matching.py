import itertools

import numpy as np
import pytest

from phrasemover import transport
from phrasemover.diffing.matching import UNMATCHED, best_pairs
from phrasemover.diffing.order import in_sequence


@pytest.mark.parametrize("seed", range(20))
def test_matching_is_the_optimal_partial_transport(seed):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(1, 9, 2)
    costs = rng.uniform(0, 1, (n, m))
    chosen = best_pairs(np.argwhere(np.ones((n, m))), costs.ravel())
    # The last row and column take the mass that stays unmatched.
    padded = np.pad(costs - UNMATCHED, ((0, 1), (0, 1)))
    best = transport.solve([*[1.0] * n, m], [*[1.0] * m, n], padded).value
    assert sum(costs[pair] - UNMATCHED for pair in chosen) == pytest.approx(best, abs=1e-6)


def test_as_few_pairs_as_possible_count_as_moved():
    for order in itertools.permutations(range(5)):
        kept = [new for _, new in in_sequence(list(enumerate(order)))]
        subsets = (c for size in range(6) for c in itertools.combinations(order, size))
        assert kept == sorted(kept)
        assert len(kept) == max(len(c) for c in subsets if list(c) == sorted(c))


def test_a_long_label_keeps_its_partner_when_its_own_figures_move(compared):
    row = "| {} stock, $1 par value; {} shares authorized and {} shares issued and outstanding "
    row += "at the end of the period | {} |\n"
    head = "| Equity | Amount |\n|---|---|\n"
    old = head + row.format("Preferred", 100, 10, 10) + row.format("Common", 900, 420, 420)
    changes = compared(old, head + row.format("Common", 900, 415, 415)).table_changes
    kinds = {change.old.strip("| ").split()[0]: change.kind for change in changes}
    assert kinds == {"Preferred": "removed", "Common": "changed"}
