"""Japanese words and compound nouns, through SudachiPy."""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from phrasemover.errors import PhrasemoverError, require
from phrasemover.text.en import words as english
from phrasemover.text.words import Word

# Sudachi refuses more than 49,149 bytes, or 65,535 once it has normalised them. The text is
# already in NFKC but for fractions and the like, which grow to at most 9 bytes a character.
_PIECE_CHARACTERS = 6_000
_KANJI = re.compile("[\u3400-\u9fff]")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_NEGATIVE_ENDINGS = {("ない", "助動詞"), ("ず", "助動詞")}
# Tagged as nouns or affixes, but they stand beside a term and are no part of it.
_GRAMMAR_NOUNS = {
    *("等", "共", "為", "事", "所", "他", "各", "同", "毎", "通り", "以上", "以下", "以降", "以外"),
    *("若干", "多少", "一部", "依然", "現在", "今後", "結果", "場合", "全て", "一層", "最近"),
}
_local = threading.local()


@cache
def _dictionary() -> Any:
    sudachipy = require("sudachipy", "ja", "Japanese text")
    require("sudachidict_core", "ja", "Japanese text")
    try:
        return sudachipy.Dictionary(dict="core")
    except sudachipy.errors.SudachiError as error:
        raise PhrasemoverError(
            f"SudachiPy cannot load its dictionary ({error}): the two must match, "
            'so run pip install ".[ja]" in the phrasemover folder'
        ) from error


def _tokenizer(mode: str) -> Any:
    """One per thread, made on first use: they can be neither shared nor pickled."""
    if not hasattr(_local, mode):
        setattr(_local, mode, _dictionary().tokenizer(mode))
    return getattr(_local, mode)


def words(text: str, mode: str = "C") -> list[Word]:
    """Sudachi's longest units. Spaces and punctuation are not words."""
    tokenizer = _tokenizer(mode)
    found = []
    for offset, piece in _split(text):
        for morpheme in tokenizer.tokenize(piece):
            start, end = offset + morpheme.begin(), offset + morpheme.end()
            form = text[start:end]
            if form.isalnum() or english.WORD.search(form):
                base, normal = morpheme.dictionary_form(), morpheme.normalized_form()
                tag, sound = morpheme.part_of_speech(), morpheme.reading_form()
                found.append(Word(start, end, form, base, normal, tag, sound))
    return found


def _split(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        end = start + _PIECE_CHARACTERS
        if end < len(text):
            stops = (text.rfind(mark, start, end) + 1 for mark in "。\n、 ")
            end = next((stop for stop in stops if stop), end)
        yield start, text[start:end]
        start = end


def pieces(form: str) -> list[Word]:
    """What to look up when a table of vectors lacks the word: its shortest units."""
    short = words(form, "A")
    return short if len(short) > 1 else []


@lru_cache(maxsize=2**14)
def synonym_groups(form: str) -> frozenset[int]:
    """The groups of synonyms in which Sudachi's dictionary lists a word."""
    morphemes = _tokenizer("C").tokenize(form[:_PIECE_CHARACTERS])
    return frozenset(morphemes[0].synonym_group_ids() if len(morphemes) == 1 else ())


def stems(sentence: Sequence[Word]) -> list[str]:
    """Keys that agree across spelling and inflection: 盛るな, 盛らない and 盛りません are one."""
    keys = []
    after_verb = False
    for word in sentence:
        kind = word.tag[0] if word.tag else ""
        if word.form.isascii():
            keys.append(english.stem(word.form))
        elif (word.normal, kind) in _NEGATIVE_ENDINGS or (word.form == "な" and after_verb):
            keys.append("ない")
        elif (word.normal, kind) == ("ます", "助動詞"):
            keys.append("")
        else:
            keys.append((word.normal or word.form).translate(_TO_HIRAGANA))
        after_verb = kind == "動詞"
    return keys


def sounds(sentence: Sequence[Word]) -> list[str]:
    """Like `stems`, but nouns go by their sound: 籠, かご and カゴ are one."""
    return [
        word.sound.translate(_TO_HIRAGANA) if word.tag[:1] == ("名詞",) and word.sound else stem
        for word, stem in zip(sentence, stems(sentence), strict=True)
    ]


def are_homophones(first: Sequence[Word], second: Sequence[Word]) -> bool:
    """Whether two phrases that sound alike have different kanji for a word, as 橋 and 箸 do."""
    return any(
        a.sound == b.sound and a.normal != b.normal and all(_KANJI.search(w.form) for w in (a, b))
        for a in first
        for b in second
        if a.tag[:2] == b.tag[:2] == ("名詞", "普通名詞")
    )


def compound_nouns(sentence: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """Ranges of two or more adjacent nouns with their affixes. Quantities stay apart."""
    start = 0
    for stop in range(len(sentence) + 1):
        inside = stop < len(sentence) and _in_compound(sentence, stop)
        if inside and stop > start and sentence[stop - 1].end == sentence[stop].start:
            continue
        yield from _trimmed(sentence, start, stop)
        start = stop if inside else stop + 1


def _in_compound(sentence: Sequence[Word], position: int) -> bool:
    normal, tag = sentence[position].normal, sentence[position].tag
    if not tag or tag[1] == "数詞" or normal in _GRAMMAR_NOUNS:
        return False
    if position and (
        sentence[position - 1].tag[1] == "数詞" or sentence[position - 1].normal == "我が"
    ):
        return False
    return tag[0] in ("名詞", "接頭辞") or tag[:2] == ("接尾辞", "名詞的")


def _trimmed(sentence: Sequence[Word], start: int, stop: int) -> Iterator[tuple[int, int]]:
    while start < stop and sentence[start].tag[0] == "接尾辞":
        start += 1
    while start < stop and sentence[stop - 1].tag[0] == "接頭辞":
        stop -= 1
    if stop - start > 1:
        yield start, stop
