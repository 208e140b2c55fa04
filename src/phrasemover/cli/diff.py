"""phrasemover diff: what changed between two documents, by meaning."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, progress, rich_console
from phrasemover.cli.options import Encoding, Json, MoverOptions
from phrasemover.cli.outputs import Html, check_outputs, output_flag, page_writer
from phrasemover.errors import PhrasemoverError
from phrasemover.readers import Document, read_document
from phrasemover.readers.corpus import distinct_tails

if TYPE_CHECKING:
    from phrasemover.mover import Mover

_LONG_STAGE = 50

Section = Annotated[
    str | None,
    Option("--section", metavar="NAME", help='Compare only one section, such as "Item 1A".'),
]
Output = Annotated[
    Path | None,
    output_flag(
        "Also write a Word redline (.docx), or a row for each change: .xlsx, .csv, .tsv, "
        ".jsonl, .json or .parquet."
    ),
]
Top = Annotated[
    int | None,
    Option("--top", metavar="N", min=0, help="List only the N largest changes in the terminal."),
]
Watch = Annotated[
    list[str] | None,
    Option("--watch", metavar="PHRASE", help="List changes on this first. May be repeated."),
]
Ignore = Annotated[
    list[str] | None,
    Option("--ignore", metavar="PHRASE", help="Fold changes on this away. May be repeated."),
]
Update = Annotated[
    bool | None,
    Option(
        "--update/--no-update",
        help="Whether the newer document only updates the older, so that what it leaves out was "
        "not removed. By default this is told from the documents.",
    ),
]


def diff(
    old: Annotated[str, Argument(metavar="OLD", help="The earlier file, or - for standard input.")],
    new: Annotated[str, Argument(metavar="NEW", help="The later file, likewise.")],
    html: Html = None,
    every_sentence: Annotated[
        bool, Option("--all", help="List routine changes and unchanged sentences too.")
    ] = False,
    as_json: Json = False,
    encoding: Encoding = None,
    section: Section = None,
    output: Output = None,
    top: Top = None,
    watch: Watch = None,
    ignore: Ignore = None,
    update: Update = None,
    *,
    settings: MoverOptions,
) -> None:
    """Show what changed between two documents, with what matters most at the top.

    Reads PDF, HTML, XBRL, Word, Markdown and text. Each sentence is same, reworded, changed, added
    or removed.
    """
    if old == new == "-":
        raise PhrasemoverError("only one of OLD and NEW can be standard input")
    table_printed = check_outputs(output, as_json, html)
    versions = read_document(old, encoding), read_document(new, encoding)
    if not any(version.text.strip() for version in versions):
        raise PhrasemoverError(f"there is no text in {old} or in {new}")
    from phrasemover import diffing
    from phrasemover.render.diff_files import diff_writer
    from phrasemover.render.diff_text import diff_view

    inputs = [old, new, *settings.inputs]
    with (
        page_writer(html, inputs) as write_page,
        diff_writer(output, inputs, every_sentence) as write_output,
    ):
        mover = pairing_mover(settings, versions)
        with stages() as report:
            result = diffing.diff(
                *versions,
                mover,
                section=section,
                watch=watch or (),
                ignore=ignore or (),
                update=update,
                progress=report,
            )
        paths = [Path("standard input" if name == "-" else name) for name in (old, new)]
        write_page(lambda: result.to_html(*map(distinct_tails(paths).__getitem__, paths)))
        write_output(result)
    if output and not table_printed:
        notice(f"wrote {output}")
    if as_json:
        print_json(result.to_dict())
    elif not table_printed:
        rich_console().print(diff_view(result, every_sentence, top))
        notice(f"signature: {result.signature}")


def in_int8(settings: MoverOptions) -> MoverOptions:
    """The default model pairs sentences in int8, unless the user chose how it runs."""
    is_chosen = settings.model or settings.method or settings.device or settings.precision
    return settings if is_chosen else replace(settings, precision="int8")


def pairing_mover(settings: MoverOptions, documents: Iterable[Document]) -> "Mover":
    """The Mover for comparing these documents."""
    from phrasemover.diffing import document_language

    # The Japanese model reads English too, so any one document can call for it.
    sample = max(documents, key=lambda document: document_language([document]) == "ja")
    return in_int8(settings).build([block.text for block in sample.blocks])


@contextmanager
def stages(logged: str | None = None) -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that shows a bar for each stage. A log gets a line for each long stage.

    Of the stage that is `logged`, it gets a line for each item.
    """
    shown, counted = ("", 0), 0
    advance: Callable[[int], None]

    def report(stage: str, done: int, total: int) -> None:
        nonlocal shown, counted, advance
        if (stage, total) != shown or done < counted:
            bar.close()
            shown, counted, advance = (stage, total), 0, bar.enter_context(progress(stage, total))
            if total >= _LONG_STAGE and not sys.stderr.isatty():
                notice(f"{stage}: {total:,} to do")
        advance(done - counted)
        counted = done
        if stage == logged and not sys.stderr.isatty():
            notice(f"{stage}: {done:,} of {total:,} done")

    with ExitStack() as bar:
        yield report
