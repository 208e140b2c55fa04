"""A PDF file as the words that each page shows, and a record of what could not be read."""

import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io.text import too_long
from phrasemover.readers.drafts import Reading
from phrasemover.readers.marks import TICKED, UNTICKED
from phrasemover.readers.pdf.annotations import Annotations, take_annotations
from phrasemover.readers.pdf.characters import Box, Characters
from phrasemover.readers.pdf.inserts import shown_value, sign_text, with_inserts
from phrasemover.readers.pdf.objects import keep_every_glyph, page_objects
from phrasemover.readers.pdf.shapes import Shapes, find_shapes
from phrasemover.readers.pdf.visibility import PageView, recognised
from phrasemover.readers.pdf.words import PrintedWord, Words, numbered
from phrasemover.text.characters import tidy

_PDFIUM = threading.Lock()
"""PDFium is not thread-safe, even for different files."""
_UNKNOWN = re.compile("[\0\x01\x03-\x08\x0e-\x1b\ue000-\uf8ff\ufffd]")
_PRIVATE_BULLET = re.compile(r"(?m)^[\uf020-\uf0ff](?=\s)")

HIDDEN = "text that cannot be seen (white, covered, clipped, hidden or off the page), left out"
UNMAPPED = "characters that the font does not name, which may be misread"
PICTURES = "pictures (scans, charts or drawings), whose contents are not read"
CROSSED = "text with a long line through it, which is read as if it were not struck out"
COMMENTS = "comments, which are not read"


@dataclass
class PrintedPage:
    number: int
    words: list[PrintedWord]
    turned: list[list[PrintedWord]]
    """The words at each other angle than the page's, such as a watermark or a table on its side."""
    overlays: list[str]
    """Stamps and typed notes that lie across the text."""
    rules: list[Box]
    bare_links: list[str]
    """The targets of links that have no text."""
    cropped: str
    """What stands on the paper outside the part that is shown, such as a printer's job line."""
    omissions: list[str]
    """What the page holds besides these."""


def read_pages(data: bytes, name: str, reading: Reading) -> list[PrintedPage]:
    """The pages. What the file holds outside them is noted in the reading."""
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > limits.PAGES:
                raise PhrasemoverError(
                    f"{name} has {len(pdf):,} pages, over the limit of {limits.PAGES:,}: split it"
                )
            if attached := pdf.count_attachments():
                reading.omit(f"{attached} attached file(s) are not read")
            if pdf.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
                reading.omit("its XFA form is not read: print it to PDF from Adobe Reader")
            elif pdf.get_formtype() != pdfium.FORMTYPE_NONE:
                pdf.init_forms()
            pages, characters = [], 0
            for index in range(len(pdf)):
                pages.append(_read_page(pdf, index))
                characters += sum(len(word.text) for word in pages[-1].words)
                if characters > limits.TEXT_CHARACTERS:
                    raise too_long(name)
            return pages
    except pypdfium2.PdfiumError as error:
        if "password" in str(error) or "security" in str(error):
            raise PhrasemoverError(
                f"{name} is an encrypted PDF: save a copy without the password"
            ) from error
        raise PhrasemoverError(f"{name} is not a readable PDF: it is damaged or cut off") from error


def _read_page(pdf: Any, index: int) -> PrintedPage:
    with closing(pdf[index]) as page:
        annotations = take_annotations(pdf, page)
        if not annotations.flattened:
            return _printed_page(page, index + 1, annotations, 0)
        own_texts = len(page_objects(page)[0])
    with closing(pdf[index]) as page:
        return _printed_page(page, index + 1, annotations, own_texts)


def _printed_page(page: Any, number: int, notes: Annotations, own_texts: int) -> PrintedPage:
    """The text objects after the first `own_texts` are the appearances of annotations."""
    page.set_rotation(0)
    texts, others = page_objects(page)
    keep_every_glyph(texts)
    characters, view = Characters(page.get_textpage()), PageView(page, texts)
    shapes = find_shapes(others, view.box)
    unseen = view.unseen(characters)
    layer, shapes.pictures = recognised(characters, unseen, shapes.pictures, view)
    shown = characters.printed & (layer | ~unseen)
    reader = Words(characters, shown)
    angle = reader.angle

    rules = [rule.turned(angle) for rule in shapes.rules]
    rules = [rule for rule in rules if not reader.mark_rule(rule, view)]
    for area in notes.strikes:
        reader.mark_struck(area)
    bare_links = [target for area, target in notes.links if not reader.mark_link(area, target)]
    inserts = _signs(shapes, characters, view)
    inserts += [(box, TICKED if ticked else UNTICKED) for box, ticked in notes.ticks]
    added = notes.flattened and np.isin(characters.objects, texts[own_texts:])
    body = shown.copy()
    for box, value in notes.values:
        drawn = characters.within(box) & body & added
        body &= ~drawn
        parts = reader.by_angle(drawn).values() if drawn.any() else ()
        if text := shown_value(value, [word for part in parts for word in part]):
            inserts.append((box, text))

    angles = defaultdict(list, reader.by_angle(body))
    inserts = [(box.turned(angle), text) for box, text in inserts]
    words, overlays = with_inserts(angles.pop(angle, []), inserts)
    unknown = _UNKNOWN.finditer(_PRIVATE_BULLET.sub("•", characters.text))
    cropped = unseen & characters.within(Box.of_pdf(*page.get_mediabox()))
    cropped &= ~characters.within(view.box)
    slug = ""
    if len(outside := np.flatnonzero(cropped)):
        slug = "".join(
            characters.text[i] if cropped[i] else " " for i in range(outside[0], outside[-1] + 1)
        )
    omissions = {
        HIDDEN: notes.has_hidden_text or (unseen & ~layer & ~cropped).any(),
        UNMAPPED: (characters.unmapped & shown).any() or any(shown[c.start()] for c in unknown),
        PICTURES: notes.has_drawings or shapes.pictures,
        CROSSED: reader.crossed,
        COMMENTS: notes.has_comments,
    }
    turned = [numbered(part) for part in angles.values()]
    found = [omission for omission, holds in omissions.items() if holds]
    return PrintedPage(
        number, numbered(words), turned, overlays, rules, bare_links, tidy(slug), found
    )


def _signs(shapes: Shapes, characters: Characters, view: PageView) -> list[tuple[Box, str]]:
    """The bullets and check boxes that are drawn as shapes, which then count as no pictures."""
    signs: list[tuple[Box, str]] = []

    def is_new(box: Box, earlier: Sequence[tuple[Box, str]]) -> bool:
        return not any(sign.holds(box) and box.width < 1.5 * sign.width for sign, _ in earlier)

    for box in sorted(shapes.signs, key=lambda box: -box.width):
        is_empty = is_new(box, signs) and not characters.within(box).any()
        if is_empty and (text := sign_text(box, view)):
            signs.append((box, text))
    shapes.pictures = [picture for picture in shapes.pictures if is_new(picture, signs)]
    return signs
