"""Tags that tell learned transport each word's class, and each quantity's value."""

from dataclasses import replace

import numpy as np

from phrasemover.models.encoders.points import Layout, Points, tag
from phrasemover.text.quantities import quantities_in
from phrasemover.text.word_classes import WordClass, word_class
from phrasemover.transport.clouds import Integers
from phrasemover.transport.learned import CLASSES


def with_word_classes(points: Points) -> tuple[Points, Integers]:
    """The points with class and value in their tags, and the former number of each of their rows.

    A row of a static table is copied if its word has several classes or values in the texts.
    """
    tags = points.tags[points.rows] & -CLASSES
    for reading in np.flatnonzero(np.diff(points.starts)).tolist():
        of_reading = tags[points.starts[reading] : points.starts[reading + 1]]
        _mark(points.layouts[reading](), of_reading)
    if np.array_equal(points.rows, np.arange(len(points.table))):
        return replace(points, tags=tags), points.rows.astype(np.int64)
    distinct, inverse = np.unique(np.column_stack([points.rows, tags]), axis=0, return_inverse=True)
    before, tags = distinct.T.copy()
    table, salience = points.table[before], points.salience[before]
    rows = inverse.reshape(-1).astype(np.int32)
    return replace(points, table=table, salience=salience, tags=tags, rows=rows), before


def _mark(layout: Layout, tags: Integers) -> None:
    """All the words of a quantity get the tag of its value, however it is written."""
    words = layout.reading.words
    starts, ends = np.asarray(layout.spans, np.int64).T
    classes = [word_class(word, place == 0) for place, word in enumerate(words)]
    word_of = np.searchsorted([word.start for word in words], ends) - 1
    tags |= np.array([*classes, WordClass.FUNCTION])[word_of]  # special tokens come last
    for quantity in quantities_in(layout.reading.text, words):
        kind = WordClass.NUMBER if quantity.kind == "number" else WordClass.CODE
        inside = (starts < quantity.end) & (ends > quantity.start)
        tags[inside] = tag(quantity.standard) & -CLASSES | int(kind)
