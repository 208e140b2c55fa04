"""Our own labels in the language of a document. A user's text is never looked up."""

from functools import cache
from importlib.resources import files
from typing import Any


@cache
def japanese_labels() -> dict[str, str]:
    table = files("phrasemover.render.pages").joinpath("templates/labels-ja.tsv").read_text("utf-8")
    return dict(line.split("\t") for line in table.splitlines() if line)


def translate(lang: str, label: str, *values: Any) -> str:
    """An English label in that language, with the values in place of each `{}`."""
    label = japanese_labels().get(label, label) if lang == "ja" else label
    shown = (f"{value:,}" if isinstance(value, int) else value for value in values)
    return label.format(*shown) if values else label


def counted(lang: str, count: int, noun: str) -> str:
    singular = count == 1 and lang != "ja"
    return f"1 {noun}" if singular else translate(lang, f"{{}} {noun}s", count)
