"""Unicode folding that remembers where each character came from."""

import re
import unicodedata
from dataclasses import dataclass

from phrasemover.text.characters import JAPANESE, RADICALS

# A run of non-ASCII characters, with the letter before it that its accents may belong to.
_UNUSUAL = re.compile(r"[A-Za-z]?[^\x00-\x7f]+")
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_NEEDS_CARE = re.compile(f"[{_INVISIBLE}\u2e80-\u2eff\ud800-\udfff]")
# White space that typesetting left inside Japanese, or after a soft hyphen at a line end.
_LETTER = rf"(?![！-～])[{JAPANESE}\u2e80-\u2fdf]"
_FALSE_SPACE = re.compile(
    rf"(?<={_LETTER})(?:[ \u3000]*+\r?\n)?[ \u3000]*+(?<=\s)(?={_LETTER})|(?<=\xad) *\r?\n\s*"
)
_JOINS_PREVIOUS = re.compile("[\uff9e\uff9f\u1160-\u11ff]")


@dataclass(frozen=True, slots=True)
class Normalised:
    """`text` in NFKC, with the original span of each of its characters if anything changed."""

    text: str
    origins: list[tuple[int, int]] | None = None

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        if self.origins is None:
            return start, end
        return self.origins[start][0], self.origins[end - 1][1]


def normalise(text: str) -> Normalised:
    """Fold full-width letters, half-width kana, radicals and accents to their usual forms.

    Spaces between Japanese characters go.
    """
    folded = _folded(text)
    if text.isascii() or not (gaps := list(_FALSE_SPACE.finditer(text))):
        return folded
    dropped = {at for gap in gaps for at in range(*gap.span())}
    origins = folded.origins or [(at, at + 1) for at in range(len(text))]
    kept = [at for at, (start, _) in enumerate(origins) if start not in dropped]
    return Normalised("".join(folded.text[at] for at in kept), [origins[at] for at in kept])


def _folded(text: str) -> Normalised:
    if text.isascii() or (unicodedata.is_normalized("NFKC", text) and not _NEEDS_CARE.search(text)):
        return Normalised(text)
    parts: list[str] = []
    origins: list[tuple[int, int]] = []

    def copy(start: int, end: int) -> None:
        parts.append(text[start:end])
        origins.extend(zip(range(start, end), range(start + 1, end + 1), strict=True))

    done = 0
    for run in _UNUSUAL.finditer(text):
        copy(done, run.start())
        start, done = run.span()
        for end in range(start + 1, done + 1):
            if end == done or not _continues(text[end]):
                parts.append(_fold(text[start:end]))
                origins.extend([(start, end)] * len(parts[-1]))
                start = end
    copy(done, len(text))
    return Normalised("".join(parts), origins)


def _continues(character: str) -> bool:
    return bool(unicodedata.combining(character) or _JOINS_PREVIOUS.match(character))


def _fold(cluster: str) -> str:
    category = unicodedata.category(cluster[0])
    if category == "No":  # NFKC would turn 5½ into 51⁄2 and 10² into 102
        return cluster
    if category == "Cs":  # a lone surrogate, which no tokenizer accepts
        return "\ufffd"
    return unicodedata.normalize("NFKC", cluster.lstrip(_INVISIBLE).translate(RADICALS))
