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
_LONG = 2_000
"""The words in two texts together, past which they are compared three at a time."""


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
    kept_old, kept_new = [False] * len(a), [False] * len(b)
    for first, second, size in common_runs(a, b):
        kept_old[first : first + size] = kept_new[second : second + size] = [True] * size
    return kept_old, kept_new


def common_runs(a: Sequence[str], b: Sequence[str]) -> list[tuple[int, int, int]]:
    """The runs that an ordinary diff keeps: where each starts in `a` and in `b`, and its length."""
    if a == b:
        return [(0, 0, len(a))]
    if len(a) + len(b) <= _LONG:
        return [(i, j, n) for i, j, n in SequenceMatcher(None, a, b).get_matching_blocks() if n]
    # difflib takes quadratic time in how often an item repeats, and triples of words seldom do.
    head, tail = common_ends(a, b)
    x, y = (
        [tuple(words[at : at + 3]) for at in range(head, len(words) - tail - 2)] for words in (a, b)
    )
    runs, done_a, done_b = [(0, 0, head)], 0, 0
    for i, j, size in SequenceMatcher(None, x, y).get_matching_blocks()[:-1]:
        taken = max(done_a - i, done_b - j, 0)  # by the last two words of the run before
        runs.append((head + i + taken, head + j + taken, size + 2 - taken))
        done_a, done_b = i + size + 2, j + size + 2
    return [run for run in (*runs, (len(a) - tail, len(b) - tail, tail)) if run[2]]


def common_ends(a: Sequence[str], b: Sequence[str]) -> tuple[int, int]:
    """How many items are equal at the start of both sequences, and how many more at the end."""
    most = min(len(a), len(b))
    head = next((at for at in range(most) if a[at] != b[at]), most)
    return head, next((at for at in range(most - head) if a[-1 - at] != b[-1 - at]), most - head)
