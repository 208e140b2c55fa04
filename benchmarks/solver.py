"""The exact solver beside POT, on STS-B's real problems and on larger random ones."""

import os
from collections.abc import Iterator
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

import numpy as np  # noqa: E402
import ot  # noqa: E402
from common import parser, report, seconds, stsb  # noqa: E402
from ot.lp.emd_wrap import emd_c  # noqa: E402
from scipy.spatial.distance import cdist  # noqa: E402

from phrasemover import transport  # noqa: E402

Problem = tuple[np.ndarray, ...]
Encoded = tuple[np.ndarray, np.ndarray]
HEADS = [0, 1, 4, 5, 6, 7, 8, 9, 11]
PIVOT_CAP = 10**8


def encode(sentences: list[str]) -> Iterator[Encoded]:
    """BERT's last-layer vectors, and first-layer attention, for subwords and special tokens."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    model = AutoModel.from_pretrained("google-bert/bert-base-uncased", attn_implementation="eager")
    torch.set_num_threads(os.cpu_count() or 1)
    for start in range(0, len(sentences), 16):
        batch = tokenizer(sentences[start : start + 16], padding=True, return_tensors="pt")
        with torch.inference_mode():
            output = model(**batch, output_attentions=True)
        for k, size in enumerate(batch["attention_mask"].sum(1).tolist()):
            attention = output.attentions[0][k, HEADS, :size, :size]
            yield output.last_hidden_state[k, :size].numpy(), attention.numpy()


def encoded_pairs(
    data: Path, cache: Path | None, count: int | None = None
) -> list[tuple[Encoded, Encoded]]:
    first, second, _ = (column[:count] for column in stsb(data, "test"))
    if cache and cache.exists():
        arrays = list(np.load(cache).values())
    else:
        arrays = [array for encoded in encode(first + second) for array in encoded]
        if cache:
            np.savez(cache, *arrays)
    arrays = [array.astype(np.float64) for array in arrays]
    texts = list(zip(arrays[::2], arrays[1::2], strict=True))
    return list(zip(texts[: len(first)], texts[len(first) :], strict=True))


def wmd_problem(x: np.ndarray, y: np.ndarray) -> Problem:
    return np.full(len(x), 1 / len(x)), np.full(len(y), 1 / len(y)), cdist(x, y)


def wrd_problem(x: np.ndarray, y: np.ndarray) -> Problem:
    a, b = np.linalg.norm(x, axis=1), np.linalg.norm(y, axis=1)
    return a / a.sum(), b / b.sum(), cdist(x, y, "cosine")


def race(*works, rounds: int = 5) -> list[float]:
    """Best times, taken in turns so that a busy spell hits every contender."""
    times = [[seconds(work, 1) for work in works] for _ in range(rounds)]
    return np.min(times, axis=0).tolist()


def batch(name: str, problems: list[Problem]) -> None:
    def raw() -> list[float]:
        return [emd_c(a, b, cost, PIVOT_CAP, 1)[1] for a, b, cost in problems]

    def friendly() -> list[float]:
        return [ot.emd2(*problem, check_marginals=False, center_dual=False) for problem in problems]

    error = np.abs(transport.solve_many(problems) - raw()).max()
    ours, core, full = race(lambda: transport.solve_many(problems, threads=1), raw, friendly)
    each = f"{ours / len(problems) * 1e6:.2f} µs each"
    report(f"{name}: solve_many, one thread", f"{each}, largest difference {error:.0e}")
    report(f"{name}: against a loop over emd_c", f"{core / ours:.1f}×", "2.5×")
    report(f"{name}: against ot.emd2", f"{full / ours:.0f}×", "15×")
    for copies in (1, 50):
        many = problems * copies
        one, two = race(
            lambda many=many: transport.solve_many(many, threads=1),
            lambda many=many: transport.solve_many(many, threads=2),
            rounds=max(15, 200 // copies),
        )
        report(f"{name}: two threads, {len(many):,} problems", f"{one / two:.2f}×", "1.8×")


def single(name: str, problem: Problem) -> None:
    a, b, cost = problem
    assert abs(transport.solve(a, b, cost).value - emd_c(a, b, cost, PIVOT_CAP, 1)[1]) < 1e-9
    ours, theirs = race(
        lambda: transport.solve(a, b, cost),
        lambda: emd_c(a, b, cost, PIVOT_CAP, 1),
        rounds=max(3, 2000 // len(a)),
    )
    work = f"{len(a)}×{len(b)} {name}: solve against emd_c"
    report(work, f"{theirs / ours:.1f}× ({ours * 1e3:.3f} ms)", "1×")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--cache", type=Path, help="an .npz file to keep BERT's output in")
    arguments.add_argument("--count", type=int, help="use only the first so many pairs")
    options = arguments.parse_args()
    vectors = [
        (x, y) for (x, _), (y, _) in encoded_pairs(options.data, options.cache, options.count)
    ]
    batch("STS-B wmd", [wmd_problem(x, y) for x, y in vectors])
    batch("STS-B wrd", [wrd_problem(x, y) for x, y in vectors])
    left, right = (np.concatenate(side) for side in zip(*vectors, strict=True))
    random = np.random.default_rng(0)
    for size in (50, 100, 200, 500, 1000):
        x, y = random.choice(left, size), random.choice(right, size)
        single("words, wmd", wmd_problem(x, y))
        single("words, wrd", wrd_problem(x, y))
        a, b, _ = wrd_problem(x, y)
        points = random.random((2, size, 2))
        single("points in a plane", (a, b, cdist(*points, "sqeuclidean")))


if __name__ == "__main__":
    main()
