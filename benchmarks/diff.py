"""The diff of documents: the partners of seeded edits, and all consecutive statements.

The thresholds were chosen with --seed 0, so other seeds are held out.
"""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import common

from phrasemover import Mover, diff
from phrasemover.readers.sentences import split_sentences

EDITS = ("number", "split", "merge", "move", "delete", "insert")
SHARE = 0.04
"""Of a document's sentences, for each kind of edit; at least one."""
CLAUSE = re.compile(r"(?<=.{25})(?:, (?:and|but|while) |; )(?=[a-z].{25})|(?<=.{15})、(?=.{15})")


class Truth(NamedTuple):
    edit: str
    old: list[str]
    new: list[str]


def texts_in(folder: Path) -> list[str]:
    return [file.read_text("utf-8") for file in sorted(folder.glob("*.txt"))]


def corpus(data: Path, name: str) -> list[list[str]]:
    """Documents as lists of sentences. chabsa comes split, without its full stops."""
    if name != "chabsa":
        return [[s.text for s in split_sentences(text)] for text in texts_in(data / name)]
    reports = (json.loads(file.read_text("utf-8")) for file in sorted((data / name).glob("*.json")))
    return [list(rejoined([s["sentence"] for s in report["sentences"]])) for report in reports]


def rejoined(pieces: list[str]) -> Iterator[str]:
    """chabsa also cuts at a full stop inside brackets, which ends no sentence."""
    sentence = ""
    for piece in pieces:
        sentence += "".join(piece.split()) + "。"
        if sentence.count("（") <= sentence.count("）") and sentence.count("「") <= sentence.count(
            "」"
        ):
            yield sentence
            sentence = ""
    if sentence:
        yield sentence


def with_other_number(sentence: str, rng: random.Random) -> str | None:
    digits = [at for at, character in enumerate(sentence) if character.isdecimal()]
    if not digits:
        return None
    at = rng.choice(digits)
    value = int(sentence[at])
    other = rng.choice([digit for digit in range(1, 10) if digit != value])
    return sentence[:at] + chr(ord(sentence[at]) - value + other) + sentence[at + 1 :]


def edited(edit: str, rows: list[Truth], at: int, rng: random.Random) -> list[Truth] | None:
    """What replaces row `at`, and for a merge the next one; None if the edit cannot apply."""
    text = rows[at].old[0]
    japanese = text.endswith("。")
    if edit == "number" and (other := with_other_number(text, rng)):
        return [Truth(edit, [text], [other])]
    if edit == "split" and (joints := list(CLAUSE.finditer(text))):
        joint = rng.choice(joints)
        head, tail = text[: joint.start()] + ".。"[japanese], text[joint.end() :]
        return [Truth(edit, [text], [head, tail[0].upper() + tail[1:]])]
    if edit == "merge" and at + 1 < len(rows) and rows[at + 1].edit == "none" and text[-1] in ".。":
        second = rows[at + 1].old[0]
        joint = "、" + second if japanese else ", and " + second[0].lower() + second[1:]
        return [Truth(edit, [text, second], [text[:-1] + joint])]
    if edit in ("delete", "move"):
        return [Truth(edit, [text], [])]
    return None


def seeded(sentences: list[str], pool: list[str], rng: random.Random) -> list[Truth]:
    """Inserted sentences come from the other documents of the corpus, so they look alike."""
    rows = [Truth("none", [text], [text]) for text in sentences]
    for edit in EDITS * max(1, round(SHARE * len(sentences))):
        if edit == "insert":
            text = rng.choice([text for text in rng.sample(pool, 50) if text not in sentences])
            rows.insert(rng.randint(0, len(rows)), Truth(edit, [], [text]))
            continue
        free = [at for at, row in enumerate(rows) if row.edit == "none"]
        for at in rng.sample(free, len(free)):
            if made := edited(edit, rows, at, rng):
                rows[at : at + len(made[0].old)] = made
                if edit == "move":
                    rows.insert(rng.randint(0, len(rows)), Truth(edit, [], made[0].old))
                break
    return rows


def verdicts(rows: list[Truth], mover: Mover, space: str) -> Iterator[tuple[Truth, bool]]:
    """For each sentence of both documents, whether its change has the right texts."""
    olds, news = [t for row in rows for t in row.old], [t for row in rows for t in row.new]
    result = diff(space.join(olds), space.join(news), mover, judge=False)
    found = {(c.old, c.new) for c in result.changes}
    for row in rows:
        old, new = space.join(row.old) or None, space.join(row.new) or None
        expected = (old or new, old or new) if row.edit == "move" else (old, new)
        yield from [(row, expected in found)] * len(row.old + row.new)


def seeded_edits(data: Path, name: str, mover: Mover, seed: int, most: int) -> None:
    rng, documents = random.Random(seed), corpus(data, name)
    pool = [sentence for document in documents for sentence in document]
    usable = [document for document in documents if len(document) >= 10]
    right, total = Counter[str](), Counter[str]()
    for document in rng.sample(usable, min(most, len(usable))):
        space = "" if name == "chabsa" else " "
        for row, correct in verdicts(seeded(document, pool, rng), mover, space):
            total[row.edit] += 1
            right[row.edit] += correct
    share = f"{right.total() / total.total():.2%} of {total.total():,}"
    common.report(f"{name}: sentences with the right partner", share, "≥ 98%")
    print("    " + ", ".join(f"{edit} {right[edit]}/{total[edit]}" for edit in ("none", *EDITS)))


def consecutive(data: Path, mover: Mover) -> None:
    pairs, whole = list(pairwise(texts_in(data / "fomc-statements"))), 0
    for old, new in pairs:
        result = diff(old, new, mover, judge=False)
        result.to_html()
        olds = sorted((c.old_place.start, c.old) for c in result.changes if c.old)
        news = sorted((c.new_place.start, c.new) for c in result.changes if c.new)
        whole += all(
            " ".join(text for _, text in parts).split() == document.split()
            for parts, document in ((olds, old), (news, new))
        )
    common.report("consecutive statements with no word lost", f"{whole} of {len(pairs)}", "all")


def main() -> None:
    works = ("consecutive", "fomc-statements", "fomc-minutes", "chabsa")
    parser = common.parser(__doc__)
    parser.add_argument("--only", choices=works, action="append")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--documents", type=int, default=100, help="at most, from each corpus")
    parser.add_argument("--model", help="for English")
    parser.add_argument("--japanese-model")
    parser.add_argument("--method", default="meaning")
    arguments = parser.parse_args()
    for work in arguments.only or works:
        if work == "chabsa":
            mover = Mover(arguments.japanese_model, arguments.method, "ja")
        else:
            mover = Mover(arguments.model, arguments.method)
        if work == "consecutive":
            consecutive(arguments.data, mover)
        else:
            seeded_edits(arguments.data, work, mover, arguments.seed, arguments.documents)


if __name__ == "__main__":
    main()
