"""Read the model-written, model-labelled statements in scripts/statements.

    python scripts/written_statements.py FILE...     counts the statements, or names a bad line

A file is blocks with empty lines between them. In a block, the lines that begin with ">" are a
made-up source in Markdown. Or a line such as "@ chabsa/e00008_ann.json" names one in the public
data. Each other line is a statement that the source supports. Braces hold wordings:

    Acme {agreed to buy|+struck a deal for|?bought} the mill for {$5 million|!$6 million}.

The first is the statement's own. With one after "+" it is still supported, with one after "?" it
is not found, and with one after "!" it is contradicted.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("statements")
_VERDICTS = {"+": "supported", "?": "not found", "!": "contradicted"}


class Written(NamedTuple):
    text: str
    source: str
    """Its text, or the line that names it."""
    verdict: str
    wrong: tuple[tuple[int, int], ...]
    """The spans of the text that the source does not support."""


def read(path: Path) -> Iterator[Written]:
    chance = random.Random(0)
    for block in path.read_text("utf-8").strip().split("\n\n"):
        lines = block.strip().splitlines()
        source = "\n".join(line[2:] for line in lines if line.startswith(">"))
        source = source or "".join(line for line in lines if line.startswith("@"))
        for line in (line for line in lines if not line.startswith((">", "@"))):
            if not source:
                raise ValueError(f"{path}: this statement has no source: {line}")
            yield from dict.fromkeys(_variants(line, source, chance))


def _variants(line: str, source: str, chance: random.Random) -> Iterator[Written]:
    """A statement for each wording. The other braces take any wording that is supported."""
    parts = re.split(r"\{([^{}]*)\}", line)
    choices = [part.split("|") for part in parts[1::2]]
    is_unmarked = any(other[:1] not in _VERDICTS for _, *others in choices for other in others)
    if is_unmarked or re.search("[{|}]", "".join(parts[::2])):
        raise ValueError(f"braces must pair, and later wordings begin with +, ? or !: {line}")
    true = [[own, *(w[1:] for w in others if w[0] == "+")] for own, *others in choices]
    parts[1::2] = [wordings[0] for wordings in true]
    yield Written("".join(parts), source, "supported", ())
    for place, (_, *others) in enumerate(choices):
        for other in others:
            parts[1::2] = map(chance.choice, true)
            parts[2 * place + 1] = other[1:]
            start = len("".join(parts[: 2 * place + 1]))
            wrong = () if other[0] == "+" else ((start, start + len(other) - 1),)
            yield Written("".join(parts), source, _VERDICTS[other[0]], wrong)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        found = list(read(Path(name)))
        sources = len({statement.source for statement in found})
        print(name, sources, "sources", dict(Counter(statement.verdict for statement in found)))
