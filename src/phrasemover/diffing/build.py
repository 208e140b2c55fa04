"""The `diff` function."""

from collections.abc import Iterable

from phrasemover.diffing.comparer import Comparer, DocumentSource, as_document
from phrasemover.diffing.judging import JudgeChoice, Progress
from phrasemover.mover import Mover
from phrasemover.readers import Document
from phrasemover.results.diff import Diff
from phrasemover.text.language import detect_language


def diff(
    old: DocumentSource,
    new: DocumentSource,
    mover: Mover | None = None,
    *,
    judge: JudgeChoice = None,
    section: str | None = None,
    progress: Progress | None = None,
) -> Diff:
    """What changed from one document to the next, ranked by how much it matters.

    old, new: a str is the text itself; a `pathlib.Path` is a file to read.
    mover: by default, the default model and method for the documents' language.
    judge: the entailment model that reads the edited sentences, as a hub name or a folder, or
        False for none. By default it is the Mover's, unless that has static vectors.
    section: the number or title of a heading, such as "Item 1A", to compare only what is under it.
    progress: is called with the stage ("encoding", "judging" or "explaining"), how many of its
        items are done and how many there are.
    """
    documents = as_document(old, "old"), as_document(new, "new")
    if mover is None:
        mover = Mover(lang=document_language(documents))
    comparer = Comparer(mover, judge=judge, section=section, progress=progress)
    return comparer.compare(*map(comparer.prepare, documents))


def document_language(documents: Iterable[Document]) -> str:
    """ "ja" if any of the documents is Japanese, since that language's model reads English too."""
    languages = {detect_language([block.text for block in d.blocks]) for d in documents}
    return "ja" if "ja" in languages else "en"
