"""Users' text, made harmless for terminals."""

from phrasemover.io.controls import visible

__all__ = ["one_line", "visible"]


def one_line(text: str) -> str:
    """Visible text that keeps to one line, for a message or a table cell."""
    return visible(text).replace("\n", " ").replace("\t", " ")
