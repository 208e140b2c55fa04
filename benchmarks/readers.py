"""What the readers keep (see readers_whole.py), and whether typesetting changes what they read.

Needs reportlab, with pyphen to hyphenate, Chromium with Playwright, pandoc and pdftotext.
"""

import argparse
import html
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

import pypdfium2
from common import parser, report, run_parts
from readers_whole import growth, tables, words

from phrasemover.diffing.version import wording
from phrasemover.readers import Document, read_document
from phrasemover.readers.sentences import document_sentences

_FOOTER = (
    '<div style="font-size:8px;margin:auto">Annual Report | <span class=pageNumber></span></div>'
)
_LAYOUTS = {
    "A4": ("A4", ""),
    "A5, justified": ("A5", "text-align:justify"),
    "Letter, two columns": ("Letter", "columns:2;column-gap:2em"),
    "A4, three columns, justified": ("A4", "columns:3;text-align:justify;font-size:9pt"),
}


def prose(document: Document) -> list[str]:
    """The sentences of paragraphs and list items, without their numbers, as `diff` keys them."""
    keys = []
    for sentence in document_sentences(document):
        block = document.blocks[sentence.block]
        if block.kind in ("paragraph", "list item"):
            numbered = sentence.start == block.start
            keys.append(wording(sentence.text[len(block.label or "") if numbered else 0 :].strip()))
    return keys


def agreement(work: str, expected: list[str], path: Path, target: str, show: bool) -> None:
    missing = Counter(expected) - Counter(prose(read_document(path)))
    report(work, f"{1 - missing.total() / len(expected):.1%} of {len(expected):,}", target)
    if show:
        print(*(f"    {key[:200]}" for key in missing), sep="\n")


def _texts(data: Path) -> dict[str, list[tuple[str, str]]]:
    """Headings and paragraphs, each with its HTML tag."""
    sources = {
        "10-Q": data / "filings" / "aapl-10q-2025Q3.html",
        "Japanese": data / "filings" / "tis-2018.xbrl",
    }
    texts = {}
    for name, path in sources.items():
        blocks = [
            ("h3" if block.kind == "heading" else "p", html.escape(" ".join(block.text.split())))
            for block in read_document(path).blocks
            if block.kind == "heading" or (block.kind == "paragraph" and block.text[-1] in ".。")
        ]
        texts[name] = blocks[:400]
    minutes = read_document(data / "fomc-minutes" / "20240131.txt")
    sentences = [html.escape(sentence.text) for sentence in document_sentences(minutes)]
    texts["minutes"] = [("p", " ".join(sentences[at : at + 5])) for at in range(0, 200, 5)]
    return texts


def _with_reportlab(
    blocks: list[tuple[str, str]], path: Path, columns: int, japanese: bool
) -> None:
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase import cidfonts, pdfmetrics
    from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    font = {"fontName": "HeiseiMin-W3", "wordWrap": "CJK"} if japanese else {}
    styles = {
        "p": ParagraphStyle(
            "p", spaceAfter=6, hyphenationLang=None if japanese else "en_US", **font
        ),
        "h3": ParagraphStyle("h3", fontSize=13, leading=16, spaceAfter=6, **font),
    }
    frames = [Frame(50 + 495 / columns * at, 60, 495 / columns, 720) for at in range(columns)]

    def furniture(canvas, document):
        canvas.drawString(56, 800, "Annual Report")
        canvas.drawCentredString(297, 35, str(document.page))

    template = PageTemplate(frames=frames, onPage=furniture)
    story = [Paragraph(text, styles[tag]) for tag, text in blocks]
    BaseDocTemplate(str(path), pageTemplates=[template]).build(story)


def layouts(arguments: argparse.Namespace) -> None:
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = arguments.keep or Path(temporary)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/*", lambda route: route.abort())
        for name, blocks in _texts(arguments.data).items():
            body = "".join(f"<{tag}>{text}</{tag}>" for tag, text in blocks)
            (source := folder / f"{name}.html").write_text(body, "utf-8")
            printed = {}
            for layout, (paper, css) in _LAYOUTS.items():
                printed[f"Chromium, {layout}"] = path = folder / f"{name} {layout}.pdf"
                page.set_content(f'<!doctype html><div style="{css}">{body}')
                margin = dict.fromkeys(("top", "bottom", "left", "right"), "2cm")
                page.pdf(
                    path=path,
                    format=paper,
                    margin=margin,
                    display_header_footer=True,
                    footer_template=_FOOTER,
                )
            for columns in (1, 2):
                printed[f"reportlab, {columns} column(s)"] = path = folder / f"{name} {columns}.pdf"
                _with_reportlab(blocks, path, columns, name == "Japanese")
            expected = prose(read_document(source))
            for layout, path in printed.items():
                agreement(f"{name}: {layout}", expected, path, "98%", arguments.show)


def report_formats(arguments: argparse.Namespace) -> None:
    filings = arguments.data / "filings"
    sentences = [key for key in prose(read_document(filings / "tis-2017.xbrl")) if "。" in key]
    work = "prose sentences of tis-2017.xbrl found in its PDF"
    agreement(work, sentences, filings / "tis-2017.pdf", "95%", arguments.show)


def speed(arguments: argparse.Namespace) -> None:
    for path in sorted((arguments.data / "filings").glob("*.pdf")):
        start = time.process_time()
        pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]
        middle = time.process_time()
        read_document(path)
        ours = time.process_time() - middle
        figure = f"{ours:.2f} s, {ours / (middle - start):.1f} times PDFium's bare text"
        report(f"reading {path.name}, {len(pages)} pages", figure)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--show", action="store_true", help="list what differs")
    options.add_argument("--keep", type=Path, help="a folder to keep the printed files in")
    run_parts(options, [words, tables, growth, layouts, report_formats, speed])
