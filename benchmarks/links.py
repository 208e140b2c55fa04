"""How well `links` agree with people's word links, and how often `edits` finds a known edit."""

import csv
import random
from difflib import SequenceMatcher

import numpy as np
from common import parser, report, run_parts

from phrasemover import Mover


def tokens_of(text, span):
    """The positions of the space-separated tokens that a span touches."""
    return range(text.count(" ", 0, span.start), text.count(" ", 0, span.end - 1) + 1)


def counts(row, pairs):
    """Right, found and wanted links of one pair of texts, punctuation aside."""
    words = [[any(map(str.isalnum, token)) for token in row[f].split(" ")] for f in (1, 3)]
    found = {
        (i, j)
        for pair in pairs
        for i in tokens_of(row[1], pair.source)
        for j in tokens_of(row[3], pair.target)
    }
    sure = {tuple(map(int, link.split("-"))) for link in row[7].split()}
    found, sure = ({(i, j) for i, j in own if words[0][i] and words[1][j]} for own in (found, sure))
    return len(found & sure), len(found), len(sure)


def f1(table):
    """With a 95% interval from resampling the pairs."""
    table = np.array(table)
    picks = np.random.default_rng(0).integers(len(table), size=(1000, len(table)))
    right, found, wanted = np.vstack([table.sum(axis=0), table[picks].sum(axis=1)]).T
    scores = 200 * right / (found + wanted)
    low, high = np.percentile(scores[1:], [2.5, 97.5])
    precision, recall = 100 * right[0] / found[0], 100 * right[0] / wanted[0]
    return f"{scores[0]:.1f} ({low:.1f} to {high:.1f}); P {precision:.1f}, R {recall:.1f}"


def links(arguments):
    mover = Mover(arguments.model, threads=arguments.threads)
    for name, target in (("mtref-dev", "84"), ("wiki-dev", "")):
        lines = (arguments.data / "alignment" / f"{name}.tsv").read_text("utf-8").splitlines()
        rows = [line.split("\t") for line in lines]
        aligned = [(row, mover.align(row[1], row[3])) for row in rows]
        report(f"{name}: F1 of flows", f1([counts(row, own.flows) for row, own in aligned]))
        report(f"{name}: F1 of links", f1([counts(row, own.links) for row, own in aligned]), target)


def one_place(text, edited):
    """The spans of the edit in both texts, if it is in one place."""
    a, b = text.split(" "), edited.split(" ")
    blocks = [op for op in SequenceMatcher(None, a, b, False).get_opcodes() if op[0] != "equal"]
    if len(blocks) != 1:
        return None
    _, i, k, j, m = blocks[0]
    return [
        (len(" ".join(words[:start])), len(" ".join(words[:stop])))
        for words, start, stop in ((a, i, k), (b, j, m))
    ]


def overlap(span, place):
    return span is not None and span.start < place[1] and place[0] < span.end


def edits(arguments):
    """Against its own text, an edit is the only difference. Against the text's paraphrase it is
    one among many, so the judge has to pick it; there only edits that add words can be checked."""
    with (arguments.data / "claims" / "demetr-dev.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    random.Random(0).shuffle(rows)
    cases = [(row, places) for row in rows if (places := one_place(row["text"], row["edit"]))]
    adding = [(row, places) for row, places in cases if places[1][0] < places[1][1]]
    for judge, label in ((None, "judge"), (False, "stage one")):
        mover = Mover(arguments.model, "claim", threads=arguments.threads, judge=judge)
        for column, sample, target in (
            ("text", cases[:200], "90%"),
            ("paraphrase", adding[:60], ""),
        ):
            hits = []
            for row, (old, new) in sample:
                first = mover.align(row[column], row["edit"]).edits[:1]
                own = column == "text"
                hits.append(
                    any(overlap(e.target, new) or (own and overlap(e.source, old)) for e in first)
                )
            work = f"{label}: first edit is right, against the {column}"
            report(work, f"{np.mean(hits):.0%} of {len(hits)}", target)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--model")
    options.add_argument("--threads", type=int)
    run_parts(options, [links, edits])
