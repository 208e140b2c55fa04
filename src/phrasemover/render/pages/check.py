"""The result of a check, as a page that needs no other file."""

from collections.abc import Iterator

from phrasemover.checking.figures import figures
from phrasemover.checking.holding import holders
from phrasemover.render.check_text import citation, pieces
from phrasemover.render.excerpts import stretches
from phrasemover.render.pages.templating import render
from phrasemover.results.check import Check, Statement
from phrasemover.text.tokens import tokenize


def check_page(result: Check, name: str) -> str:
    values = {"result": result, "name": name, "lang": result.lang}
    return render("check.html", values, pieces, citation, shared)


def shared(statement: Statement, passage: str) -> Iterator[tuple[str, bool]]:
    """The passage in pieces, each with whether the statement has that word or figure too."""
    text = statement.read_as
    keys = {token.key for token in tokenize(text) if token.kind in ("content", "value")}
    held = {found.token for figure in figures(text) for found, _ in holders(figure, text, passage)}
    marked = (token for token in tokenize(passage) if token.key in keys or token in held)
    return stretches(passage, ((token.start, token.end) for token in marked))
