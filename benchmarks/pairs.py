"""Scoring pairs with no judge, against gensim and sentence-transformers."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from common import fed_sentences, parser, process, report, run_parts, seconds, stsb

from phrasemover import Mover
from phrasemover.models.load import load_model
from phrasemover.text.en import words as english

PEER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["The bank raised its rates.", "The lender lifted borrowing costs."]


def command(*arguments):
    return process("-m", "phrasemover", *arguments)


def fastest(*commands, repeats=3):
    """Each command's best run. They take turns, so a drift in the machine's speed hits all."""
    runs = [[command(*arguments) for arguments in commands] for _ in range(repeats)]
    return [min(own) for own in zip(*runs, strict=True)]


def lexicon(arguments):
    score = ["score", arguments.data / "stsb" / "sts-dev.csv", "--method", "meaning"]
    plain, loaded = fastest(score, [*score, "--lexicon", arguments.wordnet])
    figure = f"{loaded[0] / plain[0] - 1:+.0%} ({loaded[0]:.1f} s, {plain[0]:.1f} s)"
    report("score STS-B dev, WordNet and its meanings add", figure, "<= 15%")


def order(arguments):
    score = ["score", arguments.data / "paws-wiki" / "dev.tsv", "--method"]
    command("compare", *TEXTS, "--method", "order")
    ours, cosine = fastest([*score, "order"], [*score, "cosine"], repeats=1)
    figure = f"{ours[0] / cosine[0]:.2f}x ({ours[0]:.1f} s, {cosine[0]:.1f} s), {ours[2]:.0f} MB"
    report("score 8,000 PAWS pairs, order over cosine", figure, "<= 1.3x, < 1,500 MB")


def scaling(arguments):
    texts = [" ".join(text.split()[:12]) for text in fed_sentences(arguments.data, 40_000)]
    with tempfile.TemporaryDirectory() as folder:
        for rows in (2_000, 20_000):
            table = Path(folder) / "pairs.tsv"
            lines = map("\t".join, zip(texts[:rows], texts[-rows:], strict=True))
            table.write_text("\n".join(["sentence1\tsentence2", *lines]), "utf-8")
            took, _, memory = command("score", table, "--no-quotes", "--method", "meaning")
            report(f"score {rows:,} rows with MiniLM", f"{took:.1f} s, {memory:.0f} MB")


def static(arguments):
    from gensim.models import KeyedVectors

    table = load_model(arguments.vectors)
    tokens = [english.WORD.findall(text) for text in fed_sentences(arguments.data, 20_000)]
    words = sorted({word for text in tokens for word in text if word in table.ranks})
    keyed = KeyedVectors(table.dimensions)
    keyed.add_vectors(words, table.take(np.array([table.ranks[word] for word in words])))
    xs, ys = tokens[::2], tokens[1::2]
    mover = Mover(keyed, "wmd")
    ours = seconds(lambda: mover.paired(xs, ys), 5)
    start = time.perf_counter()
    expected = np.array([keyed.wmdistance(x, y, norm=False) for x, y in zip(xs, ys, strict=True)])
    peer = time.perf_counter() - start
    gap = np.nanmax(np.abs(mover.paired(xs, ys) - expected))
    figure = f"{peer / ours:.1f}x ({1e6 * ours / len(xs):.1f} us a pair), differing by {gap:.1e}"
    report("paired on 10,000 token pairs against gensim", figure, ">= 25x, 1e-6")


def transformer(arguments):
    from sentence_transformers import SentenceTransformer

    from phrasemover.cli import main

    xs, ys, _ = stsb(arguments.data, "dev")
    path = str(arguments.data / "stsb" / "sts-dev.csv")
    model = SentenceTransformer(PEER_MODEL)
    peer = seconds(lambda: model.similarity_pairwise(model.encode(xs), model.encode(ys)))

    def score():
        with tempfile.TemporaryDirectory() as folder, suppress(SystemExit):
            main(["score", path, "--method", "meaning", "-o", f"{folder}/scores.csv"])

    ours = seconds(score)
    figure = f"{ours / peer:.2f}x ({ours:.2f} s, {peer:.2f} s)"
    report("score STS-B dev, time over a loaded sentence-transformers'", figure, "<= 1x")


def main():
    # A child process starts with its parent's peak memory, so the whole commands go first.
    options = parser(__doc__)
    options.add_argument("--vectors", default="en_core_web_lg", help="static English vectors")
    options.add_argument("--wordnet", default="/usr/share/wordnet")
    run_parts(options, [lexicon, order, scaling, static, transformer])


if __name__ == "__main__":
    main()
