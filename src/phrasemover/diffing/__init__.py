"""Comparing versions of a document by what they claim. `comparer` has the steps in order."""

from phrasemover.diffing.comparer import diff, document_language

__all__ = ["diff", "document_language"]
