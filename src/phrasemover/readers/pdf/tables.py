"""Where the tables without rules begin and end, and which lines above them are headings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, starmap

from phrasemover.readers.labels import find_label
from phrasemover.readers.pdf.characters import Box
from phrasemover.readers.pdf.lines import Run
from phrasemover.readers.printed_tables import AMOUNT
from phrasemover.text.characters import width
from phrasemover.text.sentence_ends import ENDED

Row = list[list[Run]]
"""The lines of each cell. A line of prose is a row with one cell."""

_LONGEST_LABEL = 100
_MOST_LABEL_ROWS = 5
_NO_HEADING = re.compile(r"^[(（]単位|現在$|[.。]$")
"""A table's unit or date, which Japanese reports set above its last column; or a sentence."""


def has_amounts(row: Row) -> bool:
    return any(AMOUNT.fullmatch(cell[0].text) for cell in row[1:])


def _gap(above: Row, below: Row) -> float:
    """From one row's last line to the next one's first, in font sizes."""
    top = min((cell[0] for cell in below), key=lambda run: run.baseline)
    return (top.baseline - max(cell[-1].baseline for cell in above)) / top.style.size


def stretches(rows: list[Row]) -> Iterator[tuple[bool, list[Row]]]:
    """The rows in stretches of prose and of one table each, with whether they are a table."""
    tabular = [len(row) > 1 for row in rows]
    full = [position for position, row in enumerate(rows) if len(row) > 1]
    for above, below in pairwise(full):
        if _are_labels(rows[above : below + 1]):
            tabular[above:below] = [True] * (below - above)
    middle = _middle([run for row in rows for cell in row for run in cell])
    for position in reversed(range(len(rows) - 1)):
        if not tabular[position] and tabular[position + 1]:
            tabular[position] = _heads_columns(rows[position], rows[position + 1 :][:8], middle)
    start, amounts = 0, False
    for end, row in enumerate(rows):
        restarts = amounts and _starts_table(rows[end - 1], rows[end : end + 2])
        if end and (tabular[end] != tabular[start] or restarts):
            yield tabular[start], rows[start:end]
            start, amounts = end, False
        amounts |= has_amounts(row)
    yield tabular[start], rows[start:]


def _middle(runs: list[Run]) -> float:
    return (min(run.left for run in runs) + max(run.right for run in runs)) / 2


def _starts_table(above: Row, rows: list[Row]) -> bool:
    """Whether headings stand apart from the figures above them, with no label at their left."""
    first = next((row for row in rows if len(row) > 1), None)
    if first is None or has_amounts(first) or len(above) < 2 or _gap(above, rows[0]) < 2.4:
        return False
    return rows[0][0][0].left > above[0][-1].right


def _are_labels(rows: list[Row]) -> bool:
    """Whether the lines between two rows of cells are labels such as "Assets:" in one table."""
    goes_on, last = has_amounts(rows[-1]), rows[-1][-1][0]
    lined_up = goes_on and abs(last.right - rows[0][-1][0].right) < last.style.size
    widest = max(starmap(_gap, pairwise(rows)))
    if len(rows) > _MOST_LABEL_ROWS + 2 or widest > (5.5 if lined_up else 3.6):
        return False
    figures_left = min(run.left for run in rows[-1][-1])
    for row in rows[1:-1]:
        run = row[0][0]
        indented = run.left + 4 * run.style.size
        if find_label(run.text) and (run.style.bold or not goes_on or widest > 2.2):
            return False
        if ENDED.search(run.text) or (
            width(run.text) >= _LONGEST_LABEL and run.right > figures_left
        ):
            return False
        titled = run.style.bold and not run.text.endswith(":")
        if not goes_on and (titled or len(rows) > 4 or rows[-1][0][0].left > indented):
            return False
    return True


def _heads_columns(row: Row, below: list[Row], middle: float) -> bool:
    """Whether a line above a table is a heading over its figures, and not its centred title."""
    run = row[0][0]
    body = next((other for other in below if has_amounts(other)), None)
    if body is None or _gap(row, below[0]) > 2.6 or _NO_HEADING.search(run.text):
        return False
    centred = abs((run.left + run.right) / 2 - middle) < run.style.size
    return not centred and run.left > max(body[0][0].right, body[1][0].left - 6 * run.style.size)


def with_headings(rows: list[Row], rules: Sequence[Box]) -> tuple[list[Row], dict[Run, Box]]:
    """The rows, and the rule under each heading that has one to itself, which shows its span.

    Headings that were drawn line by line are gathered above their rules.
    """
    top = next((position for position, row in enumerate(rows) if has_amounts(row)), 0)
    while top and len(rows[top - 1]) == 1 and rows[top - 1][0][0].left < rows[top][0][0].right:
        top -= 1  # the label of a group of rows
    runs = [run for row in rows[:top] for cell in row for run in cell]
    ruled: dict[Run, Box] = {}
    for rule in rules if runs else ():
        if rule.left < rows[top][0][0].right or rule.width < rule.height:
            continue
        above = [run for run in runs if _overlap(run, rule) and _is_close_above(run, rule)]
        if above and all(_overlap(above[0], other) for other in above):
            lowest = max(above, key=lambda run: run.baseline)
            left, _, right, _ = ruled.get(lowest, rule)
            ruled[lowest] = rule._replace(left=min(left, rule.left), right=max(right, rule.right))
    if len(ruled) < 2 or all(_gap(*pair) > 0.7 for pair in pairwise(rows[:top])):
        return rows, ruled
    cells: dict[Run, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.baseline):
        under = [
            last for last, rule in ruled.items() if rule.top > run.baseline and _overlap(run, rule)
        ]
        nearest = min(under, key=lambda last: last.baseline, default=run)
        beside = [last for last in under if not _overlap(ruled[last], ruled[nearest])]
        cells[run if beside else nearest].append(run)
    levels: dict[Run, int] = {}
    for last in sorted(cells, key=lambda last: -last.baseline):
        covered = (levels[other] for other in levels if _overlap(ruled.get(last, last), other))
        levels[last] = 1 + max(covered, default=0)
    ordered = sorted(cells, key=lambda last: (-levels[last], last.left))
    headings = [[cells[last] for last in level] for _, level in groupby(ordered, levels.get)]
    return headings + rows[top:], ruled


def _overlap(first: Run | Box, second: Run | Box) -> bool:
    return first.left < second.right and second.left < first.right


def _is_close_above(run: Run, rule: Box) -> bool:
    return 0 < rule.top - run.baseline < 1.25 * run.style.size
