"""Every word of a text, with the keys by which two versions of it are compared."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from phrasemover.text.language import language
from phrasemover.text.normalise import normalise
from phrasemover.text.words import Word

_FUNCTION_WORDS = frozenset(
    """a an the this that these those its their our his her your my it they we he she i you them us
    him me who whom whose which what where when there here of in on at to for from by with as into
    onto upon about during within through among between per via and or but so also then than such
    if while because since although though however thus therefore be is are was were been being am
    have has had having do does did will would shall should can could may might must it's $ % &
    """.split()  # noqa: SIM905
)
_FUNCTION_TAGS = {"助詞", "助動詞", "接続詞", "連体詞", "代名詞", "補助記号", "記号"}
_LIGHT_WORDS = {"為る", "居る", "有る", "成る", "致す", "おる", "事", "物", "為", "因る", "於く"}


class KeyedWord(NamedTuple):
    start: int
    end: int
    """Its span in the text as written."""
    parsed: Word
    form: str
    """In lower case, after Unicode folding."""
    key: str
    """The same for all its inflections."""
    function: bool
    """Whether it is grammar more than content."""


def keyed_words(text: str, lang: str) -> list[KeyedWord]:
    normalised, tongue = normalise(text), language(lang)
    parsed, words = tongue.words(normalised.text), []
    for word, key in zip(parsed, tongue.keys(parsed)[0], strict=True):
        form = word.form.casefold().replace("’", "'")
        function = form in _FUNCTION_WORDS or (
            bool(word.tag) and (word.tag[0] in _FUNCTION_TAGS or word.normal in _LIGHT_WORDS)
        )
        start, end = normalised.original_span(word.start, word.end)
        words.append(KeyedWord(start, end, word, form, key.strip() or form, function))
    return words


def kept_in_place(
    old: Sequence[KeyedWord], new: Sequence[KeyedWord]
) -> tuple[list[bool], list[bool]]:
    """For each word of both versions, whether an ordinary diff leaves it alone."""
    a, b = [word.form for word in old], [word.form for word in new]
    if a == b:
        return [True] * len(a), [True] * len(b)
    kept_old, kept_new = [False] * len(a), [False] * len(b)
    for first, second, size in SequenceMatcher(None, a, b).get_matching_blocks():
        kept_old[first : first + size] = kept_new[second : second + size] = [True] * size
    return kept_old, kept_new
