"""A user's text, cut to a length or at the spans that are to be marked."""

from collections.abc import Iterable, Iterator

from phrasemover.io.controls import one_line


def clipped(text: str, most: int) -> str:
    """At most so many characters, the last of which is an ellipsis if there were more."""
    return text if len(text) <= most else text[: most - 1] + "…"


def abridged(text: str, most: int) -> str:
    """One line for the terminal, which says how much is left out."""
    more, shown = len(text) - most, one_line(text[:most])
    return f"{shown}… ({more:,} more characters; --json has all)" if more > 0 else shown


def stretches(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """The text in pieces, each with whether it lies in one of the spans, which must be sorted."""
    done = 0
    for start, end in spans:
        yield text[done:start], False
        yield text[max(start, done) : end], True
        done = max(done, end)
    yield text[done:], False
