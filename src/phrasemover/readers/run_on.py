"""Japanese text that has lost its markup, so that titles, cells and sentences run together.

A sentence ends in 。 and a title or a cell does not. So the text up to each 。 is some titles and
cells, followed by one sentence, and all there is to find is where that sentence begins.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from phrasemover.readers.drafts import Draft
from phrasemover.readers.labels import find_label, is_marker
from phrasemover.readers.rows import Cell, Row
from phrasemover.text.characters import tidy
from phrasemover.text.sentence_ends import bracketed

AMOUNT = r"[△▲]?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"
"""Only a comma shows where an amount ends, so a short one stays joined to the next."""
_UNIT = r"(?:[百千万億兆]*(?:円|株|米?ドル|ユーロ)|[人名件個台室社店戸口回倍％%㎡]|トン)"
_CELL = re.compile(rf"(?:※[０-９] ?)?(?:{AMOUNT}{_UNIT}?|－)")
_IN_PROSE = (
    rf"{_UNIT}|[,.．百千万億兆時年をがにはのでとへもやかまよ、。)）A-Za-zｔｍ]|ポイント|単元"
)
"""What follows a figure in a sentence. In a table, the next cell does."""
_LEADS = "はがをにでの、"
"""What leads to a figure in a sentence."""
_CELLS = re.compile(
    rf"""(?<![0-9,.約兆億{_LEADS}])
        (?: (?=[△▲0-9.－]{{,40}}(?:,[0-9]{{3}}|\.[0-9]+\.|[0-9][－△]|－[－0-9]))
            (?:(?:※[０-９][ ]?)?(?:{AMOUNT}|－)[ \xa0]*)++(?!{_IN_PROSE})
        | (?:{AMOUNT}[百千万]*[円％%株人名]\s*|－){{2,}}+(?![0-9]*[増減]?[ぁ-ん、。銭)）]))""",
    re.VERBOSE,
)
_FIGURE = re.compile(
    rf"(?<![第0-9,.兆億])(?>{AMOUNT}(?:[兆億]{AMOUNT})*)(?![年月日条号項A-Za-z]){_UNIT}?[)）]?"
    rf"|[(（](?:単位[^()（）]{{1,20}}|{_UNIT})[)）]"
)
"""A figure that is no date and no reference, or the unit in the heading of a column."""
_NO_CLAUSE = re.compile(r"(?:[^ぁ-ん、。]|[のび](?![ぁ-ん])){20,}")
"""Words with no particle or comma among them."""
_LISTED_FIGURES = {False: 3, True: 6}
"""So many figures among such words are cells, by whether a particle or a comma leads to them."""
_SENTENCE_START = r"(?<=について)(?![ぁ-ん、。])|(?<![ぁ-ん・])(?=当(?:社|グループ|連結))"
_CLOSERS = "】）］〕＞》"
_BREAK = re.compile(rf"\s+|(?<=[。{_CLOSERS}])|(?=[①-⑳]|[(（]注\s?\d?[)）])|" + _SENTENCE_START)
_CLAUSE = re.compile(r"[はがを、。]")
TITLE = re.compile(r"[(（][^。はがを]*[)）]|[＜<〔［\[【《][^。]*[＞>〕］\]】》]")
_LONGEST_TITLE = 60


def split_line(text: str) -> list[Draft]:
    """The paragraphs, titles and table rows of a section that is given as one line."""
    enclosed, table = bracketed(text), object()
    stops = [stop.end() for stop in re.finditer("。", text) if not enclosed[stop.start()]]
    drafts: list[Draft] = []
    done = 0
    for start, stop in pairwise([0, *stops, len(text)]):
        if end := _end_of_cells(text[start:stop]):
            *titles, cells = _paragraphs(text[start : start + end], until_cells=True)
            drafts += (_draft(piece, table) for piece in (*_paragraphs(text[done:start]), *titles))
            drafts += _rows(cells, table)
            done = start + end
    drafts += (_draft(piece, table) for piece in _paragraphs(text[done:]))
    return [draft for draft in drafts if draft.text]


def _draft(text: str, table: object) -> Draft:
    """A line of figures is left over from a table, and must not pass for a title."""
    label = find_label(text)
    figures = _FIGURE.findall(text, len(label.text) if label else 0)
    is_cells = len(figures) > 1 and len(text) < 2 * _LONGEST_TITLE and "。" not in text
    return _row(text, [], table) if is_cells else Draft(text)


def _end_of_cells(text: str) -> int:
    """Where the last table before a sentence ends, or 0 if there is none."""
    ends = [found.end() for found in _CELLS.finditer(text)]
    for words in _NO_CLAUSE.finditer(text):
        figures = list(_FIGURE.finditer(text, *words.span()))
        is_listed = len(figures) >= _LISTED_FIGURES[text[: words.start()].endswith(tuple(_LEADS))]
        if is_listed and not re.match("[増減]?[)）]?[ぁ-ん、]", text[figures[-1].end() :]):
            ends.append(figures[-1].end())
    if ends and "。" not in text:
        return len(text)
    return max(ends, default=0)


def _paragraphs(text: str, until_cells: bool = False) -> list[str]:
    """The text cut where a space follows a sentence or a title, and before each number."""
    enclosed = bracketed(text)
    pieces, start = [], 0
    for gap in _BREAK.finditer(text):
        end = gap.start()
        if end <= start or gap.end() == len(text) or (enclosed[end - 1] and enclosed[gap.end()]):
            continue
        piece = text[start:end].strip() if end - start < _LONGEST_TITLE else ""
        if until_cells and (not piece or _CELLS.search(piece)):
            break
        if _is_cut(piece, text[end - 1], gap[0], text[gap.end() : gap.end() + _LONGEST_TITLE]):
            pieces.append(text[start:end])
            start = gap.end()
    return list(map(tidy, [*pieces, text[start:]]))


def _is_cut(piece: str, last: str, gap: str, following: str) -> bool:
    """`piece` is the text since the last cut, if it is short enough to be a title."""
    label = find_label(following)
    opens = bool(label and not label.text.isdigit())
    if last == "。":
        return bool(gap or opens or TITLE.match(following))
    own = find_label(f"{piece} ")
    if is_marker(piece) or (own and own.text == piece):
        return False
    is_title = bool(piece) and not _CLAUSE.search(piece)
    if not gap and last in _CLOSERS:
        is_whole = last == "】" if own else TITLE.fullmatch(piece)
        return bool(is_whole or (is_title and opens))
    if not gap:
        return is_title and bool(opens or own)
    is_marked = bool(own or TITLE.fullmatch(piece))
    if gap == " ":
        return is_marked and last == "】"
    return opens or is_marked or (is_title and bool(_CLAUSE.search(following.split()[0])))


def _rows(text: str, table: object) -> Iterator[Draft]:
    """A row for each run of figures, which are parted as far as their commas show."""
    done = 0
    for found in _CELLS.finditer(text):
        yield _row(tidy(text[done : found.start()]), _CELL.findall(found[0]), table)
        done = found.end()
    yield _row(tidy(text[done:]), [], table)


def _row(label: str, values: list[str], table: object) -> Draft:
    texts = [label, *values] if label else values
    starts = [0, *accumulate(len(cell) + len(" | ") for cell in texts)]
    cells = tuple(Cell(cell, i, 1, starts[i]) for i, cell in enumerate(texts))
    row = Row(cells, label=label, label_columns=int(bool(label)))
    return Draft(" | ".join(texts), row=row, table=table)
