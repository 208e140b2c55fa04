"""The sentences that the judge reads in place of a pair: an idiom as what it means."""

from collections.abc import Sequence
from typing import NamedTuple

from phrasemover.batching import batches
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.lexicon.reading import Reading
from phrasemover.scoring.distances import closest_readings
from phrasemover.scoring.transport_engine import TransportEngine


class Substitution(NamedTuple):
    start: int
    end: int
    """The span of the written text that is replaced."""
    text: str


class JudgedText(NamedTuple):
    """A text with some of its phrases replaced. Everything else stays exactly as written."""

    written: str
    substitutions: tuple[Substitution, ...] = ()
    """In order, and never overlapping."""

    @property
    def text(self) -> str:
        """What the judge reads."""
        text = self.written
        for start, end, replacement in reversed(self.substitutions):
            text = text[:start] + replacement + text[end:]
        return text

    def written_span(self, start: int, end: int) -> tuple[int, int]:
        """A span of `text` in the written text. A part of a replacement gives its whole phrase."""
        written_start, written_end, shift = start, end, 0
        for phrase in self.substitutions:
            first = phrase.start + shift
            last = first + len(phrase.text)
            shift = last - phrase.end
            if start >= first:
                written_start = phrase.start if start < last else start - shift
            if end > first:
                written_end = phrase.end if end < last else end - shift
        return written_start, written_end


def judged_readings(
    engine: TransportEngine, firsts: Sequence[str], seconds: Sequence[str]
) -> tuple[list[JudgedText], list[JudgedText]]:
    """Each pair of texts in the readings that transport finds closest."""
    xs, ys = ([JudgedText(text) for text in side] for side in (firsts, seconds))
    reader = engine.encoder.reader
    if not reader.meanings or not lexicons.parts(engine.lexicon)[0]:
        return xs, ys
    with_meanings = {text for text in {*firsts, *seconds} if len(reader.read(text)) > 1}
    pairs = list(zip(firsts, seconds, strict=True))
    chosen = [pair for pair, (x, y) in enumerate(pairs) if x != y and with_meanings & {x, y}]
    for part in batches(chosen, size=lambda pair: sum(map(len, pairs[pair]))):
        batch, *places = engine.gather_pairs([firsts[k] for k in part], [seconds[k] for k in part])
        for pair, first, second in zip(part, *places, strict=True):
            if not batch.faults.keys() & {first, second}:
                closest = closest_readings(engine.settings, batch, first, second)[:2]
                xs[pair], ys[pair] = (_judged(batch.layouts[k]().reading) for k in closest)
    return xs, ys


def _judged(reading: Reading) -> JudgedText:
    substitutions = tuple(
        Substitution(*reading.normalised.original_span(*phrase.written), phrase.meaning)
        for phrase in reading.phrases
        if phrase.meaning
    )
    return JudgedText(reading.original, substitutions)
