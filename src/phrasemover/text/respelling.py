"""One spelling for each quantity, so that a model reads equal quantities as equal words."""

import re

from phrasemover.text.language import Language
from phrasemover.text.normalise import Normalised
from phrasemover.text.quantities import Quantity, quantities_in

_DIGIT = re.compile(r"\d")
_ERA_YEAR = re.compile(r"^\D+(?:\d+|元)(?=年)")
_LARGE = 10_000


def respelled(written: Normalised, language: Language) -> Normalised:
    """Each character of a new spelling has the whole quantity as its span in the original."""
    text = written.text
    if not _DIGIT.search(text):
        return written
    parts: list[str] = []
    origins: list[tuple[int, int]] = []

    def copy(start: int, end: int) -> None:
        parts.append(text[start:end])
        origins.extend(written.original_span(at, at + 1) for at in range(start, end))

    done = 0
    for quantity in quantities_in(text, [] if text.isascii() else language.words(text)):
        own = text[quantity.start : quantity.end]
        if (spelling := _spelling(quantity, own, language)) != own:
            copy(done, quantity.start)
            parts.append(spelling)
            origins += [written.original_span(quantity.start, quantity.end)] * len(spelling)
            done = quantity.end
    if not parts:
        return written
    copy(done, len(text))
    return Normalised("".join(parts), origins)


def _spelling(quantity: Quantity, written: str, language: Language) -> str:
    """Number words stay as they are. Standard spellings are English, so Japanese has few."""
    if isinstance(quantity.value, tuple) and quantity.value[0]:
        return written if written.isascii() else _ERA_YEAR.sub(str(quantity.value[0]), written)
    if not isinstance(quantity.value, float) or not _DIGIT.search(written):
        return written
    is_large = abs(quantity.value) >= _LARGE
    return quantity.standard if is_large or (quantity.unit and language.code == "en") else written
