"""Whatever a caller gives as sources, and the passages of them that bear on a statement."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from heapq import nlargest
from itertools import groupby
from math import log
from pathlib import Path
from typing import Any, NamedTuple, Protocol, runtime_checkable

from phrasemover.checking import coverage
from phrasemover.checking.coverage import Encoded, Query, Words, passage_keys, rarity
from phrasemover.checking.figures import figures
from phrasemover.checking.holding import holders
from phrasemover.checking.passages import document_passages
from phrasemover.errors import PhrasemoverError, warn
from phrasemover.mover import Mover
from phrasemover.readers import Document, read_document, text_document
from phrasemover.readers.corpus import folder_files
from phrasemover.readers.edinet import filing_files
from phrasemover.results.check import Passage
from phrasemover.scoring.engine import Engine
from phrasemover.text.language import detect_language, is_japanese
from phrasemover.text.tokens import tokenize

_READ_WHOLE = 75
"""Up to this many passages, every one is encoded. Beyond, exact terms make a shortlist."""
_SHORTLIST = 60
_SHORT = 15
"""Of a source with no more passages than this, the evidence holds nearly all that matters."""
_FEW_TERMS = 0.3
"""If no passage has this share of a statement's terms, they are no guide, and all are encoded."""
_NEAREST = 200
"""Then so many are added to the shortlist by their vectors alone."""
_LONGEST_PATH = 255


@runtime_checkable
class Searchable(Protocol):
    """What `check` needs of an Index."""

    @property
    def mover(self) -> Mover: ...

    def passages_for(self, text: str, k: int) -> list[Passage]: ...


class Candidates(NamedTuple):
    passages: list[Passage]
    encoded: Encoded
    weights: Mapping[str, float] | None
    """The rarity of the statement's keys in the whole of the sources, where it is known."""

    @property
    def breadth(self) -> float:
        """From 0 for sources of a few passages to 1 for those that need a shortlist."""
        share = log(max(len(self.passages) / _SHORT, 1)) / log(_READ_WHOLE / _SHORT)
        return 1.0 if self.weights else min(share, 1.0)


class Sources:
    """Documents and indexes. Each passage is encoded at most once, when it is first needed.

    The file that is `checked` is left out of folders, so that it cannot support itself.
    """

    def __init__(self, given: Any, encoding: str | None = None, checked: object = None) -> None:
        self._checked = isinstance(checked, os.PathLike) and Path(checked).expanduser().resolve()
        self.indexes: list[Searchable] = []
        self.passages: list[Passage] = []
        self.warnings: list[str] = []
        is_many = isinstance(given, Iterable) and not isinstance(given, str | Searchable)
        items = list(given) if is_many else [given]
        names = Counter(Path(item).name for item in items if isinstance(item, os.PathLike))
        for position, item in enumerate(items):
            if isinstance(item, Searchable):
                self.indexes.append(item)
            elif isinstance(item, os.PathLike):
                path = Path(item).expanduser()
                name = path.name if names[path.name] == 1 else path.as_posix()
                for file, document in self._files(path, name, encoding):
                    self._add(document, file)
            else:
                document = as_document(item, "a source")
                self._add(document, document.name if item is document else position)
        if not self.passages and not self.indexes:
            raise PhrasemoverError("the sources hold no text")
        self._encoded: dict[tuple[Engine, str], Words] = {}
        self._postings: dict[str, list[int]] = defaultdict(list)

    def _files(self, path: Path, name: str, encoding: str | None) -> Iterator[tuple[str, Document]]:
        if is_index(path):
            raise PhrasemoverError(f"{path} is an index: open it with Index.load")
        if not path.is_dir() or filing_files(path):
            yield name, read_document(path, encoding)
            return
        for file in folder_files(path):
            if file.resolve() == self._checked:
                continue
            try:
                yield file.relative_to(path).as_posix(), read_document(file, encoding)
            except PhrasemoverError as error:
                warn(f"left out: {error}")
                self.warnings.append(f"{file.relative_to(path)}: left out, as it cannot be read")

    def _add(self, document: Document, file: str | int) -> None:
        self.passages += document_passages(document, file)
        self.warnings += [f"{file}: {warning}" for warning in document.warnings]

    @cached_property
    def language(self) -> str:
        """Japanese if any document is, since its models read English too."""
        by_file = groupby(self.passages, lambda passage: passage.file)
        found = [detect_language([passage.text for passage in group]) for _, group in by_file]
        return "ja" if "ja" in found + [i.mover.engine.lang for i in self.indexes] else "en"

    def mover_for(self, lang: str) -> Mover:
        """The first index's Mover if that reads the language, and else the default one."""
        movers = (index.mover for index in self.indexes)
        return next((m for m in movers if lang in ("en", m.engine.lang)), None) or _default_mover()

    def candidates(self, query: Query) -> Candidates:
        """The passages that could be evidence for a statement, encoded."""
        passages, weights = self.passages, None
        if len(passages) > _READ_WHOLE:
            passages, weights = self._shortlist(query)
        for index in self.indexes:
            passages = passages + index.passages_for(query.text, _SHORTLIST)
        passages = _of_named_companies(query, passages)
        if not passages:
            raise PhrasemoverError("the sources hold no text")
        return Candidates(passages, self._encode(query.engine, passages), weights)

    def _encode(self, engine: Engine, passages: Sequence[Passage]) -> Encoded:
        known = self._encoded
        new = list(dict.fromkeys(p.text for p in passages if (engine, p.text) not in known))
        known.update(zip([(engine, t) for t in new], coverage.encode(engine, new), strict=True))
        return coverage.joined([known[engine, passage.text] for passage in passages])

    def _shortlist(self, query: Query) -> tuple[list[Passage], dict[str, float]]:
        """The passages with the most of the statement's terms and figures, or the nearest words."""
        passages, postings = self.passages, self._postings
        for position, passage in enumerate(() if postings else passages):
            for key in passage_keys(query.engine.lexicon, passage.text):
                postings[key].append(position)
            for figure in figures(passage.text):
                postings[f"#{_magnitude(figure.value)}"].append(position)
        weights = {key: rarity(len(passages), len(postings[key])) for key in query.keys}
        content = {token.key for token in query.tokens if token.kind != "function"}
        terms = query.keys - ({token.key for token in query.tokens} - content)
        scores: Counter[int] = Counter()
        for key in terms:
            scores.update(dict.fromkeys(postings[key], weights[key]))
        for claimed in figures(query.text):
            near = (_magnitude(claimed.value * factor) for factor in (0.75, 1, 1.25))
            alike = {position for magnitude in near for position in postings[f"#{magnitude}"]}
            holding = [n for n in alike if any(holders(claimed, query.text, passages[n].text))]
            weights[claimed.token.key] = rarity(len(passages), len(holding))
            rounded = set(holding).difference(postings[claimed.token.key])
            scores.update(dict.fromkeys(rounded, weights[claimed.token.key]))
        best = nlargest(min(_SHORTLIST, len(passages) // 3), sorted(scores), key=scores.__getitem__)
        is_foreign = (
            is_japanese(query.text) != is_japanese(passages[best[0]].text) if best else True
        )
        if is_foreign or scores[best[0]] < _FEW_TERMS * sum(weights[key] for key in content):
            covered = query.masses @ query.nearness(self._encode(query.engine, passages))
            best += nlargest(_NEAREST, range(len(passages)), key=covered.__getitem__)
        kept = set(best) | {position + step for position in best[:5] for step in (-1, 1)}
        leads = {passages[position].lead for position in best}
        return [p for n, p in enumerate(passages) if n in kept or p.text in leads], weights


def is_index(path: Path) -> bool:
    """Whether the folder is a saved Index, whose files are no documents."""
    try:
        with (path / "index.json").open("rb") as manifest:
            return b"phrasemover index" in manifest.read(100)
    except OSError:
        return False


@cache
def _default_mover() -> Mover:
    return Mover(precision="int8")


def _magnitude(value: float) -> str:
    """The power of ten, by which figures that may round to each other are found."""
    return f"{value:e}".partition("e")[2]


def _of_named_companies(query: Query, passages: list[Passage]) -> list[Passage]:
    """One company's "we" is no evidence about another that the statement names."""
    names = {p.company: _short_name(p.company) for p in passages if p.company}
    named = {name for name in names.values() if name in query.keys}
    return [
        passage
        for passage in passages
        if not (named and passage.company)
        or names[passage.company] in named
        or named & passage_keys(None, passage.text)
    ]


def _short_name(company: str) -> str:
    keys: Sequence[str] = [token.key for token in tokenize(company) if token.kind == "content"]
    return next((key for key in keys if key not in ("株式会社", "株式", "会社")), company)


def as_document(given: Any, role: str) -> Document:
    """A str is the text itself."""
    if isinstance(given, Document):
        return given
    if isinstance(given, os.PathLike):
        return read_document(Path(given).expanduser())
    if not isinstance(given, str):
        raise PhrasemoverError(f"{role} is a str or a Path, not {type(given).__name__}")
    if 0 < len(given) <= _LONGEST_PATH and os.path.exists(given):  # noqa: PTH110 - never raises
        warn(f"{given!r} is read as a text: to read the file of that name, pass a pathlib.Path")
    return text_document(given)
