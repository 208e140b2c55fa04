"""The sentences that the judge reads in place of a pair: an idiom as what it means."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from phrasemover.batching import batches
from phrasemover.lexicon import lexicon as lexicons
from phrasemover.lexicon.lexicon import Lexicon
from phrasemover.lexicon.reading import Reading
from phrasemover.lexicon.wordings import find_synonyms
from phrasemover.scoring.distances import closest_readings
from phrasemover.scoring.transport_engine import TransportEngine
from phrasemover.text.language import is_japanese

_INSISTENCE = 2.0
"""How much more than in transport it costs to read against the context. Where that is clear, the
judge must see what an idiom means, or it would take a word-for-word echo for the same claim."""
_ARTICLE = re.compile(r"\b([Aa])(n?) $")
_VOWEL_SOUND = re.compile("(?i)[aeio]|u(?!s[eu]|ni[tvfqo])|hon|hour")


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
    is_rough: bool = False
    """Whether an idiom is replaced. Its meaning is only a gloss, so small doubts say little."""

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
    """Each pair of texts in its closest readings, of those that the context allows.

    A phrase that both texts have stays as written. Where the texts name one thing by two
    synonyms, the second text is given the first one's term.
    """
    xs, ys = ([JudgedText(text) for text in side] for side in (firsts, seconds))
    reader = engine.encoder.reader
    if not reader.meanings or not lexicons.parts(engine.lexicon)[0]:
        return xs, ys
    pairs = list(zip(firsts, seconds, strict=True))
    unequal = [pair for pair, (x, y) in enumerate(pairs) if x != y]
    texts = {text for pair in unequal for text in pairs[pair]}
    readings = {text: reader.read(text, inflect=True) for text in texts}
    entries = {text: _entries(readings[text][-1]) for text in texts}
    chosen = [pair for pair in unequal if entries[firsts[pair]] != entries[seconds[pair]]]
    for part in batches(chosen, size=lambda pair: sum(map(len, pairs[pair]))):
        batch, *places = engine.gather_pairs([firsts[k] for k in part], [seconds[k] for k in part])
        batch.surcharges[:] *= _INSISTENCE
        for pair, first, second in zip(part, *places, strict=True):
            if batch.faults.keys() & {first, second}:
                continue
            closest = closest_readings(engine.settings, batch, first, second)[:2]
            shared = entries[firsts[pair]] & entries[seconds[pair]]
            xs[pair], ys[pair] = (
                _with_meanings(readings[text], batch.layouts[reading]().reading, shared)
                for text, reading in zip(pairs[pair], closest, strict=True)
            )
    for pair in unequal:
        ys[pair] = _with_terms_of(firsts[pair], ys[pair], engine.lexicon)
    return xs, ys


def _entries(reading: Reading) -> set[str]:
    return {match.phrase for match in reading.matches if match.meanings}


def _with_meanings(readings: list[Reading], closest: Reading, shared: set[str]) -> JudgedText:
    """Of a text's inflected readings, the one with the same meanings as `closest`."""
    wanted = [phrase.meaning for phrase in closest.phrases]
    reading = next(r for r in readings if [phrase.meaning for phrase in r.phrases] == wanted)
    substitutions = []
    for phrase, match in zip(reading.phrases, reading.matches, strict=False):
        if phrase.meaning and match.phrase not in shared:
            span = reading.normalised.original_span(*phrase.written)
            substitutions.append(Substitution(*span, reading.text[phrase.start : phrase.end]))
    return JudgedText(
        reading.original, _with_articles(reading.original, substitutions), bool(substitutions)
    )


def _with_terms_of(model: str, judged: JudgedText, lexicon: Lexicon) -> JudgedText:
    """Replace a term by the model's synonym for it, unless either text uses two of that group."""
    wanted = _spellings(model, lexicon)
    if not wanted or is_japanese(model) != is_japanese(judged.written):
        return judged
    text, substitutions = judged.written, list(judged.substitutions)
    used = _spellings(text, lexicon)
    for start, end, key, _ in find_synonyms(lexicon, text):
        is_free = all(end <= other.start or other.end <= start for other in substitutions)
        if is_free and len(wanted.get(key, ())) == len(used[key]) == 1:
            ((folded, spelling),) = wanted[key].items()
            if folded not in used[key]:
                substitutions.append(Substitution(start, end, spelling))
    return judged._replace(substitutions=_with_articles(text, sorted(substitutions)))


def _spellings(text: str, lexicon: Lexicon) -> dict[str, dict[str, str]]:
    """For each group of synonyms in a text, its terms there: in lower case, and as written."""
    found: dict[str, dict[str, str]] = {}
    for start, end, key, _ in find_synonyms(lexicon, text):
        found.setdefault(key, {}).setdefault(text[start:end].casefold(), text[start:end])
    return found


def _with_articles(written: str, substitutions: Iterable[Substitution]) -> tuple[Substitution, ...]:
    """Let an "a" or "an" before each replacement agree with it."""
    fitted: list[Substitution] = []
    for start, end, text in substitutions:
        earliest = max(start - len("an "), fitted[-1].end if fitted else 0)
        article = _ARTICLE.search(written, earliest, start)
        if article and bool(article[2]) != bool(_VOWEL_SOUND.match(text)):
            start, text = article.start(), f"{article[1]}{'' if article[2] else 'n'} {text}"
        fitted.append(Substitution(start, end, text))
    return tuple(fitted)
