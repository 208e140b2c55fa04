"""Whether `claim` measures the claim: graded sets and triples, stage by stage.

Each figure has its 95% bootstrap interval. "judge alone" ranks by the judge's mean probability of
entailment in the two directions, with no transport.
"""

import numpy as np
from common import demetr, jsick, jsts, parser, report, run_parts, semantoneg, stsb

from phrasemover import Mover
from phrasemover.claims.judging import Judges, Question
from phrasemover.evaluation import metrics


def stages(lang):
    """Functions from two lists of texts to their distances."""
    claim = Mover(lang=lang)

    def judge_alone(xs, ys):
        questions = [Question(x, y, lang) for x, y in zip(xs + ys, ys + xs, strict=True)]
        answers = Judges().ask(questions)
        return -np.reshape([answers[q].entailment for q in questions], (2, -1)).mean(axis=0)

    return {
        "cosine": Mover(claim.engine.model, "cosine", lang).paired,
        "stage one": Mover(claim.engine.model, lang=lang, judge=False).paired,
        "judge alone": judge_alone,
        "claim": claim.paired,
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


def triples(name, rows, every):
    """Each row is a text, what should be closer to it, what should be further, and a kind."""
    texts, right, wrong, kinds = map(list, zip(*rows[::every], strict=True))
    for stage, distances in stages("en").items():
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


def edits(arguments):
    rows = demetr(arguments.data, "dev")
    columns = "text", "paraphrase", "edit", "kind"
    triples("DEMETR", [[row[name] for name in columns] for row in rows], arguments.every)
    rows = [
        (row["input"], row["sentences"][row["label"]], row["sentences"][other], "")
        for row in semantoneg(arguments.data, "dev")[::10]
        for other in {0, 1, 2} - {row["label"]}
    ]
    triples("SemAntoNeg", rows, arguments.every)


def main():
    options = parser(__doc__)
    options.add_argument("--every", type=int, default=1, help="use every Nth pair")
    run_parts(options, [english, held_out, japanese, edits])


if __name__ == "__main__":
    main()
