"""What the built-in phrases do for idioms, literal uses and ordinary text, against having none.

idiom-sentences.tsv is model-labelled. No setting was chosen on it, but the same kind of model
wrote the lexicon. Each row has a sentence, a right paraphrase and a wrong one: for an idiom a
word-for-word echo, and for a literal use the idiom's meaning.
"""

import csv
import itertools
from pathlib import Path

import numpy as np
from common import jsts, parser, report, run_parts, stsb, table
from scipy.stats import spearmanr

from phrasemover import Lexicon, Mover

HERE = Path(__file__).parent
PAPER_PAIRS = [
    ("卵を一つのかごに盛るな", "一つの投資先に依存するな"),
    ("人が売るときに買い、人が買うときには売れ", "大衆はいつも間違える"),
    ("山高ければ谷深し", "株価の里帰り"),
    ("Don't put all your eggs in one basket", "Don't rely on a single investment"),
    ("Buy when others sell; sell when others buy", "The public is always wrong"),
    ("The higher the mountain, the deeper the valley", "Stock prices come home"),
]
ENGLISH_PROVERBS = [
    "Buy the rumor, sell the news",
    "The trend is your friend",
    "Cash is king",
    "Never marry a stock",
    "Don't fight the Fed",
    "Time is money",
    "Haste makes waste",
    "There is no free lunch",
    "Sell in May and go away",
    "A stitch in time saves nine",
    "Cut your losses and let your profits run",
    "A rising tide lifts all boats",
]


def share_right(mover, rows):
    sentences, right, wrong = zip(*rows, strict=True)
    return f"{np.mean(mover.paired(sentences, right) < mover.paired(sentences, wrong)):.0%}"


def sentences(arguments):
    with (HERE / "idiom-sentences.tsv").open(encoding="utf-8") as lines:
        rows = list(csv.reader(lines, delimiter="\t"))[1:]
    default, plain = Mover(), Mover(lexicon=False)
    for kind, lang in itertools.product(("market", "literal"), ("en", "ja")):
        chosen = [row[1:] for row in rows if row[0] == kind and row[1].isascii() == (lang == "en")]
        reader = default.engine_for([chosen[0][0]]).encoder.reader
        unknown = sum(len(reader.read(row[0])) == 1 for row in chosen)
        report(
            f"{kind}, {lang}, {len(chosen)}; the lexicon finds nothing in {unknown}",
            f"{share_right(default, chosen)}; with no lexicon {share_right(plain, chosen)}",
        )


def impli(arguments):
    rows = [list(row.values()) for row in table(arguments.data / "idioms" / "impli-dev.csv")]
    lexicons = {"none": False, "built-in": None, "with WordNet": Lexicon(arguments.wordnet)}
    shares = (f"{name} {share_right(Mover(lexicon=own), rows)}" for name, own in lexicons.items())
    report(f"IMPLI, {len(rows)}", ", ".join(shares))


def ordinary(arguments):
    """Only pairs with a phrase can change, so the judge reads only those, under both movers."""
    for lang, name, read in (("en", "STS-B dev", stsb), ("ja", "JSTS valid", jsts)):
        xs, ys, labels = read(arguments.data, name.split()[1])
        reader = Mover(lang=lang).engine.encoder.reader
        rows = [
            row
            for row in zip(xs, ys, labels, strict=True)
            if any(len(reader.read(text)) > 1 for text in row[:2])
        ]
        firsts, seconds, scores = zip(*rows, strict=True)
        with_phrases, without = (
            -100 * spearmanr(Mover(lang=lang, lexicon=lexicon).paired(firsts, seconds), scores)[0]
            for lexicon in (None, False)
        )
        report(
            f"{name}: the {len(rows)} of {len(xs):,} pairs with a phrase",
            f"Spearman {with_phrases:.1f}; with no lexicon {without:.1f}",
        )


def paper(arguments):
    japanese = (HERE.parent / "examples" / "proverbs-ja.txt").read_text("utf-8").splitlines()
    movers = Mover(), Mover(lexicon=False)
    for query, partner in PAPER_PAIRS:
        proverbs = ENGLISH_PROVERBS if query.isascii() else japanese
        rivals = [text for text in proverbs if text not in (query, partner)]
        rows = (mover.matrix([query], [partner, *rivals])[0] for mover in movers)
        ranks = [1 + int((row[1:] < row[0]).sum()) for row in rows]
        report(query, f"rank {ranks[0]} of {len(rivals) + 1}; with no lexicon {ranks[1]}")


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--wordnet", default="/usr/share/wordnet")
    run_parts(options, [sentences, impli, ordinary, paper])
