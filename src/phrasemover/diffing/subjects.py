"""What changes are about: the words, names and phrases that the other version lacks."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from phrasemover.diffing.phrases import Key, Words, key_of, noun_phrases, quoted, word_runs
from phrasemover.diffing.version import Version
from phrasemover.diffing.vocabulary import BAD_NEWS
from phrasemover.results.diff import Change, Finding
from phrasemover.text.characters import width
from phrasemover.text.tokens import Token

_SURGE = 4
"""A word is new if so many times more sentences have it than had it before."""
_SHORTEST_COMPOUND = 6
"""In columns of a terminal, so more than three Japanese characters."""
_NAME = re.compile(r"[A-Z][\w-]*[A-Z][\w-]*|[ァ-ヶー]{3,}")


class Subjects:
    """How many sentences of each version use each word, noun phrase and word of bad news."""

    def __init__(self, versions: Sequence[Version], changes: Iterable[Change]) -> None:
        self._versions, self._phrases = versions, cache(self._find_phrases)
        self._uses: list[Counter[Key]] = [Counter(), Counter()]
        self._pairs: list[set[Key]] = [set(), set()]
        self._bad_news = [Counter(BAD_NEWS.findall(v.document.text.lower())) for v in versions]
        for change in (change for change in changes if change.place.block != "furniture"):
            for side in (0, 1):
                self._uses[side].update(self._phrases(side, _run(change, side)).keys())
                self._pairs[side].update(_word_pairs(self.tokens(change, side)))

    def tokens(self, change: Change, side: int) -> Sequence[Token]:
        """Those of the old (0) or the new (1) side of a change, if that is prose."""
        run = _run(change, side)
        return self._versions[side].tokens(run) if run else ()

    def _find_phrases(self, side: int, run: range) -> dict[Key, str]:
        version = self._versions[side]
        runs = word_runs(version.tokens(run)) if run else []
        found: list[Words] = [(word,) for words in runs for word in words]
        found += [phrase for words in runs for phrase in noun_phrases(words)]
        return {key_of(words): quoted(version.body(run), words) for words in found}

    def news(self, change: Change, side: int) -> dict[str, float]:
        """What one side of a change has that the other version lacks, as in `weights.MERITS`.

        A new phrase of known words counts as half a word.
        """
        tokens, uses = self.tokens(change, side), self._uses[1 - side]
        unseen = {key for key in self._phrases(side, _run(change, side)) if not uses[key]}
        names = [(token.key,) for token in tokens if token.role == "name" and len(token.text) > 1]
        is_title = 2 * len(names) > sum(token.kind == "content" for token in tokens)
        said = [set(BAD_NEWS.findall((text or "").lower())) for text in (change.old, change.new)]
        usual = (self._bad_news[1 - side][word] for word in said[side] - said[1 - side])
        return {
            "new wording": len(_word_pairs(tokens) - self._pairs[1 - side]),
            "new subject": sum(1 if len(key) == 1 else 0.5 for key in unseen),
            "new name": 0 if is_title else len(unseen.intersection(names)),
            "bad news": sum(1 / (1 + math.log1p(count)) for count in usual),
        }

    def topics(self, finding: Finding) -> dict[Key, str]:
        """The names, compound nouns and bad news that a finding brings or drops, as written."""
        if any(reason.kind == "number" for reason in finding.lead.reasons[:1]):
            return {}  # its news is a figure
        topics = {}
        for change, side in ((change, side) for change in finding.changes for side in (1, 0)):
            own, other = (self._phrases(n, _run(change, n)) for n in (side, 1 - side))
            for key in (key for key in own if key not in other and self._is_new(key, side)):
                text = own[key]
                is_compound = len(key) > 1 and width(text) > _SHORTEST_COMPOUND
                is_new = is_compound and any(self._is_new((word,), side) for word in key)
                is_bad = BAD_NEWS.search(text) and not text.endswith(("ed", "ing"))
                if is_new or is_bad or _NAME.fullmatch(text):
                    topics[key] = text
        return topics

    def _is_new(self, key: Key, side: int) -> bool:
        return self._uses[side][key] >= _SURGE * self._uses[1 - side][key]


def _run(change: Change, side: int) -> range:
    place = change.new_place if side else change.old_place
    return place.sentences if place and not change.figures else range(0)


def _word_pairs(tokens: Sequence[Token]) -> set[Key]:
    """Each content word with the next, however far that is."""
    return set(pairwise(token.key for token in tokens if token.kind == "content"))
