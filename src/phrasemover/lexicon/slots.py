"""Words that a text may put inside an idiom: "took a 30% haircut", "ate Intel's lunch".

Such words are never dropped. They move into the meaning, or else the idiom does not match.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from phrasemover.text.en.grammar import role
from phrasemover.text.en.words import stem
from phrasemover.text.words import Word

LONGEST_SLOT = 3
SLOT_KEYS = _PERSON, _OWNER = f"{stem('someone')} ", "one's "
"""How the keys of entries spell "someone" and "someone's"."""
# Any other word could be a noun, and "hit the debt ceiling" is no form of "hit the ceiling".
_MODIFIER = re.compile(
    r"\w+ly|very|right|further|more|some|much|big|bigger|huge|major|massive|enormous|great|real"
    r"|serious|severe|heavy|deep|steep|sharp|hefty|significant|substantial|considerable|small"
    r"|slight|minor|brief|quick|sudden|painful|nasty|fresh|new|proverbial"
)
_AMOUNT = re.compile(r"[$%\d][\d.,]*|percent|[mb]illion")
_ADVERB = re.compile(r"\w+ly|further")
_ARTICLE = re.compile(r"\b(an?|the) ")
_NOUN_ROLES = ("word", "name")


class Slot(NamedTuple):
    first: int
    stop: int
    """The range of the words that fill it."""
    key: str
    """The key of the entry's "someone" or "someone's" that they stand for, or "" for modifiers."""


def slots_at(text: str, words: Sequence[Word], first: int) -> Iterator[Slot]:
    """The runs of words from `first` on that could stand inside an idiom."""
    before = words[first - 1]
    for stop in range(first + 1, min(first + LONGEST_SLOT + 1, len(words))):
        run = words[first:stop]
        if before.tag:
            if before.tag[0] == "助詞" and _is_japanese_adverb(run):
                yield Slot(first, stop, "")
        elif all(_modifies(word, before) for word in run):
            yield Slot(first, stop, "")
        elif _is_noun_phrase(run):
            is_owner = re.search("['’]s?$", text[run[-1].start : words[stop].start].rstrip())
            yield Slot(first, stop, _OWNER if is_owner else _PERSON)


def filled(meaning: str, slot: Slot, text: str, words: Sequence[Word]) -> str | None:
    """A meaning with the slot's words in it, or None if it has no place for them."""
    before = words[slot.first - 1]
    written = text[words[slot.first].start : words[slot.stop].start].rstrip()
    if before.tag:
        return written + meaning
    if slot.key:
        person = re.sub("['’]s?$", "", written)
        owner = written if person != written else f"{person}'s"
        placed = re.sub(r"\bsomeone('s)?", lambda found: owner if found[1] else person, meaning)
        return placed if placed != meaning else None
    if _ARTICLE.match(f"{before.form} ") and (article := _ARTICLE.search(meaning)):
        return f"{meaning[: article.start()]}{before.form} {written} {meaning[article.end() :]}"
    return f"{meaning} {written}" if _ADVERB.fullmatch(written) else f"{meaning} ({written})"


def _modifies(word: Word, before: Word) -> bool:
    is_amount = before.form in ("a", "an") and _AMOUNT.fullmatch(word.form)
    return bool(is_amount or _MODIFIER.fullmatch(word.form))


def _is_noun_phrase(run: Sequence[Word]) -> bool:
    *opening, last = (role(word, False) for word in run)
    return last in _NOUN_ROLES and all(
        kind in _NOUN_ROLES or (not place and kind in ("article", "pronoun"))
        for place, kind in enumerate(opening)
    )


def _is_japanese_adverb(run: Sequence[Word]) -> bool:
    """Whether some words are one adverb, such as ようやく, 大きく or 本格的に."""
    last = run[-1]
    if len(run) == 1:
        is_adverbial = last.tag[0] == "形容詞" and last.form.endswith("く")
        return is_adverbial or last.tag[0] == "副詞" or last.tag[2] == "副詞可能"
    tag = run[-2].tag
    is_stem = tag[0] in ("形状詞", "副詞") or tag[1] == "形状詞的" or "形状詞可能" in tag[2]
    return last.form in ("に", "と") and is_stem and run[0].tag[0] != "助詞"
