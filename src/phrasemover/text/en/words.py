"""English words, and a key that is the same for all inflections of one."""

import re
from functools import lru_cache

from phrasemover.text.en.irregular import BASE_FORMS
from phrasemover.text.words import Word

_LETTER = r"[\w\u0300-\u036f]"
WORD = re.compile(
    rf"""
    (?:(?<![\w.%)-])[-−])?                  # a minus sign, but not the dash of a range
    (?:\d+[-‐]\d+/\d+ | \d+(?:[.,:/]\d+)* | (?<![\w.])\.\d+)(?!\w|[.,]\d)   # 4-3/4  1,250.5  .25
    | \d+(?:[.,]\d+)+\w*                    # 2.5bn
    | (?:[A-Za-z]\.){{2,}}                  # U.S.
    | {_LETTER}+(?:['’&]{_LETTER}+)*        # don't  S&P
    | [$%&+<=>¢-¥±×÷‰\u20a0-\u20bf\u2190-\u2bff\U0001f000-\U0001faff]   # signs and emoji
    """,
    re.VERBOSE,
)
_CLITIC = re.compile(r"(.+?)(n't|'(?:s|re|ve|ll|d|m))", re.IGNORECASE)
_POSSESSIVES = {"my", "your", "his", "her", "its", "our", "their", "one's", "someone's"}
_VOWEL = re.compile("[aeiouy]")
_SHORT_SYLLABLE = re.compile("(?:qu|[^aeiou])*[aeiouy][^aeiouwxy]")
_NOT_INFLECTED = {"news", "goods", "this", "has", "was", "during", "evening", "morning"}


def words(text: str) -> list[Word]:
    """Words, numbers and signs. Punctuation is not a word."""
    return [Word(*found.span(), found[0]) for found in WORD.finditer(text)]


def pieces(form: str) -> list[Word]:
    """What to look up when a table of vectors lacks the word: "do" and "n't" for "don't"."""
    split = _CLITIC.fullmatch(form.replace("’", "'"))
    return [Word(*split.span(part), split[part]) for part in (1, 2)] if split else []


@lru_cache(maxsize=2**17)
def stem(form: str) -> str:
    """Strip case and inflection, but not derivation: "organs" is "organ", "organise" is not."""
    word = form.casefold().replace("’", "'")
    if word in _POSSESSIVES:
        return "one's"
    word = word.removesuffix("'s")
    word = BASE_FORMS.get(word, word)
    if len(word) < 3 or word in _NOT_INFLECTED or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")):
        word = word[:-3] + ("y" if len(word) > 4 else "ie")
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")) and len(word) > 3:
        word = word[:-1]
    word = _without_verb_ending(word)
    # A final e stays only where it tells "hate" from "hat"; "boxe(s)" and "rais(ed)" lose it.
    if word.endswith("e") and len(word) > 3 and not _SHORT_SYLLABLE.fullmatch(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and len(word) > 5 else word


def _without_verb_ending(word: str) -> str:
    root = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if root == word or word.endswith("eed") or not _VOWEL.search(root):
        return word
    if len(root) > 3 and root[-1] == root[-2] and root[-1] not in "aeioulszf":
        return root[:-1]
    return root + "e" if _SHORT_SYLLABLE.fullmatch(root) else root
