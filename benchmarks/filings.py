"""The diff of real filings: the top of each list, seeded edits, DEMETR, and time and memory.

The rules and thresholds were chosen with --seed 0, so other seeds are held out.
"""

import argparse
import csv
import random
import re
import resource
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import common

from phrasemover import Mover, diff
from phrasemover.diffing import Diff
from phrasemover.readers import Document, read_document

PAIRS = {
    "apple-html": ("aapl-10q-2025Q2.html", "aapl-10q-2025Q3.html"),
    "apple-pdf": ("aapl-10q-2023Q2.pdf", "aapl-10q-2023Q3.pdf"),
    "contract": ("csa-1.1.md", "csa-2.0.md"),
    "tis": ("tis-2017.xbrl", "tis-2018.xbrl"),
}
# Each edit is a pattern, and what one match of it in the running text becomes.
EDITS = {
    "en": {
        "risk became fact": (r"\b(?:could|can|may) ((?:\w+ly )*(?:affect|impact))\b", r"have \1ed"),
        "negation dropped": (r"\b(does|do|did|is|are) not\b", r"\1"),
        "reversal": (r"\bincreased(?= during)", "decreased"),
        "figure": (r"(\$[\d.]+) billion", r"\1 million"),
        "qualifier dropped": (r"\b(?:material|significant) (?=adverse|impact|portion)", ""),
        "obligation": (r"\bmay(?= use| be re)", "must"),
        "disclosure added": (
            r"(?<=[a-z]{4}\. )(?=The )",
            "Two lenders ended their commitments after an audit found errors. ",
        ),
        "disclosure dropped": (r"(?<=[a-z]{4}\. )The [a-zA-Z ,]{70,200}\. (?=[A-Z])", ""),
    },
    "ja": {
        "risk became fact": ("(受け)る可能性があります", r"\1ました"),
        "negation added": ("(行って)おります(?=。)", r"\1おりません"),
        "reversal": ("増加(?=し)", "減少"),
        "figure": (r"(?<=\d)百万円(?=と)", "億円"),
        "qualifier dropped": ("重要な(?=影響|経営|課題)", ""),
        "name": ("インテック(?=[にをがとの])", "北浜電算"),
        "disclosure added": (
            "(?<=ます。)(?=また、)",
            "主要な取引先との契約は監査で誤りが見つかったため打ち切られました。",
        ),
        "disclosure dropped": ("(?<=ます。)また、[^。<>&]{40,120}。", ""),
    },
}
CONTEXT = 12


def mover_for(name: str) -> Mover:
    return Mover(lang="ja" if name.startswith("tis") else "en")


def top(arguments: argparse.Namespace) -> None:
    """Print the first 20 findings of each pair, to be read and labelled."""
    for name in arguments.pairs:
        result = diff(*(arguments.data / "filings" / file for file in PAIRS[name]), mover_for(name))
        print(f"{name}: {result.counts}, routine {result.routine_counts}")
        for rank, finding in enumerate(result.findings[:20], 1):
            lead = finding.lead
            print(f"{rank:3} {lead.distance:.2f} {lead.kind}: {'; '.join(map(str, lead.reasons))}")
            print("".join(f"      {text[:200]}\n" for text in (lead.old, lead.new) if text), end="")


def next_year(markup: str) -> str:
    """Every year in the running text moves on by one, and the type is restyled."""
    years = r"(?<=[ >])20[12]\d(?=[ ,.;)<年])|(?<=平成)\d\d"
    rolled = re.sub(years, lambda year: str(int(year[0]) + 1), markup)
    return re.sub(r"font-size: ?\d+", "font-size:11", rolled).replace("#000000", "#202020")


def with_edits(markup: str, lang: str, rng: random.Random) -> tuple[str, dict[str, str]]:
    """The edited markup, and for each edit a piece of text by which to know its sentence."""
    marks = {}
    for name, (pattern, replacement) in EDITS[lang].items():
        plain = rf"[^<>&;。]{{{CONTEXT}}}"
        whole = name.startswith("disclosure")
        found = [
            match
            for match in re.finditer(pattern, markup)
            if whole or re.fullmatch(plain, markup[match.start() - CONTEXT : match.start()])
        ]
        match = rng.choice(found)
        new = match.expand(replacement)
        before = markup[match.start() - CONTEXT : match.start()]
        marks[name] = (new or match[0]).strip() if whole else before + new
        markup = markup[: match.start()] + new + markup[match.end() :]
    return markup, marks


def seeded(arguments: argparse.Namespace) -> None:
    for lang, file in (("en", PAIRS["apple-html"][0]), ("ja", PAIRS["tis"][0])):
        if lang not in arguments.languages:
            continue
        path, mover, counts = arguments.data / "filings" / file, Mover(lang=lang), []
        for seed in range(arguments.seed, arguments.seed + arguments.rounds):
            markup, marks = with_edits(
                next_year(path.read_text("utf-8")), lang, random.Random(seed)
            )
            with tempfile.TemporaryDirectory() as folder:
                (edited := Path(folder) / file).write_text(markup, "utf-8")
                changes = diff(path, edited, mover).changes[:10]
            shown = " ".join(f"{change.old} {change.new}" for change in changes)
            missed = [name for name, mark in marks.items() if mark.strip() not in shown]
            counts.append(
                f"{len(marks) - len(missed)}" + f" (not {', '.join(missed)})" * bool(missed)
            )
        common.report(f"{file}: of 8 edits, in the top ten", "; ".join(counts), "≥ 7")


def demetr(arguments: argparse.Namespace) -> None:
    with (arguments.data / "claims" / "demetr-dev.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    mover, rng = Mover(), random.Random(arguments.seed)
    antonyms = [(row["text"], row["edit"]) for row in rows if row["kind"] == "antonym"]
    paraphrases = sorted({(row["text"], row["paraphrase"]) for row in rows})
    for name, pairs, target in (
        ("antonyms", antonyms, "≥ 95%"),
        ("paraphrases", paraphrases, "≤ 12%"),
    ):
        sample = rng.sample(pairs, min(arguments.sample, len(pairs)))
        shares = [
            sum(is_reported(diff(*pair, mover, judge=judge)) for pair in sample) / len(sample)
            for judge in (None, False)
        ]
        figure = f"{shares[0]:.1%} of {len(sample)}; {shares[1]:.1%} with no judge"
        common.report(f"DEMETR {name} reported", figure, target)


def is_reported(result: Diff) -> bool:
    return any(change.kind not in ("same", "reworded") for change in result.changes)


def repeated(document: Document, times: int) -> Document:
    """A longer document. Each copy has other words for the company, so that nothing is reused."""
    names = "Company Concern Venture Startup Insurer Builder Grocery Airline Brewery Factory"
    texts, blocks, size = [], [], len(document.text) + 1
    for copy, name in enumerate(names.split()[:times]):
        letter = "abcdefghij"[copy]

        def renamed(text: str, name: str = name, letter: str = letter) -> str:
            return text.replace("Company", name).replace(" net ", f" n{letter}t ")

        texts.append(renamed(document.text))
        blocks += [
            replace(b, text=renamed(b.text), start=b.start + copy * size, end=b.end + copy * size)
            for b in document.blocks
        ]
    return Document(document.name, "\n".join(texts), tuple(blocks))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_memory() -> str:
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"


def timing(arguments: argparse.Namespace) -> None:
    """CPU time on one thread, with the models already loaded."""
    paths = [arguments.data / "filings" / file for file in PAIRS["apple-html"]]
    mover = Mover(threads=1)
    diff("Sales rose in Asia.", "Sales fell in all of Asia.", mover)
    plain, judged = (cpu_seconds(lambda j=j: diff(*paths, mover, judge=j)) for j in (False, None))
    ratio = f"{judged:.1f} s, {judged / plain:.1f}x {plain:.1f} s with no judge"
    common.report("two 10-Qs", ratio, "≤ 5x")
    common.report("peak memory", peak_memory(), "< 2")

    words = " ".join(common.fed_sentences(arguments.data, 600))
    run_on = re.findall("[a-z]+", words.lower())[:9_000]
    old, new = " ".join(run_on), " ".join([*run_on[:4_500], "not", *run_on[4_501:]])
    whole, encoding = (
        cpu_seconds(lambda: diff(old, new, mover)),
        cpu_seconds(lambda: mover.encode([old, new])),
    )
    common.report(
        "9,000 words with no stop", f"{whole:.1f} s, {whole / encoding:.1f}x encoding", "about 1x"
    )


def growth(arguments: argparse.Namespace) -> None:
    documents = [read_document(arguments.data / "filings" / file) for file in PAIRS["apple-html"]]
    mover = Mover()
    diff("Sales rose in Asia.", "Sales fell in all of Asia.", mover)
    once, tenfold = (
        cpu_seconds(lambda n=n: diff(*(repeated(d, n) for d in documents), mover)) for n in (1, 10)
    )
    common.report("ten times the length", f"{tenfold:.1f} s, {tenfold / once:.1f}x", "about 10x")
    common.report("peak memory at that length", peak_memory())


if __name__ == "__main__":
    options = common.parser(__doc__)
    options.add_argument("--pairs", nargs="+", choices=list(PAIRS), default=list(PAIRS))
    options.add_argument("--languages", nargs="+", choices=list(EDITS), default=list(EDITS))
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--rounds", type=int, default=3, help="of seeded edits")
    options.add_argument("--sample", type=int, default=200, help="of each kind of DEMETR pair")
    common.run_parts(options, [timing, growth, seeded, demetr, top])
