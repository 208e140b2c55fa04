"""Which drafts are headings, and which section every block lies in."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from phrasemover.readers.clauses import ClauseNumbers
from phrasemover.readers.document import Block, Kind
from phrasemover.readers.drafts import Draft, Style
from phrasemover.readers.labels import Label, find_label
from phrasemover.text.characters import JAPANESE, width
from phrasemover.text.sentence_ends import ENDED, STOP

_LONGEST_HEADING = 160
_LONGEST_PLAIN_HEADING = 70
_LARGER = 1.08
_RUNS_ON = re.compile(r"(?:[,;:、，：]|\b(?:and|or))$")
_BRACKETED = re.compile(rf"[(（＜<〔［\[【][^:：\d]*[{JAPANESE}][)）＞>〕］\]】]")
_NOTE_TITLE = re.compile(
    r"[(（].*(?:関係|情報等?|後発事象|重要な事項|会計方針|会計基準等|(?:方針|方法|見積り)の変更"
    r"|会計上の見積り)[)）]"
)
"""The notes to Japanese financial statements have set titles in brackets, and no numbers."""
_NOTE_RANK = 5
_CHECK_BOX = re.compile("[☐☑☒]")
_MINOR_WORD = re.compile(r"(?:an?|and|as|at|by|for|from|in|of|on|or|the|to|with)\W?")


class _Heading(NamedTuple):
    text: str
    level: int | None
    label: Label | None
    style: Style
    plain: bool
    """Whether nothing but its place above a paragraph shows that it is a heading."""

    @property
    def rank(self) -> int | None:
        if self.label and self.label.scheme == "exhibit" and self.label.text == self.text:
            return 1  # With a title, it may be a chart; alone, it begins an attached document.
        if _NOTE_TITLE.fullmatch(self.text):
            return _NOTE_RANK
        return self.label.rank if self.label else None

    @property
    def prominence(self) -> tuple[bool, ...]:
        return self.style.bold, self.text.isupper(), self.style.underlined, self.style.italic


def outlined(drafts: Sequence[Draft], starts: Sequence[int]) -> tuple[Block, ...]:
    """The blocks for drafts whose texts begin at the given offsets."""
    body = [draft for draft in drafts if not draft.furniture and not draft.is_link]
    usual = _usual_style(body)
    neighbours = zip([None, *body], body, [*body[1:], None], strict=False)
    tables: dict[object, int] = {}
    grids: dict[object, int] = {}
    path: list[_Heading] = []
    clauses, clause = ClauseNumbers(), None
    blocks = []
    for draft, start in zip(drafts, starts, strict=True):
        label = None if draft.furniture or draft.row else find_label(draft.text)
        kind: Kind = "link" if draft.is_link else "furniture"
        if not draft.furniture and not draft.is_link:
            before, _, after = next(neighbours)
            path = [] if draft.restarts else path
            if heading := _as_heading(draft, label, before, after, usual):
                label = label or (heading.label if heading.label and heading.label.text else None)
                path = [*_ancestors(path, heading), heading]
            elif draft.level and label:  # A clause in a heading's style ends the clause before it.
                path = [old for old in path if not old.level or old.level < draft.level]
            kind = "heading" if heading else _body_kind(draft, label)
            clause = clauses.cite(label, heading is not None, draft.depth)
        is_row = kind == "table row"
        blocks.append(
            Block(
                kind,
                draft.text,
                start,
                start + len(draft.text),
                tuple(heading.text for heading in path),
                draft.page,
                label.text if label else None,
                draft.row if is_row else None,
                tables.setdefault(draft.table, len(tables)) if is_row else None,
                kind == "paragraph" and _is_emphasised(draft.style, usual),
                clause,
                draft.slot and draft.slot._replace(grid=grids.setdefault(draft.table, len(grids))),
            )
        )
    return tuple(blocks)


def _body_kind(draft: Draft, label: Label | None) -> Kind:
    if draft.row:
        return "table row"
    return "list item" if draft.listed or label else "paragraph"


def _usual_style(drafts: Sequence[Draft]) -> Style:
    letters: Counter[Style] = Counter()
    for draft in drafts:
        letters[draft.style] += 0 if draft.row else len(draft.text)
    return max(letters, key=letters.__getitem__, default=Style())


def _as_heading(
    draft: Draft, label: Label | None, before: Draft | None, after: Draft | None, usual: Style
) -> _Heading | None:
    text = draft.text
    if draft.row or len(text) > 2 * _LONGEST_HEADING or not any(map(str.isalpha, text)):
        return None
    if _CHECK_BOX.search(text):
        return None
    series = label or _series(draft, usual)
    heading = _Heading(" ".join(text.split()).lstrip("# "), draft.level, series, draft.style, False)
    title = text[len(label.text) :].strip() if label else text
    if draft.level and not text.endswith("。"):
        # Contracts give their numbered clauses the styles of headings, to have them counted.
        long = width(text) > _LONGEST_HEADING and not (label and label.rank)
        numbered = label and not label.rank and draft.listed
        wordy = _is_sentence(title) or _RUNS_ON.search(text)
        return None if long or (numbered and wordy) else heading
    if width(text) > _LONGEST_HEADING or (draft.listed and not label) or _is_sentence(title):
        return None
    if text[0] + text[-1] == "【】" or heading.rank or (label and label.names_division):
        return heading
    if _RUNS_ON.search(text) or (text[0] in "(（" and not series):
        return None
    if _is_emphasised(draft.style, usual):
        return heading
    if after is None or width(title) > _LONGEST_PLAIN_HEADING or ENDED.search(title):
        return None
    if series:
        return heading if _opens_section(series, before, after) else None
    return heading._replace(plain=True) if _is_title_of(text, after) else None


def _series(draft: Draft, usual: Style) -> Label | None:
    """What a line without a label shares with its siblings: brackets, or a bare number."""
    text = draft.text
    if _BRACKETED.fullmatch(text):
        return Label("", text[0].replace("（", "("))
    number = re.match(r"\d{1,2}(?= [A-Z])", text)
    return Label(number[0], "0") if number and _is_emphasised(draft.style, usual) else None


def _is_sentence(text: str) -> bool:
    """A heading may end in a full stop too, but then its words are capitalised."""
    if "。" in text.split("（")[0].split("(")[0]:
        return True
    if not ENDED.search(text[-8:]) or (text.endswith("?") and len(text) < _LONGEST_PLAIN_HEADING):
        return False
    if text.isupper() and len(text) > _LONGEST_PLAIN_HEADING:
        return True
    words = [word for word in text.split() if not _MINOR_WORD.fullmatch(word)]
    return not text.rstrip('"”)').endswith(".") or any(word.islower() for word in words)


def _is_emphasised(style: Style, usual: Style) -> bool:
    stressed = any(own and not common for own, common in zip(style[1:], usual[1:], strict=True))
    return style.size > _LARGER * usual.size or (stressed and style.size > 0.8 * usual.size)


def _opens_section(label: Label, before: Draft | None, after: Draft) -> bool:
    """Whether a short numbered line heads what follows, and is not one item of a list."""

    def sibling(draft: Draft | None) -> Label | None:
        other = find_label(draft.text) if draft and not draft.row else None
        return other if other and other.scheme == label.scheme else None

    if (following := sibling(after)) and not following.is_first:
        return False
    return not (before and sibling(before) and not ENDED.search(before.text[-8:]))


def _is_title_of(text: str, following: Draft) -> bool:
    first = text.split()[0]
    if first.islower() or not first[0].isalpha() or len(text.split()) > 8 or STOP.search(text):
        return False
    prose = not following.row and ENDED.search(following.text[-8:]) is not None
    return prose and len(following.text) > len(text)


def _ancestors(path: list[_Heading], new: _Heading) -> list[_Heading]:
    """The open headings that a new one lies under."""
    if new.rank:
        return [old for old in path if old.rank and old.rank < new.rank]
    # What a division such as "Note 5" holds cannot end a section outside it.
    divisions = [
        depth
        for depth, old in enumerate(path)
        if old.label and old.label.names_division and not _ends_section(new, old)
    ]
    for depth in range(max(divisions, default=0), len(path)):
        if _ends_section(new, path[depth]):
            return path[:depth]
    return path


def _ends_section(new: _Heading, old: _Heading) -> bool:
    if new.level and old.level and not (new.level == old.level and old.rank and new.label):
        return new.level <= old.level
    if old.plain or old.rank or new.plain:
        return old.plain
    if new.label and old.label and new.label.scheme == old.label.scheme:
        return True
    if max(new.style.size, old.style.size) > _LARGER * min(new.style.size, old.style.size):
        return new.style.size > old.style.size
    if old.label or old.level:
        return bool(new.level) or (new.style.bold and not old.style.bold and not old.level)
    if new.level or new.label:
        return bool(new.level) or new.prominence > old.prominence
    return new.prominence >= old.prominence
