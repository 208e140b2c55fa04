"""The numerical example of the MWMD paper: all pairs of 47 Japanese market proverbs.

    python examples/proverbs.py VECTORS [--plot proverbs.png]

VECTORS is any Japanese word2vec table, such as the spaCy package ja_ginza. It needs the [ja],
[torch] and [plot] extras. The models and the list are not the paper's own, so the
figures differ from its.
"""

import argparse
from pathlib import Path

import numpy as np

from phrasemover import Lexicon, Mover

PROVERBS = (Path(__file__).parent / "proverbs-ja.txt").read_text("utf-8").splitlines()
PAPER_PAIRS = [
    ("卵を一つのかごに盛るな", "一つの投資先に依存するな"),
    ("人が売るときに買い、人が買うときには売れ", "大衆はいつも間違える"),
    ("山高ければ谷深し", "株価の里帰り"),
]


def similarities(mover, as_cosine):
    distances = mover.matrix(PROVERBS)[np.triu_indices(len(PROVERBS), 1)]
    return 1 - distances if as_cosine else 1 / (1 + distances)


def describe(name, first, other_name, second):
    gap = first - second
    print(
        f"{name} against {other_name}: correlation {np.corrcoef(first, second)[0, 1]:.3f}; "
        f"difference: mean {gap.mean():.3f}, median {np.median(gap):.3f}, "
        f"deviation {gap.std(ddof=1):.3f}, least {gap.min():.3f}, most {gap.max():.3f}"
    )


def rank(mover, query, partner):
    """Among the other proverbs, and the partner if it is not one."""
    rivals = [text for text in PROVERBS if text not in (query, partner)]
    own, *others = mover.matrix([query], [partner, *rivals])[0]
    return 1 + sum(distance < own for distance in others)


def plot(scores, comparisons, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4), layout="constrained")
    for axes, (x, y) in zip(figure.subplots(1, 3), comparisons, strict=True):
        axes.scatter(scores[x], scores[y], s=8, alpha=0.4, linewidths=0)
        correlation = np.corrcoef(scores[x], scores[y])[0, 1]
        axes.set(xlabel=f"{x} similarity", ylabel=f"{y} similarity", title=f"r = {correlation:.3f}")
    figure.savefig(path, dpi=120)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vectors")
    parser.add_argument("--bert", default="google-bert/bert-base-multilingual-cased")
    parser.add_argument("--plot", default="proverbs.png")
    arguments = parser.parse_args()
    movers = {
        "word2vec": Mover(arguments.vectors, "cosine", "ja"),
        "BERT": Mover(arguments.bert, "cosine", "ja"),
        # The paper's hope: each proverb is detected, and moves as the sum of its words.
        "MWMD": Mover(arguments.vectors, "mwmd", "ja", Lexicon(PROVERBS)),
    }
    scores = {name: similarities(mover, name != "MWMD") for name, mover in movers.items()}
    comparisons = [("word2vec", "BERT"), ("word2vec", "MWMD"), ("MWMD", "BERT")]
    print(f"{len(PROVERBS)} proverbs, {len(scores['BERT']):,} pairs")
    for x, y in comparisons:
        describe(x, scores[x], y, scores[y])
    plot(scores, comparisons, arguments.plot)

    movers["meaning"] = Mover(method="meaning", lang="ja")
    movers["meaning + lexicon"] = Mover(method="meaning", lang="ja", lexicon="finance")
    print("\nThe rank of each partner; 1 is best. The finance lexicon knows these proverbs,")
    print("so this illustrates what meanings do and is no evidence of accuracy.")
    for query, partner in PAPER_PAIRS:
        ranks = (f"{name} {rank(mover, query, partner)}" for name, mover in movers.items())
        print(f"{query} → {partner}\n    {', '.join(ranks)}")


if __name__ == "__main__":
    main()
