"""Which characters a person can see, found by drawing the page with and without its text.

One test thus serves for text that is white, transparent, clipped, covered, off the page or in a
layer that is switched off.
"""

import ctypes
import math
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from phrasemover.readers.pdf.characters import Box, Characters
from phrasemover.readers.pdf.objects import call_each, handle

Flags = NDArray[np.bool_]

_FAINTEST = 8
"""The least difference in one colour, out of 255, that shows."""
_CONTRAST = 40
"""The least that stands out."""
_CLOSE_UP = 3
"""Pixels to the point, at which the characters that seem to leave no ink are drawn again."""
_MOST_CLOSE_UPS = 6
_MOST_PIXELS = 16_000_000
_MOST_LAYERS = 4
"""How many texts that lie on top of one another are told apart."""


class PageView:
    """A page as it is shown: all of it in grey, or a part of it close up and in colour."""

    def __init__(self, page: Any, texts: list[int], part: Box | None = None) -> None:
        self._page, self._texts, self._in_colour = page, texts, part is not None
        self._whole = Box.of_pdf(*page.get_bbox())
        self.box = box = part or self._whole
        wide, high = (min(max(side, 1), _MOST_PIXELS) for side in (box.width, box.height))
        self._scale = min(_CLOSE_UP if part else 1, math.sqrt(_MOST_PIXELS / (wide * high)))
        self._size = np.ceil([wide * self._scale, high * self._scale]).astype(int)
        self._background = self._drawn(texts)

    def close_up(self, part: Box) -> "PageView":
        return PageView(self._page, self._texts, part)

    def _drawn(self, without: list[int]) -> NDArray[np.uint8]:
        wide, high = self._size.tolist()
        pixels = np.full((high, wide, 4 if self._in_colour else 1), 255, np.uint8)
        kind = pdfium.FPDFBitmap_BGRx if self._in_colour else pdfium.FPDFBitmap_Gray
        bitmap = pdfium.FPDFBitmap_CreateEx(wide, high, kind, pixels.ctypes.data, pixels[0].size)
        scale, box, whole = self._scale, self.box, self._whole
        shift = scale * (whole.left - box.left), scale * (whole.top - box.top)
        matrix, clip = (
            pdfium.FS_MATRIX(scale, 0, 0, scale, *shift),
            pdfium.FS_RECTF(0, 0, wide, high),
        )
        call_each(pdfium.FPDFPageObj_SetIsActive, without, repeat(False))
        pdfium.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page.raw, matrix, clip, 0)
        pdfium.FPDFBitmap_Destroy(bitmap)
        call_each(pdfium.FPDFPageObj_SetIsActive, without, repeat(True))
        return pixels

    def _pixels(self, boxes: NDArray[np.float64]) -> NDArray[np.intp]:
        """The pixels of each box. A glyph is drawn up to half a pixel from its place, so a small
        box grows by that; a larger one loses the rim that a neighbour's ink may reach."""
        corners = (boxes.reshape(-1, 2, 2) - self.box[:2]) * self._scale
        rim = ((corners[:, 1] - corners[:, 0] - (3, 5)) / 2).clip((-0.2, -0.6), 1)
        start, end = np.floor(corners[:, 0] + rim), np.ceil(corners[:, 1] - rim)
        return np.hstack([start.clip(0, self._size), end.clip(0, self._size)]).astype(np.intp)

    def _differs(self, pixels: NDArray[np.uint8], boxes: NDArray[np.float64]) -> Flags:
        """For each box: whether another drawing of the page differs from the background in it."""
        change = np.maximum(pixels, self._background)
        change -= np.minimum(pixels, self._background)
        marks = np.flatnonzero(change > _FAINTEST) // pixels.shape[2]
        left, top, right, bottom = self._pixels(boxes).T
        found, heights, step = np.zeros(len(boxes), bool), (bottom - top) * (left < right), 0
        while len(rest := np.flatnonzero(~found & (step < heights))):
            rows = top[rest] + (heights[rest] // 2 + step) % heights[rest]  # the middle one first
            before = marks.searchsorted(rows * self._size[0] + [left[rest], right[rest]])
            found[rest], step = before[1] > before[0], step + 1
        return found

    def has_marks(self, boxes: NDArray[np.float64]) -> Flags:
        """For each box: whether anything but text and an even colour is drawn in it."""
        return self._differs(np.roll(self._background, 1, 1), boxes)

    def shades(self, box: Box) -> NDArray[np.uint8]:
        """How light each pixel in the box is, with the text left off."""
        left, top, right, bottom = self._pixels(np.array(box))[0]
        return self._background[top:bottom, left:right, :3].min(2).ravel()

    def is_marked(self, box: Box) -> bool:
        """Whether something other than text stands out in the box."""
        shades = self.shades(box)
        return bool(len(shades) and np.ptp(shades) > _CONTRAST)

    def unseen(self, characters: Characters) -> Flags:
        """For each character: whether the page looks the same without it."""
        layers = self._layers(characters)
        unseen = characters.printed & ~self._inked(characters, layers)
        doubtful = unseen & characters.within(self.box)
        boxes = characters.boxes[doubtful]
        for group in boxes[:, None] if len(boxes) <= _MOST_CLOSE_UPS else [boxes]:
            start = np.maximum(group[:, :2].min(0) - 1, self.box[:2])
            end = np.minimum(group[:, 2:].max(0) + 1, self.box[2:])
            part = Box(*start, *end)
            inked = self.close_up(part)._inked(characters, layers)
            unseen &= ~(inked & characters.within(part))
        for index in np.flatnonzero(unseen & doubtful).tolist():
            if not characters.has_outline(index):
                unseen[index] = not self._would_show(characters, index)
        return unseen

    def _would_show(self, characters: Characters, index: int) -> bool:
        """Judge by its colour a character that this machine has no font to draw."""
        text, colour = characters.objects[index], [ctypes.c_uint() for _ in range(4)]
        pdfium.FPDFPageObj_GetFillColor(handle(text), *colour)
        *fill, opacity = (part.value for part in colour)
        contrast = abs(self.shades(Box(*characters.boxes[index])).astype(int) - sum(fill) / 3)
        return not is_invisible(text) and bool((contrast * opacity / 255 > _FAINTEST).any())

    def _layers(self, characters: Characters) -> dict[int, int]:
        """The text objects that lie on earlier text, as a correction does, and on how many."""
        edges = np.flatnonzero(np.diff(characters.printed, prepend=False, append=False))
        boxes = np.vstack([characters.boxes, np.zeros(4)])
        starts, ends = np.minimum.reduceat(boxes, edges), np.maximum.reduceat(boxes, edges)
        words = self._pixels(np.hstack([starts[::2, :2], ends[::2, 2:]])).tolist()
        depths = np.zeros(self._background.shape[:2], np.uint8)
        layers: dict[int, int] = {}
        for span, (left, top, right, bottom) in zip(edges.reshape(-1, 2), words, strict=True):
            patch = depths[top:bottom, left:right]
            depth = int(patch.max()) if np.count_nonzero(patch) else 0
            patch.fill(min(depth + 1, _MOST_LAYERS - 1))
            for index in range(*span) if depth else ():
                text = characters.objects[index]
                layers[text] = max(depth, layers.get(text, 0))
        return layers

    def _inked(self, characters: Characters, layers: dict[int, int]) -> Flags:
        if not layers:
            return self._differs(self._drawn([]), characters.boxes)
        depths = np.array([layers.get(text, 0) for text in characters.objects])
        inked = np.zeros(len(depths), bool)
        for depth in {0, *layers.values()}:
            others = [text for text in self._texts if layers.get(text, 0) != depth]
            inked[depths == depth] = self._differs(
                self._drawn(others), characters.boxes[depths == depth]
            )
        return inked


def is_invisible(text: int) -> bool:
    """Whether a text object is set to be neither filled nor stroked, as OCR programs set it."""
    return bool(
        pdfium.FPDFTextObj_GetTextRenderMode(handle(text)) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
    )


def recognised(
    characters: Characters, unseen: Flags, pictures: list[Box], view: PageView
) -> tuple[Flags, list[Box]]:
    """The unseen characters that text recognition (OCR) has added, and the pictures without any.

    Such a layer is most of the text on its picture, and is either set to be invisible or lies
    under marks that fill the page.
    """
    layer = np.zeros(len(unseen), bool)
    for area in [*pictures, view.box] if unseen.any() else ():
        inside = characters.within(area)
        hidden = np.flatnonzero(inside & unseen)
        if 2 * len(hidden) <= inside.sum():
            continue
        if area is view.box:
            is_layer = view.has_marks(characters.boxes[hidden]).mean() > 0.5
        else:
            is_layer = is_invisible(characters.objects[hidden[len(hidden) // 2]])
        layer[hidden] |= is_layer
    if layer.any():
        pictures = [area for area in pictures if not (layer & characters.within(area)).any()]
    return layer, pictures
