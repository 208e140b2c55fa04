"""Asking the judge about the edited sentences of a diff, and about no more than it must read."""

import os
from collections.abc import Callable, Iterable, Sequence

from phrasemover.errors import PhrasemoverError, warn
from phrasemover.results.units import Edit, Span
from phrasemover.scoring.edits import find_edits_of_pairs
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.verdicts import Verdict
from phrasemover.text.rewrites.revision import Revision, Substitution

JudgeChoice = str | os.PathLike[str] | bool | None
Progress = Callable[[str, int, int], None]
"""Is told the stage of the work, how many of its items are done, and how many there are."""

_LONGEST_WHOLE = 150
"""In tokens. Of a longer sentence the judge reads only the part around the edits."""
_CONTEXT = 25
_MOST_EXPLAINED = 20
"""How many changes have their edits weighed. Each costs up to `_MOST_TRIED` more verdicts."""
_MOST_TRIED = 3


class JudgeSession:
    """The judge's part in a diff. If it cannot be loaded, the diff warns and goes on without."""

    def __init__(self, engine: Engine, judge: JudgeChoice, progress: Progress) -> None:
        self._engine = engine if judge is None else engine.with_judge(judge)
        self._progress = progress
        asked_for = judge is not None or isinstance(engine.judge, str)
        self.is_present = self._engine.has_judge and (asked_for or engine.model.contextual)

    def verdicts(self, revisions: Sequence[Revision]) -> dict[Revision, Verdict]:
        """A verdict on each revision whose wording changed. Values are the rules' to compare."""
        asked = {r: _as_judged(r) for r in revisions if self.is_present and _is_reworded(r)}
        pairs, done = list(dict.fromkeys(asked.values())), 0
        if not pairs:
            return {}

        def advance(count: int) -> None:
            nonlocal done
            self._progress("judging", done := done + count, len(pairs))

        advance(0)
        try:
            found = self._engine.verdicts([a for a, _ in pairs], [b for _, b in pairs], advance)
        except PhrasemoverError as error:
            warn(f"the diff goes on without a judge, so more changes may pass as reworded: {error}")
            self.is_present = False
            return {}
        by_pair = dict(zip(pairs, found, strict=True))
        return {revision: by_pair[pair] for revision, pair in asked.items()}

    def edits(self, ranked: Sequence[Revision]) -> dict[Revision, tuple[Edit, ...]]:
        """The edits of the first few revisions, with spans into their statements."""
        fitting = (r for r in ranked if max(map(len, r.tokens)) <= _LONGEST_WHOLE)
        chosen = [r for r in fitting if not r.translated][: _MOST_EXPLAINED * self.is_present]
        if not chosen:
            return {}
        self._progress("explaining", 0, len(chosen))
        olds = [_updated(revision, revision.settled) for revision in chosen]
        firsts, seconds = [text for text, _ in olds], [revision.new.text for revision in chosen]
        found = find_edits_of_pairs(self._engine, firsts, seconds, _MOST_TRIED)
        self._progress("explaining", len(chosen), len(chosen))
        return {
            revision: tuple(_restored(edit, revision.old.text, origins) for edit in edits)
            for revision, (_, origins), edits in zip(chosen, olds, found, strict=True)
        }


def _is_reworded(revision: Revision) -> bool:
    return any(revision.rewritten.where(lambda token: token.kind != "reference"))


def _updated(
    revision: Revision, substitutions: Iterable[Substitution]
) -> tuple[str, list[tuple[int, int]]]:
    """The old sentence with some values of the new one, and the old span of each character."""
    old, parts, done = revision.old.text, [], 0
    origins: list[tuple[int, int]] = []
    for a, b in sorted(substitutions, key=lambda pair: pair[0].start):
        parts += [old[done : a.start], revision.new.text[b.start : b.end]]
        origins += [(at, at + 1) for at in range(done, a.start)] + [a[:2]] * (b.end - b.start)
        done = a.end
    return "".join(parts) + old[done:], origins + [(at, at + 1) for at in range(done, len(old))]


def _restored(edit: Edit, old: str, origins: list[tuple[int, int]]) -> Edit:
    if not edit.source:
        return edit
    start, end = origins[edit.source.start][0], origins[edit.source.end - 1][1]
    return Edit(Span(old[start:end], start, end), edit.target, edit.share)


def _as_judged(revision: Revision) -> tuple[str, str]:
    """Both sentences with the new one's values, so that a verdict rests on the wording alone."""
    values = revision.substitutions if revision.is_light else revision.settled
    updated, origins = _updated(revision, values)
    (start, end), new = _excerpt(revision, 0), _excerpt(revision, 1)
    old = "".join(c for c, (at, _) in zip(updated, origins, strict=True) if start <= at < end)
    return old, revision.new.text[slice(*new)]


def _excerpt(revision: Revision, side: int) -> tuple[int, int]:
    """The span to judge: without a leading number, and without the far ends of a long sentence."""
    tokens, text = revision.tokens[side], (revision.old, revision.new)[side].text
    head = tail = 0
    if max(map(len, revision.tokens)) > _LONGEST_WHOLE:
        head, tail = (max(0, kept - _CONTEXT) for kept in revision.kept_ends)
    start, end = tokens[head].start if head else 0, tokens[-tail].start if tail else len(text)
    if not head and tokens[1:] and tokens[0].kind == "reference" and not tokens[0].quantity:
        start = tokens[0].end + text[tokens[0].end :].startswith(" ")
    return start, end
