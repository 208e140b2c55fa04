"""The column names that are understood without a flag."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from phrasemover.tables.cells import cell_text

# In each list an earlier name wins over a later one.
TEXT = (
    *("text", "sentence", "テキスト", "本文", "文", "文章", "content", "contents", "body"),
    *("document", "passage", "paragraph", "texts", "sentences", "comment", "コメント", "内容"),
    *("review", "question", "質問", "utterance", "message", "abstract", "description"),
)
ID = ("id", "docid", "documentid", "textid", "sentenceid", "uid", "key", "no", "番号", "識別子")
LABEL = (
    *("label", "score", "ラベル", "スコア", "gold", "goldlabel", "goldscore", "labels"),
    *("similarityscore", "relatednessscore", "relatedness", "isduplicate", "quality"),
    *("正解", "類似度", "点数", "評価", "similarity", "sim"),
)
PHRASE = (
    *("phrase", "phrases", "term", "idiom", "expression", "word"),
    *("フレーズ", "語句", "表現", "慣用句", "用語", "見出し", "見出し語"),
)
MEANING = (
    *("meaning", "meanings", "definition", "definitions", "gloss", "sense", "senses"),
    *("paraphrase", "意味", "定義", "語義", "言い換え"),
)
_STEMS = (
    "sentence|sent|text|question|string|phrase|term|word|document|doc|s|q|"
    "文|文章|テキスト|本文|質問"
)
_NUMBERED = re.compile(f"({_STEMS})([1a])(|en|ja|jp|text|english|japanese)")
_OPPOSITES = (
    *(("premise", "hypothesis"), ("reference", "candidate"), ("reference", "hypothesis")),
    *(("source", "target"), ("first", "second"), ("old", "new"), ("before", "after")),
    *(("1string", "2string"), ("前提", "仮説"), ("変更前", "変更後")),
)


def name_key(name: Any) -> str:
    """A name without its case, width, spaces and punctuation."""
    text = unicodedata.normalize("NFKC", cell_text(name)[:200]).casefold()
    return re.sub(r"[\W_]+", "", text)


def find_named(header: Sequence[Any], names: Sequence[str]) -> list[int]:
    """The positions of the columns that have one of the names, best first."""
    keys = [name_key(cell) for cell in header]
    return [at for name in names for at, key in enumerate(keys) if key == name]


def find_paired(header: Sequence[Any]) -> list[tuple[int, int]]:
    """The positions of columns that are named as a pair, such as premise and hypothesis."""
    keys = _positions(header)
    opposites = [(keys[a], keys[b]) for a, b in _OPPOSITES if a in keys and b in keys]
    return find_numbered(header) or opposites


def find_numbered(header: Sequence[Any]) -> list[tuple[int, int]]:
    """The pairs with names that no data would have, such as text_a and text_b."""
    keys = _positions(header)
    if "sentence1" in keys and "sentence2" in keys:
        return [(keys["sentence1"], keys["sentence2"])]
    partners = {
        key: match[1] + {"1": "2", "a": "b"}[match[2]] + match[3]
        for key in keys
        if (match := _NUMBERED.fullmatch(key))
    }
    return sorted((keys[a], keys[b]) for a, b in partners.items() if b in keys)


def _positions(header: Sequence[Any]) -> dict[str, int]:
    return {name_key(cell): at for at, cell in reversed(list(enumerate(header)))}


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with _2, _3 and so on after any that is repeated."""
    reserved = set(names)
    used: set[str] = set()
    counts: dict[str, int] = {}
    result = []
    for name in names:
        choice = name
        while choice in used or (choice != name and choice in reserved):
            counts[name] = counts.get(name, 1) + 1
            choice = f"{name}_{counts[name]}"
        used.add(choice)
        result.append(choice)
    return result
