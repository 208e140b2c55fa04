"""Long texts as pairs of sentences, so that the judge reads all of them and nothing is cut."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phrasemover.readers.sentences import split_sentences, unwrap
from phrasemover.transport.clouds import Vectors

Centroids = Callable[[Sequence[str]], Vectors]
"""Gives a vector of unit length for each text, or zeros."""

_LONG_BYTES = 700
"""Judges are trained on sentences, and overlook one change in a paragraph that they could hold."""
_RELATED = 0.5
_NEARLY_AS_CLOSE = 0.85
_CUT = re.compile(r"(?<=\s)\S|[^\x00-\x7f]")


class PassagePair(NamedTuple):
    premise: str
    hypothesis: str
    related: bool = True
    """Judges call unrelated sentences contradictory, so only related ones can contradict."""


def passage_pairs(
    premise: str, hypothesis: str, centroids: Centroids, fits: Callable[[str, str], bool]
) -> list[PassagePair]:
    """A short pair as it is; else each new sentence of the hypothesis with its nearest premises."""
    if premise == hypothesis or (not _long(premise, hypothesis) and fits(premise, hypothesis)):
        return [PassagePair(premise, hypothesis)]
    given, claimed = (list(_sentences(text, fits)) or [""] for text in (premise, hypothesis))
    known = set(given)
    open_claims = [sentence for sentence in dict.fromkeys(claimed) if sentence not in known]
    if not open_claims:
        return [PassagePair(claimed[0], claimed[0])]
    # Sentences that both texts have cannot be what an edited sentence was.
    settled = set(claimed)
    given = [sentence for sentence in given if sentence not in settled] or given
    vectors = centroids([*given, *open_claims])
    pairs = []
    for sentence, vector in zip(open_claims, vectors[len(given) :], strict=True):
        nearness = vectors[: len(given)] @ vector
        best, *second = np.argsort(-nearness, kind="stable")[:2].tolist()
        support = given[best]
        if second and nearness[second[0]] >= _NEARLY_AS_CLOSE * nearness[best]:
            both = " ".join(given[place] for place in sorted([best, *second]))
            support = both if fits(both, sentence) else support
        pairs.append(PassagePair(support, sentence, bool(nearness[best] >= _RELATED)))
    return pairs


def _long(*texts: str) -> bool:
    return any(len(text.encode("utf-8", "replace")) > _LONG_BYTES for text in texts)


def _sentences(text: str, fits: Callable[[str, str], bool]) -> Iterator[str]:
    for sentence in split_sentences(text):
        yield from _pieces(unwrap(sentence.text)[0], fits)


def _pieces(text: str, fits: Callable[[str, str], bool]) -> Iterator[str]:
    """Halve a sentence until any two pieces fit the judge.

    A cut is chosen by the characters around it, not by its position, so that two versions of an
    endless sentence are cut at the same words wherever they agree.
    """
    if len(text) < 2 or (len(text) < 4 * _LONG_BYTES and fits(text, text)):
        yield text
        return
    low, high = max(len(text) // 4, 1), 3 * len(text) // 4
    places = [found.start() for found in _CUT.finditer(text, low, high)] or [len(text) // 2]
    cut = min(places, key=lambda at: zlib.crc32(text[at : at + 12].encode("utf-8", "replace")))
    yield from _pieces(text[:cut].rstrip(), fits)
    yield from _pieces(text[cut:], fits)
