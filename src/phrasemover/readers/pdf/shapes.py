"""What is drawn on a PDF page besides text: rules, small boxes, dots and pictures."""

import ctypes
from collections.abc import Iterator
from ctypes import byref
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium

from phrasemover.readers.pdf.characters import Box, finite
from phrasemover.readers.pdf.objects import bounds_of, handle, matrix_of, unchecked

_draw_mode = unchecked(pdfium.FPDFPath_GetDrawMode)
_stroke_colour = unchecked(pdfium.FPDFPageObj_GetStrokeColor)
_fill_colour = unchecked(pdfium.FPDFPageObj_GetFillColor)
_count_segments = unchecked(pdfium.FPDFPath_CountSegments)
_segment = unchecked(pdfium.FPDFPath_GetPathSegment)
_segment_type = unchecked(pdfium.FPDFPathSegment_GetType)
_segment_point = unchecked(pdfium.FPDFPathSegment_GetPoint)

_THICKEST_RULE = 3.2
_SMALLEST_PICTURE = 5
"""In points: nothing legible fits in less."""
LARGEST_BULLET = 6.5
"""In points. A hollow shape that is larger is a check box."""
_LARGEST_SIGN = 22
"""In points: a square shape up to this size may be a bullet or a check box."""
_MOST_SIGNS = 400
"""More small squares than this on a page are a chart or a pattern."""
_MOST_CURVES = 25
"""A rounded border has fewer points on curves than this, and lettering has more."""


@dataclass
class Shapes:
    rules: list[Box] = field(default_factory=list)
    """Straight lines across or down the page."""
    signs: list[Box] = field(default_factory=list)
    """Small shapes that are as wide as they are high."""
    pictures: list[Box] = field(default_factory=list)
    """Images, and drawings with slanting lines or many curves."""


def find_shapes(objects: list[tuple[int, int, Any]], page: Box) -> Shapes:
    shapes = Shapes()
    bounds = bounds_of([address for address, _, _ in objects]).tolist()
    for (address, kind, form), corners in zip(objects, bounds, strict=True):
        item = ctypes.c_void_p(address)
        box = Box.of_pdf(*map(finite, form.on_rect(*corners) if form else corners))
        across = min(box.right, page.right) - max(box.left, page.left)
        down = min(box.bottom, page.bottom) - max(box.top, page.top)
        if min(across, down) < 0 or kind == pdfium.FPDF_PAGEOBJ_SHADING:
            continue
        is_path, short = kind == pdfium.FPDF_PAGEOBJ_PATH, min(box.width, box.height)
        if 2 < short < _LARGEST_SIGN and abs(box.width - box.height) < 0.1 * short:
            shapes.signs.append(box)
            if short > LARGEST_BULLET and (not is_path or _outline(item, form)[0]):
                shapes.pictures.append(box)  # unless it turns out to be a check box or a bullet
        elif short < _THICKEST_RULE:
            if not is_path or _is_dark(item):
                shapes.rules.append(box)
        elif is_path:
            is_drawing, rules = _outline(item, form)
            if is_drawing:
                shapes.pictures.append(box)
            elif rules and _is_dark(item):
                shapes.rules += rules
        elif short >= _SMALLEST_PICTURE:
            shapes.pictures.append(box)
    if len(shapes.signs) > _MOST_SIGNS:
        shapes.signs = []
    upright = _joined(list(map(_flipped, shapes.rules)))
    shapes.rules = _joined(shapes.rules) + list(map(_flipped, upright))
    return shapes


def _flipped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _joined(rules: list[Box]) -> list[Box]:
    """The horizontal rules, with pieces that continue one another made one."""
    joined: list[Box] = []
    levels: list[list[Box]] = []
    for rule in sorted(rules, key=lambda rule: rule.top + rule.bottom):
        if rule.height < _THICKEST_RULE:
            if not levels or rule.top + rule.bottom > levels[-1][0].top + levels[-1][0].bottom + 2:
                levels.append([])
            levels[-1].append(rule)
    for first, *rest in map(sorted, levels):
        joined.append(first)
        for rule in rest:
            if rule.left < joined[-1].right + 1.5:
                joined[-1] = joined[-1]._replace(right=max(joined[-1].right, rule.right))
            else:
                joined.append(rule)
    return [rule for rule in joined if rule.width > max(2, 2 * rule.height)]


def _is_stroked(path: Any) -> bool:
    stroked = ctypes.c_int()
    _draw_mode(path, byref(ctypes.c_int()), byref(stroked))
    return bool(stroked.value)


def _is_dark(path: Any) -> bool:
    """Whether a path would show on white paper."""
    colour = [ctypes.c_uint() for _ in range(4)]
    (_stroke_colour if _is_stroked(path) else _fill_colour)(path, *map(byref, colour))
    return colour[3].value > 0 and min(part.value for part in colour[:3]) < 245


def _outline(path: Any, form: Any) -> tuple[bool, list[Box]]:
    """Whether a path is a drawing, as a tick or a ring is; and its straight sides and thin bars."""
    if not _is_stroked(path) and _count_segments(path) <= 5:
        return False, []  # shading
    curves, rules = 0, []
    for points in _subpaths(path, matrix_of(handle(path.value), form)):
        xs, ys, _ = zip(*points, strict=True)
        outline = Box.of_pdf(min(xs), min(ys), max(xs), max(ys))
        if min(outline.width, outline.height) < _THICKEST_RULE:
            rules.append(outline)
            continue
        for (x, y, _), (next_x, next_y, curved) in pairwise(points):
            slant = min(abs(next_x - x), abs(next_y - y))
            curves += 1 if curved else _MOST_CURVES * (slant > _THICKEST_RULE)
            if not curved and slant < 0.5:
                rules.append(Box.of_pdf(x, y, next_x, next_y))
    return curves >= _MOST_CURVES or (curves > 0 and not rules and _is_stroked(path)), rules


def _subpaths(path: Any, matrix: Any) -> Iterator[list[tuple[float, float, bool]]]:
    """The points of each connected part, with whether a curve leads to them."""
    points: list[tuple[float, float, bool]] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(_count_segments(path)):
        segment = ctypes.c_void_p(_segment(path, index))
        kind = _segment_type(segment)
        if kind == pdfium.FPDF_SEGMENT_MOVETO and points:
            yield points
            points = []
        _segment_point(segment, byref(x), byref(y))
        across, up = map(finite, matrix.on_point(x.value, y.value))
        points.append((across, up, kind == pdfium.FPDF_SEGMENT_BEZIERTO))
    if points:
        yield points
