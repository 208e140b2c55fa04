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
_CAPITALISED = re.compile(r"\b[A-Z][A-Za-z]+")
_QUOTED_NAME = re.compile(r"[“\"‘']\**([A-Z][\w -]{0,60})")


def defined_in(sentence: str) -> str | None:
    """The term of a sentence such as “Affiliate” means…, or 「本製品」とは…."""
    found = _DEFINITION.search(sentence)
    return found[found.lastindex or 0] if found else None


class Definitions:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new

    @cached_property
    def _words(self) -> set[str]:
        """Those in quotes, and those that a version capitalises twice, wherever it defines them."""
        words = set()
        for text in (self._old.document.text, self._new.document.text):
            uses = Counter(map(_singular, _CAPITALISED.findall(text)))
            words |= {word for word, count in uses.items() if count > 1}
            words.update(map(_singular, " ".join(_QUOTED_NAME.findall(text)).split()))
        return words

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
