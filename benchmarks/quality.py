"""Agreement with people: `meaning` and its parts, lexicons, and `order`, each against cosine."""

import csv

import numpy as np
from common import jsts, parser, report, run_parts, stsb

from phrasemover import Lexicon, Mover, evaluate, methods
from phrasemover.evaluation import metrics

ABLATIONS = {
    "no numbers term": methods.Meaning(numbers=0),
    "no sentence term": methods.Meaning(sentence=0),
}


def compare(name, mover, pairs, others=None):
    others = others or {}
    evaluation = evaluate(mover, *pairs, others.values())
    report(f"{name}: cosine", f"{evaluation.baseline.spearman:.2f}")
    for label, result in zip([None, *others], evaluation.results, strict=True):
        gain = result.versus_baseline["spearman"]
        low, high = gain.interval
        figure = f"{result.spearman:.2f}  {gain.value:+.2f} [{low:+.2f}, {high:+.2f}]"
        report(f"{name}: {label or result.method}", figure)


def spearman(name, mover, pairs):
    figure = metrics.agreement(mover.paired(*pairs[:2]), np.array(pairs[2]))["spearman"]
    report(name, f"{figure:.2f}")


def english(arguments):
    mover, dev = Mover(method="meaning"), stsb(arguments.data, "dev")
    compare("STS-B dev", mover, dev, {**ABLATIONS, "wrd": "wrd", "order": "order"})
    compare("STS-B test", mover, stsb(arguments.data, "test"))
    spearman("STS-B dev: meaning, fitted on its texts", mover.fit(dev[0] + dev[1]), dev)


def japanese(arguments):
    mover, valid = Mover(method="meaning", lang="ja"), jsts(arguments.data, "valid")
    merged = {"compounds merged": methods.Meaning(merge_phrases=True), "order": "order"}
    compare("JSTS valid", mover, valid, merged)
    synonyms = arguments.data / "sudachi-synonyms" / "synonyms.txt"
    with_synonyms = Mover(mover.engine.model, "meaning", "ja", lexicon=synonyms)
    spearman("JSTS valid: meaning, Sudachi synonyms", with_synonyms, valid)


def static(arguments):
    others = {**ABLATIONS, "wmd": "wmd", "wrd": "wrd", "mwmd": "mwmd"}
    compare(
        "STS-B dev, static",
        Mover(arguments.english, "meaning"),
        stsb(arguments.data, "dev"),
        others,
    )
    mover = Mover(arguments.japanese, "meaning", "ja")
    compare("JSTS valid, static", mover, jsts(arguments.data, "valid"), others)


def idioms(arguments):
    with (arguments.data / "idioms" / "astitch-dev.csv").open(encoding="utf-8") as lines:
        rows = [
            row for row in csv.DictReader(lines) if "None" not in (row["correct"], row["incorrect"])
        ]
    idiom, right, wrong = (
        [row[key] for row in rows] for key in ("sent_idiom", "correct", "incorrect")
    )
    wordnet = Lexicon(arguments.wordnet)
    movers = {
        "cosine": Mover(method="cosine"),
        "meaning, no lexicon": Mover(method="meaning"),
        "WordNet phrases merged, no meanings": Mover(
            method=methods.Meaning(merge_phrases=True), lexicon=Lexicon(list(wordnet))
        ),
        "WordNet with meanings": Mover(method="meaning", lexicon=wordnet),
    }
    for name, mover in movers.items():
        closer = mover.paired(idiom, right) < mover.paired(idiom, wrong)
        report(f"astitch, {len(rows)} cases: {name}", f"{closer.mean():.1%}")
        spearman(f"STS-B dev: {name}", mover, stsb(arguments.data, "dev"))


def main():
    options = parser(__doc__)
    options.add_argument("--english", default="en_core_web_lg", help="static English vectors")
    options.add_argument("--japanese", default="ja_ginza", help="static Japanese vectors")
    options.add_argument("--wordnet", default="/usr/share/wordnet")
    run_parts(options, [english, japanese, static, idioms])


if __name__ == "__main__":
    main()
