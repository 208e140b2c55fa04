"""Three overstatements that judges let pass: a lost hedge, a lost condition, and another cause."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from phrasemover.checking.coverage import COVERED, Query
from phrasemover.checking.support import Support
from phrasemover.claims.align import carries_content, find_edits
from phrasemover.claims.senses import Sense, senses
from phrasemover.lexicon.wordings import Grade, find_grades
from phrasemover.text.language import is_japanese
from phrasemover.text.references import BINDING, CONDITIONS, NOT_CONDITIONAL
from phrasemover.text.tokens import Token, tokenize

_RESTATED = 2 / 3
"""A statement with this share of a clause's content words says that clause again."""
_OTHER_CAUSE = 0.6
"""A passage with less than this share of a statement's cause gives another."""
_FIRMEST_HEDGE = {
    "likelihood": 5,
    "evidence": 1,
    "obligation": 3,
    "commitment": 4,
    "effort": 5,
    "quantity": 7,
}
"""On each of these ladders, the highest level that falls short of stating a thing outright."""


def unhedged_words(query: Query, passages: Sequence[str]) -> list[Token]:
    """The words that the passages only hedge, as in "agreed to buy", and the statement does not.

    A quantity such as "most" counts only in the subject: to buy some parts is to buy parts. The
    first word that the passages share is taken for the subject.
    """
    found: list[Token] = []
    is_subject = True
    for word in filter(carries_content, query.tokens):
        uses = [(text, t) for text in passages for t in tokenize(text) if t.key == word.key]
        if uses and all(_loses_hedge(query, word, is_subject, *use) for use in uses):
            found.append(word)
        is_subject &= not uses
    return found


def _loses_hedge(query: Query, word: Token, is_subject: bool, text: str, hedged: Token) -> bool:
    """Whether a statement's word lacks a hedge that it has at one place of a passage."""
    hedges = _hedges_of(query, text, hedged)
    others = [hedge for hedge in hedges if hedge.ladder != "quantity"]
    if is_subject and others != hedges and not _is_partial(query):
        return True
    return any(_is_outright(query, word, text, hedged, hedge) for hedge in others)


def _is_partial(query: Query) -> bool:
    ladders = (grade.ladder for grade in _hedges(query, query.text))
    return "quantity" in ladders or query.tokens[0].form in ("a", "an")


def _is_outright(query: Query, word: Token, text: str, hedged: Token, hedge: Grade) -> bool:
    """Whether the statement asserts a word, with nothing in the place of the passage's hedge."""
    if any(grade.ladder != "quantity" for grade in _hedges(query, query.text)):
        return False
    is_agreed = (hedge.ladder, hedge.level) == ("commitment", _FIRMEST_HEDGE["commitment"])
    ladders = (grade.ladder for grade in find_grades(query.engine.lexicon, query.text))
    if is_agreed and "obligation" in ladders:
        return False  # one must do what one agrees to
    has_modal = any(token.role == "modal" and token.form not in BINDING for token in query.tokens)
    if is_japanese(text):
        return not has_modal
    ours = [token.form for token in query.tokens if token.end <= word.start]
    theirs = [token.form for token in tokenize(text) if token.end <= hedge.start]
    if "to" in ours[-2:]:
        return False
    # An English word has become a main verb if it took the hedge's place, or is inflected.
    is_inflected = word.form != hedged.form or word.tense == "past"
    return not {*ours[-1:]}.isdisjoint(theirs[-2:]) or (is_inflected and not has_modal)


def _hedges(query: Query, text: str) -> list[Grade]:
    grades = find_grades(query.engine.lexicon, text)
    return [grade for grade in grades if 0 < grade.level <= _FIRMEST_HEDGE.get(grade.ladder, 0)]


def _hedges_of(query: Query, text: str, word: Token) -> list[Grade]:
    """Those with only small words between them and the word. A Japanese one may come after it.

    An effort reaches to the next infinitive, however it is qualified on the way.
    """
    tokens, found = tokenize(text), []
    for grade in _hedges(query, text):
        is_after = is_japanese(text) and grade.ladder != "quantity"
        start, end = (word.end, grade.start) if is_after else (grade.end, word.start)
        between = [token for token in tokens if start <= token.start < end]
        to = [token for token in between if token.form == "to"]
        is_goal = grade.ladder == "effort" and bool(to) and to == between[-1:]
        if start <= end and (is_goal or all(token.kind == "function" for token in between)):
            found.append(grade)
    return found


def invents_cause(support: Support) -> bool:
    """Whether the statement joins a fact to a cause that the evidence gives for something else.

    The passage with the fact must have the cause too, unless it gives no cause of its own.
    """
    tokens = support.query.tokens
    if not (marker := _cause_marker(support.query.text)):
        return False
    masses = support.rare_masses * list(map(carries_content, tokens))
    sides = (
        masses * [token.end <= marker.first.start for token in tokens],
        masses * [token.start >= marker.last.end for token in tokens],
    )
    if not all(side.any() for side in sides):
        return False
    fact, cause = (side @ (support.matches >= COVERED) / side.sum() for side in sides)
    explains = [_cause_marker(passage.text) is not None for passage in support.passages]
    stating = (fact >= max(_RESTATED, (fact * explains).max())) & explains
    return bool(stating.any() and cause[stating].max() < _OTHER_CAUSE)


def _cause_marker(text: str) -> Sense | None:
    """The first of the English wordings that mean "because of"."""
    (wanted,) = senses(tokenize("because of"), "en")
    words = [token for token in tokenize(text) if token.role != "modifier"]  # "due mainly to"
    return next((s for s in senses(words, "en") if s.names & wanted.names), None)


def drops_condition(query: Query, text: str) -> bool:
    """Whether the statement restates a passage without its condition.

    It restates the passage if it adds no word, or keeps most of those outside the condition.
    """
    condition = _condition(text)
    if not condition or _condition(query.text):
        return False

    def kept(tokens: Iterable[Token]) -> float:
        held = [token.key in query.keys for token in tokens if carries_content(token)]
        return sum(held) / max(len(held), 1)

    if kept(set(tokenize(text)) - set(condition)) >= _RESTATED and kept(condition) < 0.5:
        return True
    edits = find_edits(text, query.text)
    return not any(carries_content(token) for edit in edits for token in edit.new)


def _condition(text: str) -> list[Token]:
    """The first clause that states a condition. In Japanese, the word that says so comes last.

    After a negation, "without" means "unless with".
    """
    tokens = tokenize(text)
    english = (senses(tokenize(wording), "en")[0] for wording in CONDITIONS if wording.isascii())
    names = {name for sense in english for name in sense.names}
    is_negated = False
    for sense in senses(tokens, "en"):
        is_condition = sense.names & names or sense.first.form in CONDITIONS
        is_condition = is_condition or (is_negated and sense.first.form == "without")
        is_negated |= sense.role == "negation"
        if is_condition and not text.startswith(NOT_CONDITIONAL, sense.last.end):
            place = tokens.index(sense.first)
            clause = tokens[place::-1] if is_japanese(text) else tokens[place:]
            return list(takewhile(lambda token: token.form not in (",", ";"), clause))
    return []
