"""A risk or a plan that has become a fact: "could fall" turned into "has fallen"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from phrasemover.text.fact_words import FILLERS, word_set
from phrasemover.text.facts import Conflict, Fact, Statement
from phrasemover.text.rewrites.vocabulary import MODALS
from phrasemover.text.wording import KeyedWord, common_ends

_INTENTIONS = re.compile(
    "(?:expect|plan|intend|anticipat|aim|propos|schedul|seek|hop|project|likely|going|about)"
)
_PERFECT = word_set("has have had was were did")
_AUXILIARY_PARTICIPLES = word_set("been had done become")
_WEAK = word_set("would should")
_PRESENT = word_set("is are am")
_BETWEEN = (
    word_set("not be been being have become in the future past from time to whether") | FILLERS
)
_JAPANESE_HEDGE = re.compile(
    "可能性|おそれ|恐れ|虞|懸念|かもしれ|リスクが|予定|見込[みまん]|見通し|予想|方針で|計画[でし]"
)
_JAPANESE_FACT = re.compile(
    "(?:た|[てで](?:い|お)[るり]?(?:ます)?|だ(?<=んだ))(?:が|ため|ので|ことから)?[。．]?$"
)
_ENDING = 22
"""The characters at the end of a Japanese clause in which its main verb and its mood lie."""


class _Verb(NamedTuple):
    key: str
    phrase: Fact
    """The verb with its auxiliaries."""
    mood: str
    """"possible", "past" or "present"."""


def realised(old: Statement, new: Statement, alike: bool) -> Conflict:
    """The words in which `old` gives as possible or planned what `new` gives as having happened.

    In sentences that are much `alike`, the fact may have another verb, if its subject is the same.
    In a rewritten sentence that is no evidence, and neither is a "would" that has gone.
    """
    ends = _last_edited_clause(old.text, new.text)
    if hedge := _JAPANESE_HEDGE.search(old.text, max(0, ends[0] - _ENDING), ends[0]):
        return _realised_clause(old, new, hedge.start(), ends)
    before, after = list(_verbs(old)), list(_verbs(new))
    known = {verb.key for verb in before if verb.mood != "possible"}
    still_possible = {verb.key for verb in after if verb.mood == "possible"}
    facts = [verb for verb in after if verb.mood != "possible" and verb.key not in known]
    by_key = {verb.key: verb for verb in facts}
    by_subject = {_subject(new, verb): verb for verb in facts if verb.mood == "past"}
    pairs = []
    for verb in before:
        if verb.mood == "possible" and (alike or old.form(verb.phrase.first) not in _WEAK):
            fact = by_key.get(verb.key)
            if alike and not fact and verb.key not in still_possible:
                fact = by_subject.get(_subject(old, verb))
            if fact and (fact.mood == "past" or verb.key not in still_possible):
                pairs.append((verb.phrase, fact.phrase))
    return [a for a, _ in pairs], [b for _, b in pairs]


def _subject(statement: Statement, verb: _Verb) -> tuple[str, str]:
    return statement.form(verb.phrase.first - 2), statement.form(verb.phrase.first - 1)


def _verbs(statement: Statement) -> Iterator[_Verb]:
    """English verbs, known by the auxiliary before them or by a past ending."""
    words, stop = statement.words, 0
    for place, word in enumerate(words):
        if place < stop:
            continue
        first = place
        if mood := _mood(statement, place):
            verb = place + 1
            while verb + 1 < len(words) and _is_between(statement, verb):
                verb += 1
            if verb < len(words):
                stop = verb + 1
                forms = map(statement.form, range(place + 1, verb + 1))
                participle = _is_past(words[verb]) or not _AUXILIARY_PARTICIPLES.isdisjoint(forms)
                if word.form in ("has", "have") and not participle:
                    mood = "present"
                if any(_intends(statement, at) for at in range(place, verb)):
                    mood = "possible"
                yield _Verb(words[verb].key, Fact(first, stop, "verb"), mood)
        elif _is_past(word) and not _is_modifier(statement, place):
            yield _Verb(word.key, Fact(place, place + 1, "verb"), "past")


def _mood(statement: Statement, place: int) -> str | None:
    form = statement.form(place)
    if form in MODALS:
        return None if statement.words[place].parsed.form == "May" else "possible"
    if _intends(statement, place):
        return "possible"
    return "past" if form in _PERFECT else "present" if form in _PRESENT else None


def _intends(statement: Statement, place: int) -> bool:
    form = statement.form(place)
    following = statement.form(place + 1)
    if form in ("considering", "evaluating"):
        return following == "whether" or following.endswith("ing")
    return bool(_INTENTIONS.match(form)) and following == "to"


def _is_between(statement: Statement, place: int) -> bool:
    """Whether a word can stand between an auxiliary and its verb."""
    form = statement.form(place)
    adverb = form.endswith("ly") and not form.endswith("ply")
    joins_adverbs = form == "and" and statement.form(place - 1).endswith("ly")
    return form in _BETWEEN or adverb or joins_adverbs or _intends(statement, place)


def _is_past(word: KeyedWord) -> bool:
    """A past tense or participle: an inflected form that is neither a plural nor a gerund."""
    if word.function or word.form.endswith(("s", "ing", "eed")) or word.form == word.key + "l":
        return False
    return word.form.isalpha() and word.key not in (word.form, word.form.removesuffix("e"))


def _is_modifier(statement: Statement, place: int) -> bool:
    """As in "of increased costs", or the second verb of "could be delayed or cancelled"."""
    return place == 0 or (
        statement.words[place - 1].function
        and statement.form(place - 1) not in ("we", "it", "they", "he", "she", "i", "which", "that")
    )


def _last_edited_clause(old: str, new: str) -> tuple[int, int]:
    """Where it ends in each of two Japanese sentences: all clauses after it are equal."""
    shared = old[::-1].rfind("、", 0, common_ends(old, new)[1]) + 1
    return len(old) - shared, len(new) - shared


def _realised_clause(old: Statement, new: Statement, hedge: int, ends: tuple[int, int]) -> Conflict:
    """The ends of two Japanese clauses, if only the old one hedges its main verb."""
    ending = new.text[: ends[1]][-_ENDING:]
    stated = _JAPANESE_FACT.search(ending) and not _JAPANESE_HEDGE.search(ending)
    if not stated or old.text[: ends[0]].rstrip("。．").endswith("た"):
        return [], []
    before, after = (
        max((at for at, w in enumerate(s.words) if not w.function and w.end <= end), default=0)
        for s, end in ((old, hedge), (new, ends[1]))
    )
    verb = new.words[after].key
    if verb in old.keys and all(word.key != verb for word in old.words[max(0, before - 3) :]):
        return [], []  # the hedged clause was dropped, and an earlier one now ends the sentence
    stops = [sum(w.end <= end for w in s.words) for s, end in zip((old, new), ends, strict=True)]
    return [Fact(before, stops[0], "verb")], [Fact(after, stops[1], "verb")]
