"""Maps that spread a model's vectors evenly, and word weights from a corpus."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from phrasemover.models.backend import Request
from phrasemover.models.encoders.points import Points
from phrasemover.models.static import StaticVectors
from phrasemover.models.transformer import Transformer
from phrasemover.transport.clouds import Floats, Integers, Vectors

LARGE_TABLE = 5_000
"""From this many keys on, a table's order is taken as the words' order of frequency."""

_COMMON_WORDS = 20_000
_BLOCK = 4_096
_DATA = Path(__file__).parents[2] / "data"


@dataclass(frozen=True, eq=False)
class Whitening:
    """Gives vectors zero mean and unit covariance."""

    mean: Floats
    matrix: Floats

    def apply(self, vectors: Vectors) -> None:
        """In place; 0 stays 0. Double precision hides how the BLAS rounds in different batches."""
        for start in range(0, len(vectors), _BLOCK):
            block = vectors[start : start + _BLOCK]
            block[:] = ((block - self.mean) @ self.matrix) * block.any(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Centring:
    """Removes a share of each vector's length along the direction that all texts have."""

    direction: Vectors

    def apply(self, vectors: Vectors) -> None:
        for start in range(0, len(vectors), _BLOCK):
            block = vectors[start : start + _BLOCK]
            block -= lengths(block)[:, None].astype(np.float32) * self.direction


Space = Whitening | Centring


def normalise_rows(vectors: Vectors) -> Floats:
    """Scale to unit length in place, and return the lengths that the rows had."""
    sizes = lengths(vectors)
    vectors /= np.where(sizes > 0, sizes, 1.0)[:, None]
    return sizes


def lengths(vectors: Vectors) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)))


def whitening(vectors: Vectors, weights: Floats, samples: float) -> Whitening:
    """Zero mean and unit covariance, shrunk towards no change when the samples are few."""
    dimensions = vectors.shape[1]
    weights = weights / weights.sum()
    mean, second = np.zeros(dimensions), np.zeros((dimensions, dimensions))
    for start in range(0, len(vectors), _BLOCK):
        block = vectors[start : start + _BLOCK].astype(np.float64)
        weighted = block * weights[start : start + _BLOCK, None]
        mean += weighted.sum(axis=0)
        second += weighted.T @ block
    trust = samples / (samples + max(dimensions, 10))
    covariance = second - np.outer(mean, mean)
    variances, axes = np.linalg.eigh(covariance)
    # Layer normalisation leaves a direction with no variance at all; the floor keeps it quiet.
    variances = trust * variances.clip(0) + (1.001 - trust) * np.trace(second) / dimensions
    return Whitening(trust * mean, (axes / np.sqrt(variances)) @ axes.T)


def zipf_whitening(model: StaticVectors) -> Whitening | None:
    """Whiten by the table's common words, each as frequent as Zipf's law has it."""
    if len(model.keys) < LARGE_TABLE:
        return None
    ranks = np.arange(min(len(model.keys), _COMMON_WORDS))
    vectors = model.take(ranks)
    return whitening(vectors, 1.0 / (ranks + 10), len(ranks)) if vectors.any() else None


def neutral_sentences(lang: str) -> list[str]:
    """Everyday sentences, each on another subject."""
    return (_DATA / f"neutral-{lang}.txt").read_text("utf-8").splitlines()


def neutral_centring(model: Transformer, request: Request, lang: str, threads: int) -> Centring:
    """The mean direction of some unrelated sentences, less the part of it that is chance."""
    encoded = (text for _, text in model.encode(neutral_sentences(lang), request, threads))
    pooled = np.array(
        [text.states[0].mean(axis=0) for text in encoded if not isinstance(text, int)]
    )
    if len(pooled) < 2 or not pooled.any(axis=1).all():
        return Centring(np.zeros(model.dimensions, np.float32))
    mean = (pooled / lengths(pooled)[:, None]).mean(axis=0)
    square = float(mean @ mean)
    share = np.clip(1.0 - (1.0 - square) / ((len(pooled) - 1) * square), 0.0, 0.95)
    return Centring((share * mean).astype(np.float32))


@dataclass(frozen=True, eq=False)
class Fit:
    """What `Mover.fit` froze."""

    documents: int
    tags: Integers
    """Sorted; empty if masses are not weighted."""
    frequencies: Integers
    """In how many documents each tag occurs."""
    whitening: Whitening | None

    def idf(self, tags: Integers) -> Floats:
        """1 + log((1 + documents) / (1 + frequency)), which is positive for any corpus."""
        if not len(self.tags):
            return np.ones(len(tags))
        places = np.searchsorted(self.tags, tags).clip(max=len(self.tags) - 1)
        frequencies = np.where(self.tags[places] == tags, self.frequencies[places], 0)
        return np.asarray(1.0 + np.log((1.0 + self.documents) / (1.0 + frequencies)))

    @cached_property
    def digest(self) -> str:
        arrays = [np.array(self.documents), self.tags, self.frequencies]
        if self.whitening:
            arrays += [self.whitening.mean, self.whitening.matrix]
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:12]


def fit(points: Points, idf: bool, whiten: bool) -> Fit:
    """Each reading counts as a document."""
    sizes = np.diff(points.starts)
    tags, words = np.unique(points.tags[points.rows], return_inverse=True)
    pairs = np.unique(np.repeat(np.arange(len(sizes)), sizes) * len(tags) + words)
    frequencies = np.bincount(pairs % len(tags))
    uses = np.bincount(points.rows, minlength=len(points.table)).astype(np.float64)
    return Fit(
        int(np.count_nonzero(sizes)),
        tags if idf else tags[:0],
        frequencies if idf else frequencies[:0],
        whitening(points.table, uses, int(np.count_nonzero(uses))) if whiten else None,
    )
