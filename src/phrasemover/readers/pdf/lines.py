"""Words gathered into lines, runs and columns by their places on the page."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, starmap

from phrasemover.readers.drafts import common_style
from phrasemover.readers.labels import is_marker
from phrasemover.readers.marks import script
from phrasemover.readers.pdf.words import PrintedWord
from phrasemover.text.characters import JAPANESE, width
from phrasemover.text.sentence_ends import JAPANESE_PROSE

FIGURE = re.compile(r"[\W\d]+")
_JAPANESE = re.compile(f"[{JAPANESE}]")
_SENTENCE_END = re.compile(r"。|[a-z]{3}[.?!](?: |$)")
_WIDE_SPACE = 1.35
"""A full-width space in a justified line, in font sizes."""
_NARROWEST_GAP = 0.35
"""That can part two cells, in font sizes."""
_TALL = 10
"""In lines: more than a cell of a table is likely to have beside another as tall."""
_INDENT = 70
"""The deepest that is expected within a column, in points."""
_NARROWEST_COLUMN = 22
"""In the widths of Latin characters."""


STRUCK_FROM, STRUCK_TO = "\ufdd0", "\ufdd1"
"""Codes that Unicode sets aside for a program's own use."""

Line = list[PrintedWord]


class Run:
    """Words that follow one another on a line: a line of a paragraph, or of a table cell."""

    def __init__(self, words: Sequence[PrintedWord]) -> None:
        self.words = words
        if len(words) == 1:  # as most cells are
            self.text, self.left, self.right, self.baseline, self.style = words[0][:5]
            self.order, self._parts = words[0].order, [("", self.text)]
            return
        self.left, self.right = words[0].left, max([word.right for word in words])
        self.style = style = words[0].style
        texts, main = [word.text for word in words], words
        if any(word.style != style for word in words):
            self.style = common_style([(word.text, word.style) for word in words])
            largest = max(word.style.size for word in words)
            main = [word for word in words if word.style.size > 0.9 * largest]
        longest = max(main, key=lambda word: len(word.text))
        self.baseline, self.order = longest.baseline, longest.order
        spaces = ["", *starmap(_space, pairwise(words))]
        if len(main) < len(words):
            befores = (space or text for space, text in zip(spaces, ["", *texts], strict=False))
            shifts = (_shift(word, longest) for word in words)
            texts = list(map(script, texts, shifts, befores))
        self._parts = list(zip(spaces, texts, strict=True))
        self.text = "".join(chain.from_iterable(self._parts))

    @property
    def marked(self) -> str:
        """The text, with a code before and after each word that is struck out."""
        if not any(word.struck for word in self.words):
            return self.text
        return "".join(
            f"{space}{STRUCK_FROM}{text}{STRUCK_TO}" if word.struck else space + text
            for word, (space, text) in zip(self.words, self._parts, strict=True)
        )


def _shift(word: PrintedWord, main: PrintedWord) -> int:
    rise = (main.baseline - word.baseline) / main.style.size
    if word.style.size > 0.9 * main.style.size or -0.1 < rise < 0.15:
        return 0
    return 1 if rise > 0 else -1


def _space(before: PrintedWord, after: PrintedWord) -> str:
    if after.spaced:
        return " "
    gap = (after.left - before.right) / max(before.style.size, after.style.size)
    ends = before.text[-1] + after.text[0]
    if ends.isdigit() and before.style.size < 0.9 * after.style.size:
        return " "  # A footnote mark such as ※1 stands before a figure.
    if _JAPANESE.search(ends):
        return " " if gap > 0.45 else ""
    return " " if after.apart or gap > 0.1 else ""


def find_lines(words: Sequence[PrintedWord]) -> list[Line]:
    """The words that share a baseline, from the top down and from left to right."""
    lines: list[Line] = []
    baseline, size = -math.inf, 0.0
    for word in sorted(words, key=lambda word: word.baseline):
        if word.baseline - baseline >= 0.25 * word.style.size:
            lines.append([])
            size = 0
        if word.style.size > 1.1 * size:  # A line's height is not that of its footnote marks.
            baseline, size = word.baseline, word.style.size
        lines[-1].append(word)
    merged: list[Line] = []
    for line in lines:
        if merged and (_is_script(merged[-1], line) or _is_script(line, merged[-1])):
            merged[-1] = max(merged[-1], line, key=_size) + min(merged[-1], line, key=_size)
        else:
            merged.append(line)
    return [sorted(line, key=lambda word: word.left) for line in merged]


def _size(line: Line) -> float:
    return max(word.style.size for word in line)


def _is_script(small: Line, line: Line) -> bool:
    """Whether the first words are superscripts or subscripts of the line."""
    size = _size(line)
    return abs(small[0].baseline - line[0].baseline) < 0.6 * size and _size(small) < 0.9 * size


def find_runs(line: Sequence[PrintedWord], nearby: Sequence[PrintedWord] = ()) -> list[Run]:
    """The line, cut at wide gaps, and before last figures that line up with words nearby."""
    if len(line) == 1:
        return [Run(line)]
    gaps = [b.left - a.right for a, b in pairwise(line)]
    worded = (at for at in reversed(range(len(line))) if not FIGURE.fullmatch(line[at].text))
    last_worded, cuts = next(worded, 0), [0]
    for at, (gap, word) in enumerate(zip(gaps, line[1:], strict=True)):
        if at < last_worded and gap < _NARROWEST_GAP * word.style.size and word.text != "$":
            continue
        wide = gap > _widest_space(line[at], word) and not _is_stretched(line, gaps, at)
        usual = at > 0 and abs(gap - gaps[0]) < 0.03 * word.style.size
        if wide or (at >= last_worded and not usual and _is_tight_cell(line[at], word, nearby)):
            cuts.append(at + 1)
    runs = [Run(line[start:end]) for start, end in pairwise([*cuts, len(line)])]
    while 1 < len(runs) < 4 and _is_numbered(runs):
        runs[:2] = [Run([*runs[0].words, *runs[1].words])]
    return runs


def _is_tight_cell(before: PrintedWord, word: PrintedWord, nearby: Sequence[PrintedWord]) -> bool:
    """Whether a word with no space drawn before it lines up with a word on a different line."""
    if word.spaced or word.left - before.right < 0.2 * word.style.size:
        return False
    if any(other.text == before.text and other.left == before.left for other in nearby):
        return False  # Lines that begin alike line up anyway.
    close = (other for other in nearby if abs(other.baseline - word.baseline) < 2 * word.style.size)
    return any(abs(other.left - word.left) < 0.2 and not other.spaced for other in close)


def _widest_space(before: PrintedWord, after: PrintedWord) -> float:
    size = max(before.style.size, after.style.size)
    if after.style.size < 0.9 * size and before.baseline - after.baseline > 0.15 * size:
        return size  # A footnote mark, which may be drawn out of turn.
    if after.text == "$" and FIGURE.fullmatch(before.text):
        return 0
    if before.text[-1].isdigit() and FIGURE.fullmatch(before.text + after.text):
        return 0.7 * size
    japanese = _JAPANESE.search(before.text[-1] + after.text[0])
    if after.order != before.order + 1:
        return (_NARROWEST_GAP if japanese else 0.7) * size
    unspaced = japanese and not after.spaced and min(len(before.text), len(after.text)) > 1
    return (0.55 if unspaced else 1.25) * size


def _is_stretched(line: Sequence[PrintedWord], gaps: list[float], at: int) -> bool:
    """Whether a wide gap is a space in justified prose, where all spaces are widened alike."""
    for first in range(max(0, at - 1), min(at + 1, len(gaps) - 1)):
        words = line[first : first + 3]
        in_turn = words[0].order + 2 == words[1].order + 1 == words[2].order
        alike = abs(gaps[first] - gaps[first + 1]) < 0.15 * words[1].style.size
        figures = all(FIGURE.fullmatch(word.text) for word in words[1:])
        if in_turn and alike and not figures and any(word.text.islower() for word in words):
            return True
    return False


def column_runs(lines: list[Line]) -> list[Run]:
    """The runs of a column. A loose line that is flush with the prose beside it is one run."""
    padded = [[], *lines, []]
    found = [find_runs(line, padded[at] + padded[at + 2]) for at, line in enumerate(lines)]
    for at, (line, runs) in enumerate(zip(lines, found, strict=True)):
        if len(runs) == 1 or sum(not FIGURE.fullmatch(word.text) for word in line) < 2:
            continue
        size = runs[0].style.size
        gaps = [b.left - a.right for a, b in pairwise(line)]
        even = max(gaps) - min(gaps) < 0.3 * size and line[-1].order - line[0].order == len(gaps)
        flush = any(
            len(other) == 1
            and abs(other[0].right - runs[-1].right) < 0.15 * size
            and abs(other[0].baseline - runs[0].baseline) < 4.2 * size
            for other in found[max(0, at - 2) : at + 3]
        )
        loose = even and flush and (line[2:] or not _JAPANESE.search(runs[0].text))
        spaced = max(gaps) < _WIDE_SPACE * size
        if loose or (spaced and _is_amid_japanese(line, padded[at], padded[at + 2])):
            found[at] = [Run(line)]
    return [run for runs in found for run in runs]


def _is_amid_japanese(*lines: Line) -> bool:
    """Whether the first line continues the Japanese sentence of the second, or runs into the third.

    Its gaps are then full-width spaces, which many programs draw as no character at all.
    """
    line, above, below = (Run(words) if words else None for words in lines)
    for first, second in ((above, line), (line, below)):
        if first and second and not first.text.endswith("。"):
            size, both = first.style.size, first.text + second.text
            in_turn = first.words[-1].order + 1 == second.words[0].order
            wrapped = (
                abs(first.left - second.left) < 2.5 * size and first.right > second.right - size
            )
            if in_turn and wrapped and width(first.text) > 30 and JAPANESE_PROSE.search(both):
                return True
    return False


def _is_numbered(runs: list[Run]) -> bool:
    """Whether the line is a bullet or a number with its text, and no row of a table."""
    *numbers, text = runs
    heading = text.style.bold and len(runs) == 2 and re.fullmatch(r"\d\d?", runs[0].text)
    marked = heading or all(is_marker(run.text) for run in numbers)
    return bool(marked) and not FIGURE.fullmatch(text.text)


def find_columns(lines: list[Line]) -> Iterator[list[Line]]:
    """The lines of each column, and of each stretch across the columns, in reading order."""
    for gutter in _gutters(lines):
        bands = list(_bands(lines, gutter))
        if any(len(sides) > 1 for sides in bands):
            across: list[Line] = []
            for sides in bands:
                if len(sides) == 1:
                    across += sides[0]
                    continue
                for part in (across, *sides):
                    yield from find_columns(part)
                across = []
            yield from find_columns(across)
            return
    if lines:
        yield lines


def _gutters(lines: list[Line]) -> list[float]:
    """Where a gutter may end: the commonest left edges of prose away from the left margin."""
    runs = [run for line in lines for run in find_runs(line)]
    prose = [run for run in runs if _is_prose(run)]
    least = min((run.right for run in prose), default=0)
    edges = Counter(round(run.left) for run in prose if run.left > least)
    gutters = set()
    for edge, _ in edges.most_common(4):
        # Headings and list numbers may stand further left than the commonest edge.
        near = sorted({round(run.left) - 1.5 for run in runs if -1 < edge - run.left < _INDENT})
        gutters.add(min(near, key=lambda gutter: sum(_crosses(line, gutter) for line in lines)))
    return sorted(gutters)


def _is_prose(run: Run) -> bool:
    letters = sum(map(str.isalpha, run.text))
    return width(run.text) >= _NARROWEST_COLUMN and 2 * letters > len(run.text)


def _bands(lines: list[Line], gutter: float) -> Iterator[list[list[Line]]]:
    """Stretches of lines, each as two columns if it has prose on both sides of the gutter."""
    band: list[Line] = []
    for line in [*lines, []]:
        if line and not _crosses(line, gutter):
            band.append(line)
            continue
        left = find_lines([word for own in band for word in own if word.left < gutter])
        right = find_lines([word for own in band for word in own if word.left >= gutter])
        yield [left, right] if _are_columns(left, right) else [band]
        yield [[line] if line else []]
        band = []


def _crosses(line: Line, gutter: float) -> bool:
    before = [word for word in line if word.left < gutter]
    if not before:
        return False
    last, after = before[-1], line[len(before) :]
    if after and after[0].order == last.order + 1:
        return after[0].left - last.right < 0.6 * last.style.size or last.right > gutter
    return last.right > gutter + 2


def _is_drawn_across(left: list[Line], right: list[Line]) -> bool:
    """Whether the sides are drawn in turns, as the rows of a table are."""
    begun = min(line[0].order for line in right)
    return 2 * sum(line[0].order > begun for line in left) >= len(left) - 1


def _has_sentences(lines: list[Line]) -> bool:
    text = " ".join(word.text for line in lines for word in line)
    whole = 2 * sum(len(find_runs(line)) == 1 for line in lines) > len(lines)
    return whole and _SENTENCE_END.search(text) is not None


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """In a table, the labels at the left are ragged and the cells at the right are short."""
    if len(left) < 2 or not right:
        return False
    if _is_drawn_across(left, right) and not (_has_sentences(left) and _has_sentences(right)):
        return False
    in_turn = max(line[-1].order for line in left) < min(line[0].order for line in right)
    if in_turn and min(len(left), len(right)) >= _TALL and any(map(_has_sentences, (left, right))):
        return True  # The other column may hold little but headings or a list.
    first, second = ([runs[0] for runs in map(find_runs, side)] for side in (left, right))
    margin = max(line[-1].right for line in left)
    measure = margin - min(run.left for run in first)
    full = sum(_is_prose(run) and run.right > margin - 0.2 * measure for run in first)
    prose = [run for run in second if _is_prose(run) and run.right - run.left > 0.5 * measure]
    level = second[0].baseline < first[0].baseline + 8 * first[0].style.size
    return (
        full >= max(2, len(left) / 4) and len(prose) >= len(right) / 4 and (level or len(prose) > 5)
    )
