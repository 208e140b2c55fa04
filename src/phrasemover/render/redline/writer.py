"""The Word file itself: the tracked text, and a comment for each finding."""

import datetime
import io
import re
import zipfile
from functools import cache
from itertools import count
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from phrasemover.io.controls import escape
from phrasemover.readers import Block
from phrasemover.render import summaries
from phrasemover.render.redline.tracking import OUTSIDE, Cell, Row, Run, Table, Tracker
from phrasemover.render.translation import translate
from phrasemover.results.diff import Diff, Passage
from phrasemover.text.characters import width

_PARTS = {
    "[Content_Types].xml": "content_types.xml",
    "_rels/.rels": "package_relations.xml",
    "word/_rels/document.xml.rels": "document_relations.xml",
    **{
        f"word/{name}.xml": f"{name}.xml" for name in ("document", "comments", "styles", "settings")
    },
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT_WIDTH = 9_600  # in twentieths of a point; fits both A4 and Letter
_DEEPEST_HEADING, _DEEPEST_INDENT = 9, 4
_NARROWEST_COLUMN, _WIDEST_COLUMN = 6, 40  # characters; the columns share the width in proportion


def redline_file(diff: Diff) -> bytes:
    """A .docx file. Rejecting its changes gives the old text, and accepting them the new."""
    comments = _comments(diff)
    values = {
        "body": Tracker(diff, [(side, place) for side, place, _ in comments]).body(),
        "comments": [lines for _, _, lines in comments],
        "lang": diff.lang,
        "next_id": count(len(comments)).__next__,
        "now": datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "style": _style,
        "cell_style": _cell_style,
        "widths": _widths,
    }
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for part, template in _PARTS.items():
            xml = _environment().get_template(template).render(values)
            package.writestr(part, _NOT_XML.sub(escape, xml))
    return stream.getvalue()


@cache
def _environment() -> Environment:
    loader = PackageLoader("phrasemover.render.redline")
    options: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    return Environment(loader=loader, undefined=StrictUndefined, **options)


def _comments(diff: Diff) -> list[tuple[int, Passage, list[str]]]:
    """Each comment's document (0 for the old, 1 for the new), its passage and its lines."""
    noted = []
    for rank, item in enumerate(diff.items, 1):
        title = translate(diff.lang, "Rank {} of {}", rank, len(diff.items))
        subject = summaries.item_title(item, diff.lang)
        for finding in item.findings:
            lines = [f"{title}: {', '.join(summaries.finding_labels(finding, diff.lang))}", subject]
            lines += summaries.explanation(finding, diff.lang)
            for change in (c for c in finding.changes if c.place.block in OUTSIDE):
                wording = f"{change.old or '—'} → {change.new or '—'}"
                lines.append(translate(diff.lang, "In a header, footer or link: {}", wording))
            noted.append((finding.changes[0] if finding.whole else finding.lead, lines))
    first = next((c for c in diff.in_order if c.place.block not in OUTSIDE), None)
    if first and (notes := summaries.notices(diff)):
        noted.append((first, [translate(diff.lang, "About this comparison"), *notes]))
    return [(int(bool(c.new_place)), c.place, list(filter(None, lines))) for c, lines in noted]


def _style(block: Block | None) -> str:
    if block is None:
        return "Normal"
    if block.kind == "heading":
        return f"Heading{min(max(len(block.section), 1), _DEEPEST_HEADING)}"
    depth = (block.clause or "").count("(") or int(block.kind == "list item")
    if depth:
        return f"Indent{min(depth, _DEEPEST_INDENT)}"
    return "Lead" if block.caption else "Normal"


def _cell_style(row: Row, cell: Cell) -> str:
    if row.role == "header":
        return "CellHeading"
    text = _text(cell)
    return "CellFigure" if sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)) else "Cell"


def _widths(table: Table) -> list[int]:
    needs = [_NARROWEST_COLUMN] * table.columns
    for row in table.rows:
        column = 0
        for cell in row.cells:
            if cell.span == 1 and row.role == "data":
                needs[column] = max(needs[column], min(width(_text(cell)) + 3, _WIDEST_COLUMN))
            column += cell.span
    return [_TEXT_WIDTH * need // sum(needs) for need in needs]


def _text(cell: Cell) -> str:
    return "".join(run.text for p in cell.paragraphs for run in p.runs if isinstance(run, Run))
