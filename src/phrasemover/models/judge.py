"""The judge: an entailment model, which reads two texts together."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phrasemover.errors import PhrasemoverError
from phrasemover.models.backend import Request
from phrasemover.models.checkpoint import read_safetensors
from phrasemover.models.folder import ModelFolder
from phrasemover.models.load import open_files
from phrasemover.models.pair_tokenizer import PairTokenizer, TokenizedPair
from phrasemover.models.prepared import cache_key
from phrasemover.models.runner import ModelRunner
from phrasemover.models.tokenizer_files import tokenizable
from phrasemover.parallel import thread_count

DEFAULT_JUDGES = {
    "en": "cross-encoder/nli-deberta-v3-xsmall",
    "ja": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
}
ADAPTED_JUDGES = {"en": "MoritzLaurer/deberta-v3-base-zeroshot-v2.0", "ja": DEFAULT_JUDGES["ja"]}
"""With our adapters, these read what the default judges leave in doubt, and serve `check`."""
_INT8_JUDGES = (*DEFAULT_JUDGES.values(), *ADAPTED_JUDGES.values())
"""The judges whose readings were fitted and measured in int8."""

_LABEL_SETS = (("entail", "neutral", "contradict"), ("entail", "no"))
"""How the labels begin: all three, or entailment and not entailment."""
_TOKENIZE_AT_ONCE = 2_048

Spans = tuple[tuple[int, int], ...]


class Marks(NamedTuple):
    """What an adapted judge finds wrong with a hypothesis, as log odds."""

    doubts: NDArray[np.float64]
    """For each span asked for, that it lacks support."""
    premise: str
    limits: list[tuple[int, int, float]]
    """For the span of each token of the premise, that it is a limit which the hypothesis lost."""


class Reading(NamedTuple):
    """What a judge makes of one pair."""

    probabilities: NDArray[np.float64]
    """Of entailment, neutral and contradiction. A judge with two labels gives 0 for the last."""
    states: NDArray[np.float32] | None
    """The mean state of the tokens in each span asked for, and last that of the first token."""
    marks: Marks | None = None


def load_judge(
    source: str | PathLike[str], precision: str | None = None, device: str | None = None
) -> "Judge":
    """Open an entailment model by its hub name or folder. The last few stay loaded.

    With `precision` None, the default judges run in int8 on the processor and others in float32.
    """
    if not isinstance(source, str | PathLike) or not source:
        raise PhrasemoverError(f"judge must be a hub name or a folder, not {source!r:.60}")
    if precision is None:
        precision = "int8" if source in _INT8_JUDGES and device in (None, "cpu") else "float32"
    folder = Path(source).expanduser()
    stamp = cache_key(sorted(filter(Path.is_file, folder.glob("*"))))
    return _load(source if isinstance(source, str) else folder, precision, device, stamp)


@cache
def load_adapted_judge(lang: str, device: str | None = None) -> "Judge":
    """A language's larger judge with our adapter, which scripts/train_adapter.py makes.

    It tells whether a premise supports a statement, and marks the words at fault in both.
    """
    files = open_files(ADAPTED_JUDGES[lang], "")
    folder = ModelFolder(files, is_plain=True, adapter=adapter_file(lang))
    return Judge(folder, "int8" if device in (None, "cpu") else "float32", device)


def adapter_file(lang: str) -> Path:
    return Path(__file__).parents[1] / "data" / f"adapter-{lang}.safetensors"


@lru_cache(maxsize=4)
def _load(source: str | Path, precision: str, device: str | None, stamp: str) -> "Judge":
    """The `stamp` changes with a folder's files, so that a judge is loaded again if they do."""
    return Judge(ModelFolder(open_files(source, "cross-encoder"), is_plain=True), precision, device)


class Judge:
    """Tells how likely it is that a premise entails a hypothesis, or contradicts it."""

    def __init__(self, folder: ModelFolder, precision: str, device: str | None = None) -> None:
        self.name, self.precision = folder.files.name, precision
        self.window = folder.window
        """The most tokens that the two texts of a pair and the special tokens may have."""
        self._folder, self._device = folder, device
        self._columns = [0, 1, 2] if folder.adapter else _label_columns(folder)
        self._adapter = read_safetensors(folder.adapter) if folder.adapter else {}
        self.tells_contradiction = len(self._columns) == 3
        self._runner = ModelRunner(folder, precision, device)
        self._tokenizer = PairTokenizer(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return Judge, (self._folder, self.precision, self._device)

    def can_read(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """For each pair, whether the model can read the whole of both texts at once."""
        # An ASCII character is at most one token, and a word's start one more.
        long = [(a, b) for a, b in pairs if not (a + b).isascii() or len(a + b) >= self.window // 3]
        texts = [(tokenizable(premise), tokenizable(hypothesis)) for premise, hypothesis in long]
        found = zip(long, self._tokenizer.encode(texts) if long else (), strict=True)
        lengths = {pair: len(tokenized.ids) for pair, tokenized in found}
        return [lengths.get(pair, 0) <= self.window for pair in pairs]

    def probabilities(
        self, premises: Sequence[str], hypotheses: Sequence[str], threads: int | None = None
    ) -> NDArray[np.float64]:
        """For each pair, the probabilities of entailment, neutral and contradiction."""
        pairs = [(*pair, ()) for pair in zip(premises, hypotheses, strict=True)]
        return np.reshape([found.probabilities for found in self.read(pairs, threads)], (-1, 3))

    def read(
        self,
        pairs: Sequence[tuple[str, str, Spans]],
        threads: int | None = None,
        layer: int | None = None,
    ) -> list[Reading]:
        """Read each premise with its hypothesis, and keep a `layer`'s states of spans of that.

        A pair too long for `can_read` is an error: no text is cut. A repeated pair is run once.
        """
        distinct = sorted(dict.fromkeys(pairs), key=lambda pair: len(pair[0]) + len(pair[1]))
        request = Request(() if layer is None else (layer,), logits=True)
        readings = {}
        for start in range(0, len(distinct), _TOKENIZE_AT_ONCE):
            part = distinct[start : start + _TOKENIZE_AT_ONCE]
            for place, reading in self._run(part, request, thread_count(threads)):
                readings[part[place]] = reading
        return [readings[pair] for pair in pairs]

    def _marks(
        self, states: NDArray[np.float32], pair: TokenizedPair, spans: Spans, premise: str
    ) -> Marks:
        weight, bias = (self._adapter[f"marker.{part}"] for part in ("weight", "bias"))
        scores = states @ weight.T
        doubts = (_pooled(scores, pair, spans)[:-1, 0] + bias[0]).astype(np.float64)
        limits = (scores[:, 1] + bias[1]).tolist()
        return Marks(doubts, premise, [(a, b, limits[place]) for place, a, b in pair.first])

    def _run(
        self, pairs: list[tuple[str, str, Spans]], request: Request, threads: int
    ) -> Iterator[tuple[int, Reading]]:
        tokenized = self._tokenizer.encode([(tokenizable(a), tokenizable(b)) for a, b, _ in pairs])
        rows, types, *_ = zip(*tokenized, strict=True)
        if (longest := max(map(len, rows))) > self.window:
            raise PhrasemoverError(
                f"a pair of {longest:,} tokens is too long for the judge {self.name}, "
                f"which reads at most {self.window:,}: split the texts"
            )
        for places, outputs in self._runner.run(rows, request, threads, types):
            if outputs.logits is None or outputs.logits.shape != (len(places), len(self._columns)):
                raise PhrasemoverError(f"the judge {self.name} does not score each of its labels")
            logits = outputs.logits[:, self._columns].astype(np.float64)
            odds = np.exp(logits - logits.max(axis=1, keepdims=True))
            odds = np.pad(odds, [(0, 0), (0, 3 - odds.shape[1])])
            for row, place in enumerate(places):
                states = marks = None
                if outputs.states:
                    premise, _, spans = pairs[place]
                    read = outputs.states[0][row], tokenized[place], spans
                    states = _pooled(*read)
                    marks = self._marks(*read, premise) if self._adapter else None
                yield place, Reading(odds[row] / odds[row].sum(), states, marks)


def _pooled(states: NDArray[np.float32], pair: TokenizedPair, spans: Spans) -> NDArray[np.float32]:
    """A span without tokens has zeros."""
    pooled = np.zeros((len(spans) + 1, states.shape[1]), np.float32)
    for row, (start, end) in enumerate(spans):
        if inside := [place for place, a, b in pair.second if max(a, start) < min(b, end)]:
            pooled[row] = states[inside].mean(axis=0)
    pooled[-1] = states[0]
    return pooled


def _label_columns(folder: ModelFolder) -> list[int]:
    """Which of the model's outputs are entailment, neutral and contradiction."""
    config = folder.config
    labels = config.get("id2label") or {n: name for name, n in config.get("label2id", {}).items()}
    for stems in _LABEL_SETS:
        columns = [
            int(number)
            for stem in stems
            for number, name in labels.items()
            if str(name).lower().startswith(stem)
        ]
        if len(stems) == len(labels) and sorted(columns) == list(range(len(labels))):
            return columns
    found = ", ".join(map(str, labels.values())) or "none"
    raise PhrasemoverError(
        f"the judge {folder.files.name} is not an entailment model: it needs the labels "
        "entailment, neutral and contradiction, or entailment and not_entailment, "
        f"and its config.json has {found:.80}"
    )
