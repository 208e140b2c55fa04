"""phrasemover phrases: a lexicon of a corpus's own terms."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from phrasemover.cli.console import notice, print_json, progress
from phrasemover.cli.options import CorpusArgument, Json, Lang, MoverOptions
from phrasemover.cli.outputs import output_flag
from phrasemover.errors import PhrasemoverError
from phrasemover.io import write_text
from phrasemover.io.controls import visible
from phrasemover.readers import read_corpus
from phrasemover.tables import ReadOptions


def phrases(
    corpus: CorpusArgument,
    output: Annotated[Path | None, output_flag("The lexicon file; else standard output.")] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="The most phrases to keep.")] = 1_000,
    min_count: Annotated[
        int, Option(metavar="N", min=2, help="How often a phrase must occur.")
    ] = 5,
    lang: Lang = "auto",
    as_json: Json = False,
    *,
    reading: ReadOptions,
) -> None:
    """Learn the terms of a corpus, best first, as a lexicon for --lexicon."""
    from phrasemover.lexicon.files import lexicon_text
    from phrasemover.lexicon.terms import learn_terms
    from phrasemover.text.language import look_ahead

    sample, texts = look_ahead(record.text for record in read_corpus(corpus, reading))
    lang = MoverOptions(lang=lang).with_language(sample).lang
    with progress("Reading") as advance:

        def counted() -> Iterator[str]:
            for text in texts:
                advance(1)
                yield text

        found = learn_terms(counted(), lang, min_count)
    if not found:
        raise PhrasemoverError(
            f"{corpus}: no phrase occurs {min_count} times: give more text, or lower --min-count"
        )
    kept = found[:top]
    lexicon = lexicon_text((term.text, ()) for term in kept)
    if output:
        write_text(output, lexicon, [corpus])
    if as_json:
        print_json({"found": len(found), "phrases": [term._asdict() for term in kept]})
    elif not output:
        print(*map(visible, lexicon.splitlines()), sep="\n")
    notice(f"kept the best {len(kept):,} of {len(found):,} phrases (--top sets how many)")
