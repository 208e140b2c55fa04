"""phrasemover duplicates: the texts of a corpus that say the same, in pairs and groups."""

import math
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from phrasemover.cli.all_pairs import Corpus, wants_report, write_report
from phrasemover.cli.console import notice, progress
from phrasemover.cli.options import CorpusArgument, Json, MoverOptions, Scheduler, TableOutput
from phrasemover.io.atomic import text_output
from phrasemover.tables import ReadOptions, table_writer

if TYPE_CHECKING:
    from phrasemover.corpus.duplicates import Duplicates

Threshold = Annotated[
    float | None,
    Option(
        "--threshold",
        metavar="DISTANCE",
        min=0,
        help="The greatest distance of a pair. By default, as wide as the corpus's size allows. "
        "With another --method, about one word in ten.",
    ),
]
Groups = Annotated[
    bool, Option("--groups", help="List the members of the groups, and leave out the pairs.")
]

_PAIR_COLUMNS = ("group", "first", "second", "distance", "first_text", "second_text", "conflict")
_MEMBER_COLUMNS = ("group", "id", "text")


def duplicates(
    corpus: CorpusArgument,
    threshold: Threshold = None,
    output: TableOutput = None,
    groups: Groups = False,
    as_json: Json = False,
    scheduler: Scheduler = None,
    *,
    settings: MoverOptions,
    reading: ReadOptions,
) -> None:
    """Group the texts that make the same claim.

    With another --method, find instead exactly the pairs at or under a distance. A chain of those
    forms a group, but texts that conflict in negation or direction never share one.
    """
    from phrasemover.corpus.duplicates import duplicates as find

    read = Corpus.read(corpus, reading)
    inputs = [corpus, *settings.inputs]
    report = table = None
    with ExitStack() as stack:
        if wants_report(output, as_json):
            report = stack.enter_context(text_output(output, inputs))
        else:
            header = _MEMBER_COLUMNS if groups else _PAIR_COLUMNS
            table = stack.enter_context(table_writer(output, header, inputs))
        mover = settings.build()
        with progress("Comparing pairs", math.comb(len(read.texts), 2)) as advance:
            found = find(
                mover,
                read.texts,
                threshold,
                scheduler=scheduler,
                progress=advance,
                list_pairs=not groups,
            )
        fields: dict[str, Any] = {
            "signature": mover.signature,
            "threshold": found.threshold,
            "unscored": iter(read.unscored(found.problems)),
            "groups": ([read.ids[place] for place in group] for group in found.groups),
        }
        if report:
            pairs = (dict(zip(_PAIR_COLUMNS, row, strict=True)) for row in _pairs(read, found))
            write_report(report, fields if groups else fields | {"pairs": pairs})
        elif table:
            for row in _members(read, found) if groups else _pairs(read, found):
                table.write(row)
    if as_json and not report:
        write_report(sys.stdout, fields)
    if found.has_conflicts:
        notice("some close texts conflict in what they say, and are not grouped together")
    counts = f"pairs: {found.pair_count:,}; " if found.pairs_are_listed else ""
    counts += f"groups: {len(found.groups):,}"
    read.summarise(f"within {found.threshold:g}, {counts}", found.problems, mover.signature)


def _pairs(read: Corpus, found: "Duplicates") -> Iterator[tuple[Any, ...]]:
    group_of = {place: number for number, group in enumerate(found.groups) for place in group}
    for a, b, distance in found.pairs():
        group = group_of.get(a) if group_of.get(a) == group_of.get(b) else None
        texts = read.texts[a], read.texts[b]
        yield group, read.ids[a], read.ids[b], distance, *texts, found.conflict(a, b)


def _members(read: Corpus, found: "Duplicates") -> Iterator[tuple[Any, ...]]:
    for number, group in enumerate(found.groups):
        for place in group:
            yield number, read.ids[place], read.texts[place]
