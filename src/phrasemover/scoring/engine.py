"""The one internal interface to scoring: transport, and the judge that reads its pairs.

`Mover` is its public face. The layers above reach it as `mover.engine`, and use nothing private.
"""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from phrasemover.claims.align import TokenEdit
from phrasemover.claims.judging import Judges
from phrasemover.claims.pairs import Pair
from phrasemover.claims.passages import compare_texts
from phrasemover.errors import PhrasemoverError
from phrasemover.models.judge import DEFAULT_JUDGES
from phrasemover.results.comparison import UNRELATED, Comparison, Detail, Relation
from phrasemover.results.units import Span
from phrasemover.scoring.judged_readings import JudgedText, judged_readings
from phrasemover.scoring.pricing import added_distances
from phrasemover.scoring.transport_engine import TransportEngine, short_name
from phrasemover.transport.clouds import Floats

_PAIRS_AT_ONCE = 256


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
    def judges(self) -> Judges | None:
        name = self.judge if isinstance(self.judge, str) else None
        precision = "int8" if self.model.precision == "int8" else None
        return Judges(name, precision, self.threads, self.model.device) if self.has_judge else None

    def compare(
        self,
        olds: Sequence[str],
        news: Sequence[str],
        *,
        harmless: Sequence[Sequence[TokenEdit]] | None = None,
        detail: Detail = "relation",
        progress: Callable[[int], None] | None = None,
    ) -> list[Comparison]:
        """Whether each pair makes the same claim, and which edits decide it.

        `harmless` has each pair's edits that the caller has proved to change nothing.
        `progress` is told how many more pairs are done.
        """
        proved = harmless or [()] * len(olds)
        comparisons = []
        for start in range(0, len(olds), _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            comparisons += self._compare(olds[part], news[part], proved[part], detail)
            if progress:
                progress(len(olds[part]))
        return comparisons

    def _compare(
        self,
        olds: Sequence[str],
        news: Sequence[str],
        harmless: Sequence[Sequence[TokenEdit]],
        detail: Detail,
    ) -> list[Comparison]:
        """Each pair is compared in its closest readings, with an idiom as what it means."""
        # Proved edits are places in the texts as written, so those pairs have no other reading.
        free = [place for place, proved in enumerate(harmless) if not proved]
        readings = [(JudgedText(x), JudgedText(y)) for x, y in zip(olds, news, strict=True)]
        closest = judged_readings(self, [olds[k] for k in free], [news[k] for k in free])
        for place, x, y in zip(free, *closest, strict=True):
            readings[place] = x, y
        pairs = [
            Pair(x.text, y.text, tuple(h)) for (x, y), h in zip(readings, harmless, strict=True)
        ]
        found = compare_texts(pairs, self.lexicon, self.judges, detail)
        return [_as_written(one, *read) for one, read in zip(found, readings, strict=True)]

    def whole_distances(
        self, firsts: Iterable[Any], seconds: Iterable[Any], stage_one: Floats
    ) -> Floats:
        """Add to what `distances` gave for some pairs of texts whatever the comparison adds."""
        if not self.judges_distance:
            return stage_one
        xs, ys = (list(map(self.written, side)) for side in (firsts, seconds))
        return stage_one + self.judged(xs, ys, stage_one)[0]

    def judged(
        self, firsts: Sequence[str], seconds: Sequence[str], stage_one: Floats
    ) -> tuple[Floats, list[Relation]]:
        """What the comparison adds to each pair's distance, and its relation."""
        grading = self.settings.grading
        assert grading is not None
        comparisons = self.compare_related(firsts, seconds, stage_one)
        relations = [found.relation for found in comparisons]
        return added_distances(grading, stage_one, comparisons), relations

    def compare_related(
        self, firsts: Sequence[str], seconds: Sequence[str], stage_one: Floats
    ) -> list[Comparison]:
        """Texts that are far apart and have little in common are "different" without being read."""
        grading = self.settings.grading
        assert grading is not None
        related = [
            place
            for place, distance in enumerate(stage_one.tolist())
            if distance < grading.fading[1]
            or (not math.isnan(distance) and Pair(firsts[place], seconds[place]).may_be_related)
        ]
        found = self.compare([firsts[k] for k in related], [seconds[k] for k in related])
        compared = dict(zip(related, found, strict=True))
        return [compared.get(place, UNRELATED) for place in range(len(stage_one))]


def _as_written(comparison: Comparison, old: JudgedText, new: JudgedText) -> Comparison:
    """With the edits' spans in the texts as the user wrote them."""

    def written(span: Span | None, text: JudgedText) -> Span | None:
        if span is None:
            return None
        start, end = text.written_span(span.start, span.end)
        return Span(text.written[start:end], start, end)

    edits = (
        replace(edit, source=written(edit.source, old), target=written(edit.target, new))
        for edit in comparison.edits
    )
    return replace(comparison, edits=tuple(edits), is_rough=old.is_rough or new.is_rough)
