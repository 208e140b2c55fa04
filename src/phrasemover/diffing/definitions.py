"""The terms that a document defines, whose capitals and definitions therefore matter."""

import re
from collections import Counter
from functools import cached_property

from phrasemover.diffing.version import Version, single
from phrasemover.results.diff import Passage

_QUOTED = r"[“\"]\**([A-Z][^“”\"]{0,60}?)[,.]?\**[”\"]"
_DEFINITION = re.compile(
    rf"""{_QUOTED}(?:\s(?:or|and)\s[“"][^“”"]+[”"])?[^“”".]{{0,40}}?
        \b(?:means?|ha(?:s|ve)\sthe\smeaning|refers\sto|includes?)\b
    | ^((?:[A-Z][\w-]*\s){{0,4}}[A-Z][\w-]*)\s(?:shall\s)?means?\b
    | 「([^「」]{{1,30}})」とは""",
    re.VERBOSE,
)
_IN_PASSING = re.compile(
    rf"\((?:[^()“\"]{{0,40}}\s)?{_QUOTED}[^()]{{0,60}}\)|「([^「」]{{1,30}})」とい[うい]"
)
_INSIDE_A_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z][A-Za-z]+(?= [a-z]|[,.;’'])")
_HABIT = 2
"""A word that is capitalised in mid-sentence so often is a term that is defined elsewhere."""


def defined_in(sentence: str) -> str | None:
    """The term of a sentence such as “Affiliate” means…, or 「本製品」とは…."""
    found = _DEFINITION.search(sentence)
    return found[found.lastindex or 0] if found else None


class Definitions:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new

    @cached_property
    def _words(self) -> set[str]:
        words = set()
        for version in (self._old, self._new):
            text = version.document.text
            for pattern in (_DEFINITION, _IN_PASSING):
                words |= {w for m in pattern.finditer(text) for w in m[m.lastindex or 0].split()}
            capitalised = Counter(_INSIDE_A_SENTENCE.findall(text))
            words |= {word for word, count in capitalised.items() if count >= _HABIT}
        return set(map(_singular, words))

    def has_word(self, word: str) -> bool:
        """Whether a word, in any case, is part of a defined term of either version."""
        return _singular(word) in self._words

    def uses(self, term: str, definition: Passage) -> tuple[Passage, ...]:
        """The first sentence of each clause or paragraph of the new version that uses a term."""
        stem = re.escape(term[:-1]) + "(?:y|ies)" if term.endswith("y") else re.escape(term) + "s?"
        pattern = re.compile(rf"(?<![A-Za-z]){stem}(?![A-Za-z])")
        uses: dict[object, Passage] = {}
        for place, sentence in enumerate(self._new.sentences):
            if self._new.roles[place] != "furniture" and pattern.search(sentence.text):
                passage = self._new.place(single(place))
                if passage.start != definition.start or passage.section != definition.section:
                    uses.setdefault(passage.clause or passage.paragraph, passage)
        return tuple(uses.values())


def _singular(word: str) -> str:
    return re.sub("ie$", "y", re.sub("[’']s?$", "", word.casefold()).removesuffix("s"))
