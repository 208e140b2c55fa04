"""Find the close pairs between two shards, solving as few transport problems as possible.

Lower bounds of rising cost rule pairs out, so no pair within the threshold is lost:

1. The distance between the texts' sketches (see `_sketches`), projected to a few dimensions. One
   matrix product gives this for all the pairs.
2. The distance between the whole sketches.
3. Relaxed transport, in which every word moves to its nearest word, plus the terms that need no
   plan. It starts with the commonest words, and takes in more while that saves work.
4. The exact solver, which stops once its own lower bound passes the threshold.
"""

import math
import threading
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phrasemover.methods.settings import Settings, transport_share
from phrasemover.scoring.distances import reading_distances, sum_of_terms
from phrasemover.scoring.engine import Engine
from phrasemover.scoring.measure import Batch
from phrasemover.scoring.problem import ground
from phrasemover.transport.clouds import Floats, Integers, Vectors
from phrasemover.transport.pair_bounds import Floors, cost_floors, relaxed_pairs, rounding
from phrasemover.transport.terms import centres_of_mass, cosine_pairs

_DIMENSIONS = 64
_BLOCK_ROWS = 256
_FIRST_WIDTH = 256
_FLOOR_CELLS = 2**26
_SLACK = 1e-6
"""Covers the solver's own rounding, and that of the sums of bounds."""


@dataclass(frozen=True, eq=False)
class Sketches:
    batch: Batch
    vectors: Vectors
    """One vector for each reading. See `_sketches` for the bound that they give."""
    axes: Vectors
    """Orthonormal columns, along which the sketches differ most."""


def sketch(settings: Settings, batch: Batch) -> Sketches:
    sketches = _sketches(settings, batch)
    spread = sketches - sketches.sum(axis=0) / max(len(sketches), 1)
    axes = np.linalg.eigh((spread.T @ spread).astype(np.float64))[1][:, -_DIMENSIONS:]
    return Sketches(batch, sketches, np.ascontiguousarray(axes, np.float32))


def _sketches(settings: Settings, batch: Batch) -> Vectors:
    """One vector for each reading: its scaled centre of mass, and its sentence vector if any.

    By Jensen's inequality, transport costs at least what moving one centre to the other does.
    The cosine cost is half a squared distance, as is the sentence term, so the two add up.
    """
    share = transport_share(settings) * min(settings.same_word, 1.0)
    if not settings.cosine:
        return (share * centres_of_mass(batch.clouds)).astype(np.float32)
    parts: list[NDArray[Any]] = [math.sqrt(settings.sentence / 2) * batch.sentence_vectors]
    if share or not settings.sentence:
        parts.append(math.sqrt(share / 2) * centres_of_mass(batch.clouds))
    return np.concatenate(parts, axis=1, dtype=np.float32)


def _where(kept: NDArray[np.bool_], *arrays: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    places = np.flatnonzero(kept)
    return tuple(array[places] for array in arrays)


class TileBounds:
    """The bounds between two shards. `a` and `b` are paired readings of each, sorted by `a`."""

    def __init__(self, engine: Engine, left: Sketches, right: Sketches, threshold: float) -> None:
        self.settings = engine.settings
        self.blocks = math.ceil(len(left.vectors) / _BLOCK_ROWS)
        self.block_threads = max(engine.threads // self.blocks, 1)
        """How many threads each block of rows may use while all the blocks are worked on."""
        self.left, self.right, self.threshold = left, right, threshold
        self.share = transport_share(self.settings)
        error = rounding(max(left.vectors.shape[1], left.batch.clouds.table.shape[1]))
        self.limit = threshold * (1 + error) + _SLACK * self.share
        longest = max(math.sqrt(_squares(side.vectors).max()) for side in (left, right))
        radius = (math.sqrt(self.limit) if self.settings.cosine else self.limit) + error * longest
        self.square_radius = min(radius * radius, float(np.finfo(np.float32).max))
        self.rows, self.columns = _factors(left, right)
        self.floors: Floors | None = None
        self._widening = threading.Lock()

    def candidates(self, block: int, from_diagonal: bool) -> tuple[Integers, Integers]:
        """The pairs in one block of rows that the projected sketches do not rule out."""
        start = block * _BLOCK_ROWS
        first_column = start if from_diagonal else 0
        squares = self.rows[start : start + _BLOCK_ROWS] @ self.columns[first_column:].T
        # Written so that NaN, from vectors too long for single precision, proves nothing.
        a, b = np.divmod(np.flatnonzero(~(squares > self.square_radius)), squares.shape[1])
        return a + start, b + first_column

    def _narrowed(self, a: Integers, b: Integers) -> tuple[Integers, Integers]:
        if self.floors is None:
            a, b = _where(~(self._sketch_squares(a, b) > self.square_radius), a, b)
        a, b = self._bounded(a, b)
        while width := self._next_width(len(a)):
            self._widen(width)
            a, b = self._bounded(a, b)
        return a, b

    def within_threshold(self, a: Integers, b: Integers, threads: int) -> tuple[NDArray[Any], ...]:
        """Those of the pairs that are close, and their distances."""
        left, right = self.left.batch, self.right.batch
        a, b = self._narrowed(a, b)
        if (self.settings.structured or self.settings.learned) and self.share:
            # Plain transport is a lower bound on these, and several times quicker to solve.
            words_alone = replace(
                self.settings,
                words=self.share,
                heads=(),
                fused=None,
                position_weights=(),
                learned=None,
            )
            bounds = reading_distances(words_alone, left, right, a, b, threads, self.limit)
            a, b = _where(bounds <= self.limit, a, b)
        distances = reading_distances(self.settings, left, right, a, b, threads, self.threshold)
        return _where(distances <= self.threshold, a, b, distances)

    def _sketch_squares(self, a: Integers, b: Integers) -> Floats:
        halves = np.empty(len(a))
        cosine_pairs(self.left.vectors, self.right.vectors, a, b, halves)
        return 2 * halves

    def _next_width(self, pairs: int) -> int:
        """How many words the relaxed bound should cover next, or 0 if it should stay as it is.

        Covering more is worthwhile if it takes less work than solving `pairs` pairs in each block.
        """
        own, other = sides = self.left.batch.clouds, self.right.batch.clouds
        present = self.floors.cells.shape[1] if self.floors else 0
        width = min(4 * present or _FIRST_WIDTH, len(other.table), _FLOOR_CELLS // len(own.table))
        pair_cells = math.prod(len(side.rows) / (len(side.starts) - 1) for side in sides)
        pays = width * len(own.table) <= pairs * self.blocks * pair_cells / 4
        # A transformer gives each use of a word its own row, so no few rows hold much of the mass.
        shared = 2 * len(other.table) <= len(other.rows)
        return width if self.share and shared and pays and width > present else 0

    def _widen(self, width: int) -> None:
        with self._widening:
            if not self.floors or self.floors.cells.shape[1] < width:
                sides = self.left.batch.clouds, self.right.batch.clouds
                self.floors = cost_floors(*sides, ground(self.settings), width)

    def _bounded(self, a: Integers, b: Integers) -> tuple[NDArray[Any], ...]:
        """Keep the pairs that relaxed transport and the terms without a plan do not rule out."""
        left, right, floors = self.left.batch, self.right.batch, self.floors
        moved = np.zeros(len(a))
        if floors:
            relaxed_pairs(left.clouds, right.clouds, floors, a, b, moved)
        a, b, bounds = _where(self.share * moved <= self.limit, a, b, self.share * moved)
        bounds += sum_of_terms(self.settings, left, right, a, b)
        return _where(bounds <= self.limit, a, b)


def _squares(vectors: Vectors) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))


def _factors(left: Sketches, right: Sketches) -> tuple[Vectors, Vectors]:
    """Matrices whose product is just under the squared distances of the projected sketches."""
    x, y = left.vectors @ left.axes, right.vectors @ left.axes
    kept = 1.0 - rounding(x.shape[1])
    rows = np.column_stack([x, kept * _squares(x), np.ones(len(x))])
    columns = np.column_stack([-2 * y, np.ones(len(y)), kept * _squares(y)])
    return rows.astype(np.float32), columns.astype(np.float32)
