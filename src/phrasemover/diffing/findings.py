"""Gathering changes into findings, new and dropped risk factors, and an outline."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import groupby

from phrasemover.diffing.version import Version, enclosing
from phrasemover.diffing.vocabulary import RISK_PROCESS, RISK_SECTION
from phrasemover.readers.sections import Headings
from phrasemover.readers.sentences import unwrap
from phrasemover.results.diff import Change, Finding, Passage, RiskFactor, Section, Whole


def find_findings(in_order: Sequence[Change], versions: Sequence[Version]) -> list[Finding]:
    """The changes of substance. A whole new or dropped passage is one finding, as is a table."""
    prose = [c for c in in_order if c.is_substantive and not c.figures]
    findings = [Finding((c,), None, c.section) for c in prose if c.old_place and c.new_place]
    for kind, side in (("added", "new_place"), ("removed", "old_place")):
        kept = [getattr(c, side) for c in in_order if c.old_place and c.new_place]
        unmatched = sorted((c for c in prose if c.kind == kind), key=lambda c: c.place.start)
        findings += _grouped(unmatched, [place for place in kept if place.block != "furniture"])
    rows = [c for c in in_order if c.figures]

    def table(side: int, place: Passage | None) -> tuple[int, int | None] | None:
        return (side, versions[side].document.blocks[place.paragraph].table) if place else None

    successors = {table(0, c.old_place): table(1, c.new_place) for c in rows if c.new_place}
    tables = defaultdict(list)
    for row in rows:
        if row.is_substantive:
            old = table(0, row.old_place)
            tables[table(1, row.new_place) or successors.get(old, old)].append(row)
    return findings + [Finding(tuple(rows), None, rows[-1].section) for rows in tables.values()]


def find_risk_factors(in_order: Sequence[Change]) -> list[RiskFactor]:
    """The titles under a heading on risks that came or went with most of their text."""
    found = []
    for kind, side in (("added", "new_place"), ("removed", "old_place")):
        placed = [(getattr(c, side), c) for c in in_order if getattr(c, side) and not c.figures]
        factors: list[list[Change]] = []
        paragraph = None
        for place, change in sorted(placed, key=lambda pair: pair[0].start):
            is_heading = place.block == "heading"
            above = place.section[:-1] if is_heading else place.section
            if place.block == "furniture" or not any(map(RISK_SECTION.search, above)):
                continue
            if is_heading or (place.caption and place.paragraph != paragraph):
                factors.append([])
            paragraph = place.paragraph
            if factors:
                factors[-1].append(change)
        for title, *text in factors:
            if text and title.kind == kind and 2 * sum(c.kind == kind for c in text) > len(text):
                found.append(RiskFactor(unwrap(title.new or title.old or "")[0], kind, title))  # type: ignore[arg-type]
    return [risk for risk in found if not (risk.change.routine or RISK_PROCESS.search(risk.title))]


def _grouped(unmatched: list[Change], kept: list[Passage]) -> list[Finding]:
    """A section or paragraph is whole if none of its sentences has a partner."""
    kept_sections = {path for place in kept for path in enclosing(place.section)}
    kept_paragraphs = {place.paragraph for place in kept}
    kept_starts = sorted(place.start for place in kept)

    def part(change: Change) -> tuple[Whole | None, Hashable]:
        for path in enclosing(change.section):
            if path not in kept_sections:
                return "section", path
        if change.place.paragraph in kept_paragraphs:
            return None, change.place.start
        return "paragraph", change.place.paragraph

    findings: list[Finding] = []
    for (whole, key), members in groupby(unmatched, part):
        changes = tuple(members)
        finding = Finding(changes, whole, key if isinstance(key, tuple) else changes[0].section)
        if findings and _continues(findings[-1], finding, kept_starts):
            finding = Finding(findings.pop().changes + changes, "passage", finding.section)
        findings.append(finding)
    return [
        f if len(f.changes) > 1 else Finding(f.changes, None, f.changes[0].section)
        for f in findings
    ]


def _continues(before: Finding, finding: Finding, kept_starts: list[int]) -> bool:
    """Whether a sentence or a paragraph belongs with what was added or removed just before it.

    A caption opens a new topic, and all that follows belongs with it. Where no caption is marked,
    a paragraph of a single sentence may be one.
    """
    last, first = before.changes[-1].place, finding.changes[0].place
    if bisect(kept_starts, last.start) != bisect(kept_starts, first.start):
        return False
    if last.paragraph == first.paragraph:
        return True
    if before.whole not in ("paragraph", "passage") or finding.whole != "paragraph":
        return False
    if first.caption or last.section != first.section:
        return False
    return before.changes[0].place.caption or len(finding.changes) > 1 or first.block == "list item"


def find_outline(in_order: Sequence[Change]) -> list[Section]:
    """A section whose heading was edited is listed once, under its new heading."""
    renamed = {
        c.old_place.section: c.new_place.section
        for c in in_order
        if c.old_place and c.new_place and c.old_place.block == c.new_place.block == "heading"
    }
    firsts: dict[Headings, int] = {}
    sentences, changes = Counter[Headings](), Counter[Headings]()
    amounts: dict[Headings, float] = defaultdict(float)
    for position, change in enumerate(in_order):
        section = change.section if change.new_place else _renamed(change.section, renamed)
        counts = change.is_substantive
        for path in enclosing(section) or [()]:
            firsts.setdefault(path, position)
            sentences[path] += 1
            changes[path] += counts
            amounts[path] += counts * change.distance
    return [
        Section(p, in_order[firsts[p]].page, firsts[p], sentences[p], changes[p], amounts[p])
        for p in sorted(firsts, key=lambda path: [firsts[outer] for outer in enclosing(path)])
    ]


def _renamed(section: Headings, renamed: dict[Headings, Headings]) -> Headings:
    for path in reversed(enclosing(section)):
        if path in renamed:
            return renamed[path] + section[len(path) :]
    return section
