"""Comparing versions of a document by what they claim."""

from phrasemover.diffing.build import diff, document_language
from phrasemover.results.diff import Change, Diff, Passage

__all__ = ["Change", "Diff", "Passage", "diff", "document_language"]
