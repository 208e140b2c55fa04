"""The phrases that enter and leave a series of versions.

A phrase is a run of content words, such as "extended period", or a single word. Inflection and
case do not matter. Each unbroken run of versions that have it is one use, and a use ranks high if
it lasted and if the phrase is rare in the other versions.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from phrasemover.lexicon.terms import learn_terms
from phrasemover.results.timeline import Edition, PhraseUse
from phrasemover.text.facts import Statement
from phrasemover.text.function_words import FUNCTION_WORDS
from phrasemover.text.wording import KeyedWord

_LONGEST = 5
_JOINT = re.compile(r"[\s‐‑-]?")
_GRAMMAR = re.compile(r"[ぁ-ん]{1,2}|等")
_INFLECTED = re.compile(r"(?:ing|ly|[ぁ-ん])$")
_VERSIONS_A_GAP = 50
_LONGEST_GAP = 2
"""A long series has odd versions, such as a brief unscheduled notice, that end no phrase's use."""
_UBIQUITOUS = 0.9
_LEADING = 50
_LOOKS_AHEAD = re.compile(
    r"\b(?:will|may|can|could|would|likely|expect|anticipat|intend|plan(?:s|ned)?\b)"
    r"|見込|見通|予定|予想|期待|可能性|おそれ"
)
_WEIGHTS = {
    "term": 1.3,  # a collocation that `learn_terms` finds
    "fragment": 0.5,  # one word out of a longer run
    "inflected word": 0.6,
    "usual subject": 0.5,  # such as "Company believes"
    "looks ahead": 1.4,  # guidance and risks matter more than description
}

Key = tuple[str, ...]


class _Mention(NamedTuple):
    text: str
    sentence: str
    is_whole_run: bool

    @property
    def is_name(self) -> bool:
        """Whether it has a capital that the start of the sentence does not explain."""
        return self.text[0].isupper() and not self.sentence.startswith(self.text)


def find_phrases(
    editions: Sequence[Edition], sentences: Sequence[Sequence[str]], lang: str
) -> list[PhraseUse]:
    """The uses of phrases, best first, given the prose sentences of each version."""
    distinct = dict.fromkeys(sentence for version in sentences for sentence in version)
    mentions = _first_mentions(sentences, {text: _word_runs(text, lang) for text in distinct})
    terms = {term.text.casefold() for term in learn_terms(distinct, lang, 2)}
    count = len(editions)
    ubiquitous = {key for key, own in mentions.items() if len(own) >= _UBIQUITOUS * count}
    uses = []
    for key, spell in _spells(mentions, count):
        first, last, mention = spell[0], spell[-1], mentions[key][spell[0]]
        score = _prominence(spell, mentions[key], count) * _weight(key, mention, terms, ubiquitous)
        entered = editions[first] if first else None
        left = editions[last + 1] if last + 1 < count else None
        uses.append(PhraseUse(mention.text, entered, left, len(spell), score, mention.sentence))
    return _ranked(uses)


def _prominence(spell: list[int], mentions: dict[int, _Mention], count: int) -> float:
    """As in TF-IDF: the length of a run, times the rarity of its phrase among all versions."""
    # Unrelated words can share a stem, so only the spellings of this run count as elsewhere.
    spellings = {mentions[position].text.casefold() for position in spell}
    versions = sum(mention.text.casefold() in spellings for mention in mentions.values())
    rarity = math.log((count + 1) / versions)
    return math.log2(1 + len(spell)) * rarity * (len(spell) / versions) ** 0.3


def _weight(key: Key, mention: _Mention, terms: set[str], ubiquitous: set[Key]) -> float:
    """How much a phrase is worth for what it is, and for the sentence that it entered in."""
    traits = {
        "term": mention.text.casefold() in terms,
        "fragment": len(key) == 1 and not mention.is_whole_run,
        "inflected word": len(key) == 1 and bool(_INFLECTED.search(mention.text)),
        "usual subject": len(key) > 1 and key[:1] in ubiquitous and mention.is_name,
        "looks ahead": bool(_LOOKS_AHEAD.search(mention.sentence)),
    }
    return math.prod(_WEIGHTS[trait] for trait, applies in traits.items() if applies)


def _ranked(uses: list[PhraseUse]) -> list[PhraseUse]:
    """Best first. Of the phrases that one sentence brought, each counts for less than the last."""
    brought: Counter[Hashable] = Counter()
    scored = []
    for use in sorted(uses, key=lambda use: -use.score):
        earlier = brought[use.entered, use.sentence]
        brought[use.entered, use.sentence] += 1
        scored.append(replace(use, score=round(use.score / (1 + earlier) ** 0.3, 3)))
    return sorted(scored, key=lambda use: -use.score)


def without_echoes(uses: Sequence[PhraseUse]) -> list[PhraseUse]:
    """Move to the end each phrase that is part of a better one, or has a better one as a part."""
    leading: list[str] = []
    echoes = set()
    for place, use in enumerate(uses[:_LEADING]):
        text = use.text.casefold()
        if any(text in other or other in text for other in leading):
            echoes.add(place)
        else:
            leading.append(text)
    return [uses[place] for place in sorted(range(len(uses)), key=echoes.__contains__)]


def _word_runs(sentence: str, lang: str) -> list[list[KeyedWord]]:
    """The runs of adjacent content words. Numbers and dates are no part of a phrase."""
    statement = Statement(sentence, lang)
    figures = statement.of("number") + statement.of("date")
    left_out = {place for fact in figures for place in range(fact.first, fact.stop)}
    runs: list[list[KeyedWord]] = []
    for place, word in enumerate(statement.words):
        if place in left_out or not _is_content(word):
            continue
        if runs and _are_joined(sentence, runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _are_joined(sentence: str, first: KeyedWord, second: KeyedWord) -> bool:
    """A Japanese verb before a noun ends a clause, and is no part of that noun's phrase."""
    ends_clause = first.parsed.tag[:1] == ("動詞",)
    return not ends_clause and bool(_JOINT.fullmatch(sentence, first.end, second.start))


def _is_content(word: KeyedWord) -> bool:
    grammar = word.function or word.form in FUNCTION_WORDS or _GRAMMAR.fullmatch(word.form)
    return not grammar and word.form[0].isalpha()


def _parts(length: int) -> Iterator[slice]:
    for start in range(length):
        for stop in range(start + 1, min(start + _LONGEST, length) + 1):
            yield slice(start, stop)


def _first_mentions(
    sentences: Sequence[Sequence[str]], runs: dict[str, list[list[KeyedWord]]]
) -> dict[Key, dict[int, _Mention]]:
    """For each phrase, its first mention in each version that has it.

    Several words are a phrase if they are a whole run somewhere. They then count inside longer
    runs too, so "extended period" does not leave when it becomes "extended period ahead".
    """
    whole = {_key(run) for own in runs.values() for run in own}
    found = {
        sentence: {
            _key(words): _Mention(sentence[words[0].start : words[-1].end], sentence, words == run)
            for run in own
            for words in (run[part] for part in _parts(len(run)))
            if _key(words) in whole or len(words) == 1
        }
        for sentence, own in runs.items()
    }
    mentions: dict[Key, dict[int, _Mention]] = defaultdict(dict)
    for position, version in enumerate(sentences):
        for sentence in version:
            for key, mention in found[sentence].items():
                mentions[key].setdefault(position, mention)
    return mentions


def _key(words: Sequence[KeyedWord]) -> Key:
    return tuple(word.key for word in words)


def _spells(mentions: dict[Key, dict[int, _Mention]], count: int) -> list[tuple[Key, list[int]]]:
    """Each run of versions that have a phrase, unless the run is the whole series."""
    gap = min(count // _VERSIONS_A_GAP, _LONGEST_GAP)
    spells: list[tuple[Key, list[int]]] = []
    for key, positions in mentions.items():
        last = -math.inf
        for position in positions:
            if position - last > gap + 1:
                spells.append((key, []))
            spells[-1][1].append(last := position)
    # "funds rate" says nothing new if it comes and goes with "federal funds rate".
    dull = {
        (key[part], spell[0], spell[-1])
        for key, spell in spells
        for part in _parts(len(key))
        if key[part] != key or (spell[0], spell[-1]) == (0, count - 1)
    }
    return [(key, spell) for key, spell in spells if (key, spell[0], spell[-1]) not in dull]
