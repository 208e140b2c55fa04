"""Opening an index of an earlier format: its texts are encoded again wherever scoring changed."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace

from phrasemover import migrate
from phrasemover.corpus.cluster import Workers
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.scoring import snapshot
from phrasemover.scoring.engine import Engine
from phrasemover.search.store import building
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.layout import LAYOUT_FILE, IndexLayout
from phrasemover.search.store.records import Entry, Records

_NOT_ENCODED = ("removed.i8", "documents.txt", "places.i8")
_REPORTS = 10


def upgraded(
    store: Store, thaw: Callable[[Store], Engine], by_coverage: bool
) -> tuple[Engine, Store]:
    """Today's engine and arrays for an old store, whose files are left as they are."""
    upgrade = migrate.upgrade_index(lambda name: store.array(name).tobytes())
    engine, layout = upgraded_options(store, thaw, by_coverage)
    store = Store(store | Store.of_files(upgrade.files))
    if not upgrade.keeps_arrays:
        return engine, _encoded_again(store, engine, layout)
    for name in (*snapshot.FILES, LAYOUT_FILE):
        store.pop(name, None)
    store.extend(layout.arrays())
    return engine, store


def upgraded_options(
    store: Store, thaw: Callable[[Store], Engine], by_coverage: bool
) -> tuple[Engine, IndexLayout]:
    """What the arguments that built an old index would give today.

    `by_coverage` says how to rank if the index has `meaning`, which used to be the default.
    """
    upgrade = migrate.upgrade_index(lambda name: store.array(name).tobytes())
    engine = thaw(Store(store | Store.of_files(upgrade.files)))
    parts, compounds = lexicons.parts(engine.lexicon)
    sources = [
        upgrade.built_in_lexicons.get(part.digest) or lexicons.from_parts([part], False)
        for part in parts
    ]
    lexicon = lexicons.combine([*sources, lexicons.from_parts([], compounds)])
    engine = replace(engine, lexicon=lexicon, built_in_phrases=True)
    engine = engine.with_method(upgrade.method or snapshot.StoredMethod(engine.settings))
    coverage = by_coverage and upgrade.method == "meaning"
    return engine, IndexLayout.of(store)._replace(coverage=coverage)


def _encoded_again(old: Store, engine: Engine, layout: IndexLayout) -> Store:
    records = Records(engine.lang, old)
    store, total, done = Store(), len(records.present), 0
    store.extend(layout.arrays() | {name: old.array(name) for name in _NOT_ENCODED})
    # A warning, since a program that has set up no logging shows nothing less.
    report = logging.getLogger("phrasemover").warning
    report("the index is from an earlier release: encoding its %s texts again", f"{total:,}")
    chunks = building.chunked(engine, _all(records))
    for chunk in building.append(Workers(engine), store, layout, chunks):
        before, done = done, done + len(chunk)
        if done < total and _REPORTS * done // total > _REPORTS * before // total:
            report("encoded %s of %s texts", f"{done:,}", f"{total:,}")
    return store


def _all(records: Records) -> Iterator[Entry]:
    """A removed text keeps its position, with nothing in it."""
    for position in range(len(records.present)):
        key, _, source, extra, reason = records[position]
        if not records.present[position] or reason == "missing text":
            source = None  # type: ignore[assignment]
        yield Entry(None if key == position else key, source, extra)
