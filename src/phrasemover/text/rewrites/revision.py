"""How one sentence was turned into another, token by token."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from phrasemover.text.facts import Statement
from phrasemover.text.language import is_japanese
from phrasemover.text.rewrites.tokens import Token
from phrasemover.text.wording import common_ends, common_runs

_JOINTS = ("", "to", "-", "–", "〜", "～")
_TOKENS_A_REWRITE = 20
_LIGHT_EDIT = 0.2
"""The largest share of its tokens that a light edit of a long sentence replaces."""

_PERIOD_GRAMMAR = ("the", "and", "of", "in")
_PHRASE_GAP = 3
"""The most words between two tokens that are quoted as one phrase."""

Quotes = tuple[str, ...]
Substitution = tuple[Token, Token]
"""A quantity or reference, and the other one that stands in its place."""


class Rewrite(NamedTuple):
    """Neighbouring tokens that were replaced. An insertion has no old ones, a deletion no new."""

    old: Sequence[Token]
    new: Sequence[Token]

    @staticmethod
    def joined(rewrites: Iterable["Rewrite"]) -> "Rewrite":
        listed = list(rewrites)
        return Rewrite([t for r in listed for t in r.old], [t for r in listed for t in r.new])

    def where(self, keep: Callable[[Token], bool]) -> "Rewrite":
        return Rewrite(list(filter(keep, self.old)), list(filter(keep, self.new)))


class Revision:
    """A pair of sentences, aligned so that new values are told apart from new wording."""

    def __init__(
        self, old: Statement, new: Statement, old_tokens: list[Token], new_tokens: list[Token]
    ) -> None:
        self.old, self.new = old, new
        self.tokens = old_tokens, new_tokens
        self.translated = is_japanese(old.text) != is_japanese(new.text)
        self.rewrites: list[Rewrite] = []
        self.substitutions: list[Substitution] = []
        self.settled: dict[Substitution, str] = {}
        """The substitutions that are routine, each with its cause."""
        self._align()
        self._pair_moved_values()

    def _align(self) -> None:
        a, b = self.tokens
        done_a = done_b = 0
        runs = common_runs([token.slot for token in a], [token.slot for token in b])
        for i, j, size in [*runs, (len(a), len(b), 0)]:
            if i > done_a or j > done_b:
                self.rewrites.append(Rewrite(a[done_a:i], b[done_b:j]))
            done_a, done_b = i + size, j + size
            aligned = zip(a[i:done_a], b[j:done_b], strict=True)
            self.substitutions += [(x, y) for x, y in aligned if x.value != y.value and not x.word]

    def _pair_moved_values(self) -> None:
        """Periods and references inside rewritten words correspond, if there are as many."""
        lost, gained = self.rewritten
        for kind in ("date", "period", "reference"):
            a, b = ([token for token in side if token.kind == kind] for side in (lost, gained))
            if len(a) == len(b):
                self.substitutions += [
                    (x, y) for x, y in zip(a, b, strict=True) if x.value != y.value
                ]

    @cached_property
    def rewritten(self) -> Rewrite:
        """The tokens of all the rewrites together."""
        return Rewrite.joined(self.rewrites)

    @property
    def is_rolled(self) -> bool:
        """Whether the sentence speaks of a later reporting period than it did."""
        return "period" in self.settled.values()

    @cached_property
    def _period_names(self) -> set[Token]:
        """The rewritten tokens that only name a rolled period. "Month" for "year" is not one."""
        phrases = (
            r for r in self.rewrites if any(len(side) != 1 or not side[0].word for side in r)
        )
        tokens = (token for side in Rewrite.joined(phrases) for token in side)
        return {token for token in tokens if self.is_rolled and token.names_a_period}

    @cached_property
    def unshared(self) -> Rewrite:
        """The tokens whose value the other sentence has fewer of, once routine ones are settled.

        A sentence that was rolled forward may also name its new period in other words.
        """
        sides, edited = [], []
        for side, tokens in enumerate(self.tokens):
            routine = {pair[side] for pair in self.settled}
            routine.update(t for t in self.rewritten[side] if t in self._period_names)
            sides.append([token for token in tokens if token not in routine])
            edited.append({*self.rewritten[side], *(pair[side] for pair in self.substitutions)})
        old, new = sides
        return Rewrite(_surplus(old, new, edited[0]), _surplus(new, old, edited[1]))

    def by_rewrite(self, tokens: Rewrite) -> Iterator[tuple[Rewrite, Rewrite]]:
        """Each rewrite that has any of these tokens, with the ones that it has."""
        old, new = map(set, tokens)
        for rewrite in self.rewrites:
            own = Rewrite(
                [t for t in rewrite.old if t in old], [t for t in rewrite.new if t in new]
            )
            if any(own):
                yield rewrite, own

    @property
    def kept_ends(self) -> tuple[int, int]:
        """How many tokens stand before the first rewrite, and how many after the last."""
        return common_ends(*([token.slot for token in side] for side in self.tokens))

    @cached_property
    def is_light(self) -> bool:
        """Whether the sentence is otherwise identical, so that each rewrite was made on purpose.

        It has a single rewrite, or one more for every 20 tokens. Periods are not counted.
        """
        wording = [r for r in self.rewrites if any(r.where(self.is_wording))]
        replaced = sum(min(map(len, rewrite)) for rewrite in wording)
        shorter = min(map(len, self.tokens))
        few = len(wording) <= 1 + shorter // _TOKENS_A_REWRITE
        return few and replaced <= max(2, _LIGHT_EDIT * shorter) and not self.translated

    def is_wording(self, token: Token) -> bool:
        """Whether a token is more than a period or a reference, or a word that goes with one."""
        if token in self._period_names or (self.is_rolled and token.slot in _PERIOD_GRAMMAR):
            return False
        return token.kind != "reference" and token.slot not in ("a", "an")

    def quote(self, tokens: Rewrite) -> tuple[Quotes, Quotes]:
        """Some tokens of each sentence as written. Neighbours and ranges stay in one piece."""
        return _quote(self.old.text, tokens.old), _quote(self.new.text, tokens.new)

    def quote_phrases(self, tokens: Rewrite, most: int) -> tuple[Quotes, Quotes]:
        """Like `quote`, but tokens that are close together are quoted with the words between."""
        return (
            _phrases(self.old.text, self.tokens[0], set(tokens.old), most),
            _phrases(self.new.text, self.tokens[1], set(tokens.new), most),
        )


def _quote(text: str, tokens: Sequence[Token]) -> Quotes:
    spans: list[tuple[int, int]] = []
    for start, end in sorted({(token.start, token.end) for token in tokens}):
        joins = spans and text[spans[-1][1] : start].strip() in _JOINTS
        spans.append((spans.pop()[0] if joins else start, end))
    return tuple(dict.fromkeys(text[start:end] for start, end in spans))


def _phrases(text: str, tokens: list[Token], chosen: set[Token], most: int) -> Quotes:
    runs: list[list[int]] = []
    for place in (place for place, token in enumerate(tokens) if token in chosen):
        if runs and place - runs[-1][-1] <= _PHRASE_GAP + 1:
            runs[-1].append(place)
        else:
            runs.append([place])
    longest = sorted(sorted(runs, key=len, reverse=True)[:most])
    return tuple(text[tokens[run[0]].start : tokens[run[-1]].end] for run in longest)


def _surplus(own: list[Token], others: list[Token], edited: set[Token]) -> list[Token]:
    """Tokens that stayed in place find their equals first."""
    left = Counter(token.value for token in others)
    surplus = []
    for token in sorted(own, key=lambda token: token in edited):
        left[token.value] -= 1
        if left[token.value] < 0:
            surplus.append(token)
    return sorted(surplus, key=lambda token: token.start)
