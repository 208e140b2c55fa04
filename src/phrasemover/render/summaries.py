"""Findings in a few words, for the files that are passed on: pages, redlines and screens."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from phrasemover.readers.sentences import unwrap
from phrasemover.render import labels, reasons
from phrasemover.render.translation import counted, translate
from phrasemover.results.diff import Change, Diff, Finding, Item, Reason
from phrasemover.text.characters import width

RELATIONS = {"adds": "says more", "drops": "says less", "opposite": "says the opposite"}
WITHOUT_JUDGE = "Made without a judge, the model that reads edited sentences for their meaning."
_LISTED_FIGURES, _LISTED_REASONS, _LISTED_USES = 6, 3, 20
_QUOTED, _NEIGHBOURS, _LONGEST_REASON = 120, 60, 60  # characters
_VALUES = ("number", "date", "identifier")
_REVERSALS = ("negation", "direction", "opposite")
_SIDES = ("the old document", "the new document")


def notices(diff: Diff) -> list[str]:
    """What a reader must know of how the diff was made."""
    said = [] if diff.judged else [WITHOUT_JUDGE]
    if diff.update and diff.lang != "en":  # The reason itself is in English.
        said.append("The new document updates the old one, so what it leaves out was not removed.")
    said = [translate(diff.lang, sentence) for sentence in said]
    said += filter(None, [diff.update, *_warnings(diff)])
    return [text[0].upper() + text[1:] for text in said]


def _warnings(diff: Diff) -> Iterator[str]:
    """A warning that both documents have is given once."""
    sides: dict[str, list[str]] = defaultdict(list)
    for warning in diff.warnings:
        side, found, text = warning.partition(": ")
        if found and side in _SIDES:
            sides[text].append(side)
        else:
            yield warning
    for text, names in sides.items():
        side = "both documents" if len(set(names)) > 1 else names[0]
        yield f"{translate(diff.lang, side)}: {text}"


def item_title(item: Item, lang: str) -> str:
    """The subject or the recurring edit that joins an item's findings; empty for a lone one."""
    subject = reasons.reason_in_words(item.edit, lang) if item.edit else ", ".join(item.phrases)
    return f"{subject} ({counted(lang, item.count, 'place')})" if subject and item.count > 1 else ""


def finding_labels(finding: Finding, lang: str) -> list[str]:
    """Its kind first, as in "added", "whole section of 4 sentences"."""
    lead, size = finding.lead, len(finding.changes)
    said = [translate(lang, label) for label in lead.labels]
    if finding.is_table:
        return [said[0], translate(lang, "{} of a table", counted(lang, size, "row"))]
    if finding.whole and size > 1:
        size = sum(change.place.block != "heading" for change in finding.changes)
        whole = f"whole {finding.whole} of {{}}"
        return [said[0], translate(lang, whole, counted(lang, size, "sentence"))]
    # Two values exclude each other, but a reader would not call a figure that moved the opposite.
    kinds = {reason.kind for reason in lead.reasons}
    only_values = kinds.intersection(_VALUES) and kinds.isdisjoint(_REVERSALS)
    if lead.relation in RELATIONS and not (lead.relation == "opposite" and only_values):
        said.insert(1, translate(lang, RELATIONS[lead.relation]))
    return said


def _figures(finding: Finding, lang: str) -> list[str]:
    """The figures that moved most."""
    moved = sorted((m for c in finding.changes for m in c.movements), key=lambda m: -m.weight)
    return [reasons.movement_in_words(movement, lang) for movement in moved[:_LISTED_FIGURES]]


def _other_reasons(change: Change) -> list[Reason]:
    """The leading reasons that the figures do not already give."""
    told = "number" if change.movements else None
    return [r for r in change.reasons if r.kind != told and r.old != r.new][:_LISTED_REASONS]


def telling_reasons(change: Change) -> list[Reason]:
    """Those that say more than the marked words do. "Words added", or a long one, would not."""
    return [
        reason
        for reason in _other_reasons(change)
        if reasons.reason_name(reason) != reasons.reason_name(replace(reason, kind="", step=0))
        and width("".join(reason.old + reason.new)) <= _LONGEST_REASON
    ]


def explanation(finding: Finding, lang: str) -> list[str]:
    """A line for each figure that moved, each other reason, and the uses of a changed term."""
    lead, lines = finding.lead, _figures(finding, lang)
    if not finding.whole:
        lines += [_cut(reasons.reason_in_words(reason, lang)) for reason in _other_reasons(lead)]
    for change in (change for change in finding.changes if change.term and change.uses):
        uses = list(dict.fromkeys(filter(None, map(labels.citation, change.uses))))
        listed = ", ".join(uses[:_LISTED_USES]) + (", …" if uses[_LISTED_USES:] else "")
        lines.append(f"{translate(lang, 'Defines {}, used in', change.term)} {listed}")
    return lines


def headline(item: Item, lang: str) -> str:
    """An item on one line."""
    finding = item.findings[0]
    first = finding.changes[0] if finding.whole else finding.lead
    said = "; ".join(_figures(finding, lang)[:2]) or _excerpt(first)
    title = item_title(item, lang)
    return f"{', '.join(finding_labels(finding, lang))}: {said}" + (f" — {title}" if title else "")


def _excerpt(change: Change) -> str:
    """The gravest edit among its neighbours, as "rates [rose → fell] in May", or the opening."""
    text = change.new or change.old or ""
    edits = [edit for edit in change.edits if not reasons.is_move(edit)]
    if not edits:
        return _cut(unwrap(text)[0], 2 * _QUOTED)
    told = {words for reason in change.reasons[:1] for words in reason.old + reason.new}
    edit = max(edits, key=lambda e: all(side.text in told for side in (e.source, e.target) if side))
    old, new = edit.source, edit.target
    span, text = (new, text) if new else (old, change.old or "")
    assert span
    words = [_cut(side.text) for side in (old, new) if side]
    said = " → ".join(words) if old and new else f"{'+' if new else '−'} {words[0]}"
    before = _cut(text[: span.start][::-1], _NEIGHBOURS)[::-1]
    return unwrap(f"{before}[{said}]{_cut(text[span.end :], _NEIGHBOURS)}")[0]


def _cut(text: str, length: int = _QUOTED) -> str:
    """At the end of a word, unless none is near."""
    if len(text) <= length:
        return text
    space = text.rfind(" ", length * 3 // 4, length)
    return text[: space if space > 0 else length - 1] + "…"
