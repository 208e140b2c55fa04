"""Transport with one side left free: every word of a statement goes to its best match.

The passages may keep whatever the statement does not use, so a long passage that answers is not
behind a short one that echoes.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from phrasemover import methods
from phrasemover.checking.figures import figures, holds_date, is_a
from phrasemover.checking.holding import holders
from phrasemover.checking.movements import movements
from phrasemover.checking.rows import CELL_JOINER
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.lexicon.wordings import Grade, Term, find_grades, find_related, find_synonyms
from phrasemover.results.check import Passage
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.text.language import is_japanese
from phrasemover.text.references import FIRST_PERSON, MOVED_MEASURES, TERM_JOINERS, THE_COMPANY
from phrasemover.text.tokens import Token, tokenize, word_tokens
from phrasemover.transport.clouds import Floats, Integers, Vectors

# How well a word is matched, from 0 to 1. Chosen on the fitting halves of WiCE and ContractNLI.
_UNRELATED = 0.2  # the cosine of unrelated words in context, which counts as no match
_SAME_WORD = 0.6  # the least for the same word or a synonym; its context adds the rest
_RELATED_TERM = 0.45  # a term on the same topic helps to find a passage, but covers nothing
_OTHER_NAME = 0.3  # what is left of the cosine for a name or a figure that the passage lacks
_NEARBY = 0.6  # a word of the passage's heading or lead-in
COVERED = 0.5
"""The match from which a word counts as covered."""
_FUNCTION_MASS = 0.2  # a function word's mass, as a share of a content word's
_MOVEMENTS = ("change", "improvement")
_WAYS = {"増": 1, "減": -1}
_INITIALS = re.compile("[A-Z]{3,6}[0-9]?")  # any passage spells two letters by chance
_EVIDENCE = 5
# What a passage adds to the evidence, besides the mass that it newly covers.
_OWN_COVERAGE = 0.3  # sources repeat themselves, and people cite each repetition
_SENTENCE_COSINE = 0.05  # settles ties
_NEIGHBOUR = 0.04  # it stands next to the best passage
_LEAD = 0.2  # it is the lead-in of a chosen passage


class Encoded(NamedTuple):
    """Passage j has the word vectors `vectors[starts[j]:starts[j + 1]]`, of unit length."""

    vectors: Vectors
    starts: Integers
    sentences: Vectors | None = None


class Words(NamedTuple):
    """One encoded text. It has no words if the model has a vector for none."""

    vectors: Vectors
    masses: Floats
    spans: Callable[[], Any]
    sentence: Vectors


def encode(engine: Engine, texts: Sequence[str]) -> list[Words]:
    """Each text as it is written, under the method `meaning`."""
    return words_in(_word_engine(engine).encode(texts))


def words_in(batch: Batch) -> list[Words]:
    """The first reading of each text of a batch."""
    table, weights, _, rows, starts = batch.clouds
    found = []
    for reading, stop in zip(batch.readings.tolist(), batch.readings[1:], strict=False):
        if reading == stop:
            found.append(Words(table[:0], weights[:0], list, np.zeros(table.shape[1], np.float32)))
            continue
        used, layout = rows[starts[reading] : starts[reading + 1]], batch.layouts[reading]
        spans = lambda layout=layout: layout().spans  # noqa: E731
        found.append(Words(table[used], weights[used], spans, batch.sentence_vectors[reading]))
    return found


@lru_cache(maxsize=2)
def _word_engine(engine: Engine) -> Engine:
    is_suited = engine.settings.name == "meaning" and engine.settings.sentence
    return engine if is_suited else engine.with_method(methods.Meaning())


def joined(texts: Sequence[Words]) -> Encoded:
    starts = np.cumsum([0, *(len(words.masses) for words in texts)])
    vectors = np.concatenate([words.vectors for words in texts])
    return Encoded(vectors, starts, np.array([words.sentence for words in texts]))


def passage_keys(lexicon: Lexicon | None, text: str) -> frozenset[str]:
    """The exact terms that a text is matched by: its words, values, synonyms and topics."""
    names = (f"={term.key}" for term in synonyms(lexicon, text))
    topics = (f"~{term.key}" for term in find_related(lexicon, text))
    return _word_keys(text).union(names, topics)


def synonyms(lexicon: Lexicon | None, text: str) -> list[Term]:
    """The terms that have synonyms, and their last words that have: "sales" in "net sales".

    A term that only begins a compound names something else: 配当率 is no 配当.
    """
    ends = {token.end for token in tokenize(text)}
    terms = [term for term in find_synonyms(lexicon, text) if term.end in ends]
    heads = [(text.rfind(" ", term.start, term.end) + 1, term.end) for term in terms]
    return terms + [
        head._replace(start=start, end=end)
        for start, end in heads
        for head in (find_synonyms(lexicon, text[start:end]) if start else ())
    ]


@lru_cache(maxsize=4_096)
def _word_keys(text: str) -> frozenset[str]:
    keys = {token.key for token in tokenize(text) if token.kind != "mark"}
    keys |= {str(date[0]) for date in _dates(text) if date[0]}
    is_first_person = any(token.form in FIRST_PERSON for token in tokenize(text))
    return frozenset(keys | THE_COMPANY if is_first_person else keys)


@lru_cache(maxsize=4_096)
def _initials(text: str) -> str:
    """The first letters of each run of content words, with the words that join them and without.

    "Funds from operations" has FFO, and "Securities and Exchange Commission" has SEC.
    """
    letters = ""
    for word in word_tokens(text):
        if word.form in TERM_JOINERS or word.role == "coordinator":
            letters += word.text[0].lower()
        else:
            letters += " " if word.kind == "function" else word.text[0].upper()
    return f"{letters.upper()} {re.sub('[a-z]', '', letters)}"


def _dates(text: str) -> list[Any]:
    return [t.quantity.value for t in tokenize(text) if t.quantity and is_a("date", t)]


def _is_of_another_period(passage: Passage, dates: Sequence[Any]) -> bool:
    """A row without dates is for the period of its caption."""
    if not dates or CELL_JOINER not in passage.text or _dates(passage.text):
        return False
    own = _dates(passage.lead)
    return bool(own) and not any(holds_date(date, own) for date in dates)


def directions(lexicon: Lexicon | None, text: str) -> list[Grade]:
    """The wordings that say that something rose or fell, or got better or worse."""
    grades = [grade for grade in find_grades(lexicon, text) if grade.ladder in _MOVEMENTS]
    parts = (way for way, _ in _compounds(text).values())
    return grades + [Grade(way.start, way.end, "change", _WAYS[way.text]) for way in parts]


@lru_cache(maxsize=4_096)
def _compounds(text: str) -> dict[Token, tuple[Token, Token]]:
    """Each word such as 増収 as two: the way that something went, and the measure that did."""
    found = {}
    for token in tokenize(text):
        if (way := token.text[0]) in _WAYS and (measure := MOVED_MEASURES.get(token.text[1:])):
            found[token] = (
                tokenize(way)[0]._replace(start=token.start, end=token.start + 1),
                tokenize(measure)[0]._replace(start=token.start + 1, end=token.end),
            )
    return found


def _compound_keys(lexicon: Lexicon | None, text: str) -> set[str]:
    parts = (part for both in _compounds(text).values() for part in both)
    return {key for part in parts for key in passage_keys(lexicon, part.text)}


def overlap(span: Any, token: Token) -> bool:
    return bool(span.start < token.end and token.start < span.end)


def rarity(count: int, frequency: int) -> float:
    """The weight of a key that `frequency` of `count` passages have."""
    return math.log((count + 1) / (frequency + 0.5))


class Query:
    """A statement or a search query, ready to be matched with passages."""

    def __init__(self, engine: Engine, text: str, words: Words | None = None) -> None:
        self.engine, self.text = engine, text
        compounds = _compounds(text)
        tokens = (part for token in tokenize(text) for part in compounds.get(token, [token]))
        self.tokens = [token for token in tokens if token.kind != "mark"]
        self.keys = passage_keys(engine.lexicon, text) | _compound_keys(engine.lexicon, text)
        names, topics = find_synonyms(engine.lexicon, text), find_related(engine.lexicon, text)
        names += [
            term._replace(start=measure.start, end=measure.end)
            for _, measure in compounds.values()
            for term in find_synonyms(engine.lexicon, measure.text)
        ]
        self._synonyms = [
            {f"={term.key}" for term in names if term.start <= t.start and t.end <= term.end}
            for t in self.tokens
        ]
        self._topics = [
            {f"~{term.key}" for term in topics if overlap(term, t)} for t in self.tokens
        ]
        grades = directions(engine.lexicon, text)
        self.directions = [any(overlap(grade, token) for grade in grades) for token in self.tokens]
        """Whether each token says that something rose or fell."""
        words = words or encode(engine, [text])[0]
        spans = np.reshape(words.spans(), (-1, 2))
        overlaps = np.array(
            [(spans[:, 0] < token.end) & (token.start < spans[:, 1]) for token in self.tokens], bool
        ).reshape(len(self.tokens), len(spans))
        vectors = (overlaps * words.masses).astype(np.float32) @ words.vectors
        self._vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        self._sentence = words.sentence
        masses = (overlaps * words.masses).max(axis=1, initial=0.0)
        masses[masses == 0] = masses.max(initial=0.0) or 1.0  # a word without a vector is rare
        masses *= [_FUNCTION_MASS if token.kind == "function" else 1.0 for token in self.tokens]
        self.masses: Floats = masses / masses.sum() if len(masses) else masses
        """How much of the statement each token is."""

    def evidence(
        self,
        passages: Sequence[Passage],
        encoded: Encoded,
        matches: Floats,
        masses: Floats,
        misfits: Floats,
    ) -> list[int]:
        """The passages that together cover the most, each chosen for what it adds."""
        merit = _OWN_COVERAGE * (masses @ matches) + _SENTENCE_COSINE * self._cosines(encoded)
        merit, covered = merit - misfits, np.zeros(len(masses))
        chosen: list[int] = []
        while len(chosen) < _EVIDENCE and np.isfinite(merit).any():
            best = int(np.argmax(merit + masses @ (matches - covered[:, None]).clip(0)))
            found, covered = passages[best], np.maximum(covered, matches[:, best])
            for position, passage in enumerate(passages):
                gap = max(passage.start - found.end, found.start - passage.end)
                if passage.text == found.text:
                    merit[position] = -np.inf
                elif passage.text == found.lead:
                    merit[position] += _LEAD
                elif not chosen and passage.file == found.file and 0 <= gap < 10:
                    merit[position] += _NEIGHBOUR
            chosen.append(best)
        return chosen

    def nearness(self, encoded: Encoded) -> Floats:
        """For each token and each passage, how near the passage's nearest word is, from 0 to 1."""
        near = np.zeros((len(self.tokens), len(encoded.starts) - 1))
        filled = np.flatnonzero(np.diff(encoded.starts))
        if len(filled) and len(self.tokens):
            cosines = self._vectors @ encoded.vectors[: encoded.starts[-1]].T
            near[:, filled] = np.maximum.reduceat(cosines, encoded.starts[filled], axis=1)
        return ((near - _UNRELATED) / (1 - _UNRELATED)).clip(0, 1)

    def matches(self, passages: Sequence[Passage], encoded: Encoded) -> Floats:
        """For each token and each passage, how well the passage covers the token."""
        near = self.nearness(encoded)
        exact = np.array([self.exact(passage) for passage in passages]).T
        is_value = np.array([token.kind == "value" for token in self.tokens], bool)[:, None]
        is_name = np.array([token.role == "name" for token in self.tokens], bool)[:, None]
        same_script = np.array([is_japanese(p.text) == is_japanese(self.text) for p in passages])
        same = np.where(is_value, 1.0, _SAME_WORD + (1 - _SAME_WORD) * near)
        other = np.where(is_value | (is_name & same_script), _OTHER_NAME * near, near)
        return np.where(exact == 1, same, np.maximum(other, exact))

    def exact(self, passage: Passage) -> list[float]:
        """1 for each token that the passage has, and less for one that only its context has."""
        lexicon = self.engine.lexicon
        keys = passage_keys(lexicon, passage.text) | _compound_keys(lexicon, passage.text)
        context = passage_keys(lexicon, passage.lead).union(
            *(passage_keys(lexicon, heading) for heading in passage.section[-2:])
        )
        if passage.company:
            keys |= passage_keys(None, passage.company) | THE_COMPANY
        found = []
        moves = any(self.directions) and bool(movements(passage.text))
        terms = zip(self.tokens, self._synonyms, self._topics, self.directions, strict=True)
        for token, names, topics, is_direction in terms:
            if is_a("number", token) or is_a("date", token):
                found.append(self._holds(passage, token))
            elif token.key in keys or names & keys:
                found.append(1.0)
            elif (
                token.key in context
                or names & context
                or (is_direction and moves)
                or self._may_abbreviate(token, passage)
            ):
                found.append(_NEARBY)
            else:
                found.append(_RELATED_TERM if topics & keys else 0.0)
        return found

    def _may_abbreviate(self, token: Token, passage: Passage) -> bool:
        """Only a judge can confirm initials, since "sales exceeded costs" spells SEC too."""
        is_initials = self.engine.has_judge and bool(_INITIALS.fullmatch(token.text))
        return is_initials and token.text in _initials(passage.text)

    def _holds(self, passage: Passage, token: Token) -> float:
        assert token.quantity
        if is_a("number", token):
            claimed = next(figure for figure in figures(self.text) if figure.token == token)
            held = [placed for _, placed in holders(claimed, self.text, passage.text)]
            if any(held) and not _is_of_another_period(passage, claimed.dates):
                return 1.0
            return _RELATED_TERM if held else 0.0
        dates = _dates(passage.text)
        if holds_date(token.quantity.value, dates):
            return 1.0
        dates += _dates(" ".join((passage.lead, *passage.section)))
        if passage.period:
            dates.append(passage.period.timetuple()[:3])
        return _NEARBY if holds_date(token.quantity.value, dates) else 0.0

    def rare_masses(
        self, passages: Sequence[Passage], weights: Mapping[str, float] | None
    ) -> Floats:
        """A word that most passages have says little about which of them is meant."""
        if weights is None:
            shared = (self.keys & passage_keys(self.engine.lexicon, p.text) for p in passages)
            counts = Counter(key for keys in shared for key in keys)
            weights = {key: rarity(len(passages), counts[key]) for key in self.keys}
        rarest = max(weights.values(), default=1.0)
        masses = self.masses * [weights.get(token.key, rarest) for token in self.tokens]
        return masses / max(masses.sum(), 1e-9)

    def _cosines(self, encoded: Encoded) -> Floats:
        if encoded.sentences is None or not encoded.sentences.shape[1]:
            return np.zeros(len(encoded.starts) - 1)
        return np.asarray(encoded.sentences @ self._sentence, np.float64).clip(0, 1)
