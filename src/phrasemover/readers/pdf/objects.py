"""The objects of a PDF page. A page may have one for each letter, so they are handled in bulk."""

import ctypes
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray
from pypdfium2 import PdfMatrix

_STROKE = 2.0
"""In points: wider than the shift of overprinted bold type, and narrower than a character."""


def unchecked(function: Any) -> Any:
    """A PDFium function that does not check its arguments, which takes longer than its work.

    Each must be a C int or a ctypes object of the right type. A pointer comes back as an address.
    """
    return _unchecked(function.__name__)


@cache
def _unchecked(name: str) -> Any:
    function = getattr(pdfium, name)
    result = ctypes.c_size_t if hasattr(function.restype, "contents") else function.restype
    quick = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    quick.argtypes = None  # type: ignore[assignment]
    return quick


def call_each(function: Any, items: Iterable[int], *arguments: Iterable[Any]) -> list[int]:
    """Call a PDFium function on each of the page objects at some addresses."""
    return list(map(unchecked(function), map(ctypes.c_void_p, items), *arguments))


def columns_of(values: NDArray[Any]) -> list[Iterator[Any]]:
    """Pointers into each column of an array, for a function to write its outputs to."""
    memory = (ctypes.c_char * values.nbytes).from_buffer(values.data)
    row, item = values.strides
    return [
        map(ctypes.byref, repeat(memory), range(column * item, values.nbytes, row or 1))
        for column in range(values.shape[1])
    ]


def handle(item: int) -> Any:
    """The page object at an address."""
    return ctypes.cast(item, pdfium.FPDF_PAGEOBJECT)


def page_objects(page: Any) -> tuple[list[int], list[tuple[int, int, Any]]]:
    """The addresses of the text objects; and of the others, with type and form matrix."""
    texts: list[int] = []
    others: list[tuple[int, int, Any]] = []

    def walk(get: Any, parent: Any, count: int, matrix: Any) -> None:
        items = list(map(unchecked(get), repeat(parent), range(count)))
        for item, kind in zip(items, call_each(pdfium.FPDFPageObj_GetType, items), strict=True):
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                texts.append(item)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                inside = pdfium.FPDFFormObj_CountObjects(form := handle(item))
                walk(pdfium.FPDFFormObj_GetObject, form, inside, matrix_of(form, matrix))
            else:
                others.append((item, kind, matrix))

    walk(pdfium.FPDFPage_GetObject, page.raw, pdfium.FPDFPage_CountObjects(page.raw), None)
    return texts, others


def matrix_of(item: Any, form: Any) -> Any:
    """From an object's coordinates to the page's."""
    pdfium.FPDFPageObj_GetMatrix(item, raw := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(raw).multiply(form) if form else PdfMatrix.from_raw(raw)


def bounds_of(items: list[int]) -> NDArray[np.float64]:
    """The left, bottom, right and top of each object, in the coordinates of its page or form."""
    bounds = np.zeros((len(items), 4), np.float32)
    call_each(pdfium.FPDFPageObj_GetBounds, items, *columns_of(bounds))
    return np.nan_to_num(bounds).astype(float)


def is_embedded(text: Any) -> bool:
    return bool(pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(text)))


def keep_every_glyph(texts: list[int]) -> None:
    """Widen the bounds of text objects, where PDFium would otherwise leave one out.

    It drops one that has no width, such as a character that neither the file nor this machine has
    a font for. It also drops one that overlaps its twin, as the second f of an italic "ff" does.
    """
    left, bottom, right, top = bounds_of(texts).T
    widths, shifts = right - left, np.roll(left, -1) - left
    twins = (abs(widths - np.roll(widths, -1)) < 0.01) & (bottom == np.roll(bottom, -1))
    twins &= (0.15 * (top - bottom) < shifts) & (shifts < 0.6 * widths)
    for index in np.flatnonzero(twins | (widths < 0.01)).tolist():
        text = handle(texts[index])
        if twins[index] or not is_embedded(text):
            mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
            pdfium.FPDFPageObj_GetStrokeWidth(text, stroke := ctypes.c_float())
            pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_STROKE)
            pdfium.FPDFPageObj_SetStrokeWidth(text, max(_STROKE, 2 * widths[index]))
            pdfium.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # measures the bounds anew
            pdfium.FPDFTextObj_SetTextRenderMode(text, mode)
            pdfium.FPDFPageObj_SetStrokeWidth(text, stroke.value)
