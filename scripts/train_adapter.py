"""Train the adapter with which a judge checks statements, and write data/adapter-LANG.safetensors.

    python scripts/train_adapter.py DATA LANG

It takes about two hours on one core that has bfloat16 instructions. Run fit_comparison.py,
train_claim.py and train_check.py after it.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from adapter_examples import Example, edited, examples
from adapter_model import AdaptedJudge
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from phrasemover import Mover
from phrasemover.models.folder import ModelFolder
from phrasemover.models.judge import ADAPTED_JUDGES, adapter_file
from phrasemover.models.load import open_files
from phrasemover.models.pair_tokenizer import PairTokenizer, TokenizedPair
from phrasemover.results.check import VERDICTS

KINDS = ("short", "tables", "prose")
"""A set of examples is of the kind that its name has, or else "long"."""
STAGES = (
    {"long": 12_800},
    {"short": None, "long": 1_600},
    {"tables": None, "long": 1_600, "short": 1_600, "edits": 8_000},
    {"tables": None, "prose": None, "long": 5_000, "short": 2_400, "edits": 3_200},
    {"tables": 3_600, "prose": 1_600, "long": 8_000, "short": 5_200, "edits": 2_400},
    {"short": 2_400, "long": 2_800, "tables": 500, "prose": 200, "edits": 250},
)
"""How many examples of each kind a stage reads; None is all. Short ones teach the most for their
time, and long ones keep what was learned. Each stage goes on from the last one's average."""
MOST_EDITS = {"en": 800, "ja": None}
"""More of them made the English judge no better at telling a change from a rewording."""
BATCH, WARM_UP = 8, 40
LEARNING_RATES = {"down": 3e-4, "up": 1e-3, "weight": 1e-3, "bias": 1e-3}
MARKING = 2.0
"""The weight of the loss on the tokens' marks, beside that on the verdict."""
AVERAGED = 0.25
"""The adapter is a moving average over about this share of the steps."""

Batch = list[tuple[Example, TokenizedPair]]


def batches(rows: Batch) -> Iterator[Batch]:
    """Batches of like length in a random order, without end."""
    chance = random.Random(0)
    while True:
        ordered = sorted(rows, key=lambda row: len(row[1].ids) // 16 + chance.random())
        starts = range(0, len(ordered), BATCH)
        yield from (ordered[n : n + BATCH] for n in chance.sample(starts, len(starts)))


def loss(model: AdaptedJudge, batch: Batch) -> Tensor:
    logits, marks = model([pair.ids for _, pair in batch])
    right = torch.tensor([[name in example.verdicts for name in VERDICTS] for example, _ in batch])
    deciding = -logits.log_softmax(-1).masked_fill(~right, -torch.inf).logsumexp(-1).mean()
    wanted, known = torch.zeros_like(marks), torch.zeros_like(marks)
    for row, (example, pair) in enumerate(batch):
        for place, start, end in pair.second if example.wrong is not None else ():
            wanted[row, place] = any(max(start, a) < min(end, b) for a, b in example.wrong)
            known[row, place] = 1
    marking = functional.binary_cross_entropy_with_logits(marks, wanted, known, reduction="sum")
    return deciding + MARKING * marking / known.sum().clamp(1)


def train(
    lang: str, given: Sequence[Example], steps: int, start: dict[str, Tensor]
) -> Iterator[dict[str, Tensor]]:
    """The averaged adapter after each hundred steps, going on from the weights in `start`."""
    torch.manual_seed(0)
    folder = ModelFolder(open_files(ADAPTED_JUDGES[lang], ""), is_plain=True)
    pairs = PairTokenizer(folder).encode([example[:2] for example in given])
    model = AdaptedJudge(folder)
    for name, own in model.adapter().items():
        own.copy_(start.get(name, own))
    trained = {name: own for name, own in model.named_parameters() if own.numel()}
    optimiser = torch.optim.AdamW(
        {"params": own, "lr": LEARNING_RATES[name.rpartition(".")[2]]}
        for name, own in trained.items()
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1 / WARM_UP, total_iters=WARM_UP)
    average, losses = {name: own.clone() for name, own in model.adapter().items()}, []
    stream = batches(list(zip(given, pairs, strict=True)))
    for step, batch in enumerate(islice(stream, steps), 1):
        (misfit := loss(model, batch)).backward()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        share = 1 / (1 + AVERAGED * step)
        average = {name: average[name].lerp(own, share) for name, own in model.adapter().items()}
        losses.append(misfit.item())
        if step % 100 == 0:
            print(f"step {step}: loss {np.mean(losses[-100:]):.3f}", flush=True)
            yield {name: own.half() for name, own in average.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("lang", choices=ADAPTED_JUDGES)
    arguments = parser.parse_args()
    engine = Mover(precision="int8").engines.for_language(arguments.lang)
    chance, adapter = random.Random(0), {}
    kinds = defaultdict(list, edits=list(edited(arguments.lang, chance)))
    for name, example in examples(arguments.data, engine):
        kinds[next((kind for kind in KINDS if kind in name), "long")].append(example)
    for counts in STAGES:
        chosen = []
        for kind, count in counts.items():
            most = MOST_EDITS[arguments.lang] if kind == "edits" else None
            size = min(filter(None, (len(kinds[kind]), count, most)))
            chosen += chance.sample(kinds[kind], size)
        *_, adapter = train(arguments.lang, chosen, len(chosen) // BATCH + 100, adapter)
    save_file(adapter, adapter_file(arguments.lang))


if __name__ == "__main__":
    main()
