"""EDINET's CSV: a row for each fact, in which a section is one line without any markup."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.sax.saxutils import unescape

from phrasemover.errors import PhrasemoverError
from phrasemover.readers.cover import STATED_NAMES
from phrasemover.readers.drafts import Draft, Reading
from phrasemover.readers.facts import number
from phrasemover.readers.rows import Fact
from phrasemover.readers.run_on import AMOUNT, TITLE, split_line
from phrasemover.readers.xbrl import Figure, Nesting, figure_tables, printed_forms, spaced
from phrasemover.readers.xml import local_name
from phrasemover.text.characters import tidy

_HEADER = re.compile(r"(?im)^.*要素ID.*$")
_COLUMNS = ("要素ID", "項目名", "コンテキストID", "相対年度", "連結・個別", "単位", "値")
_LOOK_AHEAD = 40
_STATEMENT = re.compile(r":(?:Consolidated)?(?:BalanceSheet|StatementOf\w+)TextBlock")
_LAST_DIGITS = re.compile(r"[0-9],[0-9]{3}(?![0-9,])")
"""Of an amount, whose first digits cannot be told from the cell before it."""


@dataclass
class _Section:
    text: str
    drafts: list[Draft]
    concept: str = ""
    figures: list[Figure] = field(default_factory=list)


def read_edinet_csv(text: str, name: str, reading: Reading) -> list[Draft]:
    """The sections in order, each followed by a table of the tagged figures that it prints."""
    sections, figures, nesting = [_Section("", [])], [], Nesting()
    for concept, label, context, year, scope, unit, value in _records(text, name):
        if local_name(concept) in STATED_NAMES:
            reading.stated.setdefault(local_name(concept), value)
        label = label.removesuffix("[テキストブロック]").strip() or spaced(concept)
        amount, is_block = number(value), concept.endswith("TextBlock")
        if value.strip() in ("", "－") or (amount is None and nesting.repeats(value, is_block)):
            continue
        if is_block:
            value = unescape(value)  # the tags are gone, but "M&amp;A" is left
            sections.append(
                _Section(value, _section(value, label.removesuffix(" Text Block")), concept)
            )
        elif "。" in value:
            sections[-1].drafts += split_line(value)
        else:
            members = [re.sub(r".*\d{5}-\d{3}", "", part) for part in context.split("_")[1:]]
            members = [m for m in members if m.endswith("Member")]
            scope = "個別" if "NonConsolidatedMember" in members else scope.replace("その他", "")
            parts = (spaced(member) for member in members if member != "NonConsolidatedMember")
            row = " › ".join(filter(None, (scope, *parts, label)))
            row += f"（{unit}）" if unit.strip("－") else ""
            fact = Fact(concept, amount, unit=unit.strip("－"), members=tuple(members))
            shown = (
                f"{amount:,}".replace("-", "△") if amount is not None and unit != "－" else value
            )
            figures.append(Figure(row, year, tidy(shown), fact))
    _place(figures, sections)
    tagged = {form[-5:] for *_, fact in figures for form in printed_forms(fact.value)}
    for section in sections:
        if _STATEMENT.search(section.concept) and len(section.figures) > _LOOK_AHEAD // 2:
            # The table of tagged figures replaces as much of the run-on text as it accounts for.
            section.drafts[1:] = [
                draft
                for draft in section.drafts[1:]
                if "。" in draft.text or not tagged.issuperset(_LAST_DIGITS.findall(draft.text))
            ]
    if any(draft.row for section in sections for draft in section.drafts):
        reading.omit(
            "EDINET's CSV runs the cells of its tables together, so only the tagged figures have "
            "their columns: the XBRL download has the tables whole"
        )
    return [draft for section in sections for draft in _with_figures(section)]


def _with_figures(section: _Section) -> list[Draft]:
    """The table of tagged figures stands after the row that prints most of them, or else last."""
    facts = (figure.fact for figure in section.figures)
    tagged = {form for fact in facts for form in printed_forms(fact.value) if "," in form}
    counts = [len(tagged.intersection(draft.cells)) for draft in section.drafts]
    end = counts.index(max(counts)) if any(counts) else len(counts)
    while end < len(counts) and section.drafts[end].row:
        end += 1
    return [*section.drafts[:end], *figure_tables(section.figures), *section.drafts[end:]]


def _records(text: str, name: str) -> Iterator[list[str]]:
    csv.field_size_limit(min(sys.maxsize, 2**31 - 1))
    found = _HEADER.search(text)
    if not found:
        raise PhrasemoverError(f"{name} lacks the header of EDINET's CSV")
    rows = csv.reader(
        io.StringIO(text[found.start() :], newline=""), delimiter=max("\t,;", key=found[0].count)
    )
    header = [cell.strip().upper() for cell in next(rows)]
    if "値" not in header:
        raise PhrasemoverError(f"{name} is EDINET's CSV without its column of values, 値")
    for row in rows:
        if not "".join(row).strip():
            continue
        if len(row) <= header.index("値") or any(row[len(header) :]):
            raise PhrasemoverError(
                f"{name}: line {rows.line_num} has {len(row)} cells, not {len(header)}"
            )
        cells = dict(zip(header, row, strict=False))
        yield [cells.get(column, "").strip() for column in _COLUMNS]


def _place(figures: list[Figure], sections: list[_Section]) -> None:
    """Put each figure in the section that prints it and most of those that follow it.

    The file lists the figures apart from the sections, but each table's together.
    """
    printing: dict[str, set[int]] = {}
    for position, section in enumerate(sections):
        for amount in re.findall(AMOUNT, section.text):
            printing.setdefault(amount.lstrip("△▲"), set()).add(position)
    values = (figure.fact.value for figure in figures)
    places = [
        {i for form in printed_forms(value) if len(form) > 4 for i in printing.get(form, ())}
        for value in values
    ]
    current = 0
    for position, figure in enumerate(figures):
        if figure.fact.concept.endswith(("DEI", "CoverPage")):
            sections[0].figures.append(figure)
            continue
        if places[position] and current not in places[position]:
            votes = Counter(i for found in places[position : position + _LOOK_AHEAD] for i in found)
            best = max(places[position], key=lambda i: (votes[i], i > current, -i))
            current = best if votes[best] > votes[current] else current
        sections[current].figures.append(figure)


def _section(text: str, label: str) -> list[Draft]:
    """A section that does not begin with its title is headed by the label of its row."""
    drafts = split_line(text)
    first = drafts[0].text if drafts else ""
    if not first.endswith("】") and not TITLE.fullmatch(first):
        drafts.insert(0, Draft(f"【{label}】"))
    drafts[0].restarts = True  # The headings above it are not in the file.
    return drafts
