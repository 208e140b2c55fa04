"""The characters and the objects of a PDF page, as PDFium finds them."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray
from pypdfium2 import PdfMatrix

from phrasemover.readers.drafts import Style
from phrasemover.readers.marks import in_font

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi$|W[6-9]\b|CMBX")
_ITALIC = re.compile(r"(?i)ital|oblique|-it$|CMTI|CMSL")
_SYMBOL = re.compile(r"[\uf020-\uf0ff\xa8\xfb-\xfe]|(?<!\S)[l-xO-T](?!\S)")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_STROKE = 2.0
"""In points: wider than the shift of overprinted bold type, and narrower than a character."""
_FAR = 1e6
"""In points: beyond any page. The infinite numbers of a damaged file are cut back to it."""


class Box(NamedTuple):
    """In points, with heights growing down the page."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def of_pdf(cls, left: float, bottom: float, right: float, top: float) -> "Box":
        """From a PDF's rectangle, in which heights grow up the page."""
        return cls(min(left, right), -max(bottom, top), max(left, right), -min(bottom, top))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, other: "Box") -> bool:
        """Whether the other's centre lies in this box."""
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def turned(self, angle: int) -> "Box":
        if not angle:
            return self
        corners = turned(np.reshape(self, (2, 2)), angle)
        return Box(*corners.min(0).tolist(), *corners.max(0).tolist())


def turned(points: NDArray[np.float64], angle: int) -> NDArray[np.float64]:
    """Points as their distances along and below a line of text that runs at this angle."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return points @ np.array([[cosine, sine], [-sine, cosine]])


def finite(number: float) -> float:
    return number if abs(number) < _FAR else _FAR


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def page_objects(page: Any) -> tuple[list[Any], list[tuple[Any, int, Any]]]:
    """The text objects; and the others, each with its type and the matrix of its form, if any."""
    texts: list[Any] = []
    others: list[tuple[Any, int, Any]] = []

    def walk(items: Iterator[Any], matrix: Any) -> None:
        for item in items:
            kind = pdfium.FPDFPageObj_GetType(item)
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                texts.append(item)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                indices = range(pdfium.FPDFFormObj_CountObjects(item))
                walk(
                    map(pdfium.FPDFFormObj_GetObject, repeat(item), indices),
                    matrix_of(item, matrix),
                )
            else:
                others.append((item, kind, matrix))

    count = pdfium.FPDFPage_CountObjects(page.raw)
    walk(map(pdfium.FPDFPage_GetObject, repeat(page.raw), range(count)), None)
    return texts, others


def matrix_of(item: Any, form: Any) -> Any:
    """From an object's coordinates to the page's."""
    pdfium.FPDFPageObj_GetMatrix(item, raw := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(raw).multiply(form) if form else PdfMatrix.from_raw(raw)


def keep_every_glyph(texts: list[Any]) -> None:
    """Widen the bounds of the text objects that PDFium would otherwise leave out.

    It drops one that has no width, such as a character that neither the file nor this machine has
    a font for. It also drops one that overlaps its twin, as the second f of an italic "ff" does.
    """
    left, bottom, right, top, stroke = (ctypes.c_float() for _ in range(5))
    before = wide_before = bottom_before = 0.0
    for text in texts:
        pdfium.FPDFPageObj_GetBounds(text, left, bottom, right, top)
        start, wide = left.value, right.value - left.value
        twin = abs(wide - wide_before) < 0.01 and bottom.value == bottom_before
        twin = twin and 0.15 * (top.value - bottom_before) < start - before < 0.6 * wide
        if twin or (wide < 0.01 and not _is_embedded(text)):
            mode = pdfium.FPDFTextObj_GetTextRenderMode(text)
            pdfium.FPDFPageObj_GetStrokeWidth(text, stroke)
            pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_STROKE)
            pdfium.FPDFPageObj_SetStrokeWidth(text, max(_STROKE, 2 * wide))
            pdfium.FPDFPageObj_Transform(text, 1, 0, 0, 1, 0, 0)  # measures the bounds anew
            pdfium.FPDFTextObj_SetTextRenderMode(text, mode)
            pdfium.FPDFPageObj_SetStrokeWidth(text, stroke.value)
        before, wide_before, bottom_before = start, wide, bottom.value


def _is_embedded(text: Any) -> bool:
    return bool(pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(text)))


class Characters:
    """A page's text in the order of drawing, with the place of each character."""

    def __init__(self, text_page: Any) -> None:
        self._owner, self._page = text_page, text_page.raw
        self._count = count = max(text_page.count_chars(), 0)
        self.text: str = text_page.get_text_range() if count else ""
        if len(self.text) != count:
            codes = self._ask(pdfium.FPDFText_GetUnicode)[0]
            self.text = "".join(chr(code) if 0 <= code <= 0x10FFFF else "\ufffd" for code in codes)
        self.printed = np.fromiter((not c.isspace() for c in self.text), bool, count)
        self.unmapped = np.array(self._ask(pdfium.FPDFText_HasUnicodeMapError)[0]) == 1
        """Whether the font fails to say which character a glyph stands for."""
        self.origins = self._ask(pdfium.FPDFText_GetCharOrigin, 2)[1] * (1, -1)
        self.boxes = self._ask(pdfium.FPDFText_GetCharBox, 4)[1][:, [0, 3, 1, 2]] * (1, -1, 1, -1)
        """The left, top, right and bottom of each glyph's ink."""
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._font, self._flags = ctypes.create_string_buffer(256), ctypes.c_int()
        self._styles: dict[tuple[bytes, int, float], Style] = {}
        self.text = _SYMBOL.sub(self._symbol, self.text)

    def _symbol(self, found: re.Match[str]) -> str:
        """The character that a font such as Wingdings draws. PDFium itself decodes Symbol."""
        self.setting(found.start())
        font = self._font.value.decode("latin-1").split("+")[-1]
        if found[0] < "\uf020" and "wingdings" not in font.lower():
            return found[0]
        if (drawn := in_font(found[0], font)) != found[0]:
            self.unmapped[found.start()] = False
        return drawn

    def _ask(self, function: Any, outputs: int = 0) -> tuple[list[int], NDArray[np.float64]]:
        """Call a function for every character. It writes its outputs straight into an array."""
        values = np.zeros((self._count, outputs))
        pointer, first = ctypes.c_void_p, values.ctypes.data
        signature = ctypes.CFUNCTYPE(ctypes.c_int, pointer, ctypes.c_int, *[pointer] * outputs)
        columns = [range(first + 8 * k, first + values.nbytes, 8 * outputs) for k in range(outputs)]
        call = signature(ctypes.cast(function, pointer).value or 0)
        results = list(map(call, repeat(address(self._page)), range(self._count), *columns))
        return results, np.nan_to_num(values, nan=_FAR).clip(-_FAR, _FAR)

    def within(self, box: Box) -> NDArray[np.bool_]:
        """For each character: whether it is printed with its centre in the box."""
        x, y = (self.boxes[:, :2] + self.boxes[:, 2:]).T / 2
        inside: NDArray[np.bool_] = (box.left <= x) & (x <= box.right)
        return inside & (box.top <= y) & (y <= box.bottom) & self.printed

    def text_object(self, index: int) -> Any:
        return pdfium.FPDFText_GetTextObject(self._page, index)

    def is_implied(self, index: int) -> bool:
        """Whether PDFium made up the space from a gap between glyphs."""
        return bool(pdfium.FPDFText_IsGenerated(self._page, index))

    def has_outline(self, index: int) -> bool:
        text = self.text_object(index)
        font, code = pdfium.FPDFTextObj_GetFont(text), ord(self.text[index])
        return _is_embedded(text) or bool(pdfium.FPDFFont_GetGlyphPath(font, code, 1))

    def cell(self, index: int) -> Box:
        """The room that a character takes on its line."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._page, index, box)
        return Box(finite(box.left), -finite(box.top), finite(box.right), -finite(box.bottom))

    def setting(self, index: int) -> tuple[int, Style]:
        """The angle of a character's line in degrees, and its style."""
        pdfium.FPDFText_GetMatrix(self._page, index, matrix := self._matrix)
        a, b = matrix.a, matrix.b
        scale = abs(a * matrix.d - b * matrix.c) / (math.hypot(a, b) or 1)
        size = round(finite(abs(pdfium.FPDFText_GetFontSize(self._page, index)) * scale), 1) or 1.0
        pdfium.FPDFText_GetFontInfo(self._page, index, self._font, len(self._font), self._flags)
        key = self._font.value, self._flags.value, size
        if key not in self._styles:
            font, flags = key[0].decode("latin-1"), key[1]
            bold = bool(flags & _BOLD_FLAG or _BOLD.search(font))
            italic = bool(flags & _ITALIC_FLAG or _ITALIC.search(font))
            self._styles[key] = Style(size, bold, italic)
        angle = 5 * round(math.degrees(math.atan2(finite(b), finite(a))) / 5) % 360
        return angle, self._styles[key]
