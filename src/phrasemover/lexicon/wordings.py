"""Graded wordings, synonyms and related terms in a text.

They are the rows of a lexicon that have a heading, such as `[ladder pace 2]`, in a phrase's place.
The built-in rows always count, and a lexicon's own rows overrule them for the words that they list.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

from phrasemover.lexicon.entries import HEADING, Entries
from phrasemover.lexicon.files import built_in
from phrasemover.lexicon.lexicon import Lexicon, parts
from phrasemover.lexicon.matcher import Matcher, has_endings_of, longest_matches
from phrasemover.text.ja import words as japanese
from phrasemover.text.language import Language, is_japanese, language
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

DIRECTIONS = frozenset(
    {"change", "improvement", "acceleration", "tightness", "result", "comparison", "bound"}
    | {"effect", "timing", "flow", "revenue", "earnings", "dividend", "output", "staff", "tax"}
    | {"capital", "rates", "pay", "rating", "yen", "dollar", "shares", "prices"}
)
"""The built-in ladders that say which way something went."""
CERTAINTIES = frozenset({"likelihood", "evidence", "obligation", "commitment"})
"""Those that say how sure or how binding a statement is. The other ladders are degrees."""


class Grade(NamedTuple):
    """A wording's place on a ladder. Opposite poles have opposite signs, and 0 is neither."""

    start: int
    end: int
    ladder: str
    level: int


class Term(NamedTuple):
    """A term in a text, with the name and all the terms of its group."""

    start: int
    end: int
    key: str
    terms: tuple[str, ...]


def find_grades(lexicon: Lexicon | None, text: str) -> list[Grade]:
    """The graded wordings of a text, in order. A wording on two ladders is there twice."""
    grades = []
    for start, end, heading, _ in _find(_parts(lexicon), "ladder", text):
        ladder, _, level = heading.rpartition(" ")
        grades.append(Grade(start, end, ladder, int(level)))
    return grades


def find_synonyms(lexicon: Lexicon | None, text: str) -> list[Term]:
    """The terms that have synonyms. Two terms with one key name the same thing."""
    return list(_find(_parts(lexicon), "synonyms", text))


def find_translatable(lexicon: Lexicon | None, text: str) -> list[Term]:
    """The terms whose group has both English and Japanese terms."""
    groups = [_matcher(_parts(lexicon), "synonyms", lang)[1] for lang in ("en", "ja")]
    return [
        term
        for term in find_synonyms(lexicon, text)
        if len({is_japanese(t) for group in groups for t in group.get(term.key, ())}) == 2
    ]


def find_related(lexicon: Lexicon | None, text: str) -> list[Term]:
    """The terms that belong to a topic. Two terms with one key may be opposites: 円高 and 円安."""
    return list(_find(_parts(lexicon), "related", text))


def _parts(lexicon: Lexicon | None) -> tuple[Entries, ...]:
    return () if lexicon is None else parts(lexicon)[0]


@lru_cache(maxsize=2**12)
def _find(lexicon: tuple[Entries, ...], kind: str, text: str) -> tuple[Term, ...]:
    normalised = normalise(text)
    matcher, groups = _matcher(lexicon, kind, "ja" if is_japanese(normalised.text) else "en")
    words = matcher.language.words(normalised.text)
    return tuple(
        Term(*normalised.original_span(words[first].start, words[stop - 1].end), key, groups[key])
        for first, stop, headings, *_ in longest_matches([matcher], normalised.text, words)
        for key in (heading[1:-1] for heading in headings)
    )


@lru_cache(maxsize=32)
def _matcher(
    lexicon: tuple[Entries, ...], kind: str, lang: str
) -> tuple[Matcher, dict[str, tuple[str, ...]]]:
    """A matcher that gives a term the names of its rows in brackets, and those rows."""
    groups: dict[str, tuple[str, ...]] = {}
    names: dict[str, list[str]] = {}
    for source in ([built_in("wordings", f"wordings-{lang}.tsv")], lexicon):
        listed: dict[str, list[str]] = {}
        for name, terms in _rows(source, kind):
            groups[name] = tuple(dict.fromkeys([*groups.get(name, ()), *terms]))
            for term in terms:
                listed.setdefault(term.casefold(), []).append(f"[{name}]")
        names |= listed
    entries = Entries.collect(kind, names.items())
    accepts = _is_spelled_as if kind == "synonyms" else has_endings_of
    return Matcher(entries, _in_short_words(lang), accepts), groups


def _rows(lexicon: Sequence[Entries], kind: str) -> Iterator[tuple[str, list[str]]]:
    for part in lexicon:
        for entry, phrase in enumerate(part.phrases):
            if (heading := HEADING.fullmatch(phrase)) and heading[1] == kind:
                yield heading[2], part.senses(entry)


@cache
def _in_short_words(lang: str) -> Language:
    """Japanese in Sudachi's shortest units, so that 赤字 is found inside 営業赤字."""
    if lang == "en":
        return language(lang)
    short_words = partial(japanese.words, mode="A")
    return replace(language(lang), code="ja-short", words=short_words, sounds=None)


def _is_spelled_as(term: str, words: Sequence[Word]) -> bool:
    """Whether the words are the term letter for letter: "sales" is revenue, but a "sale" is not."""
    spellings = normalise(term).text, "".join(word.form.casefold() for word in words)
    return len({"".join(filter(str.isalnum, spelling)) for spelling in spellings}) == 1
