"""Checking each sentence of a text against sources. See docs/check.md."""

import os
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import Any

from phrasemover.checking.context import in_context
from phrasemover.checking.coverage import Query
from phrasemover.checking.passages import statements_of
from phrasemover.checking.sources import Sources, as_document
from phrasemover.checking.verdicts import verdict_on
from phrasemover.errors import PhrasemoverError
from phrasemover.models.judge import ADAPTED_JUDGES
from phrasemover.mover import Mover, require_mover
from phrasemover.readers import Block
from phrasemover.readers.sentences import unwrap
from phrasemover.results.check import Check, Statement
from phrasemover.results.units import Span
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.transport_engine import short_name
from phrasemover.text.language import detect_language, is_japanese
from phrasemover.text.tokens import tokenize

__all__ = ["check"]


def check(
    text: Any,
    sources: Any,
    mover: Mover | None = None,
    *,
    judge: str | os.PathLike[str] | bool | None = None,
    progress: Callable[[int], None] | None = None,
) -> Check:
    """Say of each sentence of a text whether the sources support it, and show the evidence.

    text: a str, or the `pathlib.Path` of a file.
    sources: a str, the Path of a file or a folder, an Index, or a list of these.
    mover: gives the word vectors, the lexicon and the judge. By default, an Index's own, or else
        the default models in int8.
    judge: another entailment model, as a hub name or a folder; or False for none.
    progress: is told how many more statements are done.
    """
    document = as_document(text, "the text to check")
    sentences = list(statements_of(document))
    if not sentences:
        raise PhrasemoverError("the text to check has no sentence")
    claims = [found for found in sentences if not _is_title(found[0], found[3])] or sentences
    sources = sources if isinstance(sources, Sources) else Sources(sources, checked=text)
    lang = "ja" if any(is_japanese(found[0]) for found in claims) else sources.language
    if mover is None:
        mover = sources.mover_for(lang)
    engine = require_mover(mover).engines.for_language(lang)
    if judge is not None:
        engine = engine.with_judge(judge)

    statements: list[Statement] = []
    previous = ""
    for sentence, start, end, _ in claims:
        previous = in_context(sentence, previous)
        finding = verdict_on(Query(engine, previous), sources.candidates)
        written = Span(document.text[start:end], start, end)
        unsupported = _located(finding.unsupported, previous, written, document.readable)
        statements.append(
            Statement(
                *(written.text, start, end, finding.verdict, finding.support),
                *(finding.evidence, finding.deciding, unsupported, previous, finding.omitted),
            )
        )
        if progress:
            progress(1)
    titles = (Span(found[0], *found[1:3]) for found in sentences if found not in claims)
    return Check(
        document.text,
        tuple(statements),
        tuple(titles),
        detect_language([found[0] for found in claims]),
        _judge_name(engine),
        engine.signature,
        (*document.warnings, *sources.warnings),
    )


def _judge_name(engine: Engine) -> str | None:
    if isinstance(engine.judge, str):
        return short_name(engine.judge)
    return ADAPTED_JUDGES[engine.lang] if engine.has_judge else None


def _is_title(text: str, block: Block) -> bool:
    """A heading states something only if it has an amount or a verb."""
    return block.kind == "heading" and not any(
        token.role in ("auxiliary", "modal")
        or (token.role == "verb" and token.tense != "ongoing")
        or (token.quantity and token.quantity.kind == "number" and token.start)
        for token in tokenize(text)
    )


def _located(spans: tuple[Span, ...], read: str, written: Span, readable: str) -> tuple[Span, ...]:
    """Spans of a sentence as it was read, moved to the same words in the text as written."""
    line, places = unwrap(readable[written.start : written.end])
    origins = {
        start_read + step: places[start + step]
        for start, start_read, size in SequenceMatcher(
            None, line, read, False
        ).get_matching_blocks()
        for step in range(size)
    }
    located = []
    for span in spans:
        if inside := [origins[n] for n in range(span.start, span.end) if n in origins]:
            start, end = inside[0], inside[-1] + 1
            located.append(
                Span(written.text[start:end], written.start + start, written.start + end)
            )
    return tuple(located)
