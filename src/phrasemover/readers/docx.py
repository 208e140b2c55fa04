"""Word documents, with their tracked changes taken as accepted."""

import io
import re
from collections.abc import Iterator
from typing import Any

from phrasemover.errors import warn
from phrasemover.readers.drafts import Draft, Style, common_style
from phrasemover.readers.numbering import numeral
from phrasemover.readers.tables import table_drafts
from phrasemover.text.characters import tidy

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_REMOVED = (f"{_W}del", f"{_W}moveFrom")
_TRACKED = (*_REMOVED, f"{_W}ins", f"{_W}moveTo")
_NOT_READ = (*_REMOVED, f"{_W}rt", f"{_W}pPr", f"{_W}txbxContent", _FALLBACK)
_CHARACTERS = {f"{_W}tab": " ", f"{_W}ptab": " ", f"{_W}noBreakHyphen": "-"}
_CHARACTERS |= {f"{_W}br": "\n", f"{_W}cr": "\n"}


def docx_drafts(data: bytes, name: str) -> list[Draft]:
    """The body, then the footnotes and endnotes, then the headers and footers as furniture."""
    import docx

    document = docx.Document(io.BytesIO(data))
    reader = _Reader(document.styles.element, next(_parts(document, "numbering"), None))
    body = document.element.body
    notes = [*_parts(document, "footnotes"), *_parts(document, "endnotes")]
    if any(next(part.iter(*_TRACKED), None) is not None for part in [body, *notes]):
        warn(f"{name} has tracked changes, which are read as if accepted")
    drafts = reader.drafts(body)
    paged = reader.page > 1
    others = [draft for part in notes for draft in reader.drafts(part)]
    for part in [*_parts(document, "header"), *_parts(document, "footer")]:
        others += [Draft(draft.text, furniture=True) for draft in reader.drafts(part)]
    for draft in others if paged else drafts + others:
        draft.page = None
    return drafts + others


def _parts(document: Any, kind: str) -> Iterator[Any]:
    from docx.oxml import parse_xml

    for relation in document.part.rels.values():
        if relation.reltype.endswith("/" + kind) and not relation.is_external:
            yield parse_xml(relation.target_part.blob)


def _find(element: Any, path: str) -> Any:
    return element.find("/".join(_W + step for step in path.split("/")))


def _value(elements: list[Any], path: str) -> str | None:
    """The first value that one of the elements has at the path; "1" for a bare switch."""
    found = (_find(element, path) for element in elements if element is not None)
    return next((own.get(f"{_W}val", "1") for own in found if own is not None), None)


def _is_on(elements: list[Any], path: str) -> bool:
    return _value(elements, path) not in (None, "0", "false", "off", "none")


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost descendants with one of the tags, passing over what was deleted."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _NOT_READ:
            yield from _within(child, *tags)


class _Reader:
    def __init__(self, styles: Any, numbering: Any) -> None:
        self.page = 1
        """By the page breaks that were typed, and those that Word noted when it last saved."""
        self._turned = True
        self._styles = {style.get(f"{_W}styleId"): style for style in styles.iter(f"{_W}style")}
        self._defaults = _find(styles, "docDefaults/rPrDefault")
        self._lists = _Lists(numbering)
        self._looks: dict[tuple[object, ...], Style] = {}

    def drafts(self, container: Any) -> list[Draft]:
        drafts: list[Draft] = []
        spans: list[tuple[str, Style]] = []
        for element in _within(container, f"{_W}p", f"{_W}tbl"):
            if element.tag == f"{_W}tbl":
                drafts += self._table(element)
                continue
            styles = self._inherited(_value([element], "pPr/pStyle") or "Normal")
            page = self._read_runs(element, styles, spans)
            # A paragraph whose mark was deleted runs on into the next.
            if not any(_find(element, f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom")):
                drafts += self._paragraph(spans, [element, *styles], page)
                spans = []
            for box in _within(element, f"{_W}txbxContent"):
                drafts += self.drafts(box)
        return drafts + self._paragraph(spans, [], self.page)

    def _table(self, table: Any) -> list[Draft]:
        rows = [row for row in _within(table, f"{_W}tr") if _find(row, "trPr/del") is None]
        return table_drafts(
            [[self.drafts(cell) for cell in _within(row, f"{_W}tc")] for row in rows]
        )

    def _inherited(self, name: str | None) -> list[Any]:
        """The named style, and those that it is based on."""
        chain: list[Any] = []
        while (style := self._styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = _value([style], "basedOn")
        return chain

    def _read_runs(self, paragraph: Any, styles: list[Any], spans: list[tuple[str, Style]]) -> int:
        """Add the paragraph's text to the spans, and return the page that it begins on."""
        first_page = None
        if _is_on([paragraph, *styles], "pPr/pageBreakBefore"):
            self._turn_page()
        for run in _within(paragraph, f"{_W}r", _MATH_TEXT):
            if _is_on([run], "rPr/vanish"):
                continue
            style = self._look(run, styles)
            for part in _within(
                [run], f"{_W}t", _MATH_TEXT, f"{_W}lastRenderedPageBreak", *_CHARACTERS
            ):
                if part.get(f"{_W}type") == "page" or part.tag.endswith("PageBreak"):
                    self._turn_page()
                spans.append((_CHARACTERS.get(part.tag) or part.text or "", style))
                if part.text:
                    first_page, self._turned = first_page or self.page, False
        return first_page or self.page

    def _turn_page(self) -> None:
        self.page += not self._turned  # Word notes a typed break once more.
        self._turned = True

    def _look(self, run: Any, styles: list[Any]) -> Style:
        own = _find(run, "rPr")
        key = (
            *styles[:1],
            *((item.tag, item.get(f"{_W}val")) for item in ([] if own is None else own)),
        )
        if key not in self._looks:
            sources = [run, *self._inherited(_value([run], "rPr/rStyle")), *styles, self._defaults]
            size = _value(sources, "rPr/sz") or ""
            emphasis = (_is_on(sources, f"rPr/{switch}") for switch in "biu")
            self._looks[key] = Style(int(size) / 2 if size.isdecimal() else 10.0, *emphasis)
        return self._looks[key]

    def _paragraph(
        self, spans: list[tuple[str, Style]], sources: list[Any], page: int
    ) -> list[Draft]:
        marker = self._lists.next_marker(
            _value(sources, "pPr/numPr/numId"), int(_value(sources, "pPr/numPr/ilvl") or 0)
        )
        text = tidy("".join(text for text, _ in spans))
        if not text:
            return []
        style_name = (_value(sources[1:2], "name") or "").lower()
        depth = int(_value(sources, "pPr/outlineLvl") or 9)
        if named := re.fullmatch(r"heading (\d)", style_name):
            depth = int(named[1]) - 1
        draft = Draft(f"{marker} {text}" if marker else text, common_style(spans), page)
        draft.level, draft.listed = depth + 1 if depth < 9 else None, marker is not None
        draft.furniture = style_name.startswith("toc ")
        return [draft]


class _Lists:
    """Counts list items, since Word stores only the rules for their numbers."""

    def __init__(self, numbering: Any) -> None:
        def by(tag: str, key: str) -> dict[str | None, Any]:
            found = [] if numbering is None else numbering.iter(_W + tag)
            return {element.get(_W + key): element for element in found}

        self._lists, self._rules = by("num", "numId"), by("abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def next_marker(self, list_id: str | None, depth: int) -> str | None:
        """The number of the next item: empty for a bullet, and None outside a list."""
        if (own := self._lists.get(list_id)) is None:
            return None
        rule_id = _value([own], "abstractNumId")
        counts = self._counts.setdefault(rule_id, {})

        def levels(at: int) -> list[Any]:
            place = f"[@{_W}ilvl='{at}']"
            rule = self._rules.get(rule_id, own)
            override = f"{_W}lvlOverride{place}"
            return [
                own.find(override),
                own.find(f"{override}/{_W}lvl"),
                rule.find(f"{_W}lvl{place}"),
            ]

        def first(at: int) -> int:
            return int(_value(levels(at), "startOverride") or _value(levels(at), "start") or 1)

        def written(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            style = None if _is_on(levels(depth), "isLgl") else _value(levels(at), "numFmt")
            return numeral(counts.get(at, first(at)), style or "decimal")

        restarts = (list_id, depth) not in self._begun and _value(levels(depth), "startOverride")
        self._begun.add((list_id, depth))
        counts[depth] = first(depth) if restarts or depth not in counts else counts[depth] + 1
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        if _value(levels(depth), "numFmt") in ("bullet", "none"):
            return ""
        return re.sub(r"%(\d)", written, _value(levels(depth), "lvlText") or "").strip()
