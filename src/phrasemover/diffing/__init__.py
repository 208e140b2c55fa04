"""Comparing versions of a document by what they claim. `comparer` has the steps in order."""

from phrasemover.diffing.build import diff
from phrasemover.diffing.comparer import document_language
from phrasemover.results.diff import Change, Diff, Passage

__all__ = ["Change", "Diff", "Passage", "diff", "document_language"]
