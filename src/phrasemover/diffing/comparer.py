"""The `diff` function and its steps, from two versions of a document to their ranked changes."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from phrasemover import limits
from phrasemover.diffing.describing import Describer
from phrasemover.diffing.findings import find_outline, find_risk_factors
from phrasemover.diffing.interests import Interests
from phrasemover.diffing.keyed import pair_by_keys, same_but_for_line_ends
from phrasemover.diffing.moves import find_moves
from phrasemover.diffing.order import in_sequence
from phrasemover.diffing.pairing import Pairing
from phrasemover.diffing.points import Scorer
from phrasemover.diffing.ranking import ranked
from phrasemover.diffing.routine import Proofs, Revision
from phrasemover.diffing.ruler import Ruler
from phrasemover.diffing.updates import Update, find_update, is_interim, sets_part_against_year
from phrasemover.diffing.version import Partners, Version, single, wording
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.mover import Mover, require_mover
from phrasemover.readers import Document, read_document, text_document
from phrasemover.readers.sections import find_section, lies_under
from phrasemover.results.comparison import Comparison
from phrasemover.results.diff import Change, Diff
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Measure
from phrasemover.text.language import detect_language
from phrasemover.text.tokens import tokenize

DocumentSource = str | os.PathLike[str] | Document
JudgeChoice = str | os.PathLike[str] | bool | None
Progress = Callable[[str, int, int], None]
"""Is told the stage of the work, how many of its items are done, and how many there are."""

_LONGEST_SENTENCE = 1_500
"""In tokens. Transport takes quadratic time and memory, so longer ones are paired by words."""
_MOST_ALIGNED = 200
"""With more edited sentences, none is encoded only for the scores of its words."""
_BATCH = 256
_KEPT_MEASURES = 5_000
"""Up to this many encoded sentences are kept for later versions, which may repeat them."""


def diff(
    old: DocumentSource,
    new: DocumentSource,
    mover: Mover | None = None,
    *,
    judge: JudgeChoice = None,
    section: str | None = None,
    watch: Iterable[str] | str = (),
    ignore: Iterable[str] | str = (),
    update: bool | None = None,
    progress: Progress | None = None,
) -> Diff:
    """What changed from one document to the next, ranked by how much it matters.

    old, new: a str is the text itself; a `pathlib.Path` is a file to read.
    mover: by default, the default model for the documents' language, in int8.
    judge: the entailment model that reads the edited sentences, as a hub name or a folder, or
        False for none. By default it is the Mover's.
    section: the number or title of a heading, such as "Item 1A", to compare only what is under it.
    watch: phrases to follow. A finding that mentions one comes before all others.
    ignore: phrases of no interest. A change that is only about them is folded away.
    update: whether the new document only updates the old one, so that what it leaves out was not
        removed. By default this is told from their forms and their words.
    progress: is called with the stage ("encoding" or "judging"), how many of its items are done
        and how many there are.
    """
    documents = as_document(old, "old"), as_document(new, "new")
    comparer = Comparer(mover, judge, section, progress, watch=watch, ignore=ignore, update=update)
    return comparer.compare(*map(Version, documents))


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


def document_language(documents: Iterable[Document]) -> str:
    """Japanese if any of the documents is, since that language's model reads English too."""
    languages = {detect_language([block.text for block in d.blocks]) for d in documents}
    return "ja" if "ja" in languages else "en"


def pairing_mover(mover: Mover | None) -> Mover:
    """The Mover that pairs sentences: by `meaning`, unless the user chose a method."""
    mover = Mover(precision="int8") if mover is None else require_mover(mover)
    return mover.with_method("meaning") if mover.method_is_default else mover


class Comparer:
    """Compares versions of documents, any number of times. The arguments are those of `diff`."""

    def __init__(
        self,
        mover: Mover | None = None,
        judge: JudgeChoice = None,
        section: str | None = None,
        progress: Progress | None = None,
        *,
        watch: Iterable[str] | str = (),
        ignore: Iterable[str] | str = (),
        update: bool | None = None,
    ) -> None:
        if not isinstance(section, str | None):
            raise PhrasemoverError(f"section must be a heading's name, not {section!r}")
        if not isinstance(update, bool | None):
            raise PhrasemoverError(f"update must be True, False or None, not {update!r}")
        self._mover = pairing_mover(mover)
        self._engines: dict[str, Engine] = {}
        self._measures: dict[str, dict[str, Measure]] = defaultdict(dict)
        self.judge, self.section, self.update = judge, section, update
        self.progress = progress or (lambda stage, done, total: None)
        self.interests = Interests(watch, ignore)

    def compare(self, old: Version, new: Version) -> Diff:
        lang = document_language([old.document, new.document])
        if lang not in self._engines:
            engine = self._mover.engines.for_language(lang)
            self._engines[lang] = engine if self.judge is None else engine.with_judge(self.judge)
        measures = self._measures[lang]
        if len(measures) > _KEPT_MEASURES:
            measures.clear()
        return _Run(self, self._engines[lang], measures, old, new).result()


class _Run:
    """One diff in the making."""

    def __init__(
        self, options: Comparer, engine: Engine, measures: dict[str, Measure], *versions: Version
    ) -> None:
        self._options, self._engine, self._measures = options, engine, measures
        self._versions = versions[0], versions[1]
        self._warnings = [
            f"the {which} document: {warning}"
            for which, version in zip(("old", "new"), versions, strict=True)
            for warning in version.document.warnings
        ]

    def _warn(self, message: str) -> None:
        self._warnings.append(message)
        warn(message)

    def result(self) -> Diff:
        old, new = self._versions
        scopes = self._scopes(self._options.section)
        update = find_update(old, new, scopes[1], self._options.update)
        matches = self._matches(scopes, update)
        if is_interim(old, new):
            matches = [match for match in matches if not sets_part_against_year(old, new, match)]
        moves = find_moves(old, new, matches)
        edited = [match for match in matches if match in moves or not _is_same(old, new, match)]
        proofs = Proofs(old, new, matches, edited)
        describer = Describer(old, new, proofs.definitions, bool(proofs.roll))
        changes = list(map(describer.same, set(matches).difference(edited)))
        changes += self._edited([proofs.revision(m, moves.get(m)) for m in edited], describer)
        for side, scope in enumerate(scopes):
            matched = {place for match in matches for place in match[side]}
            changes += [describer.unmatched(side, n, update) for n in scope if n not in matched]
        changes = list(map(self._options.interests.without_ignored, _in_reading_order(changes)))
        scorer = Scorer(self._versions, changes, proofs.roll)
        changes, findings, items = ranked(self._versions, changes, scorer, self._options.interests)
        lengths = [len(c.old or "") + len(c.new or "") for c in changes]
        moved = sum(size * change.distance for size, change in zip(lengths, changes, strict=True))
        is_update = update and (update.titles is None or any(c.kind == "omitted" for c in changes))
        return Diff(
            *(moved / max(sum(lengths), 1), changes, self._engine.lang, self._engine.signature),
            *((old.document, new.document), findings, items),
            *(find_risk_factors(changes), find_outline(changes), self._engine.has_judge),
            update=update.reason if update and is_update else None,
            warnings=tuple(self._warnings),
        )

    def _scopes(self, name: str | None) -> list[list[int]]:
        """The places of the sentences to compare in each version: all, or those of a section."""
        if name is None:
            return [list(range(len(version))) for version in self._versions]
        sections = find_section([version.document for version in self._versions], name, self._warn)
        return [
            [place for place, block in enumerate(version.blocks) if lies_under(block, paths)]
            for version, paths in zip(self._versions, sections, strict=True)
        ]

    def _matches(self, scopes: Sequence[list[int]], update: Update | None) -> list[Partners]:
        """Pair by keys first, so that only the sentences that are left need to be encoded."""
        keyed = pair_by_keys(*self._versions, scopes)
        prose = []
        for side, version in enumerate(self._versions):
            left = set(scopes[side]).difference(pair[side] for pair in keyed)
            prose.append([place for place in sorted(left) if version.roles[place] == "prose"])
        matches = [Partners.between(*pair) for pair in keyed]
        if not all(prose):
            return matches
        is_update = update is not None and update.titles is None
        return matches + Pairing(self._versions, prose, self._for_pairing, keyed, is_update).matches

    def _for_pairing(self, places: Sequence[list[int]]) -> Ruler:
        ruler = self._ruler(
            v.body(single(n)) for v, ns in zip(self._versions, places, strict=True) for n in ns
        )
        if unusable := ruler.unusable:
            self._warn(
                f"the model cannot score {len(unusable):,} of the sentences, so they are paired by "
                f"their words alone; the first is {unusable[0].text[:40]!r}: {unusable[0].problem}"
            )
        return ruler

    def _edited(self, revisions: Sequence[Revision], describer: Describer) -> list[Change]:
        """Only prose that is not routine is aligned by transport and compared."""
        roles = self._versions[0].roles, self._versions[1].roles
        unsettled = (revision for revision in revisions if not revision.routine)
        prose = [
            r for r in unsettled if "prose" in (roles[0][r.match.old[0]], roles[1][r.match.new[0]])
        ]
        texts = [text for revision in prose for text in (revision.old, revision.new)]
        ruler = self._ruler(t for t in texts if len(prose) <= _MOST_ALIGNED or t in self._measures)
        comparisons = dict(zip((r.match for r in prose), self._compared(prose), strict=True))
        changes = []
        for revision in revisions:
            alignment = ruler.align(revision.old, revision.new)
            changes.append(describer.edited(revision, alignment, comparisons.get(revision.match)))
        return changes

    def _compared(self, revisions: Sequence[Revision]) -> list[Comparison]:
        """Without its judge the comparison reports more, so a diff can go on if that is missing."""
        olds, news = [r.old for r in revisions], [r.new for r in revisions]
        harmless, done = [revision.harmless for revision in revisions], 0

        def advance(count: int) -> None:
            nonlocal done
            self._options.progress("judging", done := done + count, len(revisions))

        if revisions and self._engine.has_judge:
            advance(0)
            try:
                return self._engine.compare(
                    olds, news, harmless=harmless, detail="sameness", progress=advance
                )
            except PhrasemoverError as error:
                self._warn(
                    f"the diff goes on without a judge, so it lists more rewordings: {error}"
                )
                self._engine = self._engine.with_judge(False)
        return self._engine.compare(olds, news, harmless=harmless) if revisions else []

    def _ruler(self, texts: Iterable[str]) -> Ruler:
        """Encode whichever of the texts have not been encoded yet."""
        wanted = dict.fromkeys(texts)
        # Texts of equal length need little padding.
        missing = sorted((text for text in wanted if text not in self._measures), key=len)
        for done in range(0, len(missing), _BATCH):
            self._options.progress("encoding", done, len(missing))
            batch = missing[done : done + _BATCH]
            fitting = [text if len(tokenize(text)) <= _LONGEST_SENTENCE else None for text in batch]
            self._measures.update(zip(batch, self._engine.measures(fitting), strict=True))
            self._options.progress("encoding", done + len(batch), len(missing))
        return Ruler(self._engine, {text: self._measures[text] for text in wanted})


def _is_same(old: Version, new: Version, match: Partners) -> bool:
    if len(match.old) == len(match.new) == 1:
        a, b = match.old[0], match.new[0]
        return old.wordings[a] == new.wordings[b] or same_but_for_line_ends(old, new, a, b)
    return wording(old.written(match.old)) == wording(new.written(match.new))


def _in_reading_order(changes: list[Change]) -> list[Change]:
    """Sort the changes and mark the moves. A removed sentence follows what it followed."""
    olds = {c.old_place.start: c for c in changes if c.old_place}
    pairs = {start: change.new_place.start for start, change in olds.items() if change.new_place}
    fixed = {start for start, change in olds.items() if change.place.block == "furniture"}
    staying = dict(in_sequence([pair for pair in pairs.items() if pair[0] not in fixed]))
    placed = [((c.new_place.start, 0), c) for c in changes if c.new_place and not c.old_place]
    after = -1
    for start, change in sorted(olds.items()):
        after = staying.get(start, after)
        if start not in pairs:
            placed.append(((after, 1 + start), change))
        elif start in staying or start in fixed:
            placed.append(((pairs[start], 0), change))
        else:
            placed.append(((pairs[start], 0), replace(change, moved=True)))
    return [change for _, change in sorted(placed, key=lambda item: item[0])]
