"""What a statement leaves out of its evidence.

Leaving out a detail keeps a claim true, and leaving out a limit does not: "no material lawsuits"
does not support "no lawsuits". Only the adapted judge can tell the two apart.
"""

import re
from itertools import groupby

import numpy as np

from phrasemover.claims.align import carries_content
from phrasemover.claims.senses import Sense, senses_of
from phrasemover.models.judge import Marks
from phrasemover.text.language import is_japanese
from phrasemover.text.references import FIRST_PERSON, THE_COMPANY
from phrasemover.text.tokens import Token, tokenize

QUALIFYING = ("modal", "quantifier", "relation", "coordinator", "negation")
"""The roles of the small words whose loss changes a claim."""
_UNPLAIN = ("modal", "quantifier", "negation", "connective")
_SUPERLATIVE = re.compile(r"...est$|^最")
_EDGE = -1.0
"""The log odds from which a word belongs to the limit that the judge marks beside it."""


def lost_limits(statement: str, marks: Marks) -> list[str]:
    """The phrases of the premise that the judge marks, and that the statement does not have."""
    said = {token.key for token in tokenize(statement)}
    words = [(token, _mean(marks, token)) for token in tokenize(marks.premise)]
    phrases = []
    for is_marked, run in groupby(words, lambda word: word[1] > _EDGE):
        kept = [(token, odds) for token, odds in run if is_marked and token.kind != "mark"]
        if any(odds > 0 and token.key not in said for token, odds in kept):
            phrases.append(marks.premise[kept[0][0].start : kept[-1][0].end])
    return phrases


def _mean(marks: Marks, word: Token) -> float:
    inside = [odds for start, end, odds in marks.limits if start < word.end and word.start < end]
    return float(np.mean(inside or -np.inf))


def may_have_lost_a_limit(statement: str, passage: str) -> bool:
    """With no judge: whether words are left out of a passage that is not a plain assertion."""
    said, held = {name for s in senses_of(statement) for name in s.names}, senses_of(passage)
    lost = [sense for sense in held if not sense.names & said]
    if any(sense.role == "coordinator" and not _is_and(sense) for sense in lost):
        return True
    is_plain = not any(s.role in _UNPLAIN or _SUPERLATIVE.search(s.first.form) for s in held)
    words = (sense.first for sense in lost if sense.first.form not in FIRST_PERSON | THE_COMPANY)
    return not is_plain and any(map(carries_content, words))


def _is_and(sense: Sense) -> bool:
    word = "及び" if is_japanese(sense.first.text) else "and"
    return bool(sense.names & senses_of(word)[0].names)
