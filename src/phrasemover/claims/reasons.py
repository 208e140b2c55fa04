"""The findings of a pair as edits for a reader: the words that matter, and what they change."""

from collections.abc import Sequence

from phrasemover.claims.align import Tokens, carries_content
from phrasemover.claims.findings import Finding
from phrasemover.claims.pairs import Pair
from phrasemover.lexicon.wordings import CERTAINTIES, DIRECTIONS
from phrasemover.results.units import Edit, Span, with_shares

_SHORT = 2
"""The most content words that may come or go in an edit that is about its tense or its "not"."""
_EMPTY_ROLES = ("article", "pronoun", "auxiliary", "preposition", "coordinator", "mark")
"""Words that are left off the ends of an edit whose content words say what changed."""


def explained_edits(
    pair: Pair, findings: Sequence[Finding], weights: Sequence[tuple[float, float]]
) -> tuple[Edit, ...]:
    """The edits, given each one's chance of changing the claim and its importance.

    The most important come first. Words that only moved are left out, if that hardly matters.
    """
    is_reordered = any(finding.edit.kind == "swap" for finding in findings)
    weighed = list(zip(findings, weights, strict=True))
    is_replaced = any(chance >= 0.5 and _has_other_content(f) for f, (chance, _) in weighed)
    is_changed, edits = any(chance >= 0.5 for chance, _ in weights), []
    for finding, (chance, importance) in weighed:
        edit = finding.edit
        is_grammar = edit.kind == "swap" or not any(map(carries_content, edit.old + edit.new))
        is_slight = is_reordered and is_grammar and is_changed and chance < 0.5
        # Where other words are replaced, a lone word that moved may only recur by chance.
        recurs = edit.kind == "swap" and [t.form for t in edit.old] == [edit.new[0].form]
        if is_slight or (recurs and is_replaced):
            continue
        reason = _reason(finding)
        whole = reason in ("negation", "certainty", "realised") or not _has_other_content(finding)
        old, new = (run if whole else _trimmed(run) for run in (edit.old, edit.new))
        spans = _span(pair.old, old), _span(pair.new, new)
        edits.append(Edit(*spans, importance, edit.kind, chance, reason, _step(finding)))
    return with_shares(edits)


def _reason(finding: Finding) -> str:
    """The first of the reasons that fits. A reason describes an edit, and never decides."""
    senses, step = finding.both, finding.step
    roles = {sense.role for sense in senses}
    ladder = step[0].ladder if step and finding.regrades else None
    values = [sense.first.quantity for sense in senses if sense.first.quantity]
    # A graded word that gave way to an ungraded one says nothing of which way the claim moved.
    is_lone = not step and not finding.exchanges_content
    one_sided = {grade.ladder for side in finding.grades for grade in side if is_lone}
    if finding.edit.kind == "swap":
        return "order"
    if values and (finding.conflicts or not any(sense.is_content for sense in senses)):
        return values[0].kind
    is_short = sum(sense.is_content for sense in senses) <= _SHORT
    reasons = {
        "realised": finding.came_true and is_short,
        "negation": finding.negates and is_short,
        "direction": ladder in DIRECTIONS and finding.reverses,
        "certainty": ladder in CERTAINTIES,
        "opposite": finding.reverses,
        "degree": bool(ladder),
    }
    if len(senses) <= 2:  # in a longer edit, one such word is not what it is about
        reasons["certainty"] |= "modal" in roles or bool(one_sided & CERTAINTIES)
        reasons["degree"] |= "quantifier" in roles or bool(one_sided - DIRECTIONS)
        reasons["name"] = roles == {"name"} and bool(finding.lost and finding.gained)
    return next((reason for reason, fits in reasons.items() if fits), "meaning")


def _step(finding: Finding) -> int:
    if not finding.step or finding.reverses or finding.negates or finding.came_true:
        return 0
    old, new = finding.step
    return (new.level > old.level) - (new.level < old.level)


def _has_other_content(finding: Finding) -> bool:
    return any(sense.is_content or sense.role == "value" for sense in finding.both)


def _trimmed(run: Tokens) -> Tokens:
    kept = [place for place, token in enumerate(run) if token.role not in _EMPTY_ROLES]
    return run[kept[0] : kept[-1] + 1] if kept else run


def _span(text: str, run: Tokens) -> Span | None:
    return Span(text[run[0].start : run[-1].end], run[0].start, run[-1].end) if run else None
