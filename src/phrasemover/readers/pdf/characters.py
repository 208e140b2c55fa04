"""The characters of a PDF page, as PDFium finds them."""

import ctypes
import math
import re
import struct
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from phrasemover.readers.drafts import Style
from phrasemover.readers.marks import in_font
from phrasemover.readers.pdf.objects import columns_of, handle, is_embedded, unchecked

_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi$|W[6-9]\b|CMBX")
_ITALIC = re.compile(r"(?i)ital|oblique|-it$|CMTI|CMSL")
_SYMBOL = re.compile(r"[\uf020-\uf0ff\xa8\xfb-\xfe]|(?<!\S)[l-xO-T](?!\S)")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_LONGEST_NAME = ctypes.c_ulong(256)
_matrix_of, _font_of = unchecked(pdfium.FPDFText_GetMatrix), unchecked(pdfium.FPDFText_GetFontInfo)
_size_of = unchecked(pdfium.FPDFText_GetFontSize)
_room_of = unchecked(pdfium.FPDFText_GetLooseCharBox)
_is_generated = unchecked(pdfium.FPDFText_IsGenerated)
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
        if left > right:
            left, right = right, left
        return cls(left, -top, right, -bottom) if top > bottom else cls(left, -bottom, right, -top)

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
    if not angle:
        return points
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return points @ np.array([[cosine, sine], [-sine, cosine]])


def finite(number: float) -> float:
    return number if abs(number) < _FAR else _FAR


class Characters:
    """A page's text in the order of drawing, with the place of each character."""

    def __init__(self, text_page: Any) -> None:
        self._owner, self._page = text_page, ctypes.byref(text_page.raw.contents)
        self._count = count = max(text_page.count_chars(), 0)
        self.text: str = text_page.get_text_range() if count else ""
        if len(self.text) != count:
            codes = self._ask(pdfium.FPDFText_GetUnicode, range(count))
            self.text = "".join(chr(code) if 0 <= code <= 0x10FFFF else "\ufffd" for code in codes)
        self.printed = ~np.fromiter(map(str.isspace, self.text), bool, count)
        self._indices = np.flatnonzero(self.printed).tolist()
        self.unmapped = np.zeros(count, bool)
        """Whether the font fails to say which character a glyph stands for."""
        self.unmapped[self.printed] = self._ask(pdfium.FPDFText_HasUnicodeMapError, self._indices)
        self.origins = self._measure(pdfium.FPDFText_GetCharOrigin, 2) * (1, -1)
        self.boxes = self._measure(pdfium.FPDFText_GetCharBox, 4)[:, [0, 3, 1, 2]] * (1, -1, 1, -1)
        """The left, top, right and bottom of each glyph's ink."""
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._font, self._flags = ctypes.create_string_buffer(_LONGEST_NAME.value), ctypes.c_int()
        self.text = _SYMBOL.sub(self._symbol, self.text)

    def _symbol(self, found: re.Match[str]) -> str:
        """The character that a font such as Wingdings draws. PDFium itself decodes Symbol."""
        font = self._setting(found.start())[2].split("+")[-1]
        if found[0] < "\uf020" and "wingdings" not in font.lower():
            return found[0]
        if (drawn := in_font(found[0], font)) != found[0]:
            self.unmapped[found.start()] = False
        return drawn

    def _ask(self, function: Any, *arguments: Iterable[Any]) -> list[int]:
        return list(map(unchecked(function), repeat(self._page), *arguments))

    def _measure(self, function: Any, outputs: int) -> NDArray[np.float64]:
        """The numbers that a function writes for each printed character."""
        written, values = np.zeros((len(self._indices), outputs)), np.zeros((self._count, outputs))
        self._ask(function, self._indices, *columns_of(written))
        values[self.printed] = np.nan_to_num(written, nan=_FAR).clip(-_FAR, _FAR)
        return values

    @cached_property
    def objects(self) -> list[int]:
        """The address of the text object that draws each character."""
        return self._ask(pdfium.FPDFText_GetTextObject, range(self._count))

    def within(self, box: Box) -> NDArray[np.bool_]:
        """For each character: whether it is printed with its centre in the box."""
        x, y = (self.boxes[:, :2] + self.boxes[:, 2:]).T / 2
        inside: NDArray[np.bool_] = (box.left <= x) & (x <= box.right)
        return inside & (box.top <= y) & (y <= box.bottom) & self.printed

    def around(self, wanted: NDArray[np.bool_]) -> Box:
        """The least box that holds some characters."""
        return Box(*self.boxes[wanted, :2].min(0), *self.boxes[wanted, 2:].max(0))

    def is_implied(self, index: int) -> bool:
        """Whether PDFium made up the space from a gap between glyphs."""
        return bool(_is_generated(self._page, index))

    def has_outline(self, index: int) -> bool:
        text = handle(self.objects[index])
        font, code = pdfium.FPDFTextObj_GetFont(text), ord(self.text[index])
        return is_embedded(text) or bool(pdfium.FPDFFont_GetGlyphPath(font, code, 1))

    def end(self, index: int, angle: int) -> float:
        """How far along its line the room of a character reaches."""
        _room_of(self._page, index, ctypes.byref(box := self._box))
        if not angle:
            return finite(box.right)
        return (
            Box.of_pdf(*map(finite, (box.left, box.bottom, box.right, box.top))).turned(angle).right
        )

    def setting(self, index: int) -> tuple[int, Style]:
        """The angle of a character's line in degrees, and its style."""
        return self._setting(index)[:2]

    def _setting(self, index: int) -> tuple[int, Style, str]:
        _matrix_of(self._page, index, ctypes.byref(matrix := self._matrix))
        _font_of(self._page, index, self._font, _LONGEST_NAME, ctypes.byref(self._flags))
        size = _size_of(self._page, index)
        return _setting(self._font.value, self._flags.value, size, bytes(matrix)[:16])


@lru_cache(maxsize=1024)
def _setting(name: bytes, flags: int, size: float, matrix: bytes) -> tuple[int, Style, str]:
    """The angle, the style and the font's name. Few differ, so they are worked out once."""
    font, (a, b, c, d) = name.decode("latin-1"), map(finite, struct.unpack("4f", matrix))
    size = round(finite(abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)), 1) or 1.0
    slanted = abs(a * c + b * d) > 0.15 * (a * a + b * b)
    bold = bool(flags & _BOLD_FLAG or _BOLD.search(font))
    italic = bool(slanted or flags & _ITALIC_FLAG or _ITALIC.search(font))
    return 5 * round(math.degrees(math.atan2(b, a)) / 5) % 360, Style(size, bold, italic), font
