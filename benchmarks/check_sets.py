"""The public sets of statements and sources, each split by document.

The adapters are trained on "train", the weights that follow them are fitted on "fit", and "held"
is for measuring. The smaller sets have no "train", and our own statements are all for fitting.
"""

import csv
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from phrasemover.checking.context import in_context
from phrasemover.checking.passages import statements_of
from phrasemover.readers import text_document
from phrasemover.text.language import is_japanese

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))
import lost_limits

MAIN_SETS = ("qags-cnn", "qags-xsum", "wice", "earnings", "contracts")
_SCOPES = "check_scopes_held_out.txt"


class Item(NamedTuple):
    text: str
    source: str | Path
    faithful: bool
    evidence: tuple[list[tuple[int, int]], ...] = ()
    """Each set of spans of the source that people found to decide the text."""
    contradicted: bool | None = None
    """None where the set does not tell a contradiction from a lack of support."""
    wrong: tuple[str, ...] = ()
    """The words that people marked as unfaithful. They may reach beyond the text."""


def load(data: Path, name: str, split: str, count: int | None = None) -> list[Item]:
    """A seeded sample, as balanced as the set allows. A larger sample includes a smaller one."""
    items = list(_SETS[name](data / "checking", split))
    random.Random(0).shuffle(items)
    half = count and count // 2
    return [i for label in (True, False) for i in [i for i in items if i.faithful == label][:half]]


def _rows(path, split=None, trains=False):
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return _part(rows, split, trains) if split else rows


def _part(documents, split, trains):
    """Every other document is held out. Of the rest, a set that `trains` keeps a third to fit."""
    half = documents[split == "held" :: 2]
    if split == "held" or not trains:
        return half
    return [found for n, found in enumerate(half) if (n % 3 == 0) == (split == "fit")]


def _joined(parts):
    """The parts as paragraphs of one text, and the span of each."""
    spans, start = [], 0
    for part in parts:
        spans.append((start, start + len(part)))
        start += len(part) + 2
    return "\n\n".join(parts), spans


def _qags(path, split) -> Iterator[Item]:
    for row in _rows(path, split):
        for sentence in row["summary_sentences"]:
            votes = sum(vote["response"] == "yes" for vote in sentence["responses"])
            yield Item(sentence["sentence"], row["article"], votes >= 2)


def _wice(folder, split) -> Iterator[Item]:
    for row in _rows(folder / "wice-dev.jsonl", split):
        source, spans = _joined(row["evidence"])
        sets = tuple([spans[n] for n in found] for found in row["supporting_sentences"] if found)
        yield Item(row["claim"], source, row["label"] == "supported", sets)


def _summedits(folder, split, earnings) -> Iterator[Item]:
    rows = _rows(folder / "summedits-dev.jsonl")
    rows = [row for row in rows if (row["domain"] == "ectsum") == earnings]
    documents = _part(list(dict.fromkeys(row["doc"] for row in rows)), split, trains=False)
    for row in rows:
        if row["doc"] in documents:
            yield Item(row["summary"], row["doc"], row["label"] == 1)


def _contracts(folder, split) -> Iterator[Item]:
    name = "contract-nli-train.json" if split == "train" else "contract-nli-dev.json"
    whole = json.loads((folder / name).read_text("utf-8"))
    for document in whole["documents"][
        30 if split == "held" else 0 : 30 if split == "fit" else None
    ]:
        for key, found in document["annotation_sets"][0]["annotations"].items():
            spans = [tuple(document["spans"][n]) for n in found["spans"]]
            yield Item(
                whole["labels"][key]["hypothesis"],
                document["text"],
                found["choice"] == "Entailment",
                (spans,) if spans else (),
                found["choice"] == "Contradiction",
            )


def _findver(folder, split) -> Iterator[Item]:
    for row in _rows(folder / "findver-dev.jsonl", split):
        source, spans = _joined([part["context"] for part in row["context"]])
        for claim in row["claims"]:
            evidence = [spans[n] for n in claim["relevant_context"]]
            yield Item(claim["statement"], source, claim["entailment_label"], (evidence,))


def _answers(folder, split):
    for task in ("qa", "summary"):
        for row in _rows(folder / f"ragtruth-{task}-dev.jsonl", split, trains=True):
            source = row["source"]["passages"] if task == "qa" else row["source"]
            for answer in row["responses"]:
                yield answer["response"], source, answer["labels"]


def _ragtruth(folder, split) -> Iterator[Item]:
    for text, source, errors in _answers(folder, split):
        yield Item(text, source, not errors)


def _ragtruth_sentences(folder, split) -> Iterator[Item]:
    """Whole sentences, each unfaithful if people marked any of it."""
    for text, source, errors in _answers(folder, split):
        read = ""
        for sentence, start, end, _ in statements_of(text_document(text)):
            read = in_context(sentence, read)
            if len(sentence) > 40 and sentence.endswith("."):
                marked = [e["text"] for e in errors if e["start"] < end and start < e["end"]]
                yield Item(read, source, not marked, wrong=tuple(marked))


def statements(name):
    """Model-labelled statements about whole filings."""
    with Path(__file__).with_name(name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _near_misses(name="check_near_misses.txt", across=False) -> Iterator[Item]:
    """Model-labelled statements that stay close to a short source, and often say more than it.

    With `across`, those that are in the other language.
    """
    blocks = Path(__file__).with_name(name).read_text("utf-8").split("\n\n")
    for lines in map(str.splitlines, blocks[1:]):
        source = "\n\n".join(line[2:] for line in lines if line[0] == ">")
        items = (Item(line[2:], source, line[0] == "+") for line in lines if line[0] != ">")
        yield from (i for i in items if (is_japanese(i.text) != is_japanese(source)) == across)


def _limits(split, lang) -> Iterator[Item]:
    """Model-labelled statements that leave out a limit, or only details."""
    chance = random.Random(0)
    for line in lost_limits.written(split):
        for found in lost_limits.omissions(line, chance):
            if found.lang == lang:
                yield Item(found.statement, found.source, not found.lost)


def _filings(folder) -> Iterator[Item]:
    for row in statements("check_statements.tsv"):
        yield Item(row["statement"], folder.parent / "filings" / row["file"], row["true"] == "1")


def _documents(folder) -> Iterator[Item]:
    """Pairs of a true statement and a near miss, half of them about tables."""
    for row in statements("check_documents.tsv"):
        yield Item(row["statement"], folder.parent / row["file"], row["true"] == "1")


def _in_language(lang, items) -> Iterator[Item]:
    return (item for item in items if is_japanese(item.text) == (lang == "ja"))


def _jhars(folder, split) -> Iterator[Item]:
    """Faithful sentences, each followed by a copy with one seeded error."""
    rows, chance = _rows(folder / "jhars.jsonl", split, trains=True), random.Random(0)
    for row in rows:
        answers = [answer for answer in row.values() if isinstance(answer, dict)]
        for answer in answers:
            for found in answer["annotations"]["aggregated"].get("sentence_annotations") or ():
                sentence, source = found["sentence"].strip(), row["reference_text"]
                if found["hallucination_type"] == "No_hallucination" and sentence.endswith("。"):
                    yield Item(sentence, source, True)
                    other = chance.choice([r for r in rows if r is not row])["reference_text"]
                    if wrong := _seeded_error(sentence, source, other, chance):
                        yield Item(wrong, source, False)


_NOUN = re.compile(r"[一-鿿]{2,6}(?=[がをはのに])|[ァ-ヴー]{3,}")
_OPPOSITES = "増加 減少, 高い 低い, 多い 少ない, 向上 低下, 大きい 小さい, 上昇 下落, 強い 弱い"
_ENDINGS = {"ます。": "ません。", "ました。": "ませんでした。", "です。": "ではありません。"}


def _seeded_error(sentence, source, other, chance):
    """Another figure, the opposite word, a negation, or a noun from an unrelated source."""
    errors = []
    if figure := re.search(r"\d+", sentence):
        changed = str(int(figure[0]) + chance.randint(2, 7))
        errors.append(sentence[: figure.start()] + changed + sentence[figure.end() :])
    pairs = [pair.split()[::way] for pair in _OPPOSITES.split(", ") for way in (1, -1)]
    errors += [sentence.replace(a, b, 1) for a, b in pairs if a in sentence and a in source][:1]
    errors += [sentence.removesuffix(a) + b for a, b in _ENDINGS.items() if sentence.endswith(a)]
    shared = [noun for noun in _NOUN.findall(sentence) if noun in source]
    foreign = [noun for noun in _NOUN.findall(other) if noun not in source]
    if shared and foreign:
        errors.append(sentence.replace(chance.choice(shared), chance.choice(foreign), 1))
    return chance.choice(errors) if errors else None


_SETS = {
    "qags-cnn": lambda folder, split: _qags(folder / "qags-cnndm-dev.jsonl", split),
    "qags-xsum": lambda folder, split: _qags(folder / "qags-xsum-dev.jsonl", split),
    "wice": _wice,
    "earnings": lambda folder, split: _summedits(folder, split, earnings=True),
    "summedits": lambda folder, split: _summedits(folder, split, earnings=False),
    "contracts": _contracts,
    "filings-en": lambda folder, split: _in_language("en", _filings(folder)),
    "filings-ja": lambda folder, split: _in_language("ja", _filings(folder)),
    "documents-en": lambda folder, split: _in_language("en", _documents(folder)),
    "documents-ja": lambda folder, split: _in_language("ja", _documents(folder)),
    "near-en": lambda folder, split: _in_language("en", _near_misses()),
    "near-ja": lambda folder, split: _in_language("ja", _near_misses()),
    "near-across": lambda folder, split: _near_misses(across=True),
    "scopes-en": lambda folder, split: _in_language("en", _near_misses(_SCOPES)),
    "scopes-ja": lambda folder, split: _in_language("ja", _near_misses(_SCOPES)),
    "limits-en": lambda folder, split: _limits(split, "en"),
    "limits-ja": lambda folder, split: _limits(split, "ja"),
    "limits-across": lambda folder, split: _limits(split, "across"),
    "findver": _findver,
    "ragtruth": _ragtruth,
    "ragtruth-sentences": _ragtruth_sentences,
    "jhars": _jhars,
}
