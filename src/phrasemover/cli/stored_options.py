"""Opening an index, and checking the flags that say how texts are scored against it."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from phrasemover.cli.options import MoverOptions, fitting_texts

if TYPE_CHECKING:
    from phrasemover.search.index import Index

StoredMethod = Annotated[
    str | None,
    Option(
        "--method",
        metavar="METHOD",
        help="A method's name, or a file from tune. By default the index's own, else meaning.",
    ),
]


def checked_index(folder: Path, options: MoverOptions, method: str | None) -> "Index":
    """A flag that is left out means what the index has; one that differs from it is refused."""
    from phrasemover.scoring.snapshot import check_same
    from phrasemover.search.index import open_index
    from phrasemover.text.lexicon import combine

    index = open_index(folder, options.model, options.threads, options.device)
    stored = asked = index.mover.engine
    if options.lang != "auto":
        asked = dataclasses.replace(asked, lang=options.with_language([]).lang)
    if options.lexicon:
        asked = dataclasses.replace(asked, lexicon=combine(options.lexicon))
    if options.units != MoverOptions.units:
        asked = dataclasses.replace(asked, units=options.units)
    if options.special_tokens:
        asked = dataclasses.replace(asked, special_tokens=True)
    if options.layer is not None:
        depth = getattr(stored.model, "depth", 0)
        asked = dataclasses.replace(asked, layer=options.layer + depth * (options.layer < 0))
    check_same(stored, asked)
    if method is not None:
        check_same(stored, stored.with_method(method))
    if options.fit:
        check_same(stored, stored.fitted(fitting_texts(options.fit), True, True))
    return index
