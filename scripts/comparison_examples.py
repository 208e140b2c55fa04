"""The labelled pairs on which the comparison is fitted and measured."""

import csv
import json
import random
import re
import sys
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
import common
from generated_edits import CHANGED, REORDERED, SAME, Editor, Example, among_rewordings, generated

MARKS = {"=": SAME, "!": CHANGED, "~": ("opposite",), "+": ("adds",), "/": ("different",)}
INFERENCES = {
    "entailment": ("same", "drops"),
    "neutral": ("adds", "different"),
    "contradiction": ("opposite", "different"),
}
SLOT = re.compile(r"\{(.)([^|{}]*)\|([^|{}]*)\}")


def is_held_out(text: str) -> bool:
    return zlib.crc32(text.encode()) % 4 == 0


def sample(items, count):
    items = list(items)
    return random.Random(0).sample(items, min(count, len(items)))


def written(name: str, held_out: bool):
    """Each edit of a sentence alone, then among harmless ones."""
    lines = (Path(__file__).parent / "edits" / f"{name}.txt").read_text("utf-8").splitlines()
    for line in lines:
        if line.startswith("#") or is_held_out(line) != held_out:
            continue
        original, _, line = line.rpartition("\t")
        marks = {slot.start(): slot[1] for slot in SLOT.finditer(line)}
        harmless = [place for place, mark in marks.items() if mark == "="]
        choices = [[place] for place in marks]
        if original:
            choices.append([])
        elif len(harmless) > 1:
            harmful = sample(marks.keys() - harmless, 1)
            choices += [harmless, harmless[-1:] + harmful]
        for chosen in choices:
            mark = max((marks[place] for place in chosen), key=lambda m: m != "=", default="=")
            old, new = (
                SLOT.sub(lambda s, c=c: s[2 + (s.start() in c)], line) for c in ([], chosen)
            )
            yield Example(original or old, new, MARKS[mark])


def chabsa_sentences(data: Path) -> list[str]:
    reports = (json.loads(path.read_text("utf-8")) for path in sorted(data.glob("chabsa/*.json")))
    found = (row["sentence"] for report in reports for row in report["sentences"])
    return sample((text for text in found if 20 < len(text) < 90), 1_000)


def tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def arxiv(data: Path, split: str, with_format: bool = False):
    """The pairs with an edit of content or of language alone; or else those with one of format."""
    rows = json.loads((data / "revisions" / f"arxivedits-{split}.json").read_text("utf-8"))
    for row in rows.values():
        intentions = {edit["intention"] for edit in row["edits-combination-0"].values()}
        if intentions and with_format == ("Format" in intentions and "Content" not in intentions):
            allowed = CHANGED if "Content" in intentions else SAME
            yield Example(row["sentence-1"], row["sentence-2"], allowed)


def iterater(data: Path):
    """Edits for clarity or style are left out, since many of them change the claim."""
    lines = (data / "revisions" / "iterater-train.jsonl").read_text("utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if 40 < len(row["before_sent"]) < 220]
    for label, allowed, count in (("fluency", SAME, 300), ("meaning-changed", CHANGED, 150)):
        for row in sample((row for row in rows if row["labels"] == label), count):
            yield Example(row["before_sent"].strip(), row["after_sent"].strip(), allowed)


def graded(columns, count: int):
    rows = list(zip(*columns, strict=True))
    for low, high, allowed, share in (
        (4.8, 5, SAME, 1),
        (2, 3.4, CHANGED, 1),
        (0.5, 1.5, ("different",), 0.4),
    ):
        chosen = (Example(a, b, allowed) for a, b, label in rows if low <= label <= high)
        yield from sample(chosen, int(count * share))


def demetr(data: Path, split: str):
    rows = common.demetr(data, split)
    yield from dict.fromkeys(Example(row["text"], row["paraphrase"], SAME) for row in rows)
    yield from sample((Example(row["text"], row["edit"], CHANGED) for row in rows), 120)
    yield from sample((Example(row["paraphrase"], row["edit"], CHANGED) for row in rows), 250)


def semantoneg(data: Path):
    for row in sample(common.semantoneg(data, "train"), 80):
        for number, text in enumerate(row["sentences"]):
            yield Example(row["input"], text, SAME if number == row["label"] else ("opposite",))


def snli(data: Path):
    rows = tsv(data / "claims" / "counterfactual-snli" / "revised_hypothesis-train.tsv")
    for row in sample(rows, 240):
        yield Example(row["sentence1"], row["sentence2"], INFERENCES[row["gold_label"]])


def paws(data: Path, held_out: bool):
    rows = (r for r in tsv(data / "paws-wiki" / "dev.tsv") if is_held_out(r["id"]) == held_out)
    for row in sample(rows, 300):
        yield Example(
            row["sentence1"], row["sentence2"], SAME if row["label"] == "1" else REORDERED
        )


def tmup(data: Path, held_out: bool, translated: bool = False):
    for row in tsv(data / "revisions" / "tmup-dev.tsv"):
        a, b = (row[f"sentence_{side}_ja"].replace(" ", "") for side in "AB")
        if is_held_out(a) == held_out and (row["label"] == "1" or not translated):
            old = row["source_sentence_en"] if translated else a
            yield Example(old, b, SAME if row["label"] == "1" else CHANGED)


def janli(data: Path, held_out: bool):
    """Pairs of about equal length, which differ in order and particles alone."""
    rows = common.table(data / "claims" / "janli-train.csv")
    pairs = (
        Example(r["premise"], r["hypothesis"], SAME if r["label"] == "entailment" else REORDERED)
        for r in rows
        if abs(len(r["premise"]) - len(r["hypothesis"])) <= 2
    )
    return sample((pair for pair in pairs if is_held_out(pair.old) == held_out), 200)


def jsem(data: Path):
    names = {"yes": "entailment", "unknown": "neutral", "no": "contradiction"}
    rows = [r for r in tsv(data / "revisions" / "jsem.tsv") if r["premise"].count("。") == 1]
    for answer, name in names.items():
        for row in sample((row for row in rows if row["answer"] == answer), 70):
            yield Example(row["premise"], row["hypothesis"], INFERENCES[name])


def training_sets(data: Path) -> dict[str, tuple[float, float, list[Example]]]:
    """Each set with the weight of its pairs, and the false alarms that one missed change is worth.

    Loose or noisy labels weigh less. The weights were chosen on these training pairs.
    """
    fed = [text for text in common.fed_sentences(data, 2_000) if 60 < len(text) < 220]
    reports = chabsa_sentences(data)
    english = Editor(fed + common.stsb(data, "train")[0])
    japanese = Editor(reports + common.jsts(data, "train")[0][:3_000])
    requalified = (edit for text in fed + reports for edit in english.requalified(text))
    sets = {
        "written, en": (0.8, 5.5, written("en", False)),
        "written, ja": (1.0, 2.2, written("ja", False)),
        "written, translations": (1.0, 1.5, written("translations", False)),
        "written, paraphrases": (1.2, 1.0, written("paraphrases", False)),
        "generated, en": (0.3, 3.0, generated(english, fed, 250)),
        "generated, ja": (0.3, 1.5, generated(japanese, reports, 150)),
        "tenses and modals": (0.7, 4.0, sample(requalified, 150)),
        "arXivEdits": (2.0, 0.6, arxiv(data, "train")),
        "arXivEdits, format": (0.35, 1.0, arxiv(data, "train", True)),
        "IteraTeR": (0.3, 1.5, iterater(data)),
        "STS-B": (0.4, 1.5, graded(common.stsb(data, "train"), 200)),
        "JSTS": (0.4, 1.5, graded(common.jsts(data, "train"), 120)),
        "JSICK": (0.4, 1.5, graded(common.jsick(data, "train"), 120)),
        "DEMETR": (0.4, 1.5, demetr(data, "train")),
        "SemAntoNeg": (0.6, 1.0, semantoneg(data)),
        "SNLI": (0.3, 1.5, snli(data)),
        "PAWS": (0.3, 2.0, paws(data, False)),
        "TMUP": (0.3, 2.0, tmup(data, False)),
        "TMUP, translations": (0.3, 1.5, sample(tmup(data, False, True), 60)),
        "JaNLI": (0.4, 1.5, janli(data, False)),
        "JSeM": (0.3, 1.5, jsem(data)),
    }
    sets = {name: (*weights, list(examples)) for name, (*weights, examples) in sets.items()}
    for lang, editor, names in (
        ("en", english, ("STS-B", "arXivEdits", "DEMETR", "PAWS")),
        ("ja", japanese, ("JSTS", "JSICK", "TMUP")),
    ):
        paraphrases = [example for name in names for example in sets[name][2]]
        sets[f"among rewordings, {lang}"] = (0.4, 2.0, list(among_rewordings(editor, paraphrases)))
    mistaken = [example for text in reports[-300:] for example in japanese.mistaken(text)]
    renamed = [
        sample((example for text in texts for example in editor.renamed(text)), count)
        for editor, texts, count in ((english, fed, 40), (japanese, reports, 120))
    ]
    return sets | {
        "nouns that look alike": (0.4, 2.0, mistaken),
        "plurals": (0.7, 4.0, sample((e for text in fed for e in english.made_singular(text)), 30)),
        "listed terms": (0.4, 5.0, renamed[0] + renamed[1]),
    }


def rated_pairs(data: Path):
    """Pairs with people's similarity from 0 to 5. train_claim.py fits the price on even rows.

    STS-B's raters seldom met an antonym, so SemAntoNeg's choices are given ratings too.
    """
    for read, count in ((common.stsb, 3_000), (common.jsts, 1_300), (common.jsick, 600)):
        yield from sample(list(zip(*read(data, "train"), strict=True))[1::2], count)
    for row in common.semantoneg(data, "train")[150::7][:150]:
        for number, text in enumerate(row["sentences"]):
            yield row["input"], text, 4.5 if number == row["label"] else 1.5


def held_out_sets(data: Path) -> dict[str, list[Example]]:
    sets = {
        "written, en": written("en", True),
        "written, ja": written("ja", True),
        "written, translations": written("translations", True),
        "written, paraphrases": written("paraphrases", True),
        "arXivEdits": arxiv(data, "dev"),
        "arXivEdits, format": arxiv(data, "dev", True),
        "STS-B": graded(common.stsb(data, "dev"), 60),
        "DEMETR": demetr(data, "dev"),
        "PAWS": sample(paws(data, True), 100),
        "TMUP": tmup(data, True),
        "JaNLI": janli(data, True)[:80],
    }
    return {name: list(examples) for name, examples in sets.items()}
