"""Fit the weights that `check` gives the adapted judge and the coverage; write data/check.json.

    python scripts/train_check.py DATA [--lang en ja]

They are fitted on the "fit" parts of the sets, which the adapters were not trained on. Each label
weighs the same within a public set, and so do the main sets, so that one threshold serves them all.
"""

import argparse
import json
import sys
from collections import Counter
from functools import lru_cache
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
    "en": dict.fromkeys(("qags-cnn", "qags-xsum", "wice", "earnings"))
    | dict.fromkeys(("filings-en", "documents-en", "near-en", "limits-en"))
    | {"contracts": 400, "summedits": 200, "ragtruth-sentences": 200},
    "ja": {"jhars": 600} | dict.fromkeys(("filings-ja", "documents-ja", "near-ja", "limits-ja")),
}
"""The most items that are used of each set."""
SET_WEIGHTS = {"summedits": 0.5, "ragtruth-sentences": 0.5, "jhars": 4.0}
"""JHARS is the only public Japanese set, and weighs as much as our own four together."""
UNUSED = {"en": ("exchanged parties",), "ja": ("length", "spliced", "breadth")}
"""These findings do not arise, or made the fit no better in cross-validation."""
RAISING = ("entailment", "core entailment", "length", "breadth")
"""These findings may only raise the support, and the others only lower it."""
OVERLOOKING = {"entailment": 6.0, "core entailment": 6.0, "worst doubt": -4.0}
"""What a judge reports when it sees nothing wrong."""
OVERLOOKED_SHARE = 0.5
sources_of = lru_cache(maxsize=64)(Sources)


def examples(data, name, count, engine):
    """A faithful text gives each of its sentences, and an unfaithful one its least entailed.

    Each has its label and its weight. Texts that the model does not decide are left out.
    """
    items, lang = load(data, name, "fit", count), engine.lang
    labels = Counter(item.faithful for item in items)
    for item in sorted(items, key=lambda item: str(item.source)):
        sources, previous, found = sources_of(item.source), "", []
        for sentence, *_ in statements_of(text_document(item.text)):
            query = Query(engine, previous := in_context(sentence, previous))
            found.append(gathered(query, sources.candidates(query)))
        if found and all(
            not s.lacks_particulars and s.is_weighed and s.lang == lang for s in found
        ):
            rows = sorted((support.features for support in found), key=lambda f: f["entailment"])
            yield rows[0], item.faithful, SET_WEIGHTS.get(name, 1) / labels[item.faithful]


def with_overlooked(found):
    """A judge can overlook an opposed trend or exchanged parties, so each counts as if it had."""
    copies = [
        (row | OVERLOOKING, False, OVERLOOKED_SHARE * weight)
        for row, faithful, weight in found
        if not faithful and (row["opposed trend"] or row["exchanged parties"])
    ]
    return found + copies


def fit(sets, unused):
    """A logistic regression, fitted again without any finding that it gives the wrong sign."""
    rows, labels, shares = zip(*(example for part in sets for example in part), strict=True)
    names = [name for name in rows[0] if name not in unused]
    while True:
        table = np.array([[row[name] for name in names] for row in rows])
        mean, spread = table.mean(axis=0), table.std(axis=0)
        model = LogisticRegression(C=0.3).fit(
            (table - mean) / spread, labels, shares / np.mean(shares)
        )
        weights = dict(zip(names, model.coef_[0] / spread, strict=True))
        wrong = [name for name in names if weights[name] * (1 if name in RAISING else -1) < 0]
        if not wrong:
            bias = model.intercept_[0] - model.coef_[0] @ (mean / spread)
            return {name: round(float(x), 3) for name, x in ({"bias": bias} | weights).items()}
        names.remove(max(wrong, key=lambda name: abs(model.coef_[0][names.index(name)])))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--lang", nargs="+", choices=list(SETS), default=list(SETS))
    arguments = parser.parse_args()
    stored, mover = json.loads(WEIGHTS.read_text("utf-8")), Mover(precision="int8")
    for lang in arguments.lang:
        engine = mover.engines.for_language(lang)
        sets = [list(examples(arguments.data, *chosen, engine)) for chosen in SETS[lang].items()]
        stored[lang] = fit(map(with_overlooked, sets), UNUSED[lang])
        print(lang, stored[lang])
    WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
