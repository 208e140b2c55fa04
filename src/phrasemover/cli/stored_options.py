"""The flags that say how texts are scored, against the options that an index has stored."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from phrasemover.cli.options import MoverOptions, fitting_texts

if TYPE_CHECKING:
    from phrasemover.scoring.engine import Engine
    from phrasemover.search.index import Index

COVERAGE = "coverage"
StoredMethod = Annotated[
    str | None,
    Option(
        "--method",
        metavar="METHOD",
        help="How to rank: coverage, or the distance of a method, as a name or a file from tune. "
        "By default as the index does, and in a new index by coverage.",
    ),
]


def checked_index(folder: Path, options: MoverOptions, method: str | None) -> "Index":
    """A flag that is left out means what the index has; one that differs from it is refused."""
    from phrasemover.scoring.snapshot import refusal
    from phrasemover.search.index import Index
    from phrasemover.search.updating import open_folder

    contents = open_folder(
        folder,
        model=options.model,
        threads=options.threads,
        device=options.device,
        by_coverage=(method or "").lower() != "meaning",
    )
    if method == COVERAGE and not contents.by_coverage:
        raise refusal("method", contents.engine.settings.name, COVERAGE)
    _check_flags(contents.engine, options, None if method == COVERAGE else method)
    return Index(contents.with_judge(options.chosen_judge))


def _check_flags(stored: "Engine", options: MoverOptions, method: str | None) -> None:
    """Refuse, by name, a flag that would score differently."""
    from phrasemover.lexicon.lexicon import built_in_phrases, combine
    from phrasemover.scoring.snapshot import check_same, refusal

    for name in ("precision", "prefix"):
        if (given := getattr(options, name)) not in (None, built := getattr(stored.model, name)):
            raise refusal(name, repr(built), repr(given))
    asked: dict[str, Any] = {}
    if options.lang != "auto":
        asked["lang"] = options.with_language([]).lang
    if options.units != MoverOptions.units:
        asked["units"] = options.units
    if options.special_tokens:
        asked["special_tokens"] = True
    if options.layer is not None:
        asked["layer"] = options.layer + (stored.model.depth if options.layer < 0 else 0)
    if options.lexicon:
        built_in = [built_in_phrases(stored.lang)] if stored.given_lexicon is not None else []
        asked["given_lexicon"] = combine(options.lexicon)
        asked["lexicon"] = combine([asked["given_lexicon"], *built_in])
    if options.no_lexicon and stored.given_lexicon is not None:
        raise refusal("lexicon", "of built-in phrases", "none")
    check_same(stored, dataclasses.replace(stored, **asked))
    if method is not None:
        check_same(stored, stored.with_method(method))
    if options.fit:
        check_same(stored, stored.fitted(fitting_texts(options.fit), True, True))


def engine_for_rerun(stored: "Engine", options: MoverOptions, sample: Sequence[str]) -> "Engine":
    """The engine that the flags ask for, with the index's options in place of those left out."""
    from phrasemover.errors import PhrasemoverError
    from phrasemover.models.load import DEFAULT_MODELS
    from phrasemover.scoring.snapshot import method_of

    options = options.with_language(sample)
    is_default = stored.model.name == DEFAULT_MODELS[stored.lang] and options.lang != stored.lang
    model = options.model or (None if is_default else stored.model)
    if model == stored.model.name:
        model = stored.model
    kept: dict[str, object] = {"model": model, "method": options.method or method_of(stored)}
    if not (options.lexicon or options.no_lexicon):
        kept |= {"lexicon": [stored.asked_lexicon], "no_lexicon": not stored.built_in_phrases}
    if options.chosen_judge is None and stored.settings.grading:
        kept["judge"] = stored.judge
    if model is stored.model:
        units = stored.unit_choice
        kept["units"] = units.units if options.units == MoverOptions.units else options.units
        kept["special_tokens"] = options.special_tokens or units.special_tokens
        kept["layer"] = units.layer if options.layer is None else options.layer
    engine = dataclasses.replace(options, **kept).build(sample).engine  # type: ignore[arg-type]
    is_tuned = not options.method and stored.settings.name in ("tuned", "claim")
    needs = {
        "--fit": stored.fit and not options.fit,
        "--method": is_tuned and not isinstance(kept["method"], str),
    }
    same_vectors = engine.model.has_fingerprint(stored.model.fingerprint) and (
        (engine.unit_choice, engine.lang) == (stored.unit_choice, stored.lang)
    )
    for flag, is_needed in needs.items():
        if is_needed and not same_vectors:
            raise PhrasemoverError(
                f"the index's {flag} was made for other vectors: give {flag} again, "
                "or choose a new folder"
            )
    return dataclasses.replace(engine, fit=stored.fit) if needs["--fit"] else engine
