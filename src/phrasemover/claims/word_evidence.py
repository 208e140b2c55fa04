"""What the spelling and the grammar of an edit's own words say, as named numbers."""

from collections.abc import Iterator, Sequence

from phrasemover.claims.align import Tokens
from phrasemover.claims.findings import Finding
from phrasemover.claims.fitted import Features
from phrasemover.claims.pairs import Pair
from phrasemover.claims.senses import Sense
from phrasemover.text.en import grammar as english
from phrasemover.text.ja import grammar as japanese
from phrasemover.text.ja.words import synonym_groups
from phrasemover.text.runs import common_ends
from phrasemover.text.tokens import Token

_PREPOSITIONS = {
    word: kind
    for grammar in (english, japanese)
    for kind, words in grammar.PREPOSITIONS.items()
    for word in words.split()
}
_PERSONS = {word: person for person, words in enumerate(english.PERSONS) for word in words.split()}
_NOUN_PHRASE = 3
"""The tokens from a determiner or a preposition to its noun, as in "our largest customers"."""


def of_content_words(lost: Sequence[Sense], gained: Sequence[Sense], lang: str) -> Features:
    """How the words that were exchanged resemble each other."""
    if not lost or not gained:
        return {}
    features = _of_japanese_words(lost, gained) if lang == "ja" else _of_affixes(lost, gained)
    is_rooted = any(_share_root(a, b) for a in lost for b in gained)
    return features | {
        "one root": is_rooted and not features.get("opposed endings"),
        "abbreviation": _abbreviates(lost, gained) or _abbreviates(gained, lost),
    }


def of_grammar(finding: Finding, pair: Pair) -> Features:
    """The small words and endings that say who, how many and which way. Judges overlook them."""
    edit, sides = finding.edit, (finding.lost, finding.gained)
    before, after = pair.around(edit, _NOUN_PHRASE)
    persons = [{_PERSONS[s.first.form] for s in side if s.first.form in _PERSONS} for side in sides]
    voices = [{t.key for t in run if t.key in japanese.VOICES} for run in edit[1:3]]
    is_in_order = all(other.kind != "swap" for other in pair.edits)
    marked = before[-1:] if pair.lang == "ja" else after[:2]
    return {
        **_of_prepositions(sides, any(token.quantity for token in marked)),
        **dict.fromkeys(_changes_of_number(before, edit.old, edit.new), 1.0),
        "person": all(persons) and persons[0] != persons[1],
        "voice alone": is_in_order and voices[0] != voices[1],
        "tense and auxiliaries alone": is_in_order
        and finding.retenses
        and all(sense.role in ("auxiliary", "article") for sense in finding.both),
    }


def _of_prepositions(sides: Sequence[Sequence[Sense]], marks_value: bool) -> Features:
    """ "In" for "on" mends the grammar, whereas "to" for "by" before a figure changes the claim."""
    old, new = (
        {
            _PREPOSITIONS.get(sense.first.form, "vague" if sense.role != "relation" else "relation")
            for sense in side
            if sense.role in ("preposition", "relation")
        }
        for side in sides
    )
    how = "exchanged" if old and new else "on one side"
    features: Features = {f"{kind} preposition {how}": 1.0 for kind in old ^ new}
    return features | {f"{name}, at a value": float(marks_value) for name in features}


def _changes_of_number(before: Tokens, old: Tokens, new: Tokens) -> Iterator[str]:
    """A plural for "a seller" or "our seller" is a change. For a bare noun it may mend grammar."""
    for singular, plural in ((old, new), (new, old)):
        for place, one in enumerate(singular):
            if any(_is_plural_of(one, many) for many in plural):
                phrase = {token.form for token in (before + singular[:place])[-_NOUN_PHRASE:]}
                if one.form.endswith("'s") or any(token.form in ("a", "an") for token in singular):
                    yield "plural made singular"
                elif not phrase.isdisjoint(english.DEFINITE):
                    yield "number of a definite noun"


def _is_plural_of(one: Token, many: Token) -> bool:
    is_plural = many.kind == "content" and many.form.endswith("s") and "'" not in many.form
    return is_plural and one.key == many.key and many.form != one.form and not one.tense


def _of_affixes(lost: Sequence[Sense], gained: Sequence[Sense]) -> Features:
    """A judge takes "resale" for "sale" and "licensee" for "licensor", as if they were misspelt."""
    pairs = [(a.first.form, b.first.form) for a in lost for b in gained]
    pairs += [(y, x) for x, y in pairs]
    return {
        "prefix added": any(y.endswith(x) and len(y) - 1 > len(x) > 3 for x, y in pairs),
        "opposed endings": any(
            x.endswith(own) and y == x.removesuffix(own) + other
            for x, y in pairs
            for own, other in english.OPPOSED_ENDINGS
        ),
        "comparative": any(y in (f"{x}r", f"{x}er", f"{x}est", f"{x[:-1]}ier") for x, y in pairs),
    }


def _share_root(a: Sense, b: Sense) -> bool:
    """Whether two words begin alike, as "expand" and "expansion" do, or two spellings of one."""
    x, y = a.first.key, b.first.key
    shared = common_ends(x, y)[0]
    return (
        a.is_content and shared >= (4 if x.isascii() else 1) and 2 * shared >= min(len(x), len(y))
    )


def _of_japanese_words(lost: Sequence[Sense], gained: Sequence[Sense]) -> Features:
    """Compounds that share a part look alike to a judge, but often name a thing's counterpart.

    The end of a compound says what it is, so a longer end names another thing: 利益 and 利益率.
    """
    x, y = ("".join(sense.first.form for sense in side) for side in (lost, gained))
    a, b = ({g for s in side for g in synonym_groups(s.first.form)} for side in (lost, gained))
    head, tail = common_ends(x, y)
    are_nouns = all(sense.role in ("word", "name") for sense in (*lost, *gained)) and not a & b
    is_within = set(x) <= set(y) or set(y) <= set(x)
    is_extended = are_nouns and x != y and max(head, tail) == min(len(x), len(y)) > 1
    return {
        "synonyms in the dictionary": bool(a & b),
        "apart in the dictionary": bool(a and b and not a & b),
        "characters kept": is_within and not is_extended,
        "nouns": are_nouns,
        "noun with a longer end": is_extended and head > tail,
        "noun with a longer start": is_extended and head <= tail,
        "loanwords": are_nouns and all("ァ" <= letter <= "ー" for letter in x + y),
        "nouns that end alike": are_nouns and tail > 0 and not is_within,
        "nouns that begin alike": are_nouns and head > 0 and not is_within,
    }


def _abbreviates(short: Sequence[Sense], long: Sequence[Sense]) -> bool:
    initials = "".join(s.first.form if s.first.text.isupper() else s.first.form[0] for s in long)
    return len(long) > 1 and any(s.first.form.replace(".", "") == initials for s in short)
