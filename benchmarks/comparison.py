"""How often the comparison hides a change, and how often it reports a rewording.

No pair here is used in fitting. "judge alone" is the default judge with the usual rule: a pair is
the same if each text entails the other with a probability over 0.5.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import parser, report

sys.path.insert(0, str(Path(__file__).parents[1] / "scripts"))
from comparison_examples import CHANGED, SAME, Example, held_out_sets, tsv

from phrasemover import Mover
from phrasemover.claims.judging import Judges, Question
from phrasemover.claims.pairs import Pair


def judge_alone(olds, news):
    questions = [Question(a, b, Pair(a, b).lang) for a, b in zip(olds, news, strict=True)]
    answers = Judges().ask(questions + [question.reversed() for question in questions])
    least = (min(answers[q].entailment, answers[q.reversed()].entailment) for q in questions)
    return ["same" if entailment > 0.5 else "changed" for entailment in least]


def own_sets(path):
    """A table of `first`, `second` and `right`, which is a relation or "not same"."""
    sets = defaultdict(list)
    for row in tsv(path):
        is_named = row["right"] != "not same"
        name = (
            f"{Pair(row['first'], row['second']).lang}, {'relations' if is_named else 'not same'}"
        )
        allowed = (row["right"],) if is_named else CHANGED
        sets[f"{path.name}, {name}"].append(Example(row["first"], row["second"], allowed))
    return sets


def share(flags):
    return f"{np.mean(flags):.0%} of {len(flags)}" if flags else "none"


def main():
    options = parser(__doc__)
    options.add_argument("--pairs", type=Path, help="also measure a table of your own")
    arguments = options.parse_args()
    sets = held_out_sets(arguments.data) | (own_sets(arguments.pairs) if arguments.pairs else {})
    ways = {
        "comparison": Mover().relations,
        "without a judge": Mover(judge=False).relations,
        "judge alone": judge_alone,
    }
    for name, examples in sets.items():
        olds, news, labels = map(list, zip(*examples, strict=True))
        for way, relations in ways.items():
            found = list(zip(relations(olds, news), labels, strict=True))
            caught = [own != "same" for own, allowed in found if "same" not in allowed]
            flagged = [own != "same" for own, allowed in found if allowed == SAME]
            figure = f"changes caught {share(caught)}; rewordings flagged {share(flagged)}"
            if way != "judge alone":
                figure += f"; relation right {share([own in ok for own, ok in found])}"
            report(f"{name}: {way}", figure)


if __name__ == "__main__":
    main()
