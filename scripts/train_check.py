"""Fit the weights of `check` on the "fit" halves of public sets, and write data/check.json.

    python scripts/train_check.py DATA [--lang en ja]

Each set, and each label within a set, weighs the same, so that one threshold serves them all.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from phrasemover import Mover
from phrasemover.checking.context import in_context
from phrasemover.checking.coverage import Query
from phrasemover.checking.passages import statements_of
from phrasemover.checking.sources import Sources
from phrasemover.checking.verdicts import gathered
from phrasemover.readers import text_document

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "benchmarks"))
from check_sets import load  # noqa: E402

WEIGHTS = ROOT / "src" / "phrasemover" / "data" / "check.json"
SETS = {
    "en": {"qags-cnn": 100, "qags-xsum": None, "wice": 110, "earnings": None, "contracts": 130},
    "ja": {"jhars": 240},
}
"""How many items of each set are used."""
SIGNS = {"entailment": 1, "covered": 1, "worst match": 1}
"""These findings may only raise the support, and the others only lower it."""


def examples(data, name, count, engine):
    """A faithful text gives each of its sentences, and an unfaithful one its least entailed.

    Texts that the words rule out are left out, since the model is never asked about them.
    """
    for item in load(data, name, "fit", count):
        sources, previous, found = Sources(item.source), "", []
        for sentence, *_ in statements_of(text_document(item.text)):
            query = Query(engine, previous := in_context(sentence, previous))
            found.append(gathered(query, sources.candidates(query)))
        if found and not any(support.is_ruled_out for support in found):
            rows = sorted((support.features for support in found), key=lambda f: f["entailment"])
            yield rows[0], item.faithful


def fit(sets):
    """A logistic regression, fitted again without any finding that it gives the wrong sign."""
    rows = [row for examples in sets for row, _ in examples]
    labels = np.array([label for examples in sets for _, label in examples])
    shares = np.array([1 / sum(x == y for _, x in part) for part in sets for _, y in part])
    names = [name for name in rows[0] if len({row[name] for row in rows}) > 1]
    while True:
        table = np.array([[row[name] for name in names] for row in rows])
        mean, spread = table.mean(axis=0), table.std(axis=0)
        model = LogisticRegression(C=0.3).fit(
            (table - mean) / spread, labels, shares / shares.mean()
        )
        weights = dict(zip(names, model.coef_[0] / spread, strict=True))
        wrong = [name for name in names if weights[name] * SIGNS.get(name, -1) < 0]
        if not wrong:
            bias = model.intercept_[0] - model.coef_[0] @ (mean / spread)
            return {name: round(float(x), 3) for name, x in ({"bias": bias} | weights).items()}
        names.remove(wrong[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--lang", nargs="+", choices=list(SETS), default=list(SETS))
    arguments = parser.parse_args()
    stored, mover = json.loads(WEIGHTS.read_text("utf-8")), Mover(precision="int8")
    for lang in arguments.lang:
        engine = mover.engines.for_language(lang)
        sets = [list(examples(arguments.data, *chosen, engine)) for chosen in SETS[lang].items()]
        stored[lang] = fit(sets)
        print(lang, stored[lang])
    WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
