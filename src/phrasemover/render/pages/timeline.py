"""The page for a timeline: a chart of the steps, the phrases, and the diff of each step."""

import datetime
import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from phrasemover.readers.sentences import unwrap
from phrasemover.render.pages.changes import MODULES, ChangesView
from phrasemover.render.pages.templating import render
from phrasemover.render.summaries import WITHOUT_JUDGE, notices
from phrasemover.render.translation import translate
from phrasemover.results.timeline import Edition, Timeline
from phrasemover.text.dates import read_date

_MOST_TICKS = 9
_WIDEST_BAR = 4.0


class Tick(NamedTuple):
    place: float
    """In percent of the axis."""
    label: str


def timeline_page(timeline: Timeline, title: str) -> str:
    places, ticks = _time_axis(timeline.versions)
    gaps = sorted(after - before for before, after in pairwise(places))
    top, levels = _distance_axis(max(timeline.distances))
    values = {
        "timeline": timeline,
        "views": [ChangesView(step.diff, f"{step.new.position}-") for step in timeline.steps],
        "notices": list(dict.fromkeys(_notices(timeline))),
        "title": title,
        "lang": timeline.lang,
        "places": places,
        "bar_width": min(0.7 * gaps[len(gaps) // 2], _WIDEST_BAR),
        "ticks": ticks,
        "top": top,
        "levels": levels,
        "data": {"places": places, **_searchable(timeline)},
        "outline": [],
    }
    return render("timeline.html", MODULES | values)


def _notices(timeline: Timeline) -> Iterator[str]:
    """Each with the step that it is about."""
    general = translate(timeline.lang, WITHOUT_JUDGE)
    for step in timeline.steps:
        for notice in notices(step.diff):
            yield notice if notice == general else f"{step.old.label} → {step.new.label}. {notice}"


def _searchable(timeline: Timeline) -> dict[str, Any]:
    """Every distinct sentence once, with the versions that have it, and the ranked phrases."""
    versions: dict[str, set[int]] = defaultdict(set)
    for step in timeline.steps:
        for change in step.diff.in_order:
            for text, edition in ((change.old, step.old), (change.new, step.new)):
                if text:
                    versions[unwrap(text)[0]].add(edition.position)
    numbers = {sentence: number for number, sentence in enumerate(versions)}
    return {
        "labels": [version.label for version in timeline.versions],
        "sentences": [[sentence, sorted(positions)] for sentence, positions in versions.items()],
        "phrases": [
            [
                phrase.text,
                phrase.entered.position if phrase.entered else 0,
                phrase.left.position if phrase.left else None,
                numbers.get(phrase.sentence),
            ]
            for phrase in timeline.phrases
        ],
    }


def _time_axis(versions: list[Edition]) -> tuple[list[float], list[Tick]]:
    """Where each version stands, in percent: by date if the dates allow, or else evenly spaced."""
    periods = (read_date(version.date) for version in versions if version.date)
    days = [period.start.date() for period in periods if period]
    by_date = len(days) == len(versions) and all(a < b for a, b in pairwise(days))
    values = [day.toordinal() for day in days] if by_date else list(range(len(versions)))

    def place(value: int) -> float:
        return round(2 + 94 * (value - values[0]) / (values[-1] - values[0]), 2)

    years = range(days[0].year + 1, days[-1].year + 1) if by_date else range(0)
    if len(years) > 2 and len(versions) > _MOST_TICKS:
        ticks = [Tick(place(datetime.date(year, 1, 1).toordinal()), str(year)) for year in years]
    else:
        ticks = [Tick(place(x), edition.label) for x, edition in zip(values, versions, strict=True)]
    return list(map(place, values)), ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]


def _distance_axis(largest: float) -> tuple[float, list[Tick]]:
    """The round distance at the top of the chart, and the lines across it."""
    steps = (factor * 10.0**power for power in range(-4, 1) for factor in (1, 2, 5))
    step = next(step for step in steps if 5 * step >= largest)
    count = max(math.ceil(largest / step), 1)
    return step * count, [Tick(100 * n / count, f"{step * n:g}") for n in range(count + 1)]
