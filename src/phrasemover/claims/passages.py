"""Texts of any length, compared as pairs of sentences so that nothing is cut."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from phrasemover.claims.align import carries_content
from phrasemover.claims.decide import decide
from phrasemover.claims.judging import Judges
from phrasemover.claims.pairs import Pair
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.readers.sentences import split_sentences
from phrasemover.results.comparison import Comparison, Detail, Relation
from phrasemover.results.units import Edit, Span, with_shares
from phrasemover.text.tokens import tokenize

_LONG_BYTES = 700
"""Judges are trained on sentences, and overlook one change in a paragraph that they could hold."""
_RELATED = 0.3
"""The share of their content words that two sentences need in common to be partners."""
_MOST_SHARERS = 50
"""A word that more sentences have does not help to pair them, and would take quadratic time."""


class _Partners(NamedTuple):
    """Sentences that correspond. A new or a removed one has None for its partner."""

    old: Span | None
    new: Span | None


def compare_texts(
    pairs: Sequence[Pair],
    lexicon: Lexicon | None,
    judges: Judges | None,
    detail: Detail = "relation",
) -> list[Comparison]:
    """The one comparison of each pair. A long pair is the same only if all its sentences are."""
    splits = [_partners(pair) if _is_long(pair) else None for pair in pairs]
    short = []
    for pair, split in zip(pairs, splits, strict=True):
        short += [pair] if split is None else [Pair(a.text, b.text) for a, b in split if a and b]
    decided = iter(decide(short, lexicon, judges, detail))
    return [
        next(decided)
        if split is None
        else _joined([_placed(next(decided), p) if p.old and p.new else _lone(p) for p in split])
        for split in splits
    ]


def _is_long(pair: Pair) -> bool:
    sizes = (len(text.encode("utf-8", "replace")) for text in (pair.old, pair.new))
    return not pair.harmless and max(sizes) > _LONG_BYTES


def _partners(pair: Pair) -> list[_Partners]:
    """Pair the sentences that only one text has, the most alike first."""
    sides = [[Span(*sentence[:3]) for sentence in split_sentences(t)] for t in (pair.old, pair.new)]
    known = [{sentence.text for sentence in side} for side in sides]
    olds, news = (
        {place: s for place, s in enumerate(side) if s.text not in other}
        for side, other in zip(sides, known[::-1], strict=True)
    )
    found = []
    for _, _, i, j in sorted(_candidates(olds, news)):
        if i in olds and j in news:
            found.append(_Partners(olds.pop(i), news.pop(j)))
    if len(olds) == len(news):  # a translation or a loose paraphrase, sentence by sentence
        return found + list(map(_Partners, olds.values(), news.values()))
    lone = [_Partners(s, None) for s in olds.values()] + [_Partners(None, s) for s in news.values()]
    return found + lone


def _candidates(olds: dict[int, Span], news: dict[int, Span]) -> list[tuple[float, int, int, int]]:
    """For related sentences: how little they share, how far apart they are, and their places."""
    old_keys, new_keys = (
        {place: {t.key for t in tokenize(s.text) if carries_content(t)} for place, s in own.items()}
        for own in (olds, news)
    )
    sharers = defaultdict(list)
    for j, keys in new_keys.items():
        for key in keys:
            sharers[key].append(j)
    candidates = []
    for i, keys in old_keys.items():
        rare = (sharers[key] for key in keys if len(sharers[key]) <= _MOST_SHARERS)
        for j in {j for places in rare for j in places}:
            share = 2 * len(keys & new_keys[j]) / (len(keys) + len(new_keys[j]))
            if share >= _RELATED:
                candidates.append((-share, abs(i - j), i, j))
    return candidates


def _placed(comparison: Comparison, partners: _Partners) -> Comparison:
    """With the edits' positions in the whole texts."""

    def moved(span: Span | None, sentence: Span | None) -> Span | None:
        start = sentence.start if sentence else 0
        return span and Span(span.text, start + span.start, start + span.end)

    edits = (
        replace(
            edit, source=moved(edit.source, partners.old), target=moved(edit.target, partners.new)
        )
        for edit in comparison.edits
    )
    return replace(comparison, edits=tuple(edits))


def _lone(partners: _Partners) -> Comparison:
    edit = Edit(*partners, 1.0, "insertion" if partners.new else "deletion", 1.0)
    return Comparison("adds" if partners.new else "drops", 1.0, (edit,))


def _joined(parts: Sequence[Comparison]) -> Comparison:
    """A text contradicts another if any of its sentences does."""
    changed = [part for part in parts if part.relation != "same"]
    relations = {part.relation for part in changed} or {"same"}
    relation: Relation = "opposite" if "opposite" in relations else "different"
    if len(relations) == 1:
        relation = changed[0].relation if changed else "same"
    change = max((part.change for part in parts), default=0.0)
    edits = [replace(e, share=e.share * part.change) for part in parts for e in part.edits]
    return Comparison(relation, change, with_shares(edits))
