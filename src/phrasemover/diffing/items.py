"""Grouping ranked findings into items: those that repeat each other, or share a subject."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from phrasemover.diffing.periods import lengths_in
from phrasemover.diffing.phrases import distinct
from phrasemover.diffing.stakes import section_sort, subject_of, sums_in
from phrasemover.diffing.subjects import Subjects
from phrasemover.diffing.version import enclosing, letters
from phrasemover.diffing.vocabulary import HEADLINE_WORD
from phrasemover.readers.sections import Headings
from phrasemover.results.diff import Change, Finding, Item, Movement, Reason

_LABEL_PHRASES = 3
_SHORT_LIST = 20
"""So few findings fit a screen, and need no grouping by their places."""
_SHORT_SECTION = 25, 0.2
"""A section of so few sentences, and so small a share of all, has one subject, such as a loan."""
_OF_ONE_SENTENCE = ("number", "direction", "negation", "opposite", "realised", "order")
"""Reasons that are news each time, since each sentence gives them another subject."""


def find_items(
    findings: Sequence[Finding], subjects: Subjects, report: Sequence[Change]
) -> Iterator[tuple[Item, set[int]]]:
    """Each item, with the ids of those of its findings that only repeat the first.

    The best finding that is still free takes all that share a key with it. `report` has the changes
    of a periodic report, in which findings also belong together by their places.
    """
    report = report if len(findings) > _SHORT_LIST else ()
    sections = _short_sections(report)
    topics = [subjects.topics(finding) for finding in findings]
    sums = [sums_in(subjects.tokens(finding.lead, 1)) for finding in findings]
    holders = defaultdict(list)
    for position, finding in enumerate(findings):
        lead, keys = finding.lead, {*_statements(finding, sums[position]), *topics[position]}
        if report and not lead.movements:  # a figure is news of its own, wherever it stands
            is_result = sums[position] and section_sort(lead) == "main"
            keys.update(_places(lead, set() if is_result else sections))
        for key in filter(None, keys):
            holders[key].append(position)
    free = set(range(len(findings)))

    def sharing(*keys: Hashable) -> set[int]:
        return free.intersection(position for key in keys for position in holders[key])

    for position, finding in ((n, f) for n, f in enumerate(findings) if n in free):
        free.remove(position)
        # A figure that is only the third of this finding may be all that a later one says.
        moved = (m for change in finding.changes for m in change.movements if m.weight)
        told = [key for movement in moved for key in _figure_keys(movement)]
        for change in finding.changes:
            told += _sum_keys(change, sums_in(subjects.tokens(change, 1)))
        repeats = sharing(*told)
        if finding.is_table:  # a sentence on another row says why that moved
            repeats = {other for other in repeats if findings[other].is_table}
        repeats |= sharing(*_statements(finding, sums[position]))
        edit = next((r for r in finding.lead.reasons if repeats & sharing(_edit_key(r))), None)
        subject = max(topics[position], key=lambda key: len(sharing(key)), default=None)
        related = set() if edit else sharing(subject, *_places(finding.lead, sections))
        heading = finding.lead.section[-1:] if related - repeats - sharing(subject) else ()
        members = [position, *sorted(repeats | related)]
        free.difference_update(members)
        uses = Counter(text for member in members for text in topics[member].values())
        label = distinct(sorted(uses, key=lambda text: (-uses[text], -len(text))))
        item = Item(tuple(findings[n] for n in members), (*heading, *label)[:_LABEL_PHRASES], edit)
        yield item, {id(findings[member]) for member in repeats}


def _short_sections(changes: Sequence[Change]) -> set[Headings]:
    prose = [change for change in changes if not change.figures and change.kind != "omitted"]
    sizes = Counter(path for change in prose for path in enclosing(change.section))
    most, share = _SHORT_SECTION
    return {path for path, size in sizes.items() if size <= min(most, share * len(prose))}


def _places(change: Change, sections: set[Headings]) -> list[Hashable]:
    """A sentence's paragraph and short section. In the main text each heading stands alone."""
    if change.figures:
        return []
    short = [path for path in enclosing(change.section) if path in sections]
    own = short[-1:] if section_sort(change) == "main" else short[:1]
    return [(bool(change.new), change.place.paragraph), *(("section", path) for path in own)]


def _statements(finding: Finding, sums: Sequence[float]) -> Iterator[Hashable]:
    """What a finding says, such that another with one of the same keys only repeats it."""
    lead, changes = finding.lead, finding.changes
    if not finding.is_table:
        sides = [(change.old or "", change.new or "") for change in changes]
        yield lead.kind, *(pair if all(pair) else letters(max(pair)) for pair in sides)
    if lead.movements and lead.reasons[0].kind in ("number", "direction"):
        yield from _figure_keys(lead.movements[0])
    if lead.new and not lead.old and lengths_in(lead.new):  # the quarter, and the year to date
        yield subject_of(lead.new)
    yield from _sum_keys(lead, sums[:1])
    edits = set(map(_edit_key, lead.reasons))
    if len(edits) == 1 and (not finding.is_table or len(changes) == 1):
        yield edits.pop()


def _sum_keys(change: Change, sums: Sequence[float]) -> Iterator[Hashable]:
    """A sum of four digits or more is seldom met by chance. A rounder one needs its measure."""
    words = HEADLINE_WORD.findall(subject_of(change.new).lower()) if change.new and sums else []
    for value in sums:
        is_precise = len(f"{value:.0f}".rstrip("0")) > 3
        yield value if is_precise else (value, words[-1]) if words else None


def _edit_key(reason: Reason) -> Hashable:
    """The same for each time that an edit recurs, or None if it is news each time."""
    words = tuple(text.casefold() for text in reason.old), tuple(t.casefold() for t in reason.new)
    return None if reason.kind in _OF_ONE_SENTENCE else words


def _figure_keys(movement: Movement) -> Iterator[Hashable]:
    """The same for a move however it is rounded. Two digits may agree by chance, so need a name."""
    values = [abs(value) for value in (movement.old_value, movement.new_value) if value]
    rough, exact = (tuple(f"{value:.{digits}e}" for value in values) for digits in (1, 2))
    if len(set(exact)) == 2:
        name = movement.measure.lower().rpartition(" › ")[2]
        yield rough, [name, *HEADLINE_WORD.findall(name)][-1]
        yield exact if any(value[3] != "0" for value in exact) else None
