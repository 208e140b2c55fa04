"""Whether the figures in a PDF's tables get the right row and column.

`sample` checks 60 figures of an Amazon 10-Q, drawn at random from pdftotext's output and
model-labelled from it. `twins` compares PDFs with the same reports as XBRL or HTML; it needs
Chromium with Playwright to print the latter.
"""

import argparse
import csv
import re
import shutil
import tempfile
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from common import parser, report, run_parts

from phrasemover.readers import read_document

_PRINTED = ("aapl-10q-2025Q2.html", "aapl-10q-2025Q3.html", "tsla-10q-2025Q2.html")


def _plain(text: str) -> str:
    """Without spaces, and without the units that one format sets in a cell of their own."""
    return re.sub(
        r"[\s$]|\((?:単位:)?(?:百万円|千?株|円|%|倍|人)\)", "", unicodedata.normalize("NFKC", text)
    ).casefold()


def _figures(path: Path) -> Iterator[tuple[int | None, str, str, str, str]]:
    """The page, text, label, label with its groups, and headings of each figure in a table."""
    for block in read_document(path).blocks:
        for cell in block.row.values if block.row else ():
            texts = cell.text, block.row.label, block.row.name, "".join(cell.heading)
            if re.fullmatch(r"\W*\d[\W\d]*", cell.text):
                yield block.page, *map(_plain, texts)


def sample(arguments: argparse.Namespace) -> None:
    """A row is right if it has the labelled words in order, and a column if it is the same."""
    found = list(_figures(arguments.data / "filings" / "amzn-10q-2022Q3.pdf"))
    with Path(__file__).with_name("pdf_table_sample.tsv").open(encoding="utf-8") as lines:
        labels = list(csv.DictReader(lines, delimiter="\t"))
    right = 0
    for label in labels:
        place = int(label["page"]), _plain(label["figure"])
        row = ".*".join(map(re.escape, _plain(label["row"]).split("...")))
        read = [(name, column) for page, text, _, name, column in found if (page, text) == place]
        if any(re.search(row, name) and column == _plain(label["column"]) for name, column in read):
            right += 1
        elif arguments.show:
            print("   ", *label.values(), read)
    report("Amazon: figures with the right row and column", f"{right} of {len(labels)}", "90%")


def _agreement(name: str, source: Path, pdf: Path, show: bool) -> None:
    read = defaultdict(list)
    for page, text, label, _, column in _figures(pdf):
        read[text].append((label, column, page))
    expected = [(t, label, column) for _, t, label, _, column in _figures(source) if column]
    missed = [want for want in expected if all(want[1:] != got[:2] for got in read[want[0]])]
    figure = f"{1 - len(missed) / len(expected):.1%} of {len(expected):,}"
    report(f"{name}: figures with the same label and headings", figure)
    for want in missed if show else ():
        print("   ", want, read[want[0]][:2])


def twins(arguments: argparse.Namespace) -> None:
    from playwright.sync_api import sync_playwright

    filings = arguments.data / "filings"
    _agreement("TIS", filings / "tis-2017.xbrl", filings / "tis-2017.pdf", arguments.show)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True, java_script_enabled=False)
        for name in _PRINTED:
            page.set_content((filings / name).read_text("utf-8"))
            margin = dict.fromkeys(("top", "bottom", "left", "right"), "1cm")
            page.pdf(path=(pdf := Path(folder) / "a.pdf"), margin=margin, print_background=True)
            _agreement(name, filings / name, pdf, arguments.show)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    options = parser(__doc__)
    options.add_argument("--show", action="store_true", help="list the figures that differ")
    run_parts(options, [sample, twins])
