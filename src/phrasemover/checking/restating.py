"""Whether a statement says one passage again, so that the one comparison can decide it."""

import numpy as np

from phrasemover.checking.coverage import COVERED
from phrasemover.checking.passages import completes_lead, is_lead_in
from phrasemover.checking.premise import spelled_out
from phrasemover.checking.support import Support
from phrasemover.checking.trends import is_opposed
from phrasemover.claims.align import TokenEdit, carries_content, find_edits
from phrasemover.results.check import Passage
from phrasemover.results.comparison import Comparison
from phrasemover.text.references import FIRST_PERSON, THE_COMPANY
from phrasemover.text.tokens import tokenize

_SMALL_EDITS, _SMALL_SHARE = 2, 0.3
"""A statement is a small edit of a passage if so few edits touch at most this share of both."""
_LIKE_LENGTH = 1.5
"""A paraphrase is at most so many times as long as its sentence."""


def is_near_copy(support: Support) -> bool:
    """Whether the statement is a small edit of the best passage, and so is for the comparison.

    It is not if the statement's new words are in other evidence, or if the passage is only part
    of a list: then the judge must read them together.
    """
    query, passage = support.query, support.passages[0]
    if not _stands_alone(passage):
        return False
    text = spelled_out(query, passage)
    edits = [edit for edit in find_edits(text, query.text) if not _is_punctuation(edit)]
    inflected = {
        key
        for edit in edits
        if edit.kind == "replacement"
        for key in {token.key for token in edit.old} & {token.key for token in edit.new}
    }
    touched = [token for edit in edits for token in edit.old + edit.new]
    only_grammar = all(token.key in inflected or not carries_content(token) for token in touched)
    size = len(tokenize(text)) + len(tokenize(query.text))
    is_small = only_grammar or len(touched) <= max(_SMALL_SHARE * size, 2)
    others = (token for edit in edits if edit.kind != "swap" for token in edit.old + edit.new)
    has_swap = any(edit.kind == "swap" for edit in edits)
    only_reorders = has_swap and not any(map(carries_content, others))
    if not is_small or (len(edits) > _SMALL_EDITS and not only_reorders):
        return False
    new = {t for edit in edits for t in edit.new if carries_content(t) and t.key not in inflected}
    known = np.max([query.exact(other) for other in support.passages], axis=0)
    from_context = {t for t, match in zip(query.tokens, known, strict=True) if match >= COVERED}
    only_adds = not any(carries_content(token) for edit in edits for token in edit.old)
    is_elsewhere = new <= from_context or (only_adds and len(new & from_context) > len(new) / 2)
    # The Japanese judge lets one party stand for another, so only "the company" may be named.
    replaced = (token for edit in edits if edit.new for token in edit.old)
    lost = {token.key for token in replaced if token.role in ("word", "name")} - inflected
    is_elsewhere &= support.lang == "en" or lost <= THE_COMPANY | FIRST_PERSON
    return not new or not is_elsewhere or has_swap


def as_paraphrase(support: Support) -> Comparison | None:
    """The comparison, if it finds the best passage to be the same claim in other words.

    That is proof both ways, so the statement's words need no partners. Its figures still do.
    """
    query, text = support.query, support.passages[0].text
    shorter, longer = sorted(len(tokenize(side)) for side in (text, query.text))
    is_near = query.masses @ support.matches[:, 0] >= COVERED and longer <= _LIKE_LENGTH * shorter
    if not is_near or support.missing_figures or is_opposed(query, support.passages[0]):
        return None
    if support.lang != "en" or not query.engine.has_judge or not _stands_alone(support.passages[0]):
        return None
    text = spelled_out(query, support.passages[0])
    (found,) = query.engine.compare([text], [query.text], detail="sameness")
    return found if found.relation == "same" else None


def _stands_alone(passage: Passage) -> bool:
    return not completes_lead(passage) and not is_lead_in(passage.text)


def _is_punctuation(edit: TokenEdit) -> bool:
    return all(token.kind == "mark" for token in edit.old + edit.new)
