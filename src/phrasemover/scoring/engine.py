"""The one internal interface to scoring: transport, and the judge that reads its pairs.

`Mover` is its public face. The layers above reach it as `mover.engine`, and use nothing private.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from phrasemover.batching import batches
from phrasemover.claims.align import TokenEdit, find_edits
from phrasemover.errors import PhrasemoverError
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.methods.grading import doubts
from phrasemover.models.judge import DEFAULT_JUDGES
from phrasemover.results.comparison import Comparison
from phrasemover.results.units import Edit, Span
from phrasemover.scoring.distances import closest_readings
from phrasemover.scoring.transport_engine import TransportEngine, short_name
from phrasemover.scoring.verdicts import Judging, Progress, Relation, Verdict
from phrasemover.text.agreement import wording_overlap
from phrasemover.text.language import is_japanese
from phrasemover.transport.clouds import Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Engine(TransportEngine):
    judge: str | bool = True
    """A name or folder, True for the language's default, or False for none."""

    @property
    def signature_parts(self) -> dict[str, object]:
        return super().signature_parts | {
            "judge": self._judge_name if self.settings.grading else None
        }

    def similarity(self, distances: Any) -> Any:
        """1 for identical texts, falling towards 0. Takes whole distances, or one."""
        return self._similarity(distances, self.has_judge)

    def with_judge(self, judge: object) -> "Engine":
        """None or True is the language's default, False is none, and else a name or a folder."""
        if isinstance(judge, str | os.PathLike) and (name := os.fspath(judge)):
            folder = Path(name).expanduser()
            judge = str(folder.resolve()) if folder.is_dir() else name
        elif not isinstance(judge, bool | None):
            raise PhrasemoverError(
                f"judge must be a hub name, a folder, None or False, not {judge!r:.60}"
            )
        engine = replace(self, judge=True if judge is None else judge)
        vars(engine).update({k: v for k, v in vars(self).items() if k in ("encoder", "space")})
        return engine

    @property
    def has_judge(self) -> bool:
        return self.judge is not False

    @property
    def judges_distance(self) -> bool:
        """Whether the judge adds to what `distances` gives."""
        return self.has_judge and self.settings.grading is not None

    @property
    def _judge_name(self) -> str:
        if isinstance(self.judge, str):
            return short_name(self.judge)
        return DEFAULT_JUDGES[self.lang] if self.judge else "none"

    @property
    def _judging(self) -> Judging:
        name = self.judge if isinstance(self.judge, str) else None
        precision = "int8" if self.model.precision == "int8" else None
        return Judging(name, precision, self.lang, self.threads, self.centroids)

    def verdicts(
        self, firsts: Sequence[str], seconds: Sequence[str], progress: Progress | None = None
    ) -> list[Verdict]:
        """The judge's reading of each pair in both directions, under any method."""
        return self._judging.both_ways(*self._as_read(firsts, seconds), progress)

    def compare(
        self,
        olds: Sequence[str],
        news: Sequence[str],
        *,
        harmless: Sequence[Sequence[TokenEdit]] | None = None,
        progress: Progress | None = None,
    ) -> list[Comparison]:
        """Whether each pair makes the same claim, and which edits decide it."""
        skipped = harmless or [()] * len(olds)
        edits = [
            [edit for edit in find_edits(old, new) if edit not in proved]
            for old, new, proved in zip(olds, news, skipped, strict=True)
        ]
        asked = [n for n, found in enumerate(edits) if found and self.has_judge]
        verdicts = self.verdicts([olds[n] for n in asked], [news[n] for n in asked], progress)
        by_place = dict(zip(asked, verdicts, strict=True))
        return [_provisional(olds[n], news[n], e, by_place.get(n)) for n, e in enumerate(edits)]

    def one_way(self, premises: Sequence[str], hypotheses: Sequence[str]) -> Floats:
        """For each pair, the probabilities of entailment, neutral and contradiction."""
        return self._judging.one_way(*self._as_read(premises, hypotheses))

    def doubts(self, firsts: Sequence[str], seconds: Sequence[str]) -> tuple[list[Verdict], Floats]:
        """Each pair's verdict, and the row of values by which `claim` prices it."""
        xs, ys = self._as_read(firsts, seconds)
        verdicts = self._judging.both_ways(xs, ys)
        overlaps = np.array([wording_overlap(x, y, self.lang) for x, y in zip(xs, ys, strict=True)])
        entailment, contradiction = np.reshape(verdicts, (-1, 2, 2)).transpose(1, 0, 2)
        rough = [at for at, x in enumerate(xs) if (x, ys[at]) != (firsts[at], seconds[at])]
        return verdicts, doubts(entailment, contradiction, overlaps, rough)

    def whole_distances(
        self, firsts: Iterable[Any], seconds: Iterable[Any], stage_one: Floats
    ) -> Floats:
        """Add to what `distances` gave for some pairs of texts whatever the judge adds."""
        if not self.judges_distance:
            return stage_one
        xs, ys = (list(map(self.written, side)) for side in (firsts, seconds))
        return stage_one + self._judged(xs, ys, stage_one, also_read=False)[0]

    def judged(
        self, firsts: Sequence[str], seconds: Sequence[str], stage_one: Floats
    ) -> tuple[Floats, list[Relation]]:
        """What the judge adds to each pair's distance, and its relation.

        A translation shares no words with its original, so it is read however far it seems.
        """
        mixed = [is_japanese(x) != is_japanese(y) for x, y in zip(firsts, seconds, strict=True)]
        return self._judged(firsts, seconds, stage_one, also_read=np.array(mixed, bool))

    def _judged(
        self, firsts: Sequence[str], seconds: Sequence[str], stage_one: Floats, also_read: Any
    ) -> tuple[Floats, list[Relation]]:
        """Far pairs are `different` without being read, except where `also_read` is true."""
        grading = self.settings.grading
        assert grading is not None
        overlaps = np.zeros(len(stage_one))
        for at in np.flatnonzero(stage_one > grading.fading[0]).tolist():
            overlaps[at] = wording_overlap(firsts[at], seconds[at], self.lang)
        trust = grading.trust(stage_one, overlaps)
        near = np.flatnonzero((trust > 0) | also_read).tolist()
        verdicts, found = self.doubts([firsts[at] for at in near], [seconds[at] for at in near])
        doubt = np.zeros((len(stage_one), len(grading.weights)))
        doubt[near] = found
        relations: list[Relation] = ["different"] * len(stage_one)
        for at, verdict in zip(near, verdicts, strict=True):
            # Judges call unrelated sentences contradictory.
            if verdict.relation != "opposite" or trust[at] == 1:
                relations[at] = verdict.relation
        return grading.costs(trust, doubt), relations

    def _as_read(
        self, firsts: Sequence[str], seconds: Sequence[str]
    ) -> tuple[list[str], list[str]]:
        """Each pair in the readings that transport chose for it: an idiom as what it means."""
        xs, ys, reader = list(firsts), list(seconds), self.encoder.reader
        if not reader.meanings or not lexicons.parts(self.lexicon)[0]:
            return xs, ys
        with_meanings = {text for text in {*xs, *ys} if len(reader.read(text)) > 1}
        chosen = [at for at, x in enumerate(xs) if x != ys[at] and with_meanings & {x, ys[at]}]
        for part in batches(chosen, size=lambda at: len(xs[at]) + len(ys[at])):
            batch, *places = self.gather_pairs([xs[at] for at in part], [ys[at] for at in part])
            for at, first, second in zip(part, *places, strict=True):
                if not batch.faults.keys() & {first, second}:
                    readings = closest_readings(self.settings, batch, first, second)[:2]
                    x, y = (batch.layouts[own]().reading for own in readings)
                    if any(phrase.meaning for phrase in x.phrases + y.phrases):
                        xs[at], ys[at] = x.text, y.text
        return xs, ys


def _provisional(old: str, new: str, edits: list[TokenEdit], verdict: Verdict | None) -> Comparison:
    def span(text: str, run: Any) -> Span | None:
        return Span(text[run[0].start : run[-1].end], run[0].start, run[-1].end) if run else None

    found = []
    for edit in edits:
        tokens = edit.old + edit.new
        slight = all(t.role in ("mark", "article", "pronoun", "filler") for t in tokens)
        sure = verdict and min(verdict.entailment) > 0.97 and edit.kind in ("replacement", "swap")
        reason = next((t.quantity.kind for t in tokens if t.quantity), "meaning")
        weight = 0.05 if slight or sure else 0.95
        spans = span(old, edit.old), span(new, edit.new)
        found.append(Edit(*spans, 1 / len(edits), edit.kind, weight, reason))
    found.sort(key=lambda edit: -edit.weight)
    change = found[0].weight if found else 0.0
    relation = verdict.relation if verdict and verdict.relation != "same" else "different"
    return Comparison(relation if change > 0.5 else "same", change, tuple(found))
