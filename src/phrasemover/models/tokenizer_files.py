"""A model's tokenizer, from whichever files it comes in."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from phrasemover.errors import PhrasemoverError, require
from phrasemover.models.folder import ModelFolder
from phrasemover.models.japanese_bert import JapaneseBertTokenizer
from phrasemover.models.prepared import remembered

_SURROGATE = re.compile("[\ud800-\udfff]")
_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_PLAIN_WORD_PIECES = ("BertTokenizer", "DistilBertTokenizer", "bert", "distilbert")


def _from_json(path: Path, folder: ModelFolder) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(path))


def _from_word_pieces(path: Path, folder: ModelFolder) -> Any:
    from tokenizers import BertWordPieceTokenizer, Tokenizer

    settings = folder.settings("tokenizer_config.json")
    kind = str(settings.get("tokenizer_class") or folder.config.get("tokenizer_class") or "")
    if kind == "BertJapaneseTokenizer":
        return JapaneseBertTokenizer(path, settings)
    if (kind.removesuffix("Fast") or folder.config.get("model_type")) not in _PLAIN_WORD_PIECES:
        return _converted(path, folder)
    made = BertWordPieceTokenizer(
        str(path),
        lowercase=settings.get("do_lower_case", True),
        strip_accents=settings.get("strip_accents"),
        handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
    )
    return Tokenizer.from_str(made.to_str())


def _from_merges(path: Path, folder: ModelFolder) -> Any:
    from tokenizers import ByteLevelBPETokenizer, Tokenizer, processors

    merges = folder.files.fetch(folder.file("merges.txt"))
    if folder.config.get("model_type") != "roberta":
        return _converted(path, folder)
    spaced = bool(folder.settings("tokenizer_config.json").get("add_prefix_space"))
    made = ByteLevelBPETokenizer(str(path), str(merges), add_prefix_space=spaced)
    end, start = ((token, made.token_to_id(token)) for token in ("</s>", "<s>"))
    made.post_processor = processors.RobertaProcessing(end, start, add_prefix_space=spaced)
    return Tokenizer.from_str(made.to_str())


def _converted(path: Path, folder: ModelFolder) -> Any:
    """transformers converts the other formats. That takes seconds, so the result is kept."""
    from tokenizers import Tokenizer

    def convert() -> str:
        transformers = require("transformers", "torch", "a model without tokenizer.json")
        if path.suffix == ".model":
            require("sentencepiece", "torch", "a SentencePiece model without tokenizer.json")
        loaded = transformers.AutoTokenizer.from_pretrained(
            path.parent, local_files_only=True, trust_remote_code=False
        )
        return str(loaded.backend_tokenizer.to_str())

    for name in _SETTINGS:
        folder.files.fetch(folder.file(name))
    return Tokenizer.from_str(remembered(tokenizer_files(folder), "tokenizer", convert))


_SENTENCE_PIECES = ("sentencepiece.bpe", "sentencepiece", "spiece", "spm", "tokenizer")
_LOADERS: dict[str, Callable[[Path, ModelFolder], Any]] = {
    "tokenizer.json": _from_json,
    "vocab.txt": _from_word_pieces,
    "vocab.json": _from_merges,
    **{f"{stem}.model": _converted for stem in _SENTENCE_PIECES},
}
"""The files that a tokenizer can come in, in order of preference."""


def tokenizer_files(folder: ModelFolder) -> list[Path]:
    """The files at hand that can decide how a text is split."""
    names = *_LOADERS, "merges.txt", "config.json", *_SETTINGS
    return [path for name in names if (path := folder.files.at_hand(folder.file(name)))]


def load_tokenizer(folder: ModelFolder) -> Any:
    """A `tokenizers.Tokenizer`, or one that acts like it, which neither cuts nor pads."""
    root = folder.files.root
    if (name := folder.first_of(_LOADERS)) is None:
        raise PhrasemoverError(
            f"{root} has no tokenizer: it needs a tokenizer.json or a vocabulary"
        )
    try:
        tokenizer = _LOADERS[name](folder.files.fetch(folder.file(name)), folder)
    except PhrasemoverError:
        raise
    except Exception as error:  # tokenizers raises plain Exception
        reason = str(error).strip().splitlines()[0]
        raise PhrasemoverError(
            f"{root} has no tokenizer that gives character offsets: {reason}"
        ) from error
    if not isinstance(tokenizer, JapaneseBertTokenizer):
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" or "<s>" in a user's text is text
    return tokenizer


def tokenizable(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which no tokenizer accepts."""
    return _SURROGATE.sub("\ufffd", text)


def lower_case_first(tokenizer: Any) -> None:
    """Make the tokenizer lower the case of a text, as sentence-transformers' do_lower_case does."""
    from tokenizers import normalizers

    if isinstance(tokenizer, JapaneseBertTokenizer):
        tokenizer.lowers_case = True
    else:
        usual = [] if tokenizer.normalizer is None else [tokenizer.normalizer]
        tokenizer.normalizer = normalizers.Sequence([normalizers.Lowercase(), *usual])
