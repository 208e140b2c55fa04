"""The ranked list that a reader sees, and the outline of where the changes are."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby

from phrasemover.results.diff import Change, Finding, Passage, Section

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

    def passage(change: Change) -> tuple[str, Hashable]:
        for path in _enclosing(change.section):
            if path not in kept_sections:
                return "section", path
        if change.place.paragraph in kept_paragraphs:
            return "sentence", change.place.start
        return "paragraph", change.place.paragraph

    findings = []
    for (_, key), members in groupby(unmatched, passage):
        changes = tuple(members)
        if len(changes) == 1:
            findings.append(Finding(changes, None, changes[0].section))
        elif isinstance(key, tuple):
            findings.append(Finding(changes, "section", key))
        else:
            findings.append(Finding(changes, "paragraph", changes[0].section))
    return findings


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
