"""From two texts to their diff."""

import math
import os
from dataclasses import replace

import numpy as np

from phrasemover import limits
from phrasemover.documents.candidates import shortlist
from phrasemover.documents.findings import find_findings, find_outline
from phrasemover.documents.matching import best_pairs, detours, pair_costs
from phrasemover.documents.order import Pair, in_sequence, twins
from phrasemover.documents.reasons import classify, find_reasons, unmatched_distance
from phrasemover.documents.regrouping import regroupings
from phrasemover.documents.ruler import Ruler
from phrasemover.documents.version import Match, Version, fill_bags, overlap, pooled, wording
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.files import read_text
from phrasemover.mover import Mover, require_mover
from phrasemover.results.changes import ScoredWord, WordChanges
from phrasemover.results.diff import Change, Diff
from phrasemover.scoring.engine import Engine
from phrasemover.text.language import detect_language
from phrasemover.text.sentences import unwrap

TextOrPath = str | os.PathLike[str]


def diff(old: TextOrPath, new: TextOrPath, mover: Mover | None = None) -> Diff:
    """What changed from one document to the next, sentence by sentence.

    old, new: a str is the text itself; a `pathlib.Path` is a file to read.
    mover: by default, the default model and method for the documents' language.
    """
    texts = _text(old, "old"), _text(new, "new")
    engine = require_mover(Mover(lang=detect_language(texts)) if mover is None else mover).engine
    before, after = (Version(text, engine.lang) for text in texts)
    changes = _arranged(_Comparison(engine, before, after).changes())
    lengths = [len(wording(c.old or "")) + len(wording(c.new or "")) for c in changes]
    moved = sum(length * change.distance for length, change in zip(lengths, changes, strict=True))
    views = find_findings(changes), find_outline(changes)
    return Diff(moved / max(sum(lengths), 1), changes, engine.lang, engine.signature, *views)


def _text(document: TextOrPath, name: str) -> str:
    if isinstance(document, os.PathLike):
        return read_text(document)
    if not isinstance(document, str):
        raise PhrasemoverError(
            f"{name} must be a document's text or a Path, not {type(document).__name__}"
        )
    if len(document) > limits.TEXT_CHARACTERS:
        raise PhrasemoverError(
            f"{name} has {len(document):,} characters; the limit is {limits.TEXT_CHARACTERS:,}"
        )
    return document


class _Comparison:
    """Sentences with a twin in the other document are settled at once, and never encoded."""

    def __init__(self, engine: Engine, old: Version, new: Version) -> None:
        self.old, self.new = old, new
        self.twins = twins(old.wordings, new.wordings)
        self.old_lines = _open_lines(old, {a for a, _ in self.twins})
        self.new_lines = _open_lines(new, {b for _, b in self.twins})
        fill_bags(old, list(self.old_lines), new, list(self.new_lines))
        self.ruler = Ruler(engine, [*self.old_lines.values(), *self.new_lines.values()])
        self._warn_of_unscored()

    def changes(self) -> list[Change]:
        pairs = self._shortlist()
        overlaps = [overlap(self.old.bags[a], self.new.bags[b]) for a, b in pairs]
        distances = self.ruler.distances(
            [self.old_lines[a] for a, _ in pairs], [self.new_lines[b] for _, b in pairs]
        )
        relative = list(map(self.ruler.relative, distances.tolist(), overlaps))
        groups = regroupings(self.old, self.new, pairs, overlaps)
        singles = self._match(pairs, relative, overlaps, groups)
        return [
            *(self._same(Match.between(*pair)) for pair in self.twins),
            *(self._edited(match, self.ruler) for match in singles),
            *self._regrouped(groups),
            *self._unmatched(singles + groups, pairs, relative),
        ]

    def _warn_of_unscored(self) -> None:
        lines = (*self.old_lines.values(), *self.new_lines.values())
        unscored = [
            line for line in lines if self.ruler.fault(line) and any(map(str.isalpha, line))
        ]
        if unscored:
            warn(
                f"the model cannot score {len(unscored):,} of the sentences, so their words alone "
                f"are compared; the first is {unscored[0][:40]!r}: "
                f"{self.ruler.fault(unscored[0])}"
            )

    def _shortlist(self) -> list[Pair]:
        olds, news = list(self.old_lines), list(self.new_lines)
        if not olds or not news:
            return []
        centroids = self.ruler.centroids([*self.old_lines.values(), *self.new_lines.values()])
        found = shortlist(
            centroids[: len(olds)],
            [self.old.bags[place] for place in olds],
            centroids[len(olds) :],
            [self.new.bags[place] for place in news],
        )
        return [(olds[row], news[column]) for row, column in found.tolist()]

    def _match(
        self, pairs: list[Pair], relative: list[float], overlaps: list[float], groups: list[Match]
    ) -> list[Match]:
        if not pairs:
            return []
        places = np.array(pairs)
        costs = pair_costs(np.array(relative), np.array(overlaps))
        costs += detours(places, in_sequence(self.twins), (len(self.old), len(self.new)))
        for side in (0, 1):
            costs[np.isin(places[:, side], [at for match in groups for at in match[side]])] = np.inf
        return [Match.between(*pair) for pair in best_pairs(places, costs)]

    def _same(self, match: Match) -> Change:
        texts = self.old.written(match.old), self.new.written(match.new)
        return Change(
            "same", *texts, 0.0, self.old.place(match.old), self.new.place(match.new), 0.0
        )

    def _edited(self, match: Match, ruler: Ruler) -> Change:
        texts = self.old.written(match.old), self.new.written(match.new)
        if wording(texts[0]) == wording(texts[1]):  # only a line break made two sentences of one
            return self._same(match)
        old, new = self.old.statement(match.old), self.new.statement(match.new)
        alignment = ruler.align(old.text, new.text)
        common = overlap(
            pooled(self.old.bags[place] for place in match.old),
            pooled(self.new.bags[place] for place in match.new),
        )
        relative = ruler.relative(alignment.distance, common)
        reasons = find_reasons(old, new, alignment, ruler.unrelated_words)
        kind, distance = classify(reasons, relative, common)
        words = alignment.changes
        return Change(
            kind,
            *texts,
            distance,
            self.old.place(match.old),
            self.new.place(match.new),
            None if math.isnan(alignment.distance) else alignment.distance,
            reasons=reasons,
            words=WordChanges(
                _rewrapped(words.source, texts[0]), _rewrapped(words.target, texts[1])
            ),
        )

    def _regrouped(self, groups: list[Match]) -> list[Change]:
        """The parts are encoded again as one text, since a word's vector depends on the rest."""
        lines = [
            version.statement(run).text
            for match in groups
            for version, run in zip((self.old, self.new), match, strict=True)
        ]
        ruler = Ruler(self.ruler.engine, lines)
        return [self._edited(match, ruler) for match in groups]

    def _unmatched(
        self, matches: list[Match], pairs: list[Pair], relative: list[float]
    ) -> list[Change]:
        changes = []
        for side, version in enumerate((self.old, self.new)):
            nearest: dict[int, float] = {}
            for pair, value in zip(pairs, relative, strict=True):
                nearest[pair[side]] = min(value, nearest.get(pair[side], 1.0))
            for place in sorted(
                version.bags.keys() - {at for match in matches for at in match[side]}
            ):
                run = range(place, place + 1)
                distance = unmatched_distance(nearest.get(place, 1.0), bool(version.bags[place]))
                text, passage = version.written(run), version.place(run)
                changes.append(
                    Change("added", None, text, distance, None, passage)
                    if side
                    else Change("removed", text, None, distance, passage, None)
                )
        return changes


def _open_lines(version: Version, settled: set[int]) -> dict[int, str]:
    places = (place for place in range(len(version)) if place not in settled)
    return {place: version.statement(range(place, place + 1)).text for place in places}


def _rewrapped(words: list[ScoredWord], written: str) -> list[ScoredWord]:
    """Spans of the text on one line, as spans of the text as written."""
    line, places = unwrap(written)
    if line == written:
        return words
    spans = ((word, places[word.start], places[word.end - 1] + 1) for word in words)
    return [replace(word, text=written[a:b], start=a, end=b) for word, a, b in spans]


def _arranged(changes: list[Change]) -> list[Change]:
    """In reading order, with moves marked. A removed sentence follows what it followed."""
    olds = {c.old_place.start: c for c in changes if c.old_place}
    pairs = {at: change.new_place.start for at, change in olds.items() if change.new_place}
    staying = dict(in_sequence(list(pairs.items())))
    placed = [((c.new_place.start, 0), c) for c in changes if c.new_place and not c.old_place]
    after = -1
    for at, change in sorted(olds.items()):
        after = staying.get(at, after)
        if at in pairs:
            placed.append(((pairs[at], 0), replace(change, moved=at not in staying)))
        else:
            placed.append(((after, 1 + at), change))
    return [change for _, change in sorted(placed, key=lambda item: item[0])]
