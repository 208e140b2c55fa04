"""The diff of real filings: the top of each list, seeded edits, folding, and time and memory.

The ranking was last tuned on pairs other than those of `MEASURED`.
"""

import argparse
import csv
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import common

from phrasemover import Mover, diff
from phrasemover.diffing.version import letters
from phrasemover.readers import Document, read_document
from phrasemover.render.summaries import headline

PAIRS = {
    "apple-html": ("aapl-10q-2025Q2.html", "aapl-10q-2025Q3.html"),
    "apple-pdf": ("aapl-10q-2023Q2.pdf", "aapl-10q-2023Q3.pdf"),
    "apple-years": ("aapl-10q-2023Q3.pdf", "aapl-10q-2025Q3.html"),
    "contract": ("csa-1.1.md", "csa-2.1.md"),
    "fund": ("ilpa-whole-fund.docx", "ilpa-deal-by-deal.docx"),
    "amazon": ("amzn-10q-2022Q3.pdf", "amzn-10q-2023Q3.pdf"),
    "tesla": ("tsla-10k-2023.pdf", "tsla-10k-2024.html"),
    "netflix": ("nflx-10k-2024.html", "nflx-10q-2025Q2.html"),
    "tis": ("tis-2017.xbrl", "tis-2018.xbrl"),
    "kyoritsu": ("edinet/kyoritsu-2020-S100IYEL.csv", "edinet/kyoritsu-2021-S100LQIO.csv"),
    "kyoritsu-2023": ("edinet/kyoritsu-2022-S100OIEC.csv", "edinet/kyoritsu-2023-S100R7CL.csv"),
    "kyoritsu-2025": ("edinet/kyoritsu-2024-S100TTWT.csv", "edinet/kyoritsu-2025-S100W29G.csv"),
    "hitachi": ("edinet/hitachi-2024-S100TP5S.csv", "edinet/hitachi-2025-S100W56G.csv"),
    "hamamatsu": ("edinet/hamamatsu-2023-S100SIVV.csv", "edinet/hamamatsu-2024-S100UZ7A.csv"),
}
MEASURED = ["netflix", "hamamatsu", "hitachi"]
LABELLED = {  # the pair and the section behind each name in labels.tsv
    "amzn": ("amazon", "Item 1A"),
    "amzn-mda": ("amazon", "Part I > Item 2"),
    "tsla": ("tesla", "Item 1A"),
    "tsla-mda": ("tesla", "Item 7"),
    "csa": ("contract", None),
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
EXAMPLES = Path(__file__).parents[1] / "examples"


def paths_of(arguments: argparse.Namespace, name: str) -> list[Path]:
    return [arguments.data / "filings" / file for file in PAIRS[name]]


def top(arguments: argparse.Namespace) -> None:
    """Print the first 20 items of each pair, to be read and labelled."""
    for name in arguments.pairs:
        result = diff(*paths_of(arguments, name))
        print(f"{name}: {result.counts}, routine {result.routine_counts}")
        for rank, item in enumerate(result.items[:20], 1):
            print(f"{rank:3} {item.lead.distance:.2f} {headline(item, result.lang)}")
            texts = filter(None, (item.lead.old, item.lead.new))
            print("".join(f"      {' '.join(text.split())[:300]}\n" for text in texts), end="")


def buried(arguments: argparse.Namespace) -> None:
    """Where the material changes stand that release 0.1.0 ranked low (model-labelled)."""
    with (arguments.data / "filings" / "labels.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    shares = []
    for label, (name, section) in LABELLED.items():
        findings = diff(*paths_of(arguments, name), section=section).findings
        texts = [{letters(c.new or "")[:70] for c in f.changes} for f in findings]
        for row in (row for row in rows if row["pair"] == label and "buried" in row["label"]):
            ranks = (n for n, text in enumerate(texts, 1) if letters(row["new"])[:70] in text)
            shares.append(next(ranks, len(texts)) / len(texts))
    reached = f"{sum(share <= 0.15 for share in shares)} of {len(shares)}"
    common.report("buried changes in the top 15% of the findings", reached, "≥ 80%")


def run_command(source: Path | None, *options: object) -> tuple[dict, float, float]:
    """The JSON of a diff by this code or by that in `source`, its processor seconds and its GB."""
    command = [sys.executable, "-c", "from phrasemover.cli import main; main()", "diff", "--json"]
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    with subprocess.Popen(
        [*command, "--threads", "1", *map(str, options)], stdout=subprocess.PIPE, env=environment
    ) as process:
        printed = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(printed), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def folding(arguments: argparse.Namespace) -> None:
    """How many of the periods and numbers that the release folded are still folded."""
    for name in ("apple-html", "apple-pdf", "contract"):
        before, after = (
            run_command(source, *paths_of(arguments, name), "--no-judge")[0]["changes"]
            for source in (arguments.release, None)
        )
        folded = [c["new"] for c in before if c["routine"] in ("period", "numbering") and c["new"]]
        reported = {
            letters(c["new"] or "") for c in after if c["kind"] != "same" and not c["routine"]
        }
        lost = [text for text in folded if letters(text) and letters(text) in reported]
        common.report(
            f"{name}: still folded", f"{len(folded) - len(lost)} of {len(folded)}", "≥ 90%"
        )
        print("".join(f"    {' '.join(text.split())[:120]}\n" for text in lost), end="")


def next_year(markup: str) -> str:
    """Every year in the text and the stated period moves on by one, and the type is restyled."""
    years = r"(?<=[ >])20[12]\d(?=[ ,.;)<年]|-\d\d-)|(?<=平成)\d\d"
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
        path, counts = arguments.data / "filings" / file, []
        for seed in range(arguments.seed, arguments.seed + arguments.rounds):
            markup, marks = with_edits(
                next_year(path.read_text("utf-8")), lang, random.Random(seed)
            )
            with tempfile.TemporaryDirectory() as folder:
                (edited := Path(folder) / file).write_text(markup, "utf-8")
                changes = diff(path, edited).changes[:10]
            shown = " ".join(f"{change.old} {change.new}" for change in changes)
            missed = [name for name, mark in marks.items() if mark.strip() not in shown]
            counts.append(
                f"{len(marks) - len(missed)}" + f" (not {', '.join(missed)})" * bool(missed)
            )
        common.report(f"{file}: of 8 edits, in the top ten", "; ".join(counts), "≥ 7")


def repeated(document: Document, times: int) -> Document:
    """A longer document. Each copy has other words for a few common ones, so nothing is reused."""
    texts, blocks, tables, size = [], [], [], len(document.text) + 1
    for copy in range(times):
        letter = "abcdefghij"[copy]
        names = {"Company": f"Compan{letter}", " net ": f" n{letter}t ", " the ": f" th{letter} "}

        def renamed(text: str, names: dict[str, str] = names) -> str:
            return re.sub("|".join(names), lambda found: names[found[0]], text)

        texts.append(renamed(document.text))
        shift, first_block, first_table = copy * size, len(blocks), len(tables)
        for block in document.blocks:
            table = None if block.table is None else block.table + first_table
            start, end = block.start + shift, block.end + shift
            blocks.append(
                replace(block, text=renamed(block.text), start=start, end=end, table=table)
            )
        for table in document.tables:
            tables.append(replace(table, rows=tuple(row + first_block for row in table.rows)))
    return replace(document, text="\n".join(texts), blocks=tuple(blocks), tables=tuple(tables))


def timing(arguments: argparse.Namespace) -> None:
    """The whole command on two whole 10-Ks. A small diff first fills the caches of kernels."""
    runs = []
    for source in (arguments.release, None):
        run_command(source, *(f"{EXAMPLES}/filing-{year}.md" for year in (2024, 2025)))
        runs.append(run_command(source, *paths_of(arguments, "tesla"))[1:])
    (before, _), (after, peak) = runs
    ratio = f"{after:.1f} s, {after / before:.2f}x the release's {before:.1f} s"
    common.report("two 10-Ks, processor time", ratio, "≤ 0.7x")
    common.report("peak memory", f"{peak:.2f} GB", "< 1.5")


def growth(arguments: argparse.Namespace) -> None:
    documents = list(map(read_document, paths_of(arguments, "apple-html")))
    mover, seconds = Mover(precision="int8", threads=1), []
    diff(*(EXAMPLES / f"filing-{year}.md" for year in (2024, 2025)), mover)
    for times in (1, 10):
        start = time.process_time()
        diff(*(repeated(document, times) for document in documents), mover)
        seconds.append(time.process_time() - start)
    ratio = f"{seconds[1]:.1f} s, {seconds[1] / seconds[0]:.1f}x"
    common.report("two 10-Qs at ten times the length", ratio, "about 10x")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    common.report("peak memory at that length", f"{peak:.2f} GB")


if __name__ == "__main__":
    options = common.parser(__doc__)
    options.add_argument("--pairs", nargs="+", choices=list(PAIRS), default=MEASURED)
    options.add_argument("--languages", nargs="+", choices=list(EDITS), default=list(EDITS))
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--rounds", type=int, default=3, help="of seeded edits")
    options.add_argument("--release", type=Path, help="the src folder of release 0.1.0")
    parts = [growth, seeded, buried, top]
    common.run_parts(options, [*parts, timing, folding], default=parts)
