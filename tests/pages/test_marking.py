import pytest
import tiny

from phrasemover import Mover, diff
from phrasemover.render.marking import redline, shortened


def marked(old, new, show=list):
    (change,) = diff(old, new, Mover(tiny.random_vectors(), judge=False)).changes
    forms = {(True, False): "{}", (False, True): "[{}]", (False, False): "<{}>"}
    stretches = redline(change)
    return stretches and "".join(
        forms[s.score is None, s.old].format(s.text) for s in show(stretches)
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("The bank rate rose.", "The bank rate fell.", "The bank rate [rose]<fell>."),
        ("The rate is not slow.", "The rate is slow.", "The rate is [not] slow."),
        ("The rate is\nslow.", "The rate is not\nslow.", "The rate is <not> slow."),
        ("The bank rate rose, slow.", "The bank rate rose.", "The bank rate rose[, slow]."),
        ("Slow bank rate growth.", "Bank rate growth.", "[Slow bank]<Bank> rate growth."),
        (
            "The Fund rose, and fell.",
            "The fund rose and fell.",
            "The [Fund]<fund> rose[,] and fell.",
        ),
        (
            "The bank has a whole-of-fund rate target.",
            "The bank has a deal-by-deal rate target.",
            "The bank has a [whole-of-fund]<deal-by-deal> rate target.",
        ),
        ("The bank’s rate rose.", "The bank's rate fell.", "The bank's rate [rose]<fell>."),
    ],
)
def test_a_redline_has_the_old_words_in_their_place(old, new, expected):
    assert marked(old, new) == expected


def test_only_text_far_from_an_edit_is_left_out():
    filler = "the bank and the fund " * 30
    line = marked(f"A {filler}rose {filler}up.", f"A {filler}fell {filler}up.", shortened)
    assert line.count("…") == 2 and len(line) < 260 and "the fund [rose]<fell> the bank" in line
