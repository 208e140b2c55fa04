"""BertJapaneseTokenizer, as in Tohoku University's models, with the offsets that it lacks.

It cuts a text into words with a morphological analyser, and only then into subwords.
"""

import threading
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from phrasemover.errors import PhrasemoverError, require
from phrasemover.text.normalise import Normalised, normalise

Splitter = Callable[[str], list[str]]
Span = tuple[int, int]


class SplitText(NamedTuple):
    """The parts of a `tokenizers.Encoding` that are used."""

    ids: list[int]
    type_ids: list[int]
    special_tokens_mask: list[int]
    offsets: list[Span]


def _mecab(options: dict[str, Any]) -> Splitter:
    fugashi = require("fugashi", "mecab", "this model's tokenizer")
    arguments = options.get("mecab_option") or ""
    if name := options.get("mecab_dic", "unidic_lite"):
        if name not in ("ipadic", "unidic", "unidic_lite"):
            raise PhrasemoverError(f"the tokenizer asks for the unknown MeCab dictionary {name!r}")
        folder = Path(require(name, "mecab", f"this model's dictionary, {name},").DICDIR)
        arguments = f'-d "{folder}" -r "{folder / "mecabrc"}" {arguments}'
    tagger, lock = fugashi.GenericTagger(arguments), threading.Lock()

    def split(text: str) -> list[str]:
        with lock:  # the next call overwrites the words of this one
            return [word.surface for word in tagger(text.replace("\0", " "))]

    return split


def _basic(options: dict[str, Any]) -> Splitter:
    from tokenizers.pre_tokenizers import BertPreTokenizer

    return lambda text: [word for word, _ in BertPreTokenizer().pre_tokenize_str(text)]


_SPLITTERS = {"mecab": _mecab, "basic": _basic}


class JapaneseBertTokenizer:
    """Has the methods of a `tokenizers.Tokenizer` that this package calls."""

    def __init__(self, vocabulary: Path, settings: dict[str, Any]) -> None:
        from tokenizers import Tokenizer, models, pre_tokenizers, processors

        words = settings.get("word_tokenizer_type", "basic")
        subwords = settings.get("subword_tokenizer_type", "wordpiece")
        if words not in _SPLITTERS or subwords not in ("wordpiece", "character"):
            raise PhrasemoverError(
                f"{vocabulary.parent} splits text with {words} and {subwords}: only mecab or "
                "basic, and then wordpiece or character, are supported"
            )
        options = settings.get(f"{words}_kwargs") or {}
        self._split = _SPLITTERS[words](options)
        self._folds = words == "mecab" and options.get("normalize_text", True)
        self._by_character = subwords == "character"
        self.lowers_case = bool(settings.get("do_lower_case"))
        # Only a line feed ends an entry: some entries are other kinds of white space.
        entries = vocabulary.read_text("utf-8").removesuffix("\n").split("\n")
        pieces: Any = Tokenizer(models.WordPiece({entry: n for n, entry in enumerate(entries)}))
        pieces.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        end, start = ((token, pieces.token_to_id(token)) for token in ("[SEP]", "[CLS]"))
        pieces.post_processor = processors.BertProcessing(end, start)
        self._pieces = pieces

    def __getattr__(self, name: str) -> Any:
        """Whatever concerns only the vocabulary is the subword tokenizer's to answer."""
        return getattr(self._pieces, name)

    def encode_batch(
        self, texts: Sequence[str | tuple[str, str]], add_special_tokens: bool = True
    ) -> list[SplitText]:
        given = ((text,) if isinstance(text, str) else text for text in texts)
        return [self.encode(*parts, add_special_tokens=add_special_tokens) for parts in given]

    def encode(self, *texts: str, add_special_tokens: bool = True) -> SplitText:
        """Split a text or a pair of texts."""
        folded = [_nfkc(text) if self._folds else Normalised(text) for text in texts]
        words = [self._words(text.text) for text in folded]
        forms = ([word.lower() if self.lowers_case else word for word, _ in side] for side in words)
        split = self._pieces.encode(
            *forms, is_pretokenized=True, add_special_tokens=add_special_tokens
        )
        offsets = [(0, 0)] * len(split.ids)
        found = zip(split.type_ids, split.word_ids, split.offsets, strict=True)
        for place, (text, number, (start, end)) in enumerate(found):
            if number is not None:
                word, first = words[text][number]
                start, end = min(start, len(word) - 1), min(end, len(word))  # İ lowers to two
                offsets[place] = folded[text].original_span(first + start, first + end)
        return SplitText(split.ids, split.type_ids, split.special_tokens_mask, offsets)

    def _words(self, text: str) -> list[tuple[str, int]]:
        """Each word, or each of its characters, with where it starts."""
        words: list[tuple[str, int]] = []
        end = 0
        for word in self._split(text):
            start = text.index(word, end)
            end = start + len(word)
            words += (
                zip(word, range(start, end), strict=True) if self._by_character else [(word, start)]
            )
        return words


def _nfkc(text: str) -> Normalised:
    """All of NFKC, whereas `normalise` keeps characters such as ① and ½."""
    folded = normalise(text)
    if unicodedata.is_normalized("NFKC", folded.text):
        return folded
    parts = [unicodedata.normalize("NFKC", character) for character in folded.text]
    origins = [folded.original_span(n, n + 1) for n, part in enumerate(parts) for _ in part]
    return Normalised("".join(parts), origins)
