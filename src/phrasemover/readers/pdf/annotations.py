"""What lies on top of a PDF page: form fields, typed notes, stamps, strikes and links."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2.raw as pdfium

from phrasemover.readers.pdf.characters import Box, finite

_NOT_SHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED_FIELDS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_PRINTED = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_STAMP)
_NOT_PRINTED = (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_TEXT)
_DRAWN = {pdfium.FPDF_ANNOT_INK, pdfium.FPDF_ANNOT_CIRCLE, pdfium.FPDF_ANNOT_SQUARE}
_DRAWN |= {pdfium.FPDF_ANNOT_LINE, pdfium.FPDF_ANNOT_POLYLINE, pdfium.FPDF_ANNOT_POLYGON}
_DRAWN |= {pdfium.FPDF_ANNOT_REDACT}


@dataclass
class Annotations:
    values: list[tuple[Box, str]] = field(default_factory=list)
    """What was typed or chosen in each field or note."""
    ticks: list[tuple[Box, bool]] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    links: list[tuple[Box, str]] = field(default_factory=list)
    has_comments: bool = False
    has_drawings: bool = False
    has_hidden_text: bool = False
    flattened: bool = False
    """Whether their appearances became part of the page, which must then be loaded again."""


def take_annotations(pdf: Any, page: Any) -> Annotations:
    """Read the annotations, and print those that have an appearance into the page in memory."""
    found, unprinted = Annotations(), []
    count = pdfium.FPDFPage_GetAnnotCount(page.raw)
    for index in range(count):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        if not _read(pdf, annotation, found):
            unprinted.append(index)
        pdfium.FPDFPage_CloseAnnot(annotation)
    if len(unprinted) < count:
        for index in reversed(unprinted):
            pdfium.FPDFPage_RemoveAnnot(page.raw, index)
        shown = page.get_bbox()  # Flattening forgets the boxes that a page inherits.
        page.set_mediabox(*shown)
        page.set_cropbox(*shown)
        pdfium.FPDFPage_Flatten(page.raw, pdfium.FLAT_NORMALDISPLAY)
        found.flattened = True
    return found


def _read(pdf: Any, annotation: Any, found: Annotations) -> bool:
    """Add an annotation to those found, and say whether its appearance is to be printed."""
    kind, form = pdfium.FPDFAnnot_GetSubtype(annotation), pdf.formenv and pdf.formenv.raw
    pdfium.FPDFAnnot_GetRect(annotation, rect := pdfium.FS_RECTF())
    box = Box.of_pdf(*map(finite, (rect.left, rect.bottom, rect.right, rect.top)))
    is_field = kind == pdfium.FPDF_ANNOT_WIDGET
    text = _field_value(form, annotation) if is_field else _entry(annotation, b"Contents")
    if pdfium.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN or not (box.width and box.height):
        found.has_hidden_text |= bool(text) and kind != pdfium.FPDF_ANNOT_POPUP
        return False
    if is_field and (ticked := _tick(form, annotation)) is not None:
        found.ticks.append((box, ticked))
        return False
    if kind == pdfium.FPDF_ANNOT_LINK:
        if target := _link_target(pdf, annotation):
            found.links.append((box, target))
    elif kind == pdfium.FPDF_ANNOT_STAMP and not pdfium.FPDFAnnot_HasKey(annotation, b"AP"):
        found.values.append((box, text or _entry(annotation, b"Name")))
    elif kind in _PRINTED:
        found.values.append((box, text))
    else:
        found.has_comments |= bool(text)
    if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        found.strikes += list(_marked_areas(annotation)) or [box]
    found.has_drawings |= kind in _DRAWN
    return kind not in (*_NOT_PRINTED, pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_HIGHLIGHT)


def _string(function: Any, *arguments: Any) -> str:
    size = function(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    function(*arguments, buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").strip("\0").strip()


def _entry(annotation: Any, key: bytes) -> str:
    return _string(pdfium.FPDFAnnot_GetStringValue, annotation, key)


def _field_value(form: Any, annotation: Any) -> str:
    if not form or pdfium.FPDFAnnot_GetFormFieldType(form, annotation) < 0:
        return _entry(annotation, b"V")
    if pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    chosen = [
        _string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option)
        for option in range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
        if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)
    ]
    return ", ".join(chosen) or _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)


def _tick(form: Any, annotation: Any) -> bool | None:
    """Whether a check box or a radio button is on; None for other fields."""
    state = _entry(annotation, b"AS")
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind in _TICKED_FIELDS or (kind < 0 and state):
        return (state or _field_value(form, annotation)) not in ("Off", "")
    return None


def _link_target(pdf: Any, annotation: Any) -> str:
    """The address or the file that a link opens. A jump within the document has neither."""
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
    size = pdfium.FPDFAction_GetURIPath(pdf.raw, action, None, 0)
    buffer = ctypes.create_string_buffer(size or pdfium.FPDFAction_GetFilePath(action, None, 0))
    if size:
        pdfium.FPDFAction_GetURIPath(pdf.raw, action, buffer, size)
    else:
        pdfium.FPDFAction_GetFilePath(action, buffer, len(buffer))
    return buffer.value.decode(errors="replace").strip()


def _marked_areas(annotation: Any) -> Iterator[Box]:
    for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := pdfium.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Box.of_pdf(min(xs), min(ys), max(xs), max(ys))
