"""Word documents, with their tracked changes taken as accepted.

An element that this reader does not know is read through, so that its text is kept.
"""

import email
import email.policy
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from phrasemover.io.source import open_archive
from phrasemover.io.text import decoded
from phrasemover.readers.columns import GridCell
from phrasemover.readers.drafts import HIDDEN, PICTURES, RUBY, Draft, Reading
from phrasemover.readers.grid import grid_drafts
from phrasemover.readers.html import read_html
from phrasemover.readers.marks import END_OF_OVERRIDE, Span, in_font, override, paragraph, script
from phrasemover.readers.text_tables import with_tables
from phrasemover.readers.word import drawn
from phrasemover.readers.word.looks import PAPER, Look, Looks, shade
from phrasemover.readers.word.package import Lists, Part, R, Styles, W, find, is_on, value, whole
from phrasemover.readers.xml import local_name
from phrasemover.text.characters import tidy

_REMOVED = ("del", "moveFrom")
_TRACKED = [W + name for name in (*_REMOVED, "ins", "moveTo")]
_NO_TEXT = frozenset((*_REMOVED, "delText", "delInstrText", "fldData", "binData", "tblGrid"))
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "br": "\n", "cr": "\n"}
_PICTURES = ("blip", "imagedata", "chart", "relIds", "OLEObject")
_LEFT_OUT = {"commentReference": "comments are left out", "rt": RUBY, "contentPart": PICTURES}
_LEFT_OUT["subDoc"] = "an inserted file is not read"


@dataclass
class _Field:
    instruction: str = ""
    result: int | None = None
    """The span at which its result begins; None while its instruction lasts."""


@dataclass
class _Story:
    """A flow of text: the body, a cell, a note or a text box."""

    part: Part
    backing: str
    """The colour behind it; empty if that is not known."""
    table_styles: Sequence[Any]
    drafts: list[Draft] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)
    tabbed: dict[int, str] = field(default_factory=dict)
    """By the number of its draft: the text of each plain paragraph that tabs divide."""
    fields: list[_Field] = field(default_factory=list)
    note_marks: int = 0
    styles: list[Any] = field(default_factory=list)
    shade: str = ""
    page: int | None = None
    """The last four are those of the open paragraph."""


def read_docx(archive: zipfile.ZipFile, reading: Reading) -> list[Draft]:
    """The body, with each note after its paragraph, then the headers and footers as furniture."""
    main = next(iter(Part(archive).related("officeDocument")), Part(archive, "word/document.xml"))
    reader = _Reader(main, reading)
    root = main.xml()
    drafts = reader.story(root, main, PAPER if find(root, "background") is None else "")
    paged = reader.page > 1
    others = [d for note, part in list(reader.notes.values()) for d in reader.story(note, part)]
    for part in main.related("header") + main.related("footer"):
        others += [Draft(draft.text, furniture=True) for draft in reader.story(part.xml(), part)]
    for draft in others if paged else drafts + others:
        draft.page = None
    return drafts + others


def _within(element: Any, tag: str) -> Iterator[Any]:
    """The outermost descendants with the tag, passing over what was deleted."""
    for child in element:
        if child.tag == W + tag:
            yield child
        elif local_name(child.tag) not in (*_REMOVED, "Fallback"):
            yield from _within(child, tag)


class _Reader:
    def __init__(self, main: Part, reading: Reading) -> None:
        self.page = 1
        """By the page breaks that were typed, and those that Word noted when it last saved."""
        self.notes = {
            (f"{kind}Reference", note.get(f"{W}id")): (note, part)
            for kind in ("footnote", "endnote")
            for part in main.related(f"{kind}s")
            for note in part.xml()
        }
        """Those that have not been read yet."""
        self._reading, self._styles, self._lists = reading, Styles(main), Lists(main)
        self._looks = Looks(self._styles)
        self._following: list[Draft] = []
        """The notes and text boxes of the paragraph or the table that is being read."""
        self._turned, self._last_text, self._note_mark = True, "", ""

    def story(
        self, container: Any, part: Part, backing: str = "", table: Sequence[Any] | None = None
    ) -> list[Draft]:
        """For a cell, `table` has the styles of its table."""
        if table is None and next(container.iter(*_TRACKED), None) is not None:
            self._reading.omit("it has tracked changes, which are read as if accepted")
        story, outer = _Story(part, backing, table or ()), self._following
        self._following = []
        self._read_all(container, story, Look())
        self._end_paragraph(story, [])
        self._following = outer
        if not story.tabbed:
            return story.drafts
        lines = [story.tabbed.get(number, ".") for number in range(len(story.drafts))]
        return with_tables(story.drafts, lines)

    def _read_all(self, parent: Any, story: _Story, look: Look) -> None:
        for element in parent:
            name = local_name(element.tag) if isinstance(element.tag, str) else "delText"
            if name not in _NO_TEXT and not name.endswith(("Pr", "PrEx")):
                self._read(element, name, story, look)

    def _read(self, element: Any, name: str, story: _Story, look: Look) -> None:
        start = len(story.spans)
        if name == "r":
            self._read_all(element, story, self._looks.of(element, story.styles, story.shade))
        elif name == "p":
            self._read_paragraph(element, story)
        elif name == "tbl":
            self._end_paragraph(story, [])
            story.drafts += self._table(element, story)
        elif name in _CHARACTERS or name == "lastRenderedPageBreak":
            if element.get(f"{W}type") == "page" or name not in _CHARACTERS:
                self._turn_page()
            self._write(_CHARACTERS.get(name, ""), story, look)
        elif name in ("sym", "oMath"):
            text = drawn.symbol(element) if name == "sym" else drawn.equation(element)
            self._write(text, story, look._replace(font=""))
        elif name in ("fldChar", "instrText"):
            self._read_field(element, story, look)
        elif name == "AlternateContent":
            for choice in element:
                found = len(story.spans), len(self._following)
                self._read_all(choice, story, look)
                if found != (len(story.spans), len(self._following)):
                    break
        elif name in ("drawing", "pict", "object"):
            self._read_drawing(element, story)
        elif name == "altChunk":
            story.drafts += self._inserted_file(story.part.part(element.get(f"{R}id")), story)
        elif name == "bdo":
            story.spans.append(Span(override(element.get(f"{W}val") == "rtl")))
            self._read_all(element, story, look)
            story.spans.append(Span(END_OF_OVERRIDE))
        elif name in _LEFT_OUT:
            self._omit(_LEFT_OUT[name], story)
        elif note := self.notes.pop((name, element.get(f"{W}id")), None):
            # A note follows its paragraph, so counting within that keeps later marks from changing.
            story.note_marks += 1
            self._note_mark = script(str(story.note_marks), 1)
            if element.get(f"{W}customMarkFollows") not in ("1", "true", "on"):
                self._write(self._note_mark, story, look._replace(font=""))
            drafts, self._note_mark = self.story(*note), ""
            self._following += drafts
        elif name in ("footnoteRef", "endnoteRef"):
            self._write(self._note_mark, story, look._replace(font=""))
        else:
            if name == "t" or (element.text or "").strip():
                self._write(element.text or "", story, look)
            self._read_all(element, story, look)
            if name == "hyperlink":
                target, place = story.part.target(element.get(f"{R}id")), element.get(f"{W}anchor")
                self._link(f"{target}#{place}" if target and place else target, start, story)
            elif name == "fldSimple":
                self._link(drawn.link_target(element.get(f"{W}instr", "")), start, story)

    def _write(self, text: str, story: _Story, look: Look) -> None:
        if not text or any(each.result is None for each in story.fields[-9:]):
            return
        if not text.isspace():
            if look.hidden:
                return self._omit(HIDDEN, story)
            story.page, self._turned = story.page or self.page, False
        text = in_font(text, look.font)
        story.spans.append(Span(text.upper() if look.capitals else text, *look[:3]))

    def _omit(self, what: str, story: _Story) -> None:
        line = "".join(span.text for span in story.spans[-9:])
        self._reading.omit_after(what, line.strip() or self._last_text)

    def _link(self, target: str, start: int, story: _Story) -> None:
        words = target and paragraph(story.spans[start:]).text
        if words != target.removeprefix("mailto:"):
            story.links.append((words[:200], target))

    def _read_field(self, element: Any, story: _Story, look: Look) -> None:
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            self._write(drawn.form_value(element), story, look._replace(font=""))
            story.fields.append(_Field())
        elif story.fields and kind == "separate":
            story.fields[-1].result = len(story.spans)
        elif story.fields and kind == "end":
            ended = story.fields.pop()
            if ended.result is None:
                self._write(drawn.field_text(ended.instruction), story, look)
            else:
                self._link(drawn.link_target(ended.instruction), ended.result, story)
        elif story.fields:
            story.fields[-1].instruction += element.text or ""

    def _read_drawing(self, drawing: Any, story: _Story) -> None:
        found = len(self._following)
        for box in _within(drawing, "txbxContent"):
            drafts = self.story(box, story.part)
            self._following += drafts
        for element in drawing.iter("{*}*"):
            name = local_name(element.tag)
            if name in _PICTURES:
                self._omit(PICTURES, story)
            elif name == "textpath" or (name == "p" and not element.tag.startswith(W)):
                text = element.get("string") or "".join(element.itertext())
                self._following.append(paragraph([Span(text)]))
        is_rule = any(name.endswith("}hr") for shape in drawing for name in shape.attrib)
        if found == len(self._following) and not is_rule:  # such as a ring around an answer
            self._omit(PICTURES, story)

    def _inserted_file(self, part: Part | None, story: _Story) -> list[Draft]:
        """Word shows the text of a web page, a text or another Word file that is stored inside."""
        data = part.data if part else b"{\\rtf"
        if data.startswith(b"{\\rtf"):
            self._omit(_LEFT_OUT["subDoc"], story)
            return []
        if data.startswith(b"PK"):
            return read_docx(open_archive(io.BytesIO(data), "an inserted file"), self._reading)
        message = email.message_from_bytes(data, policy=email.policy.default)
        body = message.get_body(("html", "plain")) if message["MIME-Version"] else None
        text = body.get_content() if body else decoded(data, "an inserted file")
        if text.lstrip().startswith("<"):
            return read_html(text, self._reading, paged=False)
        return [paragraph([Span(line)]) for line in text.splitlines()]

    def _table(self, table: Any, story: _Story) -> list[Draft]:
        styles = self._styles.chain(value([table], "tblPr/tblStyle"))
        # A table's style may shade some of its rows or columns.
        is_banded = any(style.find(f".//{W}shd") is not None for style in styles)
        behind = "" if is_banded else shade([table], "tblPr", story.backing)
        rows: list[list[GridCell]] = []
        above: dict[int, GridCell] = {}
        for row in _within(table, "tr"):
            if find(row, "trPr/del") is not None:
                continue
            rows.append([])
            left = whole([row], "trPr/gridBefore", 0)
            for element in _within(row, "tc"):
                right = left + max(1, whole([element], "tcPr/gridSpan", 1))
                indent = whole([element], "p/pPr/ind", 0, "left") / 20
                backing = shade([element], "tcPr", shade([row], "tblPrEx", behind))
                drafts = [d for d in self.story(element, story.part, backing, styles) if d.text]
                if (
                    value([element], "tcPr/vMerge") in ("1", "continue")
                    and left in above
                    and not drafts
                ):
                    above[left].rows += 1
                else:
                    above[left] = GridCell(
                        drafts, left, right, is_on([row], "trPr/tblHeader"), indent
                    )
                    rows[-1].append(above[left])
                left = right
        return grid_drafts(rows)

    def _turn_page(self) -> None:
        self.page += not self._turned  # Word notes a typed break once more.
        self._turned = True

    def _read_paragraph(self, element: Any, story: _Story) -> None:
        named = self._styles.chain(value([element], "pPr/pStyle") or self._styles.usual)
        story.styles = [element, *named, *story.table_styles]
        story.shade = shade(story.styles, "pPr", story.backing)
        if is_on(story.styles, "pPr/pageBreakBefore"):
            self._turn_page()
        self._read_all(element, story, Look())
        for unended in story.fields[-9:]:  # A field that lacks its end hides no later paragraph.
            unended.result = 0
        # A paragraph whose mark was deleted runs on into the next.
        if not any(find(element, f"pPr/rPr/{name}") is not None for name in _REMOVED):
            self._end_paragraph(story, story.styles)

    def _end_paragraph(self, story: _Story, sources: list[Any]) -> None:
        marker = self._lists.next_marker(sources)
        draft = paragraph(story.spans)
        if draft.text or marker:
            style_name = (value(sources[1:2], "name") or "").lower()
            named = re.fullmatch(r"heading ([1-9])", style_name)
            level = int(named[1]) if named else whole(sources, "pPr/outlineLvl", 9) + 1
            draft.text = self._last_text = f"{marker or ''} {draft.text}".strip()
            draft.level, draft.listed = level if level < 10 else None, marker is not None
            draft.page, draft.links = story.page or self.page, story.links
            draft.furniture = style_name.startswith("toc ")
            typed = "".join(span.text for span in story.spans)
            special = draft.level or draft.listed or draft.furniture
            if "\t" in typed.strip() and not special and tidy(typed) == draft.text:
                story.tabbed[len(story.drafts)] = "\t".join(map(tidy, typed.split("\t")))
            story.drafts.append(draft)
        story.drafts += self._following
        story.spans, story.links, story.page, story.note_marks = [], [], None, 0
        self._following = []
