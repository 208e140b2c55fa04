"""The options that commands share.

A command takes a whole group of flags by annotating one keyword-only parameter with the group:

    def score(pairs: PairsArgument, *, settings: MoverOptions, reading: ReadOptions) -> None:
        mover = settings.build(sample_of_texts)

A parameter of the command's own replaces the group's flag of the same name.
"""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

from typer import Argument, Option

from phrasemover.cli.console import notice
from phrasemover.cli.outputs import output_flag
from phrasemover.errors import PhrasemoverError
from phrasemover.tables import ReadOptions, read_pairs

if TYPE_CHECKING:
    from phrasemover.mover import Mover


def _flag(name: str, metavar: str, description: str, minimum: int | None = None) -> Any:
    return Option(name, metavar=metavar, help=description, min=minimum)


PairsArgument = Annotated[
    str, Argument(metavar="PAIRS", help="A table with two texts a row, or - for standard input.")
]
CORPUS = Argument(
    metavar="CORPUS", help="Lines of text, a table, a folder, or - for standard input."
)
CorpusArgument = Annotated[str, CORPUS]
TableOutput = Annotated[
    Path | None,
    output_flag(
        "A .csv, .tsv, .jsonl, .json, .xlsx or .parquet file; else CSV on standard output."
    ),
]
Scheduler = Annotated[
    str | None, _flag("--scheduler", "ADDRESS", "Run on a Dask cluster; needs the dask extra.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]

Model = Annotated[
    str | None,
    _flag("--model", "MODEL", "A hub name, model folder, vector file or spaCy package."),
]
Method = Annotated[str | None, _flag("--method", "METHOD", "A method's name, or a file from tune.")]
Lexicons = Annotated[
    list[str] | None,
    _flag("--lexicon", "LEXICON", "A file of phrases, or a built-in name. May be repeated."),
]
NoLexicon = Annotated[bool, Option("--no-lexicon", help="Leave out the built-in phrases of claim.")]
Lang = Annotated[str, _flag("--lang", "auto|en|ja", "The language of the texts.")]
Threads = Annotated[int | None, _flag("--threads", "N", "How many cores; all by default.", 1)]
Units = Annotated[str, _flag("--units", "words|subwords", "What carries the mass.")]
SpecialTokens = Annotated[
    bool, Option("--special-tokens", help="Keep a transformer's start and end tokens as units.")
]
Layer = Annotated[
    int | None, _flag("--layer", "N", "The transformer layer of the vectors; the last by default.")
]
Device = Annotated[str | None, _flag("--device", "DEVICE", "Such as cuda; needs the torch extra.")]
Precision = Annotated[
    str | None, _flag("--precision", "float32|int8", "int8 is faster, and changes scores a little.")
]
Prefix = Annotated[
    str | None,
    _flag("--prefix", "TEXT", "What the model reads before each text, such as 'query: '."),
]
Judge = Annotated[
    str | None, _flag("--judge", "MODEL", "The entailment model; by default the language's own.")
]
NoJudge = Annotated[
    bool, Option("--no-judge", help="Use no entailment model: faster, and coarser.")
]
Fit = Annotated[str | None, _flag("--fit", "CORPUS", "Fit IDF and whitening on these texts first.")]

Encoding = Annotated[
    str | None, _flag("--encoding", "NAME", "Such as utf-8 or cp932; detected by default.")
]
Delimiter = Annotated[
    str | None,
    _flag("--delimiter", "CHAR", "A character, tab, or none for whole lines; detected by default."),
]
Columns = Annotated[
    str | None,
    _flag(
        "--columns",
        "A,B",
        "Names, or numbers from 1: FIRST,SECOND[,LABEL] for pairs; TEXT[,ID] for a corpus.",
    ),
]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether a row names the columns.")
]
Quotes = Annotated[
    bool | None, Option("--quotes/--no-quotes", help="Whether quotation marks enclose cells.")
]
Sheet = Annotated[
    str | None, _flag("--sheet", "NAME", "The sheet of a workbook, or the list in a JSON object.")
]


@dataclasses.dataclass(frozen=True)
class MoverOptions:
    """The flags that say how texts are scored."""

    model: Model = None
    method: Method = None
    lexicon: Lexicons = None
    no_lexicon: NoLexicon = False
    lang: Lang = "auto"
    threads: Threads = None
    units: Units = "words"
    special_tokens: SpecialTokens = False
    layer: Layer = None
    device: Device = None
    fit: Fit = None
    precision: Precision = None
    prefix: Prefix = None
    judge: Judge = None
    no_judge: NoJudge = False

    @property
    def chosen_judge(self) -> str | bool | None:
        """As `Mover` takes it."""
        if self.judge and self.no_judge:
            raise PhrasemoverError("give either --judge or --no-judge, not both")
        return False if self.no_judge else self.judge

    @property
    def inputs(self) -> list[str]:
        """Whatever may name a file, so that no output is written over it."""
        named = self.model, self.method, self.fit, self.judge, *(self.lexicon or ())
        return [name for name in named if name]

    def with_language(self, sample: Iterable[str | None]) -> "MoverOptions":
        """These options with --lang auto settled from a sample of the texts, and announced."""
        if self.lang in _LANGUAGES:
            return self
        if self.lang != "auto":
            raise PhrasemoverError(f"--lang takes auto, en or ja, not {self.lang!r}")
        from phrasemover.text.language import detect_language

        lang = detect_language(sample)
        notice(f"language: {_LANGUAGES[lang]} (detected; --lang sets it)")
        return dataclasses.replace(self, lang=lang)

    def build(self, sample: Iterable[str | None] | None = None) -> "Mover":
        """With no sample to settle --lang auto by, the Mover chooses for each pair."""
        by_pair = sample is None and self.lang == "auto"
        lang = "auto" if by_pair else self.with_language(sample or ()).lang
        corpus = fitting_texts(self.fit) if self.fit else None
        from phrasemover.mover import Mover

        mover = Mover(
            self.model,
            self.method,
            lang,
            [*(self.lexicon or ()), not self.no_lexicon],
            self.units,
            self.special_tokens,
            self.threads,
            layer=self.layer,
            device=self.device,
            precision=self.precision or "float32",
            prefix=self.prefix,
            judge=self.chosen_judge,
        )
        return mover if corpus is None else mover.fit(corpus)


def announce(mover: "Mover", options: MoverOptions) -> None:
    """After scoring pair by pair: the languages that were detected, and the signature."""
    if options.lang == "auto" and mover.engines.used:
        names = " and ".join(_LANGUAGES[lang] for lang in sorted(mover.engines.used))
        notice(f"language: {names} (detected; --lang sets it)")
    notice(f"signature: {mover.signature}")


def fitting_texts(path: str) -> list[str]:
    """The texts of a corpus, or both sides of a table of pairs."""
    from phrasemover.readers import read_corpus

    try:
        return [record.text for record in read_corpus(path)]
    except PhrasemoverError as as_corpus:
        try:
            rows = [row for row in read_pairs(path) if row.fault is None]
        except PhrasemoverError:
            raise as_corpus from None
    return [text for row in rows for text in (row.first, row.second)]


_LANGUAGES = {"en": "English", "ja": "Japanese"}
_GROUPS: dict[Any, dict[str, Any]] = {
    MoverOptions: get_type_hints(MoverOptions, include_extras=True),
    ReadOptions: {
        "columns": Columns,
        "encoding": Encoding,
        "delimiter": Delimiter,
        "header": Header,
        "quotes": Quotes,
        "sheet": Sheet,
    },
}


def expand_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it: with one parameter for each flag of its groups."""
    parameters = inspect.signature(command, eval_str=True).parameters
    groups = {
        name: group
        for name, parameter in parameters.items()
        for group in _GROUPS
        if parameter.annotation is group
    }
    own = {name: parameter for name, parameter in parameters.items() if name not in groups}
    flags = {
        name: inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=getattr(group, name), annotation=option
        )
        for group in groups.values()
        for name, option in _GROUPS[group].items()
        if name not in own
    }

    @functools.wraps(command)
    def expanded(**given: Any) -> None:
        filled = {
            name: group(**{flag: given[flag] for flag in _GROUPS[group] if flag in flags})
            for name, group in groups.items()
        }
        command(**{name: given[name] for name in own}, **filled)

    listed = [*own.values(), *flags.values()]
    expanded.__signature__ = inspect.Signature(listed)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in listed}
    return expanded
