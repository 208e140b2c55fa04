"""The aligner, on hand-worked pairs and on seeded random ones."""

import random
from collections import Counter
from itertools import pairwise

import pytest
import tiny

from phrasemover.claims.align import find_edits
from phrasemover.text.runs import common_runs
from phrasemover.text.tokens import tokenize


def shown(old, new):
    return [
        (edit.kind, *(" ".join(token.text for token in run) for run in (edit.old, edit.new)))
        for edit in find_edits(old, new)
    ]


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        ("Debt was $3.4 billion.", "Debt was $3,400 million.", []),
        ("令和5年3月に完了した。", "2023年3月に完了した。", []),
        ("We pay 5% now.", "We pay 6% now.", [("value", "5%", "6%")]),
        ("We reimburse them.", "We may reimburse them.", [("insertion", "", "may")]),
        ("Sales rose sharply.", "Sales rose.", [("deletion", "sharply", "")]),
        ("Sales rose.", "Sales fell.", [("replacement", "rose", "fell")]),
        (
            "Fly from Paris to Rome.",
            "Fly from Rome to Paris.",
            [("swap", "Paris", "Rome"), ("swap", "Rome", "Paris")],
        ),
    ],
)
def test_typed_edits(old, new, edits):
    assert shown(old, new) == edits


def test_every_token_is_kept_or_in_one_edit_and_edits_mirror():
    for old, new in tiny.random_revisions(600):
        edits = find_edits(old, new)
        assert {edit.mirrored() for edit in edits} == set(find_edits(new, old))
        kept = []
        for text, side in ((old, 1), (new, 2)):
            edited = Counter(token for edit in edits for token in edit[side])
            assert max(edited.values(), default=1) == 1
            kept.append([token.form for token in tokenize(text) if token not in edited])
        assert kept[0] == kept[1]


def test_the_common_runs_of_long_sequences_are_common_and_in_order():
    rng = random.Random(0)
    old = [str(rng.randrange(40)) for _ in range(3_000)]
    new = [item if rng.random() > 0.02 else "x" for item in old[:900] + old[950:]]
    runs = common_runs(old, new)
    assert all(old[i : i + size] == new[j : j + size] for i, j, size in runs)
    assert all(a[0] + a[2] <= b[0] and a[1] + a[2] <= b[1] for a, b in pairwise(runs))
    assert sum(size for _, _, size in runs) > 0.95 * len(new)
