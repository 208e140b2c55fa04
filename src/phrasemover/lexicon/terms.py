"""Learning a domain's terms from a corpus.

English terms are collocations: runs of content words that hold together by NPMI, ranked by how
often they stand alone rather than inside a longer term (the C-value). Japanese terms are compound
nouns, ranked by FLR: frequency times how readily their parts join other nouns.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from phrasemover.text.en import words as english
from phrasemover.text.en.function_words import FUNCTION_WORDS
from phrasemover.text.ja import words as japanese
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

_LONGEST = 5
_LEAST_NPMI = 0.3
_LEAST_NOUN_SHARE = 0.15
_JOINED = re.compile(r"[\s‐-]+")
_BEFORE_NOUN = frozenset(
    "a an the its their our his her of in on for with by from at into about between".split()  # noqa: SIM905
)

Gram = tuple[str, ...]


class DomainTerm(NamedTuple):
    text: str
    """Its most frequent written form."""
    occurrences: int
    score: float


def learn_terms(texts: Iterable[str], lang: str, least: int) -> list[DomainTerm]:
    """The terms that occur at least `least` times, best first."""
    clean = (normalise(text).text for text in texts)
    terms = _japanese_terms(clean, least) if lang == "ja" else _english_terms(clean, least)
    return sorted(terms, key=lambda term: (-term.score, term.text))


class _Run(NamedTuple):
    """Content words with nothing but spaces or hyphens between them."""

    text: str
    after_determiner: bool


def _runs(text: str) -> Iterator[_Run]:
    run: list[Word] = []
    nominal = False
    previous = Word(0, 0, "")
    for word in [*english.words(text), Word(len(text), len(text), "")]:
        content = _is_content(word.form)
        joined = bool(_JOINED.fullmatch(text, previous.end, word.start))
        if run and not (content and joined):
            yield _Run(text[run[0].start : run[-1].end], nominal)
            run = []
        if content and not run:
            nominal = joined and previous.form.lower() in _BEFORE_NOUN
        if content:
            run.append(word)
        previous = word


def _is_content(form: str) -> bool:
    return form.replace(".", "").replace("&", "").isalpha() and form.lower() not in FUNCTION_WORDS


def _english_terms(texts: Iterable[str], least: int) -> Iterator[DomainTerm]:
    runs = Counter(run for text in texts for run in _runs(text))
    counts: Counter[Gram] = Counter()
    whole: Counter[Gram] = Counter()
    nominal: Counter[Gram] = Counter()
    forms: defaultdict[Gram, Counter[str]] = defaultdict(Counter)
    for (text, after_determiner), times in runs.items():
        words = english.words(text)
        stems = tuple(english.stem(word.form) for word in words)
        for first in range(len(stems)):
            for stop in range(first + 1, min(first + _LONGEST, len(stems)) + 1):
                counts[stems[first:stop]] += times
        whole[stems] += times
        if after_determiner:
            nominal[stems] += times
        if len(stems) > 1:
            forms[stems][" ".join(text.split())] += times
    total = sum(count for gram, count in counts.items() if len(gram) == 1)
    for gram, written in forms.items():
        count = counts[gram]
        # A term often follows an article or a preposition; "remained low" does not.
        if count < least or nominal[gram] < _LEAST_NOUN_SHARE * count:
            continue
        if (cohesion := _npmi(gram, counts, total)) >= _LEAST_NPMI:
            score = math.log2(len(gram)) * whole[gram] * cohesion
            yield DomainTerm(written.most_common(1)[0][0], count, score)


def _npmi(gram: Gram, counts: Counter[Gram], total: int) -> float:
    """At the weakest place to cut the run in two: 1 if the halves never part, 0 by chance."""
    chance = max(counts[gram[:cut]] * counts[gram[cut:]] for cut in range(1, len(gram)))
    return math.log(counts[gram] * total / chance) / math.log(total / counts[gram])


def _japanese_terms(texts: Iterable[str], least: int) -> Iterator[DomainTerm]:
    forms: defaultdict[Gram, Counter[str]] = defaultdict(Counter)
    for text in texts:
        words = japanese.words(text)
        for first, stop in japanese.compound_nouns(words):
            gram = tuple(word.normal for word in words[first:stop])
            forms[gram][text[words[first].start : words[stop - 1].end]] += 1
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for left, right in {pair for gram in forms for pair in pairwise(gram)}:
        after[left] += 1
        before[right] += 1
    for gram, written in forms.items():
        if (count := written.total()) >= least:
            joins = math.prod((before[part] + 1) * (after[part] + 1) for part in gram[:_LONGEST])
            score = count * joins ** (1 / (2 * len(gram[:_LONGEST])))
            yield DomainTerm(written.most_common(1)[0][0], count, score)
