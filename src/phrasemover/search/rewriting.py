"""Copying an index's arrays without anything that came from the texts that were removed."""

import numpy as np

from phrasemover.ragged import ragged_take, starts_of
from phrasemover.scoring import snapshot
from phrasemover.search.index_contents import Contents
from phrasemover.search.store.arrays import Store
from phrasemover.search.store.building import Appender

_UNITS_AT_ONCE = 50_000


def rewritten(contents: Contents, compact: bool = False) -> Store:
    """A removed text keeps its position, with nothing in it. No text is encoded again.

    With `compact`, an exact index becomes a compact one.
    """
    engine, collection, records = contents.engine, contents.collection, contents.records
    layout = contents.layout._replace(compact=compact or contents.layout.compact).checked(engine)
    store = Store({name: contents.store[name] for name in snapshot.FILES if name in contents.store})
    store.extend(layout.arrays())
    appender = Appender(engine, store, layout)
    kept = np.flatnonzero(records.present)
    readings = ragged_take(collection.text_readings, kept)[0]
    edges = np.flatnonzero(np.diff(starts_of(collection.sizes[readings]) // _UNITS_AT_ONCE)) + 1
    for part in np.split(readings, edges):
        if len(part):
            appender.extend(collection.arrays_of(part))
    store.extend({"readings.i4": np.diff(collection.text_readings) * records.present})
    for arrays in records.present_arrays():
        store.extend(arrays)
    if contents.keys:
        store.extend(contents.keys.of(records.present))
    if layout.passages:
        store.extend(contents.places.renumbered())
    else:
        store.extend({"removed.i8": np.flatnonzero(~records.present)})
    return store
