"""Two sentences to compare, and the forms in which a judge reads them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from phrasemover.claims.align import TokenEdit, Tokens, carries_content, find_edits
from phrasemover.text.language import is_japanese
from phrasemover.text.runs import common_ends
from phrasemover.text.tokens import Token, tokenize

_WINDOW = {"en": 12, "ja": 20}
"""The tokens that a judge reads before the first edit and after the last. More only hide it."""
SAME_FRAME = 0.4
"""The overlap of two short sentences that differ only in their last word or two."""
_CLOSE_UP = {"en": 4, "ja": 7}
"""The tokens on each side of an edit in its close-up: about a phrase."""

_Replacements = dict[tuple[int, int], str]


class Excerpt(NamedTuple):
    """One text of a pair as a judge reads it."""

    text: str
    spans: tuple[tuple[int, int], ...]
    """Where each edit stands in it. An edit without words on this side has an empty span."""


@dataclass(frozen=True)
class Pair:
    old: str
    new: str
    harmless: tuple[TokenEdit, ...] = ()
    """The edits that the caller has proved to change nothing."""

    def mirrored(self) -> "Pair":
        return Pair(self.new, self.old, tuple(edit.mirrored() for edit in self.harmless))

    @cached_property
    def tokens(self) -> tuple[Tokens, Tokens]:
        return tokenize(self.old), tokenize(self.new)

    @cached_property
    def lang(self) -> str:
        return "ja" if is_japanese(self.old) or is_japanese(self.new) else "en"

    @cached_property
    def is_translation(self) -> bool:
        """Whether the texts are in two languages, so that their words say nothing."""
        if is_japanese(self.old) == is_japanese(self.new):
            return False
        old, new = ({t.key for t in side if t.kind == "content"} for side in self.tokens)
        return 2 * len(old & new) < max(len(old), len(new))

    @cached_property
    def may_be_related(self) -> bool:
        """Whether the texts are worth comparing even if their vectors are far apart.

        That can happen to a translation, to a short text with one other word, and to a text that
        is a small part of the other.
        """
        old, new = ({t.key for t in side if carries_content(t)} for side in self.tokens)
        shares_content = 2 * len(old & new) >= max(1, min(len(old), len(new)))
        return self.is_translation or shares_content or self.overlap >= SAME_FRAME

    @cached_property
    def overlap(self) -> float:
        """The share of their words, and of their pairs of adjacent words, that both texts have."""
        keys = ([token.key for token in side if token.kind != "mark"] for side in self.tokens)
        a, b = (Counter([*side, *pairwise(["", *side, ""])]) for side in keys)
        return 2 * (a & b).total() / (a.total() + b.total())

    @cached_property
    def edits(self) -> list[TokenEdit]:
        """The edits to weigh. A translation has one, of the whole text."""
        if self.is_translation:
            return [TokenEdit("replacement", *self.tokens, (0, 0))]
        return [edit for edit in find_edits(self.old, self.new) if edit not in self.harmless]

    def around(self, edit: TokenEdit, reach: int) -> tuple[Tokens, Tokens]:
        """The tokens of the new text before and after an edit."""
        tokens, start = self.tokens[1], edit.places[1]
        stop = start + len(edit.new)
        return tokens[max(0, start - reach) : start], tokens[stop : stop + reach]

    @cached_property
    def excerpts(self) -> tuple[Excerpt, Excerpt]:
        """Both texts around their edits, with harmless edits and equal values written alike."""
        respellings = self._respellings()
        texts = list(map(_replaced, (self.old, self.new), respellings))
        sides = list(map(tokenize, texts))
        kept = common_ends(*([token.text for token in side] for side in sides))
        # Cutting off only a few words would save little, and leave a worse sentence.
        window = _WINDOW[self.lang]
        head, tail = (count - window if 2 * count > 3 * window else 0 for count in kept)

        def excerpt(side: int) -> Excerpt:
            text, tokens = texts[side], sides[side]
            start = tokens[head].start if head else 0

            def moved(place: int) -> int:
                earlier = (
                    len(r) - (b - a) for (a, b), r in respellings[side].items() if b <= place
                )
                return place + sum(earlier) - start

            runs = (edit.new if side else edit.old for edit in self.edits)
            spans = ((moved(run[0].start), moved(run[-1].end)) if run else (0, 0) for run in runs)
            return Excerpt(text[start : tokens[-tail - 1].end if tail else None], tuple(spans))

        return excerpt(0), excerpt(1)

    def close_up(self, edit: TokenEdit) -> tuple[str, str]:
        """The phrase around one edit, without it and with it. Judges miss less in a phrase."""
        before, after = self.around(edit, _CLOSE_UP[self.lang])
        left, right = _written(self.new, before), _written(self.new, after)
        space = " " if self.lang == "en" else ""
        first, second = (
            space.join(filter(None, (left, _written(text, run), right)))
            for text, run in ((self.old, edit.old), (self.new, edit.new))
        )
        return first, second

    def _respellings(self) -> tuple[_Replacements, _Replacements]:
        spellings = {token.key: token.text for token in self.tokens[1] if token.quantity}
        in_old = {(t.start, t.end): spellings[t.key] for t in self.tokens[0] if t.key in spellings}
        in_new = {}
        for edit in self.harmless:
            if edit.old:
                start, end = edit.old[0].start, edit.old[-1].end
                in_old = {span: text for span, text in in_old.items() if not start <= span[0] < end}
                in_old[start, end] = _written(self.new, edit.new)
            else:
                in_new[edit.new[0].start, edit.new[-1].end] = ""
        return in_old, in_new


def _written(text: str, run: Sequence[Token]) -> str:
    return text[run[0].start : run[-1].end] if run else ""


def _replaced(text: str, replacements: _Replacements) -> str:
    for (start, end), replacement in sorted(replacements.items(), reverse=True):
        text = text[:start] + replacement + text[end:]
    return text
