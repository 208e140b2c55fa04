"""How fast the page of a diff opens, and whether its redline gives back both documents.

    python benchmarks/pages.py OLD NEW

Needs chromium and pandoc on PATH. The diff is made without a judge, which changes no text.
"""

import argparse
import html
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from phrasemover import diff
from phrasemover.readers import Document


def opening_seconds(page: str) -> float:
    """The processor time of the browser's renderer, up to the second frame."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "diff.html")
        file.write_text(page, "utf-8")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-component-update"],
        )
        tab = browser.new_page()
        session = tab.context.new_cdp_session(tab)
        session.send("Performance.enable")
        tab.goto(file.as_uri(), timeout=0)
        tab.evaluate("new Promise(f => requestAnimationFrame(() => requestAnimationFrame(f)))")
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def agreement(redline: bytes, changes: str, document: Document) -> str:
    """Compares pandoc's text, once the changes are accepted or rejected, without white space."""
    command = ["pandoc", "-f", "docx", "-t", "html", "--wrap=none", f"--track-changes={changes}"]
    page = subprocess.run(command, input=redline, capture_output=True, check=True).stdout.decode()
    body = (block for block in document.blocks if block.kind not in ("furniture", "link"))
    texts = [text for block in body for text in block.cells or [block.text]]
    found, wanted = (
        re.sub(r"[\s…]", "", text)  # In a row, an ellipsis stands for a cell of whole sentences.
        for text in (html.unescape(re.sub("(?s)<.*?>", "", page)), "".join(texts))
    )
    if found == wanted:
        return f"all {len(wanted):,} characters, in order"
    if Counter(found) == Counter(wanted):
        return f"all {len(wanted):,} characters, some in another order"
    return f"another text, of {len(found):,} characters against {len(wanted):,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs=2)
    result = diff(*parser.parse_args().files, judge=False)
    page, redline = result.to_html(), result.to_docx()
    print(f"page: {len(page.encode()) / 1e6:.1f} MB, opens in {opening_seconds(page):.2f} s")
    for changes, document in zip(("reject", "accept"), result.documents, strict=True):
        print(f"{changes}: {agreement(redline, changes, document)}")


if __name__ == "__main__":
    main()
