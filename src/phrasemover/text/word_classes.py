"""Coarse classes of words, which tell learned transport what a word does but not which word it is.

The networks of `claim` are trained on these classes, so a change to them needs a new training.
"""

from enum import IntEnum

from phrasemover.text.en.function_words import FUNCTION_WORDS
from phrasemover.text.words import Word

_NEGATORS = frozenset(
    """not no never none neither nor without cannot nothing nobody nowhere
    ない 無い ず 無し 不 非 未 無""".split()  # noqa: SIM905
)


class WordClass(IntEnum):
    CONTENT = 0
    FUNCTION = 1
    NEGATION = 2
    NUMBER = 3
    CODE = 4
    """A date or an identifier."""
    NAME = 5
    VERB = 6
    MODIFIER = 7


_BY_JAPANESE_TAG = {
    **dict.fromkeys(
        ("助詞", "助動詞", "接続詞", "連体詞", "代名詞", "非自立可能"), WordClass.FUNCTION
    ),
    **dict.fromkeys(("形容詞", "形状詞", "副詞"), WordClass.MODIFIER),
    "固有名詞": WordClass.NAME,
    "動詞": WordClass.VERB,
}


def word_class(word: Word, first: bool) -> WordClass:
    """The class of a word that is no part of a quantity. English is told by its spelling alone."""
    form = word.form.lower()
    if form in _NEGATORS or word.normal in _NEGATORS or form.endswith(("n't", "n’t")):
        return WordClass.NEGATION
    if word.tag and not form.isascii():
        tags = (tag for tag in word.tag[1::-1] if tag in _BY_JAPANESE_TAG)
        return _BY_JAPANESE_TAG.get(next(tags, ""), WordClass.CONTENT)
    if form in FUNCTION_WORDS:
        return WordClass.FUNCTION
    if word.form[0].isupper() and not first:
        return WordClass.NAME
    if form.endswith(("ing", "ed")):
        return WordClass.VERB
    return WordClass.MODIFIER if form.endswith("ly") else WordClass.CONTENT
