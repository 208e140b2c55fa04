"""A page's characters as words, with their places, their fonts and the marks that lie on them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.readers.drafts import Style
from phrasemover.readers.pdf.characters import Box, Characters, turned
from phrasemover.readers.pdf.visibility import PageView
from phrasemover.text.characters import JAPANESE

# PDFium writes a hyphen at a line end as one of two codes, and runs the lines together.
_HYPHENS = "\x02\ufffe"
_WORD = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?|[{_HYPHENS}]")
_AS_READ = dict.fromkeys(range(32), "\ufffd") | dict.fromkeys(map(ord, _HYPHENS), "-")
_JAPANESE = re.compile(f"[{JAPANESE}]")
_LONG_WORD = 16
"""A Japanese line is one word, and its first characters may be in another style than the rest."""
_DOWNWARDS = 270
_STRUCK, _UNDERLINED, _LINK = 1, 2, 4
"""A character's marks are a sum of these, with `_LINK` times the number of its link."""


class PrintedWord(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """In points, growing down the page as it is read."""
    style: Style
    spaced: bool = True
    """Whether a space character is drawn before it."""
    apart: bool = False
    """Whether PDFium takes the gap before it for a space."""
    struck: bool = False
    link: str = ""
    order: int = 0
    """Its place among the words in the order that they are drawn."""


class Words:
    """The words of a page, measured along and across their own lines."""

    def __init__(self, characters: Characters, shown: NDArray[np.bool_]) -> None:
        self._characters, self._shown = characters, shown
        indices = np.flatnonzero(shown)
        sample = indices[:: len(indices) // 20 + 1].tolist()
        angles = Counter(characters.setting(index)[0] for index in sample)
        self.angle = max(angles, key=angles.__getitem__, default=0)
        """The direction that most of the text runs in."""
        across, down = abs(np.diff(characters.origins[indices], axis=0)).T
        japanese = 2 * sum(bool(_JAPANESE.match(characters.text[i])) for i in sample) > len(sample)
        self._vertical = japanese and not self.angle and 2 * (across < down / 4).sum() > len(down)
        self.angle = _DOWNWARDS if self._vertical else self.angle
        corners = turned(characters.boxes.reshape(-1, 2, 2), self.angle)
        self._starts = np.minimum(corners[:, 0], corners[:, 1])
        self._ends = np.maximum(corners[:, 0], corners[:, 1])
        self._middles = (self._starts[:, 0] + self._ends[:, 0]) / 2
        self._baselines = turned(characters.origins, self.angle)[:, 1]
        self._marks = np.zeros(len(shown), int)
        self._walls = np.zeros(len(shown), int)
        """How many vertical rules stand at the left of each character."""
        self.crossed = False
        """Whether a line runs through words and far beyond, as a strike or a grid's line may."""
        self._links = [""]
        self._places: dict[int, NDArray[np.float64]] = {}
        self._jumps: dict[int, list[float]] = {}

    def mark_rule(self, rule: Box, view: PageView) -> bool:
        """Mark the text that a rule divides, underlines or strikes; say if it is a strike."""
        if rule.height > rule.width:
            beside = (rule.top < self._baselines) & (self._baselines < rule.bottom)
            self._walls += beside & (rule.left < self._middles)
            return False
        height = (rule.top + rule.bottom) / 2
        near = (self._starts[:, 1] < height) & (height < self._baselines + 3.5) & self._shown
        near &= (rule.left < self._middles) & (self._middles < rule.right)
        if not near.any():
            return False
        first = int(near.argmax())
        size, baseline = self._characters.setting(first)[1].size, self._baselines[first]
        along = (abs(self._baselines - baseline) < 0.45 * size) & self._shown
        along &= (rule.left < self._middles) & (self._middles < rule.right)
        spare = rule.width - (self._ends[along, 0].max() - self._starts[along, 0].min())
        rise = (baseline - height) / size
        if 0.15 < rise < 0.6 and spare >= max(size, 0.4 * rule.width):
            self.crossed |= view.is_marked(self._characters.around(along))
        elif 0.15 < rise < 0.6:
            self._marks[along] |= _STRUCK
            return True
        if -0.2 < rise <= 0 and spare < 0.4 * size:
            self._marks[along] |= _UNDERLINED
        return False

    def mark_struck(self, area: Box) -> None:
        self._marks[self._characters.within(area)] |= _STRUCK

    def mark_link(self, area: Box, target: str) -> bool:
        """Mark the text of a link, and say whether there is any."""
        inside = self._characters.within(area) & self._shown & (self._marks < _LINK)
        self._marks[inside] = self._marks[inside] & _STRUCK | _LINK * len(self._links)
        self._links.append(target)
        return bool(inside.any())

    def by_angle(self, wanted: NDArray[np.bool_]) -> dict[int, list[PrintedWord]]:
        """The words that the wanted characters make, in the order of drawing."""
        letters = list(self._characters.text)
        for index in np.flatnonzero(self._characters.printed & ~wanted).tolist():
            letters[index] = "\n"
        words = defaultdict(list)
        for match in _WORD.finditer("".join(letters)):
            for angle, word in self._parts(*match.span()):
                words[angle].append(word)
        return words

    def _parts(self, start: int, end: int) -> Iterator[tuple[int, PrintedWord]]:
        """A word, cut where its characters leave the line, stand apart or change their marks."""
        characters = self._characters
        while start < end:
            angle, style = characters.setting(start)
            angle = _DOWNWARDS if self._vertical and not angle else angle
            if angle not in self._places:
                self._measure(angle)
            jumps, stop = self._jumps[angle], start + 1
            if max(jumps[start : end - 1], default=0) < style.size:
                stop = end
            while stop < end and jumps[stop - 1] < style.size:
                stop += 1
            if stop - start >= _LONG_WORD:
                style = characters.setting((start + stop) // 2)[1]
            yield angle, self._word(start, stop, angle, style, int(self._marks[start]))
            start = stop

    def _measure(self, angle: int) -> None:
        """Find the least font size at which each character and the next can be in one word."""
        self._places[angle] = places = turned(self._characters.origins, angle)
        along, across = np.diff(places, axis=0).T
        jumps = np.max([along / 1.5, -along / 0.3, abs(across) / 0.12], axis=0)
        jumps[(np.diff(self._marks) != 0) | (np.diff(self._walls) != 0)] = np.inf
        self._jumps[angle] = jumps.tolist()

    def _word(self, start: int, end: int, angle: int, style: Style, marks: int) -> PrintedWord:
        characters = self._characters
        left, baseline = self._places[angle][start].tolist()
        right = characters.end(end - 1, angle)
        if self._vertical:
            left = -characters.end(start, (angle + 180) % 360)
        after_space = start > 0 and characters.text[start - 1] in " \xa0\u3000"
        implied = after_space and characters.is_implied(start - 1)
        text = characters.text[start:end]
        if not text.isprintable():
            text = (
                text.translate(_AS_READ)
                .encode("utf-16", "surrogatepass")
                .decode("utf-16", "replace")
            )
        if marks & _UNDERLINED:
            style = style._replace(underlined=True)
        spaced, struck, link = after_space and not implied, bool(marks & _STRUCK), marks // _LINK
        return PrintedWord(
            text,
            left,
            max(left, right),
            baseline,
            style,
            spaced,
            implied,
            struck,
            self._links[link],
        )


def numbered(words: Sequence[PrintedWord]) -> list[PrintedWord]:
    return [PrintedWord(*word[:-1], order) for order, word in enumerate(words)]
