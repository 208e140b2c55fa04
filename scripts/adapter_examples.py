"""The examples that the judges' adapters are trained on: statements with their evidence.

The evidence is chosen and written out as `check` does it, so a judge learns on what it will read.
"""

import json
import random
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import lost_limits
import written_statements
from comparison_examples import SLOT, is_held_out

from phrasemover.checking.coverage import COVERED, Query
from phrasemover.checking.premise import premises
from phrasemover.checking.sources import Sources
from phrasemover.checking.support import Support
from phrasemover.checking.verdicts import gathered
from phrasemover.models.judge import ADAPTED_JUDGES, Spans, load_judge
from phrasemover.scoring.engine import Engine

sys.path.insert(0, str(Path(__file__).parent.parent / "benchmarks"))
from check_sets import load

UNSUPPORTED = ("not found", "contradicted")
PUBLIC_SETS = {"en": {"contracts": None, "ragtruth-sentences": 1_400}, "ja": {"jhars": 1_600}}
"""The most items that are used of each set."""
_WITHHELD, _SHORTENED = 0.1, 0.3
"""The shares of written statements that are read without their best passage, and with few."""
_NEEDED = 0.3
"""A statement cannot do without a passage that alone covers this share of it."""
_MOST_LACKING = 0.45
"""If more of a true statement than this has no match, the search has missed its evidence."""
_TRUE_KEPT, _PUBLIC_KEPT = 0.65, 0.6
"""The shares that are used of true statements, and of those on public sources, which are slow."""
_REWORDED = 0.3
"""The share of a sentence's harmless edits that are made beside the one that is taught."""
_NEIGHBOURS = 20
"""A source may stand beside one of so many that come before it in its file."""
_EDIT_VERDICTS = {
    "=": ("supported", "supported"),
    "+": ("not found", "supported"),
    "/": ("not found", "not found"),
    "~": ("contradicted", "contradicted"),
}
"""For each mark of an edit, the verdict on the new sentence given the old, and the reverse."""
_sources_of = lru_cache(maxsize=256)(Sources)


class Example(NamedTuple):
    premise: str
    statement: str
    verdicts: tuple[str, ...]
    """The right one, or the two of which a set does not say which."""
    wrong: Spans | None
    """The statement's unsupported words, if they are known."""
    lost: Spans | None = None
    """The premise's limits that the statement has lost, if they are known."""


def examples(data: Path, engine: Engine) -> Iterator[tuple[str, Example]]:
    """Each with the name of its set. Of written ones, a sample with about even labels."""
    chance = random.Random(0)
    for path in sorted(written_statements.FOLDER.glob(f"{engine.lang}-*.txt")):
        for written in written_statements.read(path):
            share = _TRUE_KEPT if written.verdict == "supported" else 1.0
            if chance.random() < share * (_PUBLIC_KEPT if written.source[0] == "@" else 1.0):
                yield from ((path.stem, found) for found in _written(data, engine, written, chance))
    for name, count in PUBLIC_SETS[engine.lang].items():
        yield from ((name, found) for found in _public(data, engine, name, count))


def edited(lang: str, chance: random.Random) -> Iterator[Example]:
    """Each edit of a written sentence, both ways, with some harmless edits beside it."""
    files = sorted(Path(__file__).with_name("edits").glob(f"adapter-{lang}-*.txt"))
    for line in (line for path in files for line in path.read_text("utf-8").splitlines()[1:]):
        slots = [] if is_held_out(line) else list(SLOT.finditer(line))
        between = SLOT.split(line)[::4]
        for slot, way in product(slots, (0, 1)):
            premise, statement, wrong = between[0], between[0], ()
            for other, following in zip(slots, between[1:], strict=True):
                side = way if other is slot else chance.randrange(2)
                is_edited = other is slot or (other[1] == "=" and chance.random() < _REWORDED)
                old, new = other[2 + side], other[2 + (side != is_edited)]
                if other is slot:
                    wrong = ((len(statement), len(statement) + len(new)),) if new else None
                premise, statement = premise + old + following, statement + new + following
            verdict = _EDIT_VERDICTS[slot[1]][way]
            yield Example(premise, statement, (verdict,), () if verdict == "supported" else wrong)


def limited(lines: list[list[str]], lang: str, chance: random.Random) -> Iterator[Example]:
    """Statements with and without a limit. The source may stand beside another, with its own."""
    for place, line in enumerate(lines):
        for found in lost_limits.omissions(line, chance):
            if (found.lang == "en") != (lang == "en"):
                continue
            other = lost_limits.source_of(lines[place - chance.randint(1, _NEIGHBOURS)])
            before, after = chance.choice(
                [("", ""), ("", ""), (f"{other} ", ""), ("", f" {other}")]
            )
            lost = tuple((start + len(before), end + len(before)) for start, end in found.lost)
            verdict, wrong = ("not found", None) if lost else ("supported", ())
            yield Example(before + found.source + after, found.statement, (verdict,), wrong, lost)


def _support(engine: Engine, text: str, source: str | Path) -> Support:
    query = Query(engine, text)
    return gathered(query, _sources_of(source).candidates(query))


@cache
def _public_source(data: Path, name: str) -> str | Path:
    """A filing, a report of chABSA, or a line of FinDVer such as "findver-dev.jsonl#4"."""
    file, _, line = name.partition("#")
    if line:
        row = json.loads((data / file).read_text("utf-8").split("\n")[int(line)])
        return "\n\n".join(part["context"] for part in row["context"])
    if file.startswith("chabsa"):
        rows = json.loads((data / file).read_bytes())["sentences"]
        return "".join(f"{row['sentence']}。\n\n" for row in rows)
    return data / file


def _premise(support: Support, positions: list[int] | range) -> str:
    query, judge = support.query, load_judge(ADAPTED_JUDGES[support.query.engine.lang])
    texts = premises(query, [support.passages[n] for n in positions])
    return next(text for text in texts if judge.can_read([(text, query.text)])[0])


def _written(
    data: Path, engine: Engine, written: written_statements.Written, chance: random.Random
) -> Iterator[Example]:
    """The statement with its evidence, and at times again without the passage that it needs."""
    is_public = written.source.startswith("@")
    source = _public_source(data, written.source[2:]) if is_public else written.source
    support = _support(engine, written.text, source)
    is_true = written.verdict == "supported"
    if is_public and (support.missing_figures or (is_true and support.lacking > _MOST_LACKING)):
        return  # the search has missed the evidence, or no judge would be asked
    positions = everything = list(range(len(support.passages)))
    is_covered = support.matches >= COVERED
    if support.lang != "across" and chance.random() < _SHORTENED * (1 + is_public):
        needed = is_covered.any(axis=1)
        sizes = (n for n in everything if (is_covered[:, : n + 1].any(axis=1) == needed).all())
        positions = everything[: next(sizes) + 1]
    yield Example(_premise(support, positions), written.text, (written.verdict,), written.wrong)
    lost = is_covered[:, 0] & ~is_covered[:, 1:].any(axis=1)
    is_needed = support.query.masses @ lost >= _NEEDED and len(everything) > 1
    is_needed &= all(passage.lead != support.passages[0].text for passage in support.passages)
    is_needed &= not is_public  # a long source may hold the evidence twice
    if is_needed and support.lang != "across" and chance.random() < _WITHHELD:
        verdicts = ("not found",) if len(support.telling()) == 1 else UNSUPPORTED
        yield Example(_premise(support, everything[1:]), written.text, verdicts, None)


def _public(data: Path, engine: Engine, name: str, count: int | None) -> Iterator[Example]:
    for item in sorted(load(data, name, "train", count), key=lambda item: str(item.source)):
        support = _support(engine, item.text, item.source)
        verdicts = UNSUPPORTED if item.contradicted is None else (UNSUPPORTED[item.contradicted],)
        spans = tuple(
            (n, n + len(words)) for words in item.wrong if (n := item.text.find(words)) >= 0
        )
        yield Example(
            _premise(support, range(len(support.passages))),
            item.text,
            ("supported",) if item.faithful else verdicts,
            () if item.faithful else spans or None,
        )
