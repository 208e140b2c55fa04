"""The amounts that the cells of a column stand for, however accounts write them."""

import re
import unicodedata
from collections.abc import Sequence

from phrasemover.tables.cells import cell_number
from phrasemover.text.quantities import find_quantities

_WHOLE = re.compile(r"[-+]?[0-9]+")
_FIGURES = re.compile(r"[.,]?\d(?:[\d.,'’ ]*\d)?")
_WITH_POINT = re.compile(r"(?:[1-9]\d{0,2}(?:[,'’ ]\d\d)*(?:[,'’ ]\d{3})+|\d*)(?:\.\d+)?")
_SWAP_MARKS = str.maketrans(".,", ",.")
_NEGATIVE = re.compile(r"([^\d(]*)\((.+)\)(\D*)|(.+)-")


def read_amounts(cells: Sequence[str]) -> list[float | None]:
    """None for a cell that is no amount. Brackets, △ and a trailing minus make one negative.

    A cell such as 2.500 or 1,200 has a decimal comma only if another cell must have one, such as
    2.500,25, and none must have a decimal point.
    """
    texts = [unicodedata.normalize("NFKC", cell).strip() for cell in cells]
    marks = [_decimal_marks(text) for text in texts]
    usual = "," if "," in marks and "." not in marks else "."
    return [
        _amount(text, usual if usual in possible else possible) if possible else None
        for text, possible in zip(texts, marks, strict=True)
    ]


def _decimal_marks(text: str) -> str:
    """Which of the point and the comma can be the decimal mark of a cell."""
    if not (figures := _FIGURES.search(text)):
        return ""
    spellings = {".": figures[0], ",": figures[0].translate(_SWAP_MARKS)}
    return "".join(mark for mark, spelling in spellings.items() if _WITH_POINT.fullmatch(spelling))


def _amount(text: str, mark: str) -> float | None:
    def plain(figures: re.Match[str]) -> str:
        return re.sub(rf"[^\d{mark}]", "", figures[0]).replace(",", ".")

    text, sign = _FIGURES.sub(plain, text), 1
    if negative := _NEGATIVE.fullmatch(text):
        text, sign = "".join(filter(None, negative.groups())), -1
    text = text.rstrip(" $€£¥")
    if _WHOLE.fullmatch(text):
        return sign * int(text)  # A float would round a long code.
    if (number := cell_number(text)) is not None:
        return sign * number
    found = find_quantities(text, "en")
    is_whole_cell = len(found) == 1 and (found[0].start, found[0].end) == (0, len(text))
    return sign * found[0].value if is_whole_cell and isinstance(found[0].value, float) else None
