"""The steps of a diff, from two versions of a document to their ranked changes."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from phrasemover import limits
from phrasemover.batching import batches
from phrasemover.diffing import ranking
from phrasemover.diffing.describing import Describer, Edited
from phrasemover.diffing.findings import find_findings, find_outline
from phrasemover.diffing.judging import JudgeChoice, JudgeSession, Progress
from phrasemover.diffing.keyed import pair_by_keys, same_but_for_line_ends
from phrasemover.diffing.order import in_sequence
from phrasemover.diffing.pairing import Pairing
from phrasemover.diffing.routine import settle
from phrasemover.diffing.ruler import Ruler
from phrasemover.diffing.sections import find_sections
from phrasemover.diffing.version import Partners, Version, single, wording
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.mover import Mover, require_mover
from phrasemover.readers import Document, read_document, text_document
from phrasemover.results.diff import Change, Diff, Item
from phrasemover.text.rewrites.revision import Revision

DocumentSource = str | os.PathLike[str] | Document

_LONGEST_SENTENCE = 1_500
"""In words. Transport takes quadratic time and memory, so longer ones are compared by words."""
_BATCH = 256


def as_document(source: DocumentSource, name: str) -> Document:
    """Read a text or a file. `name` is what to call it in an error."""
    if isinstance(source, Document):
        return source
    if isinstance(source, os.PathLike):
        return read_document(source)
    if not isinstance(source, str):
        raise PhrasemoverError(
            f"{name} must be a document's text or a Path, not {type(source).__name__}"
        )
    if len(source) > limits.TEXT_CHARACTERS:
        raise PhrasemoverError(
            f"{name} has {len(source):,} characters; the limit is {limits.TEXT_CHARACTERS:,}"
        )
    return text_document(source)


class Comparer:
    """Compares versions of a document. The arguments are those of `diff`."""

    def __init__(
        self,
        mover: Mover,
        judge: JudgeChoice = None,
        section: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        if not isinstance(section, str | None):
            raise PhrasemoverError(f"section must be a heading's name, not {section!r}")
        self.engine = require_mover(mover).engine
        self._section = section
        self._progress = progress or (lambda stage, done, total: None)
        self._judge = JudgeSession(self.engine, judge, self._progress)

    def prepare(self, source: DocumentSource) -> Version:
        """However often the version is compared, none of its sentences is encoded twice."""
        return Version(as_document(source, "a version"), self.engine.lang)

    def compare(self, old: Version, new: Version) -> Diff:
        changes = ranking.weigh_together(_in_reading_order(self._changes((old, new))))
        lengths = [len(c.old or "") + len(c.new or "") for c in changes]
        moved = sum(size * change.distance for size, change in zip(lengths, changes, strict=True))
        findings = find_findings(changes)
        return Diff(
            moved / max(sum(lengths), 1),
            changes,
            self.engine.lang,
            self.engine.signature,
            (old.document, new.document),
            findings,
            [Item((finding,)) for finding in findings],
            outline=find_outline(changes),
            judged=self._judge.is_present,
        )

    def _changes(self, versions: tuple[Version, Version]) -> list[Change]:
        scopes = self._scopes(versions)
        keyed = pair_by_keys(*versions, scopes)
        left = [sorted(set(scopes[side]) - {pair[side] for pair in keyed}) for side in (0, 1)]
        prose = [
            [at for at in left[side] if versions[side].roles[at] == "prose"] for side in (0, 1)
        ]
        ruler = self._ruler(versions, [list(map(single, places)) for places in prose])
        _warn_of_unscored(versions, prose)
        pairing = Pairing(versions, prose, ruler, keyed)
        # The parts of a split are encoded again as one text: a word's vector depends on the rest.
        rejoined = self._ruler(versions, [[m[side] for m in pairing.regrouped] for side in (0, 1)])
        rulers: dict[Partners, Ruler | None] = {Partners.between(*pair): None for pair in keyed}
        rulers |= dict.fromkeys(pairing.singles, ruler) | dict.fromkeys(pairing.regrouped, rejoined)

        describer = Describer(self.engine, self._judge, versions)
        same = {match for match in rulers if _is_same(*versions, match)}
        edited = [
            Edited(match, _revision(*versions, match), own, pairing.overlap(match) if own else 1.0)
            for match, own in rulers.items()
            if match not in same
        ]
        changes = [*map(describer.same, same), *self._edited(edited, describer)]
        for side, version in enumerate(versions):
            matched = {place for match in rulers for place in match[side]}
            kept, nearest = {version.wordings[place] for place in matched}, pairing.nearest[side]
            changes += [
                describer.unmatched(side, at, nearest.get(at, 1.0), version.wordings[at] in kept)
                for at in left[side]
                if at not in matched
            ]
        return changes

    def _edited(self, edited: list[Edited], describer: Describer) -> list[Change]:
        settle([e.revision for e in edited], [e.ruler is None for e in edited])
        prose = [e.revision for e in edited if e.ruler]
        verdicts = self._judge.verdicts(prose)
        changes = [describer.edited(e, verdicts.get(e.revision)) for e in edited]
        news = [at for at, c in enumerate(changes) if c.kind == "changed" and not c.routine]
        ranked = sorted(
            (at for at in news if edited[at].ruler), key=lambda at: -changes[at].distance
        )
        edits = self._judge.edits([edited[at].revision for at in ranked])
        return [
            describer.edited(e, verdicts.get(e.revision), edits[e.revision])
            if e.revision in edits
            else change
            for e, change in zip(edited, changes, strict=True)
        ]

    def _scopes(self, versions: Sequence[Version]) -> list[list[int]]:
        """The places of the sentences to compare in each version."""
        if self._section is None:
            return [list(range(len(version))) for version in versions]
        paths = find_sections([version.document for version in versions], self._section)
        scopes = [
            [at for at, b in enumerate(v.blocks) if any(b.section[: len(p)] == p for p in paths)]
            for v in versions
        ]
        for which, scope in zip(("old", "new"), scopes, strict=True):
            if not scope:
                warn(f"the {which} document has no section named {self._section!r}")
        return scopes

    def _ruler(self, versions: Sequence[Version], runs: Sequence[Iterable[range]]) -> Ruler:
        """Encode whichever of these runs of sentences their version has not had encoded yet."""
        wanted = [
            (v, v.statement(run)) for v, own in zip(versions, runs, strict=True) for run in own
        ]
        missing = [(version, s) for version, s in wanted if s.text not in version.measures]
        missing.sort(key=lambda item: len(item[1].text))  # equal lengths need little padding
        done = 0
        for batch in batches(missing, _BATCH):
            self._progress("encoding", done, len(missing))
            texts = [s.text if len(s.words) <= _LONGEST_SENTENCE else None for _, s in batch]
            for (version, s), measure in zip(batch, self.engine.measures(texts), strict=True):
                version.measures[s.text] = measure
            self._progress("encoding", done := done + len(batch), len(missing))
        return Ruler(self.engine, {s.text: version.measures[s.text] for version, s in wanted})


def _warn_of_unscored(versions: Sequence[Version], places: Sequence[list[int]]) -> None:
    measures = (
        version.measures[version.statement(single(place)).text]
        for version, own in zip(versions, places, strict=True)
        for place in own
    )
    if unscored := [m for m in measures if m.problem and any(map(str.isalpha, m.text))]:
        warn(
            f"the model cannot score {len(unscored):,} of the sentences, so their words alone "
            f"are compared; the first is {unscored[0].text[:40]!r}: {unscored[0].problem}"
        )


def _is_same(old: Version, new: Version, match: Partners) -> bool:
    if len(match.old) == len(match.new) == 1:
        a, b = match.old[0], match.new[0]
        return old.wordings[a] == new.wordings[b] or same_but_for_line_ends(old, new, a, b)
    return wording(old.written(match.old)) == wording(new.written(match.new))


def _revision(old: Version, new: Version, match: Partners) -> Revision:
    statements = old.statement(match.old), new.statement(match.new)
    return Revision(*statements, old.tokens(match.old), new.tokens(match.new))


def _in_reading_order(changes: list[Change]) -> list[Change]:
    """Sort the changes and mark the moves. A removed sentence follows what it followed."""
    olds = {c.old_place.start: c for c in changes if c.old_place}
    pairs = {at: change.new_place.start for at, change in olds.items() if change.new_place}
    fixed = {at for at, change in olds.items() if change.place.block == "furniture"}
    staying = dict(in_sequence([pair for pair in pairs.items() if pair[0] not in fixed]))
    placed = [((c.new_place.start, 0), c) for c in changes if c.new_place and not c.old_place]
    after = -1
    for at, change in sorted(olds.items()):
        after = staying.get(at, after)
        if at in pairs:
            moved = at not in staying and at not in fixed
            placed.append(((pairs[at], 0), replace(change, moved=moved)))
        else:
            placed.append(((after, 1 + at), change))
    return [change for _, change in sorted(placed, key=lambda item: item[0])]
