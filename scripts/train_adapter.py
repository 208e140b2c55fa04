"""Train the adapter with which a judge checks statements, and write data/adapter-LANG.safetensors.

    python scripts/train_adapter.py DATA LANG

It takes nearly three hours on one core that has bfloat16 instructions. Run fit_comparison.py,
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
from adapter_examples import Example, edited, examples, limited
from adapter_model import AdaptedJudge
from lost_limits import real, written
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
    {"limits": None, "long": 7_000, "short": 4_500, "tables": 2_000, "prose": 500, "edits": 2_500},
    {"limits": 3_500, "long": 3_800, "short": 2_400, "tables": 1_000, "edits": 1_500},
)
"""How many examples of each kind a stage reads; None is all. Short ones teach the most for their
time, and long ones keep what was learned. Each stage goes on from the last one's average."""
FINAL_SHARES = (0.15, 0.45, 0.4)
"""The adapter is this mixture of the last stages', which keeps more of what earlier ones taught."""
MOST_EDITS = {"en": 800, "ja": None}
"""More of them made the English judge no better at telling a change from a rewording."""
DRAWS, MOST_REAL = 5, 150
"""How often a written limit is drawn, and the most real sentences for each kind of omission."""
BATCH, WARM_UP = 8, 40
LEARNING_RATES = {"down": 3e-4, "up": 1e-3, "weight": 1e-3, "bias": 1e-3}
MARKING = np.array([2.0, 4.0])
"""The weights of the losses on the two marks of tokens, beside that on the verdict."""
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
    wanted, known = np.zeros((2, *marks.shape), np.float32)
    for row, (example, pair) in enumerate(batch):
        lost = () if example.verdicts == ("supported",) else example.lost
        for mark, (tokens, spans) in enumerate([(pair.second, example.wrong), (pair.first, lost)]):
            for place, start, end in tokens if spans is not None else ():
                wanted[row, place, mark] = any(max(start, a) < min(end, b) for a, b in spans)
                known[row, place, mark] = 1
    marking = functional.binary_cross_entropy_with_logits(
        marks, torch.from_numpy(wanted), torch.from_numpy(known), reduction="none"
    )
    shares = torch.from_numpy(MARKING / known.sum(axis=(0, 1)).clip(1)).float()
    return deciding + marking.sum(dim=(0, 1)) @ shares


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
    chance, adapters = random.Random(0), [{}]
    kinds = defaultdict(list, edits=list(edited(arguments.lang, chance)))
    lines = written("train") * DRAWS + real(arguments.data, arguments.lang, MOST_REAL, chance)
    kinds["limits"] = list(limited(lines, arguments.lang, chance))
    for name, example in examples(arguments.data, engine):
        kinds[next((kind for kind in KINDS if kind in name), "long")].append(example)
    for counts in STAGES:
        chosen = []
        for kind, count in counts.items():
            most = MOST_EDITS[arguments.lang] if kind == "edits" else None
            size = min(filter(None, (len(kinds[kind]), count, most)))
            chosen += chance.sample(kinds[kind], size)
        *_, adapter = train(arguments.lang, chosen, len(chosen) // BATCH + 100, adapters[-1])
        adapters.append(adapter)
    mixed = list(zip(FINAL_SHARES, adapters[-len(FINAL_SHARES) :], strict=True))
    final = {name: sum(share * own[name].float() for share, own in mixed) for name in adapter}
    save_file({name: own.half() for name, own in final.items()}, adapter_file(arguments.lang))


if __name__ == "__main__":
    main()
