"""The places of a sentence where a word is meant in its whole extent.

They lie under a negation, after "all" or "the largest", and in a condition. Logicians call them
downward-entailing or non-monotone. They are found from word order, with no parser.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, takewhile

from phrasemover.claims.senses import Sense, senses_of
from phrasemover.text.en.grammar import DEFINITE
from phrasemover.text.language import is_japanese
from phrasemover.text.references import TOPIC_MARKS
from phrasemover.text.scope_words import CONDITIONAL, EXCEPTING, LINKS, SUPERLATIVE, UNIVERSAL
from phrasemover.text.tokens import Token

Senses = Sequence[Sense]

_NEAREST = 4
"""So many words beside an exception show which claim it limits."""


def sweeping(found: Senses) -> set[int]:
    """The places of the content words that a sentence means in their whole extent."""
    places, in_japanese = set[int](), any(is_japanese(sense.first.text) for sense in found)
    for clause in _clauses(found, in_japanese):
        if any(found[n].role == "negation" or is_conditional(found[n]) for n in clause):
            places.update(n for n in clause if found[n].is_content and not _is_definite(found, n))
    for place, sense in enumerate(found):
        word, before = sense.first.text.lower(), found[place - 1].last.form if place else ""
        is_attributive = in_japanese or before in DEFINITE or before.endswith("'s")
        if word in UNIVERSAL or (word in SUPERLATIVE and is_attributive):
            is_after_noun = before in (*TOPIC_MARKS, "を", "も")  # as in 取引はすべて
            beside = range(place - 2, -1, -1) if is_after_noun else range(place + 1, len(found))
            phrase = takewhile(lambda n: _is_in_noun_phrase(found[n]), beside)
            places.update(n for n in phrase if found[n].is_content)
    return places


def is_conditional(sense: Sense) -> bool:
    form = sense.first.form
    is_listed = form in CONDITIONAL or bool(sense.names & _conditionals(is_japanese(form)))
    return is_listed and form != "時"  # which mostly ends a noun, as in 完済時


@cache
def _conditionals(in_japanese: bool) -> set[str]:
    """Of one language only, since English text must not need the Japanese dictionary."""
    words = (word for word in CONDITIONAL if is_japanese(word) == in_japanese)
    found = (sense for word in words for sense in senses_of(word))
    return {name for sense in found if sense.role == "connective" for name in sense.names}


def condition(found: Senses, place: int) -> Senses:
    """The clause after "if", or all that stands between the topic and 場合."""
    if found[place].first.text.isascii():
        return list(takewhile(lambda sense: sense.first.form not in ",;", found[place + 1 :]))
    return list(takewhile(lambda sense: sense.first.form != "は", reversed(found[:place])))


def provisos(found: Senses) -> Iterator[tuple[Senses, Senses]]:
    """Each exception outside brackets, with the nearest words of the claim that it limits.

    Japanese conditions count too, whose loss that language's judge overlooks.
    """
    depth = 0
    for place, sense in enumerate(found):
        form = sense.first.form
        depth += (form == "(") - (form == ")")
        if depth > 0 or not (form in EXCEPTING or (is_conditional(sense) and not form.isascii())):
            continue
        own = _up_to_comma(condition(found, place))
        is_trailing = form.isascii() and any(word.is_content for word in found[:place])
        after = found[place + 1 + (len(own) if form.isascii() else 0) :]
        claim = _up_to_comma(found[place - 1 :: -1]) if is_trailing else after
        yield own, [word for word in claim if word.is_content][:_NEAREST]


def _up_to_comma(found: Senses) -> Senses:
    """The first run of words that has no comma."""
    runs = groupby(found, lambda sense: sense.first.form == ",")
    return next((list(run) for is_comma, run in runs if not is_comma), [])


def ends_in_s(token: Token) -> bool:
    """Whether it is an English plural, a possessive or a verb of the third person."""
    return token.form.endswith("s") and not token.form.endswith(("ss", "us"))


def _is_in_noun_phrase(sense: Sense) -> bool:
    return sense.is_content or sense.first.form in (*LINKS, *DEFINITE, "of", "and")


def _clauses(found: Senses, in_japanese: bool) -> Iterator[range]:
    """An English connective begins its clause, and a Japanese one follows its clause's verb."""
    start = 0
    for place, sense in enumerate(found):
        form, following = sense.first.form, found[place + 1 : place + 2]
        if in_japanese:
            follows_verb = place and found[place - 1].role in ("verb", "article", "auxiliary")
            is_break = sense.role == "connective" or form == ","
            ends = sense.role == "negation" or bool(follows_verb and is_break)
        else:
            opens = any(s.role == "connective" or s.first.form == "without" for s in following)
            ends = opens or form in ",;"
        if ends or not following:
            yield range(start, place + 1)
            start = place + 1


def _is_definite(found: Senses, place: int) -> bool:
    """Whether it is in a phrase such as "the tax", which is the one at hand under any name."""
    before = list(takewhile(lambda sense: sense.is_content, reversed(found[:place])))
    *_, noun = takewhile(lambda sense: sense.is_content, found[place:])
    opener = found[: place - len(before)][-1:]
    return any(sense.last.form in DEFINITE for sense in opener) and not ends_in_s(noun.last)
