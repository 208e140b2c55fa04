"""Which characters a person can see, found by drawing the page with and without its text.

One test thus serves for text that is white, transparent, clipped, covered, off the page or in a
layer that is switched off.
"""

import ctypes
import math
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from phrasemover.readers.pdf.characters import Box, Characters, address

Flags = NDArray[np.bool_]

_FAINTEST = 8
"""The least difference in one colour, out of 255, that shows."""
CLOSE_UP = 3
"""Pixels to the point, at which a page is drawn again if any character seems to leave no ink."""
_MOST_PIXELS = 16_000_000
_MOST_LAYERS = 4
"""How many texts that lie on top of one another are told apart."""


class PageView:
    """A page as it is shown, at about `scale` pixels to the point."""

    def __init__(self, page: Any, texts: list[Any], scale: float = 1) -> None:
        self._page, self._texts = page, texts
        self.box = box = Box.of_pdf(*page.get_bbox())
        wide, high = (min(max(side, 1), _MOST_PIXELS) for side in (box.width, box.height))
        scale = min(scale, math.sqrt(_MOST_PIXELS / (wide * high)))
        self._size = np.ceil([wide * scale, high * scale]).astype(int)
        self._scale = self._size / (wide, high)
        self.background = self._drawn(texts)

    def _drawn(self, without: list[Any]) -> NDArray[np.uint8]:
        wide, high = self._size.tolist()
        pixels = np.full((high, wide, 4), 255, np.uint8)
        kind, buffer = pdfium.FPDFBitmap_BGRx, pixels.ctypes.data
        bitmap = pdfium.FPDFBitmap_CreateEx(wide, high, kind, buffer, 4 * wide)
        for text in without:
            pdfium.FPDFPageObj_SetIsActive(text, False)
        pdfium.FPDF_RenderPageBitmap(bitmap, self._page.raw, 0, 0, wide, high, 0, 0)
        pdfium.FPDFBitmap_Destroy(bitmap)
        for text in without:
            pdfium.FPDFPageObj_SetIsActive(text, True)
        return pixels

    def _pixels(self, boxes: NDArray[np.float64]) -> NDArray[np.intp]:
        """The pixels that lie in each box, without the rim that a neighbour's ink may reach."""
        corners = (boxes.reshape(-1, 2, 2) - self.box[:2]) * self._scale
        rim = np.minimum(1, (corners[:, 1] - corners[:, 0]) / 3)
        start, end = np.floor(corners[:, 0] + rim), np.ceil(corners[:, 1] - rim)
        return np.hstack([start.clip(0, self._size), end.clip(0, self._size)]).astype(np.intp)

    def _differs(self, pixels: NDArray[np.uint8], boxes: NDArray[np.float64]) -> Flags:
        """For each box: whether another drawing of the page differs from the background in it."""
        first, second = (image.view(np.uint32).ravel() for image in (pixels, self.background))
        marks = np.flatnonzero(first != second)
        change = first[marks].view(np.uint8).astype(np.int16) - second[marks].view(np.uint8)
        marks = marks[(abs(change) > _FAINTEST).view(np.uint32) != 0]
        left, top, right, bottom = self._pixels(boxes).T
        found, heights, step = np.zeros(len(boxes), bool), (bottom - top) * (left < right), 0
        while len(rest := np.flatnonzero(~found & (step < heights))):
            rows = top[rest] + (heights[rest] // 2 + step) % heights[rest]  # the middle one first
            before = marks.searchsorted(rows * self._size[0] + [left[rest], right[rest]])
            found[rest], step = before[1] > before[0], step + 1
        return found

    def has_marks(self, boxes: NDArray[np.float64]) -> Flags:
        """For each box: whether anything but text and an even colour is drawn in it."""
        return self._differs(np.roll(self.background, 1, 1), boxes)

    def colours(self, box: Box) -> NDArray[np.uint8]:
        """The red, green and blue of each pixel in the box, with the text left off."""
        left, top, right, bottom = self._pixels(np.array(box))[0]
        return self.background[top:bottom, left:right, 2::-1].reshape(-1, 3)

    def unseen(self, characters: Characters) -> Flags:
        """For each character: whether the page looks the same without it."""
        layers, on_page = self._layers(characters), characters.within(self.box)
        unseen = characters.printed & ~self._inked(characters, layers)
        if (unseen & on_page).any():
            unseen &= ~PageView(self._page, self._texts, CLOSE_UP)._inked(characters, layers)
        for index in np.flatnonzero(unseen & on_page).tolist():
            if not characters.has_outline(index):
                unseen[index] = not self._would_show(characters, index)
        return unseen

    def _would_show(self, characters: Characters, index: int) -> bool:
        """Judge by its colour a character that this machine has no font to draw."""
        text, colour = characters.text_object(index), [ctypes.c_uint() for _ in range(4)]
        pdfium.FPDFPageObj_GetFillColor(text, *colour)
        *fill, opacity = (part.value for part in colour)
        contrast = abs(self.colours(Box(*characters.boxes[index])) - np.array(fill))
        return not is_invisible(text) and bool((contrast * opacity / 255 > _FAINTEST).any())

    def _layers(self, characters: Characters) -> dict[int, int]:
        """The text objects that lie on earlier text, as a correction does, and on how many."""
        edges = np.flatnonzero(np.diff(characters.printed, prepend=False, append=False))
        boxes = np.vstack([characters.boxes, np.zeros(4)])
        starts, ends = np.minimum.reduceat(boxes, edges), np.maximum.reduceat(boxes, edges)
        words = self._pixels(np.hstack([starts[::2, :2], ends[::2, 2:]])).tolist()
        depths = np.zeros(self.background.shape[:2], np.uint8)
        layers: dict[int, int] = {}
        for span, (left, top, right, bottom) in zip(edges.reshape(-1, 2), words, strict=True):
            patch = depths[top:bottom, left:right]
            depth = int(patch.max()) if np.count_nonzero(patch) else 0
            patch.fill(min(depth + 1, _MOST_LAYERS - 1))
            for index in range(*span) if depth else ():
                text = address(characters.text_object(index))
                layers[text] = max(depth, layers.get(text, 0))
        return layers

    def _inked(self, characters: Characters, layers: dict[int, int]) -> Flags:
        if not layers:
            return self._differs(self._drawn([]), characters.boxes)
        objects = map(characters.text_object, range(len(characters.text)))
        depths = np.array([layers.get(address(text), 0) for text in objects])
        inked = np.zeros(len(depths), bool)
        for depth in {0, *layers.values()}:
            others = [text for text in self._texts if layers.get(address(text), 0) != depth]
            inked[depths == depth] = self._differs(
                self._drawn(others), characters.boxes[depths == depth]
            )
        return inked


def is_invisible(text: Any) -> bool:
    """Whether a text object is set to be neither filled nor stroked, as OCR programs set it."""
    return bool(pdfium.FPDFTextObj_GetTextRenderMode(text) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)


def recognised(
    characters: Characters, unseen: Flags, pictures: list[Box], view: PageView
) -> tuple[Flags, list[Box]]:
    """The unseen characters that text recognition (OCR) has added, and the pictures without any.

    Such a layer is most of the text on its picture, and is either set to be invisible or lies
    under marks that fill the page.
    """
    layer, unread = np.zeros(len(unseen), bool), []
    for area in [*pictures, view.box] if unseen.any() else ():
        inside = characters.within(area)
        hidden = np.flatnonzero(inside & unseen)
        if 2 * len(hidden) <= inside.sum():
            continue
        if area is view.box:
            is_layer = view.has_marks(characters.boxes[hidden]).mean() > 0.5
        else:
            is_layer = is_invisible(characters.text_object(int(hidden[len(hidden) // 2])))
        layer[hidden] |= is_layer
    for picture in pictures:
        if not (layer.any() and (layer & characters.within(picture)).any()):
            unread.append(picture)
    return layer, unread
