"""Opening an index, and checking the flags that say how texts are scored against it."""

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
    from phrasemover.search.index import Contents, Index

    contents = Contents.open(folder, options.model, options.threads, options.device)
    contents.check_options(
        lang=None if options.lang == "auto" else options.with_language([]).lang,
        lexicon=options.lexicon,
        units=None if options.units == MoverOptions.units else options.units,
        special_tokens=options.special_tokens or None,
        layer=options.layer,
        precision=options.precision,
        prefix=options.prefix,
        method=method,
        fit=fitting_texts(options.fit) if options.fit else None,
    )
    if options.chosen_judge is not None:
        contents.engine = contents.engine.with_judge(options.chosen_judge)
    return Index(contents)
