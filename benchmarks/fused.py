"""The fused solver beside POT, on the poster's problems: STS-B with BERT's attention."""

import random
from pathlib import Path

from solver import encoded_pairs, race, wmd_problem  # first: it limits BLAS to one thread

# isort: split
import numpy as np
from common import parser, report, stsb
from ot.gromov import fused_gromov_wasserstein

from phrasemover import transport

ALPHA = 0.99


def ours(problems: list[tuple], loss: str = "square") -> np.ndarray:
    return np.array([transport.solve_fused(*problem, ALPHA, loss).value for problem in problems])


def theirs(problems: list[tuple]) -> list[np.ndarray]:
    return [
        fused_gromov_wasserstein(cost, first, second, a, b, alpha=ALPHA, symmetric=False)
        for a, b, cost, first, second in problems
    ]


def objective(problem: tuple, plan: np.ndarray) -> float:
    a, b, cost, first, second = problem
    squares = a @ first**2 @ a + b @ second**2 @ b
    structure = squares - 2 * np.sum(first @ plan @ second.T * plan)
    return (1 - ALPHA) * np.sum(cost * plan) + ALPHA * structure


def compare(name: str, problems: list[tuple], gold: list[float]) -> None:
    values = ours(problems)
    plans = theirs(problems)
    timed = random.Random(0).sample(problems, len(gold))
    fast, absolute, slow = race(
        lambda: ours(timed), lambda: ours(timed, "absolute"), lambda: theirs(timed)
    )
    peer = np.array([objective(*pair) for pair in zip(problems, plans, strict=True)])
    each = 1e6 / len(timed)
    report(f"{name}: solve_fused against POT", f"{slow / fast:.0f}× ({fast * each:.0f} µs)", "20×")
    report(f"{name}: mean objective over POT's", f"{values.mean() / peer.mean() - 1:+.4%}", "+0.1%")
    report(f"{name}: absolute loss, which POT lacks", f"{absolute * each:.0f} µs")
    ours_r, peer_r = (
        -100 * np.corrcoef(found.reshape(len(gold), -1).mean(1), gold)[0, 1]
        for found in (values, peer)
    )
    report(f"{name}: Pearson", f"{ours_r:.2f} (POT {peer_r:.2f})")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--cache", type=Path, help="an .npz file to keep BERT's output in")
    options = arguments.parse_args()
    averaged, per_head = [], []
    for (x, first), (y, second) in encoded_pairs(options.data, options.cache):
        linear = wmd_problem(x, y)
        averaged.append((*linear, first.mean(0), second.mean(0)))
        per_head += [(*linear, *head) for head in zip(first, second, strict=True)]
    gold = stsb(options.data, "test")[2]
    compare("averaged attention", averaged, gold)
    compare("each head", per_head, gold)


if __name__ == "__main__":
    main()
