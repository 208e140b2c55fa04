"""The ranked list that a reader sees, and the outline of where the changes are."""

from bisect import bisect
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby

from phrasemover.results.diff import Change, Finding, Passage, Section, Whole

Headings = tuple[str, ...]


def find_findings(in_order: Sequence[Change]) -> list[Finding]:
    """Rank the changes to the prose, with each whole added or removed passage as one finding."""
    prose = [c for c in in_order if c.kind != "same" and not c.routine and not c.figures]
    findings = [Finding((c,), None, c.section) for c in prose if c.old_place and c.new_place]
    for kind, side in (("added", "new_place"), ("removed", "old_place")):
        kept = [getattr(c, side) for c in in_order if c.old_place and c.new_place]
        unmatched = sorted((c for c in prose if c.kind == kind), key=lambda c: c.place.start)
        findings += _grouped(unmatched, [place for place in kept if place.block != "furniture"])
    positions = {id(change): position for position, change in enumerate(in_order)}
    return sorted(findings, key=lambda f: (-f.lead.distance, positions[id(f.changes[0])]))


def _grouped(unmatched: list[Change], kept: list[Passage]) -> list[Finding]:
    """A section or paragraph is whole if none of its sentences has a partner."""
    kept_sections = {path for place in kept for path in _enclosing(place.section)}
    kept_paragraphs = {place.paragraph for place in kept}
    kept_starts = sorted(place.start for place in kept)

    def part(change: Change) -> tuple[Whole | None, Hashable]:
        for path in _enclosing(change.section):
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


def _enclosing(section: Headings) -> list[Headings]:
    """The path of a section and of each one that encloses it, outermost first."""
    return [section[:depth] for depth in range(1, len(section) + 1)]


def find_outline(in_order: Sequence[Change]) -> list[Section]:
    """A section whose heading was edited is listed once, under its new heading."""
    renamed = {
        c.old_place.section: c.new_place.section
        for c in in_order
        if c.old_place and c.new_place and c.old_place.block == c.new_place.block == "heading"
    }
    firsts: dict[Headings, int] = {}
    sentences, changes = Counter[Headings](), Counter[Headings]()
    amounts: dict[Headings, float] = {}
    for position, change in enumerate(in_order):
        section = change.section if change.new_place else _renamed(change.section, renamed)
        counts = change.kind != "same" and not change.routine
        for path in _enclosing(section) or [()]:
            firsts.setdefault(path, position)
            sentences[path] += 1
            changes[path] += counts
            amounts[path] = amounts.get(path, 0.0) + counts * change.distance
    return [
        Section(p, in_order[firsts[p]].page, firsts[p], sentences[p], changes[p], amounts[p])
        for p in sorted(firsts, key=lambda path: [firsts[outer] for outer in _enclosing(path)])
    ]


def _renamed(section: Headings, renamed: dict[Headings, Headings]) -> Headings:
    for path in reversed(_enclosing(section)):
        if path in renamed:
            return renamed[path] + section[len(path) :]
    return section
