"""A diff of two documents by meaning."""

from phrasemover.documents.build import diff
from phrasemover.results.diff import Change, Diff, Passage

__all__ = ["Change", "Diff", "Passage", "diff"]
