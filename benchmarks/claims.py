"""Whether `claim` measures the claim: graded sets, triples and idioms, stage by stage.

Each figure has its 95% bootstrap interval. "judge alone" ranks by the judge's mean probability of
entailment in the two directions, with no transport and no rules.
"""

import json

import numpy as np
from common import demetr, jsick, jsts, parser, report, run_parts, seconds, stsb, table

from phrasemover import Lexicon, Mover
from phrasemover.evaluation import metrics
from phrasemover.models.judge import DEFAULT_JUDGES, load_judge


def stages(lang, lexicon=None):
    """Functions from two lists of texts to their distances."""
    meaning = Mover(lang=lang, lexicon=lexicon)
    model, judge = meaning.engine.model, load_judge(DEFAULT_JUDGES[lang])

    def judge_alone(xs, ys):
        return -judge.probabilities(xs + ys, ys + xs)[:, 0].reshape(2, -1).mean(axis=0)

    return {
        "meaning": meaning.paired,
        "stage one": Mover(model, "claim", lang, lexicon, judge=False).paired,
        "judge alone": judge_alone,
        "claim": Mover(model, "claim", lang, lexicon).paired,
    }


def graded(name, lang, pairs, every):
    xs, ys, labels = (column[::every] for column in pairs)
    labels = np.array(labels, float)
    metric = metrics.main_metric(labels)
    for stage, distances in stages(lang).items():
        found = distances(xs, ys)
        low, high = metrics.interval(metrics.bootstrap(found, labels)[metric])
        figure = metrics.agreement(found, labels)[metric]
        report(f"{name}, {len(xs)} pairs: {stage}", f"{figure:.1f} [{low:.1f}, {high:.1f}]")


def triples(name, rows, every, lexicon=None):
    """Each row is a text, what should be closer to it, what should be further, and a kind."""
    texts, right, wrong, kinds = map(list, zip(*rows[::every], strict=True))
    for stage, distances in stages("en", lexicon).items():
        won = np.less(*distances(texts * 2, right + wrong).reshape(2, -1))
        low, high = metrics.interval(
            np.random.default_rng(0).choice(won, (1_000, len(won))).mean(1)
        )
        figure = f"{won.mean():.1%} [{low:.1%}, {high:.1%}]"
        for kind in sorted(set(kinds) - {""}):
            figure += f"  {kind} {won[np.array(kinds) == kind].mean():.0%}"
        report(f"{name}, {len(won)} triples: {stage}", figure)


def english(arguments):
    graded("STS-B dev", "en", stsb(arguments.data, "dev"), arguments.every)


def held_out(arguments):
    graded("STS-B test", "en", stsb(arguments.data, "test"), arguments.every)


def japanese(arguments):
    graded("JSTS valid", "ja", jsts(arguments.data, "valid"), arguments.every)
    graded("JSICK", "ja", jsick(arguments.data, "dev"), arguments.every)


def word_order(arguments):
    """JaNLI's pairs of about equal length, which differ in order and particles alone."""
    rows = table(arguments.data / "claims" / "janli-train.csv")
    rows = [r for r in rows if abs(len(r["premise"]) - len(r["hypothesis"])) <= 2]
    rows = [rows[place] for place in np.random.default_rng(0).permutation(len(rows))[:300]]
    xs, ys = [r["premise"] for r in rows], [r["hypothesis"] for r in rows]
    labels = np.array([r["label"] == "entailment" for r in rows], float)
    graded("JaNLI (AUC)", "ja", (xs, ys, labels), arguments.every)
    order, claim = (Mover(method=name, lang="ja").paired(xs, ys) for name in ("order", "claim"))
    for name, found in (("order", order), ("claim + order", claim + order)):
        report(f"JaNLI (AUC): {name}", f"{metrics.agreement(found, labels)['auc']:.1f}")


def edits(arguments):
    rows = demetr(arguments.data, "dev")
    columns = "text", "paraphrase", "edit", "kind"
    triples("DEMETR", [[row[name] for name in columns] for row in rows], arguments.every)
    lines = (arguments.data / "claims" / "semantoneg.jsonl").read_text("utf-8").splitlines()
    rows = [
        (row["input"], row["sentences"][row["label"]], row["sentences"][other], "")
        for row in map(json.loads, lines[::20])
        for other in {0, 1, 2} - {row["label"]}
    ]
    triples("SemAntoNeg", rows, arguments.every)


def idioms(arguments):
    wordnet = Lexicon(arguments.wordnet)
    for name, columns in (
        ("impli", ("text", "paraphrase", "wrong")),
        ("astitch", ("sent_idiom", "correct", "incorrect")),
    ):
        rows = table(arguments.data / "idioms" / f"{name}-dev.csv")
        rows = [[*(row[column] for column in columns), ""] for row in rows]
        triples(f"{name}, WordNet", [row for row in rows if "None" not in row], 1, wordnet)


def speed(arguments):
    from sentence_transformers import CrossEncoder

    xs, ys, _ = stsb(arguments.data, "dev")
    meaning, first = Mover(), Mover(method="claim", judge=False)
    own, peer = (seconds(lambda m=mover: m.paired(xs, ys), 2) for mover in (first, meaning))
    report("stage one against meaning, STS-B dev", f"{own / peer:.2f}x the time", "1.2x")
    xs, ys, claim = xs[::4], ys[::4], Mover(method="claim")
    cross_encoder = CrossEncoder(DEFAULT_JUDGES["en"])
    both_ways = list(zip(xs + ys, ys + xs, strict=True))
    own = seconds(lambda: claim.paired(xs, ys), 2)
    peer = seconds(lambda: cross_encoder.predict(both_ways), 2)
    report("claim against CrossEncoder in both directions", f"{own / peer:.2f}x the time", "1x")


def main():
    options = parser(__doc__)
    options.add_argument("--every", type=int, default=1, help="use every Nth pair")
    options.add_argument("--wordnet", default="/usr/share/wordnet")
    run_parts(options, [english, held_out, japanese, word_order, edits, idioms, speed])


if __name__ == "__main__":
    main()
