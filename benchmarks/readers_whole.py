"""Whether the readers keep what independent ones see, and give figures their rows and columns.

Needs Chromium with Playwright, pandoc and pdftotext. The browser may make no request.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
import time
import unicodedata
import warnings
import zipfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

from common import report
from lxml import etree

from phrasemover.readers import Cell, Document, Fact, Row, read_document

_STATEMENT = re.compile(r"(?i)(?:condensed )?consolidated (?:statements? of|balance sheets?)")
_MONTHS = {3: "three", 6: "six", 9: "nine", 12: "year|twelve"}
# How a statement of equity heads the column of each member.
_EQUITY = {
    "": "total (stockholders. )?equity",
    "Parent": "total stockholders",
    "CommonStock": "common stock",
    "AdditionalPaidInCapital": "paid-in",
    "CommonStockIncludingAdditionalPaidInCapital": "paid-in",
    "TreasuryStockCommon": "treasury",
    "AccumulatedOtherComprehensiveIncome": "other comprehensive",
    "RetainedEarnings": "retained|accumulated deficit",
    "NoncontrollingInterest": "noncontrolling",
}


def _read(path: Path) -> Document:
    with warnings.catch_warnings(action="ignore"):
        return read_document(path)


def _words(text: str) -> Counter[str]:
    """Runs of Latin letters, runs of digits, and single Japanese characters."""
    return Counter(re.findall(r"[a-z]+|\d+|[^\W_]", unicodedata.normalize("NFKC", text).lower()))


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def _seen(path: Path, shown) -> tuple[str, Counter[str]] | None:
    """The independent reader of a file, and its words. `shown` gives the text of a web page."""
    if path.suffix == ".pdf":
        return "pdftotext", _words(_output("pdftotext", path, "-"))
    if path.suffix in (".docx", ".md"):
        markup = _output("pandoc", "-f", "gfm" if path.suffix == ".md" else "docx", path)
        return "pandoc", _words(shown(markup))
    if path.suffix == ".html":
        return "Chromium", _words(shown(path.read_text("utf-8")))
    if path.suffix == ".xbrl":  # Blocks repeat one another, so a word counts as in its fullest.
        blocks = [e.text or "" for e in etree.parse(path).iter("{*}*") if "TextBlock" in e.tag]
        words: Counter[str] = Counter()
        for block in blocks:
            words |= _words(shown(block))
        return "Chromium", words
    if path.suffix == ".txt":
        parts = re.findall(r"(?s)<TYPE>(?:8-K|EX-\d\d\.).*?<TEXT>(.*?)</TEXT>", path.read_text())
        return "Chromium", _words(" ".join(map(shown, parts)))
    if path.suffix == ".zip":
        archive = zipfile.ZipFile(path)
        pages = [archive.read(name).decode() for name in archive.namelist() if ".htm" in name]
        return ("Chromium", _words(" ".join(map(shown, pages)))) if pages else None
    return None


def words(arguments: argparse.Namespace) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        page.route("**/*", lambda route: route.abort())

        def shown(markup: str) -> str:
            page.set_content(markup, timeout=0)
            return page.evaluate("document.body.innerText")

        for path in sorted((arguments.data / "filings").rglob("*.*")):
            if seen := _seen(path, shown):
                reader, expected = seen
                lost = expected - _words(_read(path).text)
                kept = f"{1 - lost.total() / expected.total():.2%} of {expected.total():,}"
                report(f"words of {reader} kept: {path.name}", kept, "99.8%")
                if arguments.show:
                    print("   ", lost.most_common(25))


def _is_in_its_column(fact: Fact, cell: Cell, row: Row, column: list[Fact]) -> bool:
    """Whether the heading names the fact's period or, in a statement of equity, its member."""
    heading = " ".join(cell.heading).lower()
    if re.search("equity|stock|comprehensive|interest|capital|earnings|deficit", heading):
        members = [name.split(":")[-1].removesuffix("Member") for name in fact.members]
        member = next((name for name in members if name in _EQUITY), "")
        if re.search(
            ":Redeemable|TemporaryEquity|IncomeLossAttributableToRedeemable", fact.concept
        ):
            return "redeemable" in heading
        return re.search(_EQUITY[member], heading) is not None
    if fact.start is None:  # An opening balance stands under the period that follows it.
        opened = [other for other in column if other.start == fact.end + timedelta(1)]
        fact = opened[0] if opened and "beginning" in row.label.lower() else fact
    length = _MONTHS[round((fact.end - fact.start).days / 30.4)] if fact.start else ""
    day = f"{fact.end:%B} {fact.end.day}".lower()
    return str(fact.end.year) in heading and day in heading and bool(re.search(length, heading))


def _tagged_rows(markup: bytes) -> dict[str, set[str]]:
    """By concept: how the rows that hold it begin, according to lxml."""
    labels: dict[str, set[str]] = {}
    for element in etree.fromstring(markup).iter("{*}nonFraction"):
        for row in element.iterancestors("{*}tr"):
            label = next(filter(None, ("".join("".join(c.itertext()).split()) for c in row)))
            labels.setdefault(element.get("name"), set()).add(label.rstrip(":"))
    return labels


def tables(arguments: argparse.Namespace) -> None:
    """Rows and columns come from a copy without its tags, and the truth from the tagged file."""
    for path in sorted((arguments.data / "filings").glob("*.html")):
        markup = path.read_bytes()
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, path.name)
            copy.write_bytes(re.sub(rb"</?ix:nonFraction[^>]*>", b"", markup))
            tagged, bare = _read(path), _read(copy)
        labels = _tagged_rows(markup)
        wrong, scaled, count = [], 0, 0
        for table in tagged.tables:
            above = tagged.blocks[max(0, table.rows[0] - 4) : table.rows[0]]
            if not any(_STATEMENT.match(block.text) and not block.row for block in above):
                continue
            figures = [
                (cell.fact, untagged, bare.blocks[position].row)
                for position in table.rows
                for cell, untagged in zip(
                    tagged.blocks[position].row.cells, bare.blocks[position].row.cells, strict=True
                )
                if cell.fact and not re.search("[a-z]{3}", cell.text)
            ]
            for fact, cell, row in figures:
                column = [other for other, beside, _ in figures if beside.column == cell.column]
                in_row = "".join(row.label.split()) in labels[fact.concept]
                if not (in_row and _is_in_its_column(fact, cell, row, column)):
                    wrong.append(f"{row.describe(cell)}: {fact}")
                scaled += cell.scale == fact.scale or not fact.value
            count += len(figures)
        figure = f"{1 - len(wrong) / count:.1%} of {count}; scale {scaled / count:.1%}"
        report(f"figures in the right row and column: {path.name}", figure, "98%")
        if arguments.show:
            print(*(f"    {line[:330]}" for line in wrong[:8]), sep="\n")


def growth(arguments: argparse.Namespace) -> None:
    """The time for a file's content ten times over, against the time for it once."""
    filings = arguments.data / "filings"
    minutes = (arguments.data / "fomc-minutes" / "20240131.txt").read_text("utf-8")
    submission = (filings / "edgar" / "0001011438-98-000429.txt").read_text("utf-8")
    texts = {
        "filing.html": (filings / "aapl-10q-2025Q3.html").read_text("utf-8"),
        "agreement.md": (filings / "csa-2.0.md").read_text("utf-8"),
        "minutes.txt": minutes.replace(". ", ".\n\n"),
        "submission.txt": submission,
        "spans.html": '<span style="padding-left:2px">word </span>' * 5_000,
        "rules.html": "".join(f"<style>p{{top:{i}px}}</style><p id=a{i}>Up." for i in range(1_000)),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            times = []
            for copies in (1, 1, 10):
                (path := Path(folder, name)).write_text(text * copies, "utf-8")
                start = time.process_time()
                _read(path)
                times.append(time.process_time() - start)
            report(
                f"ten times {name}", f"{times[2] / times[1]:.1f} times as long ({times[2]:.2f} s)"
            )
