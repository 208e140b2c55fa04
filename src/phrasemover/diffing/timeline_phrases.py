"""The phrases that enter and leave a series of versions.

A phrase is a run of content words, such as "extended period", or a single word. Inflection and
case do not matter. Each unbroken run of versions that have it is one use, and a use ranks high if
it lasted, if many sentences had the phrase, and if it is rare in the other versions.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

from phrasemover.diffing.phrases import Key, Words, distinct, key_of, parts, quoted, word_runs
from phrasemover.diffing.vocabulary import HYPOTHETICAL, LOOKS_AHEAD
from phrasemover.lexicon.terms import learn_terms
from phrasemover.results.timeline import Edition, PhraseUse
from phrasemover.text.tokens import tokenize

_INFLECTED = re.compile(r"(?:ing|ly)$")
_VERSIONS_A_GAP = 50
_LONGEST_GAP = 2
"""A long series has odd versions, such as a brief unscheduled notice, that end no phrase's use."""
_UBIQUITOUS = 0.9
_LEADING = 50
_WEIGHTS = {
    "term": 1.3,  # a collocation that `learn_terms` finds
    "fragment": 0.5,  # one word out of a longer run, or a Japanese one too short to be a compound
    "inflected word": 0.6,
    "usual subject": 0.5,  # such as "Company believes"
    "looks ahead": 1.4,  # guidance and risks matter more than description
}


class _Mention(NamedTuple):
    text: str
    sentence: str
    is_whole_run: bool
    looks_ahead: bool
    sentences: int = 1
    """How many sentences of its version have the phrase. It looks ahead if any of them does."""

    @property
    def is_name(self) -> bool:
        """Whether it has a capital that the start of the sentence does not explain."""
        return self.text[0].isupper() and not self.sentence.startswith(self.text)


def find_phrases(
    editions: Sequence[Edition], sentences: Sequence[Sequence[str]], lang: str
) -> list[PhraseUse]:
    """The uses of phrases, best first, given the prose sentences of each version."""
    texts = dict.fromkeys(sentence for version in sentences for sentence in version)
    mentions = _first_mentions(sentences, {text: word_runs(tokenize(text)) for text in texts})
    terms = {term.text.casefold() for term in learn_terms(texts, lang, 2)}
    count = len(editions)
    ubiquitous = {key for key, found in mentions.items() if len(found) >= _UBIQUITOUS * count}
    uses = []
    for key, spell in _spells(mentions, count):
        first, last, mention = spell[0], spell[-1], mentions[key][spell[0]]
        score = _prominence(spell, mentions[key], count) * _weight(key, mention, terms, ubiquitous)
        entered = editions[first] if first else None
        left = editions[last + 1] if last + 1 < count else None
        uses.append(PhraseUse(mention.text, entered, left, len(spell), score, mention.sentence))
    return _ranked(uses)


def _prominence(spell: list[int], mentions: dict[int, _Mention], count: int) -> float:
    """As in TF-IDF: how long and how much a phrase was used, times its rarity among versions."""
    # Unrelated words can share a stem, so only the spellings of this run count as elsewhere.
    spellings = {mentions[position].text.casefold() for position in spell}
    versions = sum(mention.text.casefold() in spellings for mention in mentions.values())
    rarity = math.log((count + 1) / versions)
    stress = math.log2(1 + max(mentions[position].sentences for position in spell))
    return math.log2(1 + len(spell)) * stress * rarity * (len(spell) / versions) ** 0.3


def _weight(key: Key, mention: _Mention, terms: set[str], ubiquitous: set[Key]) -> float:
    """How much a phrase is worth for what it is, and for the sentences that it entered in."""
    traits = {
        "term": mention.text.casefold() in terms,
        "fragment": len(key) == 1 and (not mention.is_whole_run or len(mention.text) <= 2),
        "inflected word": len(key) == 1 and bool(_INFLECTED.search(mention.text)),
        "usual subject": len(key) > 1 and key[:1] in ubiquitous and mention.is_name,
        "looks ahead": mention.looks_ahead,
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
    leading = [use.text for use in uses[:_LEADING]]
    echoes = set(leading).difference(distinct(leading))
    return sorted(uses, key=lambda use: use.text in echoes)


def _first_mentions(
    sentences: Sequence[Sequence[str]], runs: dict[str, list[Words]]
) -> dict[Key, dict[int, _Mention]]:
    """For each phrase, its first mention in each version that has it.

    Words are a phrase if they are a whole run somewhere. They then count inside longer runs too,
    so "extended period" does not leave when it becomes "extended period ahead". An English word is
    a phrase by itself, but part of a Japanese compound is not.
    """
    whole = {key_of(run) for found in runs.values() for run in found}
    ahead = {text: bool(LOOKS_AHEAD.search(text) or HYPOTHETICAL.search(text)) for text in runs}
    phrases = {
        sentence: {
            key_of(words): _Mention(
                quoted(sentence, words), sentence, words == run, ahead[sentence]
            )
            for run in found
            for words in parts(run)
            if key_of(words) in whole or (len(words) == 1 and words[0].form.isascii())
        }
        for sentence, found in runs.items()
    }
    mentions: dict[Key, dict[int, _Mention]] = defaultdict(dict)
    for position, version in enumerate(sentences):
        for sentence in dict.fromkeys(version):
            for key, mention in phrases[sentence].items():
                if first := mentions[key].get(position):
                    looks_ahead = first.looks_ahead or mention.looks_ahead
                    mention = first._replace(looks_ahead=looks_ahead, sentences=first.sentences + 1)
                mentions[key][position] = mention
    return mentions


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
        (part, spell[0], spell[-1])
        for key, spell in spells
        for part in parts(key)
        if part != key or (spell[0], spell[-1]) == (0, count - 1)
    }
    return [(key, spell) for key, spell in spells if (key, spell[0], spell[-1]) not in dull]
