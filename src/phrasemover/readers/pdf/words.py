"""The words of a PDF page with their places and fonts, as PDFium finds them."""

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from phrasemover.readers.drafts import Style

# PDFium writes a hyphen at a line end as one of two codes, and runs the lines together.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?|[{_HYPHENS}]")
_AS_HYPHENS = str.maketrans(_HYPHENS, "--")
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi$|W[6-9]\b|CMBX")
_ITALIC = re.compile(r"(?i)ital|oblique|-it$|CMTI|CMSL")
_LONG_WORD = 16
"""A Japanese line is one word, and its first characters may be in another style than the rest."""
_MOST_BULLETS = 300
"""More dots than this on a page are a chart or a pattern."""
_STROKE = 2.0
"""In points: wider than the shift of overprinted bold type, and narrower than a character."""
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18


class PrintedWord(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """In points, growing down the page as it is read."""
    style: Style
    spaced: bool
    """Whether a space character is drawn before it."""
    order: int = 0
    """Its place among the words in the order that they are drawn."""


class PageText(NamedTuple):
    words: list[PrintedWord]
    aside: str
    """Text at another angle than the rest, such as a watermark or a stamp in the margin."""
    top: float
    bottom: float


def page_text(page: Any) -> PageText:
    _widen_text_without_outlines(page)
    characters = _Characters(page.get_textpage())
    turned = [word for match in _WORD.finditer(characters.text) for word in characters.words(match)]
    angles = Counter(angle for angle, _ in turned)
    usual = max(angles, key=angles.__getitem__, default=0)
    words = [word for angle, word in turned if angle == usual]
    if usual == 0:
        words = _with_bullets(words, list(_dots(page)))
    left, bottom, right, top = page.get_bbox()
    edges = [_upright(x, y, usual)[1] for x, y in ((left, bottom), (right, top))]
    return PageText(
        [PrintedWord(*word[:-1], order) for order, word in enumerate(words)],
        " ".join(word.text for angle, word in turned if angle != usual),
        min(edges),
        max(edges),
    )


def _widen_text_without_outlines(page: Any) -> None:
    """Keep the characters that neither the file nor this machine has a font for.

    PDFium leaves out text whose outline has no width, such as a Japanese character that is drawn
    by itself in a font that is not embedded. A stroke around the outline gives it a width.
    """
    import pypdfium2.raw as pdfium

    for text in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT], max_depth=sys.maxsize):
        if pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(text.raw)):
            continue
        left, _, right, _ = text.get_bounds()
        if right - left < 0.01:
            pdfium.FPDFTextObj_SetTextRenderMode(text.raw, pdfium.FPDF_TEXTRENDERMODE_STROKE)
            pdfium.FPDFPageObj_SetStrokeWidth(text.raw, _STROKE)
            pdfium.FPDFPageObj_Transform(text.raw, 1, 0, 0, 1, 0, 0)  # measures the bounds anew


def _dots(page: Any) -> Iterator[tuple[float, float]]:
    """The centres of the small round or square shapes on the page."""
    import pypdfium2.raw as pdfium

    bounds = [ctypes.c_float() for _ in range(4)]
    for at in range(pdfium.FPDFPage_CountObjects(page.raw)):
        shape = pdfium.FPDFPage_GetObject(page.raw, at)
        if pdfium.FPDFPageObj_GetType(shape) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(shape, *bounds)
            left, bottom, right, top = (bound.value for bound in bounds)
            if 2 < right - left < 8 and abs((right - left) - (top - bottom)) < 0.3:
                yield (left + right) / 2, -(top + bottom) / 2


def _with_bullets(words: list[PrintedWord], dots: list[tuple[float, float]]) -> list[PrintedWord]:
    """Browsers draw bullets as shapes. Each dot that stands before a line becomes a character."""
    if not 0 < len(dots) <= _MOST_BULLETS:
        return words
    marked = []
    for before, word in zip([None, *words], words, strict=False):
        size = word.style.size
        if before is None or abs(before.baseline - word.baseline) > size / 2:
            for x, y in dots:
                if 0.4 * size < word.left - x < 2 * size and 0.1 < (word.baseline - y) / size < 0.6:
                    marked.append(word._replace(text="•", left=x - 1, right=x + 1))
                    break
        marked.append(word)
    return marked


def _upright(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point as the distances along and below a line of text that runs at this angle."""
    if not angle:
        return x, -y
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cosine + y * sine, x * sine - y * cosine


class _Characters:
    """Asks PDFium about the ends of each word only, since every call takes time."""

    def __init__(self, text_page: Any) -> None:
        import pypdfium2.raw as pdfium

        self._pdfium, self._owner, self._page = pdfium, text_page, text_page.raw
        count = text_page.count_chars()
        self.text = text_page.get_text_range() if count > 0 else ""
        if len(self.text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._page, at) for at in range(count))
            self.text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y, self._flags = ctypes.c_double(), ctypes.c_double(), ctypes.c_int()
        self._font = ctypes.create_string_buffer(256)
        self._styles: dict[tuple[bytes, int, float], Style] = {}

    def words(self, match: re.Match[str]) -> Iterator[tuple[int, PrintedWord]]:
        """The word with its angle, in parts if its characters do not stand side by side."""
        spans = [match.span()]
        while spans:
            start, end = spans.pop()
            angle, style = self._setting(start if end - start < _LONG_WORD else (start + end) // 2)
            left, _, baseline = self._place(start, angle)
            _, right, last_baseline = self._place(end - 1, angle)
            level = abs(last_baseline - baseline) < 0.6 * style.size
            if end - start == 1 or (level and 0 < right - left < 1.15 * style.size * (end - start)):
                spaced = start > 0 and self.text[start - 1] in " \xa0\u3000"
                spaced = spaced and not self._pdfium.FPDFText_IsGenerated(self._page, start - 1)
                text = self.text[start:end].translate(_AS_HYPHENS)
                text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                yield (
                    angle,
                    PrintedWord(text, left, right, max(baseline, last_baseline), style, spaced),
                )
            else:
                middle = (start + end) // 2
                spans += [(middle, end), (start, middle)]

    def _place(self, at: int, angle: int) -> tuple[float, float, float]:
        box = self._box
        self._pdfium.FPDFText_GetLooseCharBox(self._page, at, box)
        self._pdfium.FPDFText_GetCharOrigin(self._page, at, self._x, self._y)
        if not angle:
            return box.left, box.right, -self._y.value
        ends = _upright(box.left, box.bottom, angle)[0], _upright(box.right, box.top, angle)[0]
        return min(ends), max(ends), _upright(self._x.value, self._y.value, angle)[1]

    def _setting(self, at: int) -> tuple[int, Style]:
        pdfium, matrix = self._pdfium, self._matrix
        pdfium.FPDFText_GetMatrix(self._page, at, matrix)
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
            math.hypot(matrix.a, matrix.b) or 1
        )
        size = round(abs(pdfium.FPDFText_GetFontSize(self._page, at)) * scale, 1) or 1.0
        pdfium.FPDFText_GetFontInfo(self._page, at, self._font, len(self._font), self._flags)
        key = self._font.value, self._flags.value, size
        if key not in self._styles:
            font, flags = key[0].decode("latin-1"), key[1]
            bold = bool(flags & _BOLD_FLAG or _BOLD.search(font))
            self._styles[key] = Style(
                size, bold, bool(flags & _ITALIC_FLAG or _ITALIC.search(font))
            )
        angle = 5 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) % 360
        return angle, self._styles[key]
