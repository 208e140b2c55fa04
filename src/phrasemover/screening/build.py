"""The `screen` function."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from phrasemover.corpus.cluster import open_workers
from phrasemover.diffing.comparer import (
    JudgeChoice,
    Progress,
    diff,
    document_language,
    pairing_mover,
)
from phrasemover.diffing.interests import Interests
from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.io import write_text
from phrasemover.mover import Mover
from phrasemover.readers import Document, read_document
from phrasemover.readers.corpus import folder_files
from phrasemover.render.excerpts import clipped
from phrasemover.render.pages.templating import render
from phrasemover.render.summaries import headline
from phrasemover.results.diff import Diff
from phrasemover.results.screen import LEADING_FINDINGS, SCREEN_COLUMNS, Screen, ScreenedPair
from phrasemover.scoring.engine import Engine
from phrasemover.screening.pairing import Filing, Pair, pair_filings
from phrasemover.screening.store import STATE, Store, digest, open_store
from phrasemover.search.metadata import Metadata
from phrasemover.search.sources import Original
from phrasemover.tables import table_writer

_LONGEST_REASON = 240


def screen(
    folder: str | os.PathLike[str],
    mover: Mover | None = None,
    *,
    into: str | os.PathLike[str] | None = None,
    metadata: Any = None,
    latest: bool = False,
    judge: JudgeChoice = None,
    section: str | None = None,
    watch: Iterable[str] | str = (),
    ignore: Iterable[str] | str = (),
    encoding: str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Screen:
    """Compare each filing in a folder with its company's previous one, and rank the pairs.

    into: a folder for index.html, screen.csv and the page of each diff. A later call with the same
        folder does only the work that is new, so it resumes a run that was killed.
    metadata: a table's path, a DataFrame or a dict of dicts that gives files a company, a period
        or a form. It serves where a file does not state them.
    latest: whether to compare only each company's newest filing.
    mover, judge, section, watch, ignore: as for `diff`.
    scheduler: the address of a Dask scheduler, whose workers then make the diffs.
    progress: is called with the stage ("reading" or "comparing"), how many of its items are done
        and how many there are.
    """
    root = Path(folder).expanduser()
    if not root.is_dir():
        raise PhrasemoverError(f"{root} is not a folder: give a folder of filings")
    mover = pairing_mover(mover)
    table = Metadata.given(metadata)
    interests = Interests(watch, ignore)
    options = {"section": section, "watch": interests.watch, "ignore": interests.ignore}
    with open_store(None if into is None else Path(into).expanduser()) as store:
        run = _Run(root, store, encoding, progress or (lambda stage, done, total: None))
        filings = run.identify(table)
        rows = {
            f.name: table.row(f.name, Original(f.name, run.paths[f.name])) for f in filings if table
        }
        pairs, unpaired = pair_filings(filings, rows)
        if latest:
            pairs = list({new.company: (old, new) for old, new in pairs}.values())
        run.left_out |= unpaired
        for name in table.unused() if table else ():
            run.left_out.setdefault(name, "the metadata names it, but it is not in the folder")
        found: list[ScreenedPair | None] = []
        run.progress("comparing", 0, len(pairs))
        for lang, group in groupby(sorted(pairs, key=_language), _language):
            engine = mover.engines.for_language(lang)
            engine = engine if judge is None else engine.with_judge(judge)
            with _without_warnings():
                for row in run.compare(list(group), engine, options, scheduler):
                    found.append(row)
                    run.progress("comparing", len(found), len(pairs))
        screened = list(filter(None, found))
        # Of two with no news, an update did not even restate its text.
        screened.sort(key=lambda pair: (-pair.score, pair.is_update, pair.company, pair.new))
        result = Screen(screened, dict(sorted(run.left_out.items())), section)
        if store.folder:
            with table_writer(store.folder / "screen.csv", SCREEN_COLUMNS) as written:
                for cells in result.to_rows():
                    written.write(list(cells.values()))
            lang = "ja" if {pair.lang for pair in screened} == {"ja"} else "en"
            values = {"screen": result, "title": root.resolve().name, "lang": lang}
            write_text(store.folder / "index.html", render("screen.html", values))
    return result


@dataclass
class _Run:
    """Holds a few facts of each file and pair, and only the documents that are being compared."""

    root: Path
    store: Store
    encoding: str | None
    progress: Progress
    paths: dict[str, Path] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)

    def identify(self, table: Metadata | None) -> list[Filing]:
        for path in folder_files(self.root):
            name = os.fsencode(path.relative_to(self.root).as_posix()).decode(
                errors="backslashreplace"
            )
            is_ours = (path.parent / STATE).is_dir()
            if not is_ours and not (table and table.is_file(Original(name, path))):
                self.paths[name] = path
        filings = []
        for done, name in enumerate(self.paths):
            self.progress("reading", done, len(self.paths))
            try:
                filings.append(self._filing(name))
            except Exception as error:  # Whatever one file does to a reader, the others are read.
                self.left_out[name] = self._reason(error)
        self.progress("reading", len(self.paths), len(self.paths))
        return filings

    def _filing(self, name: str) -> Filing:
        content = _content_digest(self.paths[name])
        stated = self.store.recall(f"/{name}", (content, self.encoding))
        if stated is None:
            document = self._read(name)
            if not document.blocks:
                raise PhrasemoverError("it has no text")
            period = document.period and document.period.isoformat()
            stated = [document_language([document]), document.company, document.form, period]
            self.store.remember(f"/{name}", (content, self.encoding), stated)
        return Filing(name, content, *stated)

    def _read(self, name: str) -> Document:
        with _without_warnings():
            return read_document(self.paths[name], self.encoding)

    def _reason(self, error: Exception | str) -> str:
        """The results are passed on to others, so they do not say where the folder is."""
        text = str(error).replace(f"{self.root}{os.sep}", "") or type(error).__name__
        return clipped(text, _LONGEST_REASON)

    def compare(
        self, pairs: list[Pair], engine: Engine, options: dict[str, Any], scheduler: str | None
    ) -> Iterator[ScreenedPair | None]:
        """A row for each pair, or None if it is left out."""
        # A worker knows its engines by their signatures, which need not name the judge.
        options = options | {"judge": engine.judge}
        settings = engine.signature, options, self.encoding
        waiting = []
        for pair in pairs:
            stored = self.store.recall(_page_name(pair), (pair, settings))
            # A diff goes on without a judge that cannot be loaded, but the next run tries again.
            if stored and stored["judged"] == engine.has_judge and self.store.has(stored["page"]):
                yield ScreenedPair(**stored)
            else:
                waiting.append(pair)
        if not waiting:
            return
        with open_workers(engine, scheduler) as workers:
            read = lru_cache(2)(self._read)  # One pair's new filing is often the next one's old.
            jobs = ((_job(pair, read, options),) for pair in waiting)
            for pair, (row, text) in zip(waiting, workers.map(_screen_pair, jobs), strict=True):
                if row:
                    self.store.remember(row.page, (pair, settings), asdict(row), text)
                else:
                    self.left_out[pair[1].name] = self._reason(f"against {pair[0].name}: {text}")
                yield row


def _without_warnings() -> AbstractContextManager[None]:
    """Each pair carries its own, since those of a whole folder would flood the terminal."""
    return warnings.catch_warnings(action="ignore", category=PhrasemoverWarning)


def _content_digest(path: Path) -> str:
    """Of a file, or of the folder that holds an unpacked filing."""
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    return digest([Original(None, file).digest() for file in files])


def _language(pair: Pair) -> str:
    return "ja" if "ja" in (pair[0].lang, pair[1].lang) else "en"


def _page_name(pair: Pair) -> str:
    old, new = pair
    words = re.findall(r"[^\W_]+", f"{(new.company or '')[:40]} {new.period}".lower())
    return f"{'-'.join(words)}-{digest(old.name, new.name)[:8]}.html"


@dataclass
class _Job:
    pair: Pair
    documents: tuple[Document, Document] | str
    """Or why they cannot be read."""
    options: dict[str, Any]


def _job(pair: Pair, read: Callable[[str], Document], options: dict[str, Any]) -> _Job:
    try:
        return _Job(pair, (read(pair[0].name), read(pair[1].name)), options)
    except Exception as error:  # A file has changed since it was first read.
        return _Job(pair, str(error), options)


def _screen_pair(engine: Engine, job: _Job) -> tuple[ScreenedPair | None, str]:
    """A pair's row and its page, or None and the reason."""
    if isinstance(job.documents, str):
        return None, job.documents
    try:
        result = diff(*job.documents, Mover.wrapping(engine), **job.options)
        _check_both_sides(result, job.options["section"])
        return _row(job.pair, result), result.to_html(*(filing.name for filing in job.pair))
    except Exception as error:  # Whatever goes wrong with one pair, the others are compared.
        return None, str(error) or type(error).__name__


def _check_both_sides(result: Diff, section: str | None) -> None:
    """A section that was not found in one filing would rank first, as all new or all gone."""
    in_old = any(change.old_place for change in result.in_order)
    in_new = result.update or any(change.new_place for change in result.in_order)
    if section and not (in_old and in_new):
        raise PhrasemoverError(f"the {'new' if in_old else 'old'} one has no section {section!r}")


def _row(pair: Pair, result: Diff) -> ScreenedPair:
    old, new = pair
    risks = [risk.kind for risk in result.risk_factors]
    return ScreenedPair(
        company=str(new.company),
        score=result.score,
        old=old.name,
        new=new.name,
        old_period=str(old.period),
        new_period=str(new.period),
        old_form=old.form,
        new_form=new.form,
        distance=result.distance,
        items=len(result.items),
        new_risks=risks.count("added"),
        gone_risks=risks.count("removed"),
        is_update=bool(result.update),
        judged=result.judged,
        page=_page_name(pair),
        findings=[headline(item, result.lang) for item in result.items[:LEADING_FINDINGS]],
        warnings=list(result.warnings),
        lang=result.lang,
        signature=result.signature,
    )
