"""The `timeline` function."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise

from phrasemover.diffing.comparer import Comparer, DocumentSource, JudgeChoice
from phrasemover.diffing.timeline_phrases import find_phrases, without_echoes
from phrasemover.diffing.timeline_versions import Versions, read_versions
from phrasemover.diffing.version import Version
from phrasemover.mover import Mover
from phrasemover.readers.sentences import unwrap
from phrasemover.results.diff import Diff
from phrasemover.results.timeline import Step, Timeline


def timeline(
    documents: str | os.PathLike[str] | Iterable[DocumentSource] | Mapping[str, DocumentSource],
    mover: Mover | None = None,
    *,
    judge: JudgeChoice = None,
    section: str | None = None,
    watch: Iterable[str] | str = (),
    ignore: Iterable[str] | str = (),
    update: bool | None = None,
    progress: Callable[[int], None] | None = None,
) -> Timeline:
    """Compare each version of a document with the next, and follow its phrases through them all.

    documents: a folder, whose files are ordered by the dates in their names or else by name; a
        list of paths or texts, oldest first; or a dict from names or dates to paths or texts.
    mover, judge, section, watch, ignore, update: as for `diff`.
    progress: a function that is told how many more steps are done.
    """
    versions = read_versions(documents)
    comparer = Comparer(mover, judge, section, watch=watch, ignore=ignore, update=update)
    return compare_versions(versions, comparer, progress)


def compare_versions(
    versions: Versions, comparer: Comparer, progress: Callable[[int], None] | None = None
) -> Timeline:
    """The timeline of versions that are already read."""
    editions, diffs = [edition for edition, _ in versions], []
    for pair in pairwise(Version(document) for _, document in versions):
        diffs.append(comparer.compare(*pair))
        if progress:
            progress(1)
    sentences = [_prose(diffs[0], old=True)]
    for diff in diffs:
        # What an update leaves out still stands, so its phrases have not left.
        omitted = [unwrap(c.old)[0] for c in diff.in_order if c.old and c.kind == "omitted"]
        sentences.append(_prose(diff, old=False) + omitted)
    phrases = find_phrases(editions, sentences, diffs[0].lang)
    entered, left = defaultdict(list), defaultdict(list)
    for phrase in phrases:
        entered[phrase.entered].append(phrase)
        left[phrase.left].append(phrase)
    steps = [
        Step(old, new, diff, without_echoes(entered[new]), without_echoes(left[new]))
        for (old, new), diff in zip(pairwise(editions), diffs, strict=True)
    ]
    return Timeline(editions, steps, phrases, diffs[0].lang, diffs[0].signature)


def _prose(diff: Diff, old: bool) -> list[str]:
    """The sentences of one side that were compared, without table rows and page furniture."""
    sides = ((c.old, c.old_place) if old else (c.new, c.new_place) for c in diff.in_order)
    return [
        unwrap(text)[0]
        for text, place in sides
        if text and place and place.block not in ("table row", "furniture", "link")
    ]
