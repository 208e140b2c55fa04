"""Statements that leave out part of a source: a limit that the claim needs, or a mere detail.

Each line of scripts/limits/*.txt is a source, and after each " | " a statement that it supports:

    Guests may {always }park[ if they book]. | Parking is open to guests[ who book].

Words in braces can be left out. Those in square brackets are the limit: a statement without them
is not supported. Other examples are made by deleting phrases from real sentences.
"""

import json
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from phrasemover.readers import text_document
from phrasemover.readers.sentences import document_sentences
from phrasemover.text.language import is_japanese

FOLDER = Path(__file__).with_name("limits")
_SPLITS = ("fit", "train", "train", "train", "held", "train", "train", "train")
_LIMIT, _DETAIL = re.compile(r"\[(.*?)\]"), re.compile(r"\{(.*?)\}")
_CLAUSE = r"[^,;:()]{12,}"
_ADJECTIVE = r"[a-z]{3,}(?:al|ive|ic|ous|ant|ible|able|ary|ign) (?=[a-z]{4,}s\b)"
_REAL_LIMITS = (
    rf",? (?:unless|except|so long as|as long as|only if|provided,? that) {_CLAUSE}(?=\.$)",
    rf"(?:, subject to|,? to the extent|,? with the exception of) {_CLAUSE}(?=\.$)",
    rf"^(?:Unless|Except|Subject to|Excluding|Other than|Assuming|To the extent) {_CLAUSE}, ",
    rf"^(?:If|In the event|Upon) {_CLAUSE}, (?=[^,]* (?:shall|must|will) )(?!.*\b(?:may|could) )",
    r"^(?:We believe|Management believes|We estimate|To our knowledge,) (?:that )?(?!.*\bmay )",
    r"\b(?:[Ss]ubstantially|[Nn]early|[Aa]lmost) (?=all )|(?<=\bconsists )primarily ",
    r"(?:(?<=\bno )|(?<=\bany )|(?<=\bnot have a ))(?:material|significant) ",
    r"\b(?:up to|a portion of) (?=\$|the |our )|\bpartially (?=offset)",
    rf"(?:(?<=\bno )|(?<=\bcompliance with all )|(?<=\bnot have any ))"
    rf"(?!applicable|additional){_ADJECTIVE}",
    r"[^、。]{3,}を除(?:き、?|く|いた)",
    r"(?:ほぼ|概ね|おおむね)(?=[一-鿿])|一部の|原則として、?",
    r"(?:^|(?<=、))[^、。]{6,}(?:場合(?:には|は)?|ときは)、(?!.*(?:可能性|おそれ|恐れ|こと(?:が|も)あ))",
)
"""What is lost with these is nearly always a limit."""
_REAL_DETAILS = (
    rf", (?:including|such as|which|compared (?:to|with)|as well as|while|partially) "
    rf"{_CLAUSE}(?=\.$)",
    rf",? (?:primarily |mainly )?(?:due to|as a result of|driven by) {_CLAUSE}(?=\.$)",
    r"^(?:In addition|However|Additionally|Further(?:more)?|For example|As a result), ",
    rf"^(?:Although|While|Because|As of|During|In|On) (?!the event){_CLAUSE}, ",
    r", or \$?[\d.]+(?:%| per (?:diluted )?share),?(?=[ .])",
    r"\b(?:currently|presently) ",
    r"(?<=\bnot )[a-z]{4,} or (?=[a-z]{4,} (?:any|the) )",
    r" \((?:the|collectively,|see) [^()]+\)",
    r"(?:(?<=\bseveral )|(?<=\b[Ww]e have )|(?<=\bprovide )|(?<=\binclude )|(?<=\boffer ))"
    + _ADJECTIVE,
    r"(?<=[、をがはに])(?:積極的|大幅|継続的|効率的|新た|急激|着実|緩やか)[なに](?!.*(?:ない|ません|ず))",
    r"[^、。はが]{2,12}を中心(?:に|とした)、?|[^、。はが]{2,12}をはじめ(?:とする)?、?",
    r"^[^、。]{10,}(?:により|ものの|ことから|ため|おり|ましたが)、(?=[^、]{2,12}[はが])",
    r"^(?:また|さらに|一方|この結果|その結果|なお|例えば|このような状況の(?:もと|中)で?)、",
    r"(?<=、)[^、。]{6,}(?:により|ものの|ことから|を受け|に伴い)、",
    r"（[^（）]*比[^（）]*）",
)
_REAL_LENGTHS = {"en": range(60, 280), "ja": range(25, 120)}
_KEPT = 0.5
"""The least share of a real sentence that its statement keeps."""


class Omission(NamedTuple):
    source: str
    statement: str
    lost: tuple[tuple[int, int], ...]
    """The spans of the source's limit, if the statement has lost it."""

    @property
    def lang(self) -> str:
        """ "en", "ja" or "across"."""
        found = {is_japanese(self.source), is_japanese(self.statement)}
        return "across" if len(found) > 1 else "ja" if True in found else "en"


def written(split: str) -> list[list[str]]:
    """The lines of "train", "fit" or "held", each as its wordings."""
    files = sorted(FOLDER.glob("*.txt"))
    lines = (line for path in files for line in path.read_text("utf-8").splitlines()[1:])
    return [line.split(" | ") for line in lines if _SPLITS[crc32(line.encode()) % 8] == split]


def real(data: Path, lang: str, most: int, chance: random.Random) -> list[list[str]]:
    """Lines in the same format, with at most so many for each kind of phrase."""
    sentences = list(dict.fromkeys(_real_sentences(data, lang)))
    lines = []
    for pattern in (*_REAL_LIMITS, *_REAL_DETAILS):
        marks = "[]" if pattern in _REAL_LIMITS else "{}"
        found = [
            [f"{text[: phrase.start()]}{marks[0]}{phrase[0]}{marks[1]}{text[phrase.end() :]}"]
            for text in sentences
            if (phrase := re.search(pattern, text)) and len(phrase[0]) < _KEPT * len(text)
        ]
        lines += chance.sample(found, min(most, len(found)))
    return lines


def _real_sentences(data: Path, lang: str) -> Iterator[str]:
    """Those of documents that are not held out. Some are among those that weights are fitted on."""

    def rows(name: str) -> list[dict]:
        lines = (data / "checking" / name).read_text("utf-8").strip().split("\n")
        return list(map(json.loads, lines[::2]))

    if lang == "en":
        contracts = json.loads((data / "checking" / "contract-nli-train.json").read_bytes())
        texts = [document["text"] for document in contracts["documents"][:120]]
        texts += [part["context"] for row in rows("findver-dev.jsonl") for part in row["context"]]
    else:
        reports = (json.loads(path.read_bytes()) for path in sorted(data.glob("chabsa/*.json")))
        texts = [f"{row['sentence']}。" for report in reports for row in report["sentences"]]
        texts += [row["reference_text"] for row in rows("jhars.jsonl")]
    for sentence in document_sentences(text_document("\n\n".join(texts))):
        text = sentence.text
        is_plain = text.endswith((".", "。")) and not re.search(r"[][{}|\n]", text)
        if is_plain and len(text) in _REAL_LENGTHS[lang]:
            yield text


def source_of(line: Sequence[str]) -> str:
    return _LIMIT.sub(r"\1", _DETAIL.sub(r"\1", line[0]))


def omissions(line: Sequence[str], chance: random.Random) -> Iterator[Omission]:
    """Each wording with its limit and without, and either way without some of its details."""
    source, found = source_of(line), enumerate(_LIMIT.finditer(_DETAIL.sub(r"\1", line[0])))
    spans = tuple((part.start() - 2 * n, part.end() - 2 * n - 2) for n, part in found)
    for wording in line:
        for is_lost in (False, True) if _LIMIT.search(wording) else (False,):
            text = _LIMIT.sub("" if is_lost else r"\1", wording)
            share = 1 if wording is line[0] and "[" not in wording else 0.6
            text = _DETAIL.sub(lambda part, share=share: part[1] * (chance.random() > share), text)
            if not is_japanese(text):
                text = text[0].upper() + text[1:]
            if text != source:
                yield Omission(source, text.strip(), spans if is_lost else ())
