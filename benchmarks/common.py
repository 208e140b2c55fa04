"""What the benchmarks share: arguments, public data sets, timing and the report line."""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Pairs = tuple[list[str], list[str], list[float]]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of public data sets")
    return arguments


def run_parts(
    options: argparse.ArgumentParser,
    parts: list[Callable[..., None]],
    default: list[Callable[..., None]] | None = None,
) -> None:
    """Call with the arguments each function that --parts names: by default, all of them."""
    names = [part.__name__ for part in parts]
    usual = [part.__name__ for part in default or parts]
    options.add_argument("--parts", nargs="+", choices=names, default=usual)
    arguments = options.parse_args()
    for part in parts:
        if part.__name__ in arguments.parts:
            part(arguments)


def stsb(data: Path, split: str) -> Pairs:
    lines = (data / "stsb" / f"sts-{split}.csv").read_text("utf-8").rstrip("\n").split("\n")
    rows = [line.split("\t") for line in lines]
    return [r[5] for r in rows], [r[6] for r in rows], [float(r[4]) for r in rows]


def jsts(data: Path, split: str) -> Pairs:
    with (data / "jsts" / f"{split}-v1.3.json").open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return (
        [r["sentence1"] for r in rows],
        [r["sentence2"] for r in rows],
        [r["label"] for r in rows],
    )


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def jsick(data: Path, split: str) -> Pairs:
    """Only JSICK's training set is at hand, so every fifth pair of it is kept apart as "dev"."""
    rows = table(data / "jsick" / "train-graded.csv")
    rows = [row for place, row in enumerate(rows) if (place % 5 == 0) == (split == "dev")]
    first, second, labels = ([row[k] for row in rows] for k in ("sentence1", "sentence2", "score"))
    return first, second, list(map(float, labels))


def demetr(data: Path, split: str) -> list[dict[str, str]]:
    """A quarter of the sentences are "train", with all their edits, and the others are "dev"."""
    rows = table(data / "claims" / "demetr-dev.csv")
    trained = set(sorted({row["text"] for row in rows})[::4])
    return [row for row in rows if (row["text"] in trained) == (split == "train")]


def semantoneg(data: Path, split: str) -> list[dict]:
    """A quarter of the inputs are "train", with all their choices, and the others are "dev"."""
    lines = (data / "claims" / "semantoneg.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    trained = set(sorted({row["input"] for row in rows})[::4])
    return [row for row in rows if (row["input"] in trained) == (split == "train")]


def fed_sentences(data: Path, count: int) -> list[str]:
    """A seeded sample: the file is in date order."""
    lines = (data / "fed-sentences" / "sentences.txt").read_text("utf-8").rstrip("\n").split("\n")
    random.Random(0).shuffle(lines)
    return lines[:count]


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best of several runs, which leaves out compilation and other programs' load."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


class Usage(NamedTuple):
    seconds: float
    processor: float
    megabytes: float


def process(*arguments: object, environment: dict[str, str] | None = None) -> Usage:
    """What a whole Python process with these arguments takes."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, **quiet)
    _, status, used = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return Usage(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)


def report(work: str, figure: str, target: str = "") -> None:
    print(f"{work:<58} {figure}" + (f"   (target {target})" if target else ""), flush=True)
