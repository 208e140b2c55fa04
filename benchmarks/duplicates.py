"""`duplicates` against a search by distance and against semhash with the same encoder.

A group of k different texts counts as k - 1 merges: the texts that a user would delete.
semhash is no dependency of the project: pip install semhash.
"""

import math
import random
import time
from collections import defaultdict

import numpy as np
from common import demetr, fed_sentences, parser, report, run_parts, table

from phrasemover import Mover, duplicates

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FORM_LETTER = (
    "thank you for your letter about the account with reference {} we have passed it to the team "
    "that looks after deposits and they will write to you within ten working days if you do not "
    "hear from them please call the branch where you opened the account and ask for the manager"
)


def semhash_groups(encoder, texts):
    from semhash import SemHash

    groups = defaultdict(list)
    for found in SemHash.from_records(texts, model=encoder).self_deduplicate().filtered:
        groups[found.duplicate_of].append(found.record)
    return [[kept, *removed] for kept, removed in groups.items()]


def searches(arguments, texts):
    """Each peer's name, its groups of texts, and its processor time with the models loaded."""
    for peer in arguments.peers:
        if peer == "semhash":
            from sentence_transformers import SentenceTransformer

            model, search = SentenceTransformer(ENCODER), semhash_groups
        else:
            model = Mover(threads=1) if peer == "default" else Mover(method=peer, threads=1)

            def search(mover, texts):
                return [[texts[k] for k in group] for group in duplicates(mover, texts).groups]

        search(model, [*texts[:20], "How do I reset the PIN?", "How can I reset my PIN?"])
        start = time.process_time()
        groups = search(model, texts)
        yield peer, groups, time.process_time() - start


def banking77(data):
    rows = table(data / "banking77" / "train.csv") + table(data / "banking77" / "test.csv")
    random.Random(0).shuffle(rows)
    return {row["text"]: row["category"] for row in rows}


def questions(arguments):
    """A merge across two of BANKING77's intents is surely wrong, and others may be."""
    intents = banking77(arguments.data)
    for peer, groups, took in searches(arguments, list(intents)[:5_000]):
        merges = sum(len(group) - 1 for group in groups)
        wrong = sum(intents[text] != intents[group[0]] for group in groups for text in group)
        report(f"5,000 questions, {peer}", f"{took:.1f} s; {merges} merges, {wrong} across intents")


def edits(arguments):
    """Sentences of DEMETR, each with its paraphrase and one small edit that changes its claim."""
    rows = demetr(arguments.data, "dev")
    random.Random(0).shuffle(rows)
    rows = list({row["text"]: row for row in rows}.values())[:200]
    texts = list({row[key]: None for row in rows for key in ("text", "paraphrase", "edit")})
    for peer, groups, took in searches(arguments, texts):
        group_of = {text: group for group in groups for text in group}
        right, wrong = (
            sum(row[key] in group_of.get(row["text"], ()) for row in rows)
            for key in ("paraphrase", "edit")
        )
        report(
            f"{len(rows)} sentences, {peer}",
            f"{took:.1f} s; merged with the paraphrase {right}, with the edit {wrong}",
        )


def large(arguments):
    """All of BANKING77, and the shortest of the Federal Reserve's sentences."""
    texts = list(banking77(arguments.data))
    texts += sorted(fed_sentences(arguments.data, 10**6), key=len)[: 50_000 - len(texts)]
    random.Random(0).shuffle(texts)
    for peer, groups, took in searches(arguments, texts):
        merges = sum(len(group) - 1 for group in groups)
        report(f"{len(texts):,} texts, {peer}", f"{took:.0f} s; {merges:,} merges")


def form_letters(arguments):
    """Letters that differ in a code, under `wrd` with made-up vectors that lack or have it."""
    rng, counts = np.random.default_rng(0), (2_750, 11_000)
    codes = ["zq" + "".join(chr(97 + int(d)) for d in f"{n:05}") for n in range(max(counts))]
    letters = [FORM_LETTER.format(code) for code in codes]
    for kind, known in (("unknown", []), ("known", codes)):
        words = dict.fromkeys([*FORM_LETTER.split(), *known])
        mover = Mover({word: rng.normal(size=100) for word in words}, "wrd", threads=1)
        duplicates(mover, letters[:300])
        times = []
        for count in counts:
            start = time.process_time()
            assert [len(group) for group in duplicates(mover, letters[:count]).groups] == [count]
            times.append(time.process_time() - start)
        report(
            f"{counts[0]:,} and {counts[1]:,} letters with {kind} codes",
            f"{times[0]:.1f} s and {times[1]:.1f} s: {times[1] / times[0]:.1f}×; 16× is quadratic",
        )


def exact(arguments):
    """The search by distance over all the Economy Watchers comments, against the full matrix."""
    from phrasemover.readers import read_corpus

    records = read_corpus(arguments.data / "economy-watchers" / "comments.csv")
    texts = [record.text for record in records]
    mover = Mover(arguments.vectors, "meaning", lang="ja", threads=1)
    duplicates(mover, texts[:600], 0.5)
    start = time.process_time()
    found = duplicates(mover, texts, list_pairs=True)
    pruned, pairs = time.process_time() - start, list(found.pairs())

    # Random texts are seldom close, so half of the sample is the ends of pairs that were found.
    draw, apart = random.Random(0), [pair for pair in pairs if pair[2] > 0]
    ends = [end for pair in draw.sample(apart, min(len(apart), 250)) for end in pair[:2]]
    sample = sorted({*ends, *draw.sample(range(len(texts)), 500)})
    measures = mover.encode([texts[place] for place in sample])
    start = time.process_time()
    distances = mover.matrix(measures)
    whole = (time.process_time() - start) * math.comb(len(texts), 2) / math.comb(len(sample), 2)
    close = np.argwhere(np.triu(distances <= found.threshold, 1))
    expected, inside = [(sample[i], sample[j], distances[i, j]) for i, j in close], set(sample)
    assert [pair for pair in pairs if inside.issuperset(pair[:2])] == expected
    report(
        f"{len(texts):,} comments within {found.threshold:g}",
        f"{pruned:.0f} s, {whole / pruned:.0f}× the matrix's speed; its {len(expected)} pairs "
        f"among {len(sample):,} texts are all found",
    )


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--peers", nargs="+", default=["default", "meaning", "semhash"])
    options.add_argument("--vectors", default="ja_ginza", help="static Japanese vectors")
    run_parts(options, [questions, edits, large, form_letters, exact], [questions, edits])
