"""Bullets, ticks and filled-in values, put among the words that they stand beside."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from phrasemover.readers.drafts import Style
from phrasemover.readers.marks import TICKED, UNTICKED
from phrasemover.readers.pdf.characters import Box
from phrasemover.readers.pdf.shapes import LARGEST_BULLET
from phrasemover.readers.pdf.visibility import PageView
from phrasemover.readers.pdf.words import PrintedWord
from phrasemover.text.characters import width

BULLET = "•"
_BLANK = re.compile(r"[\W_]+")


def sign_text(box: Box, view: PageView) -> str:
    """The character that a small square or round shape looks like, if any."""
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    sides = [Box(edge - 3, y - 0.5, edge + 3, y + 0.5) for edge in (box.left, box.right)]
    sides += [Box(x - 0.5, edge - 3, x + 0.5, edge + 3) for edge in (box.top, box.bottom)]
    if not all(map(view.is_marked, sides)):
        return ""  # It does not show, or is part of a table's shading.
    if box.width < LARGEST_BULLET:
        return BULLET
    reach = 0.25 * box.width
    close_up, inside = view.close_up(box), Box(x - reach, y - reach, x + reach, y + reach)
    if close_up.is_marked(inside):
        return TICKED
    if close_up.shades(inside).min(initial=255) > 127:
        return UNTICKED
    return BULLET if box.width < 9 else TICKED


def shown_value(value: str, drawn: Sequence[PrintedWord]) -> str:
    """What a field's appearance shows, followed by its value where that says something else.

    Viewers draw a field anew if the program that filled it did not.
    """
    joint = "" if all(len(word.text) == 1 for word in drawn) else " "  # one box for each character
    text = joint.join(word.text for word in drawn)
    if text and re.sub(r"[\W_]", "", value) in re.sub(r"[\W_]", "", text):
        return text
    return f"{text} {value}".strip()


def with_inserts(
    words: list[PrintedWord], inserts: Sequence[tuple[Box, str]]
) -> tuple[list[PrintedWord], list[str]]:
    """The words with each insert on its line; and the inserts that lie across other text."""
    if not inserts:
        return words, []
    places = np.array([(w.left, w.right, w.baseline) for w in words]).reshape(-1, 3)
    lefts, rights, baselines = places.T
    before, across = defaultdict(list), []
    for box, text in sorted(inserts):
        level = np.flatnonzero((box.top + 2 < baselines) & (baselines < box.bottom + 4))
        middles = (lefts[level] + rights[level]) / 2
        covered = level[(box.left < middles) & (middles < box.right)]
        if len(text) > 1 and sum(not _BLANK.fullmatch(words[i].text) for i in covered) > 1:
            across.append(text)
            continue
        word = PrintedWord(text, box.left, box.right, min(box.bottom, box.top + 12), Style(10))
        position = int(np.flatnonzero(baselines < word.baseline).max(initial=-1)) + 1
        if len(level):
            gaps = np.maximum(lefts[level] - box.right, box.left - rights[level]).clip(0)
            nearest = int(level[(gaps + 2 * abs(baselines[level] - word.baseline)).argmin()])
            position = nearest + (lefts[nearest] < box.left)
            style = Style(words[nearest].style.size)
            word = word._replace(baseline=words[nearest].baseline, style=style)
            if text == BULLET and not 0.2 < (lefts[nearest] - box.right) / style.size < 2:
                continue
            beside = np.sign(middles[gaps < style.size] - box.left)
            if not {-1, 1} <= set(beside):  # Within a sentence, a value fills its whole blank.
                word = word._replace(right=min(box.right, box.left + width(text) * style.size))
        elif text == BULLET:
            continue
        before[position].append(word)
    merged = []
    for position, word in enumerate(words):
        merged += before.get(position, [])
        merged.append(word._replace(spaced=True) if position in before else word)
    return merged + before[len(words)], across
