"""What a statement leaves out of its evidence.

Leaving out a detail keeps a claim true, and leaving out a limit does not: "no material lawsuits"
does not support "no lawsuits". Only the adapted judge can tell the two apart.
"""

import re

import numpy as np

from phrasemover.claims.align import carries_content
from phrasemover.claims.senses import Sense, senses_of
from phrasemover.models.judge import Marks
from phrasemover.text.language import is_japanese
from phrasemover.text.references import FIRST_PERSON, THE_COMPANY
from phrasemover.text.tokens import Token, tokenize

_UNPLAIN = ("modal", "quantifier", "negation", "connective")
"""A sentence with a word of these roles, or with a superlative, is no plain assertion."""
_SUPERLATIVE = re.compile(r"...est$|^最")
_EDGE = -1.0
"""The log odds from which a word belongs to the limit that the judge marks beside it."""
_GAP = 2
"""The most unmarked words inside one limit."""


def lost_limits(statement: str, marks: Marks) -> list[str]:
    """The phrases of the premise that the judge marks, and that the statement does not have.

    A phrase bridges short gaps, and runs on from a small word such as "when" to the next word.
    """
    said = {token.key for token in tokenize(statement)}
    words = [token for token in tokenize(marks.premise) if token.kind != "mark"]
    odds = [-np.inf if word.key in said else _mean(marks, word) for word in words]
    marked = np.flatnonzero(np.greater(odds, _EDGE))
    phrases = []
    for run in np.split(marked, np.flatnonzero(np.diff(marked) > _GAP + 1) + 1):
        if any(odds[place] > 0 for place in run):
            last = run[-1]
            if words[last].kind == "function" and words[last].text.isascii():
                last = min(last + 1, len(words) - 1)
            phrases.append(marks.premise[words[run[0]].start : words[last].end])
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
