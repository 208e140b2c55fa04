"""The `diff` function."""

from collections.abc import Iterable

from phrasemover.diffing.comparer import (
    Comparer,
    DocumentSource,
    JudgeChoice,
    Progress,
    as_document,
)
from phrasemover.diffing.version import Version
from phrasemover.mover import Mover
from phrasemover.results.diff import Diff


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
