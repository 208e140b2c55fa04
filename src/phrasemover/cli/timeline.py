"""phrasemover timeline: how a document changed over a series of versions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from phrasemover.cli.console import notice, print_json, progress, rich_console
from phrasemover.cli.diff import Ignore, Section, Update, Watch, pairing_mover
from phrasemover.cli.options import Encoding, Json, MoverOptions
from phrasemover.cli.outputs import Html, output_flag, page_writer, rows_writer
from phrasemover.errors import PhrasemoverError
from phrasemover.io.atomic import is_standard_output

Documents = Annotated[
    list[Path],
    Argument(metavar="VERSIONS...", help="A folder of versions, or the files, oldest first."),
]
Output = Annotated[Path | None, output_flag("Also write a row for each step to a table file.")]
Phrases = Annotated[
    Path | None,
    Option("--phrases", metavar="FILE", help="Also write a row for each phrase to a table file."),
]


def timeline(
    documents: Documents,
    html: Html = None,
    output: Output = None,
    phrases: Phrases = None,
    section: Section = None,
    watch: Watch = None,
    ignore: Ignore = None,
    update: Update = None,
    as_json: Json = False,
    encoding: Encoding = None,
    *,
    settings: MoverOptions,
) -> None:
    """Compare each version of a document with the next.

    Shows the distance of each step, the largest changes, and when phrases entered and left. A
    folder's files are ordered by the dates in their names, or else by name.
    """
    named = [path for path in (html, output, phrases) if path]
    printed = as_json + sum(map(is_standard_output, named))
    _check_places(named, printed, documents[0])
    from phrasemover.diffing.comparer import Comparer
    from phrasemover.diffing.timeline import compare_versions
    from phrasemover.diffing.timeline_versions import read_versions
    from phrasemover.render.timeline_text import timeline_view
    from phrasemover.results.timeline import PHRASE_COLUMNS, STEP_COLUMNS

    versions = read_versions(documents[0] if len(documents) == 1 else documents, encoding)
    inputs = [*map(str, documents), *settings.inputs]
    with (
        page_writer(html, inputs) as write_page,
        rows_writer(output, STEP_COLUMNS, inputs) as write_steps,
        rows_writer(phrases, PHRASE_COLUMNS, inputs) as write_phrases,
    ):
        mover = pairing_mover(settings, [document for _, document in versions])
        comparer = Comparer(
            mover, section=section, watch=watch or (), ignore=ignore or (), update=update
        )
        with progress("Comparing versions", len(versions) - 1) as advance:
            result = compare_versions(versions, comparer, advance)
        write_page(lambda: result.to_html(documents[0].resolve().name * (len(documents) == 1)))
        write_steps(step.to_row() for step in result.steps)
        write_phrases(use.to_row() for use in result.phrases)
    for path in (output, phrases):
        if not is_standard_output(path):
            notice(f"wrote {path}")
    if as_json:
        print_json(result.to_dict())
    elif not printed:
        rich_console().print(timeline_view(result))
    notice(f"signature: {result.signature}")


def _check_places(named: list[Path], printed: int, folder: Path) -> None:
    if printed > 1 or len({path.resolve() for path in named}) < len(named):
        raise PhrasemoverError("--html, --output, --phrases and --json each need their own place")
    for path in named:
        if not is_standard_output(path) and folder.resolve() in path.resolve().parents:
            raise PhrasemoverError(
                f"{path} would lie in the input {folder}, and be read as a version next time"
            )
