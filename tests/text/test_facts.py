import random

import pytest

from phrasemover.text.facts import opposed
from phrasemover.text.language import detect_language
from phrasemover.text.wording import common_runs


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("We will act.", "We won’t act.", True),
        ("The fee is payable.", "The fee is no longer payable.", True),
        ("A move is likely.", "A move is unlikely.", True),
        ("We will hire and will not borrow.", "We will not hire and will borrow.", True),
        ("They raised rates.", "They lowered rates.", True),
        ("They kept rates.", "They cut rates.", True),
        ("Sales rose and costs fell.", "Sales fell and costs rose.", True),
        ("Terms tightened.", "Terms eased.", True),
        ("出店を行います。", "出店を行いません。", True),
        ("売上が増加した。", "売上が減少した。", True),
        ("物価の上昇率を見る。", "物価の下落率を見る。", True),
        ("比率は5%以上です。", "比率は5%以下です。", True),
        ("We can't go.", "We cannot go.", False),
        ("Sales fell.", "Sales declined.", False),
        ("Sales rose and costs fell.", "Costs fell and sales rose.", False),
        ("It covers all fees.", "It covers all fees, without exception.", False),
        ("See the table above.", "See the table below.", False),
        ("出店しない。", "出店しません。", False),
        ("費用が増えた。", "費用と未払金が増えた。", False),
        ("以下の施策を進める。", "品質の改善を進める。", False),
    ],
)
def test_opposed_in_both_orders(old, new, expected):
    lang = detect_language([old])
    assert opposed(old, new, lang) == opposed(new, old, lang) == expected


@pytest.mark.parametrize("vocabulary", [40, 2_000])
def test_common_runs_of_long_texts_leave_out_only_the_edits(vocabulary):
    rng = random.Random(vocabulary)
    old = [str(rng.randrange(vocabulary)) for _ in range(5_000)]
    new = list(old)
    for place in range(4_900, 0, -400):
        new[place : place + rng.randrange(3)] = ["x"] * rng.randrange(3)
    runs, done = common_runs(old, new), (0, 0)
    for i, j, size in runs:
        assert old[i : i + size] == new[j : j + size] and i >= done[0] and j >= done[1]
        done = i + size, j + size
    assert sum(size for *_, size in runs) == len(new) - new.count("x")
