"""Japanese statements that exchange two parties."""

import pytest

from phrasemover import check
from phrasemover.checking.parties import exchanged

LOAN = "港銀行は、新工場の建設資金として、森田精工に対し総額80億円を融資した。"
SUIT = "森田精工は、特許権を侵害されたとして、大川電機を提訴した。"


@pytest.mark.parametrize(
    ("source", "statement", "is_exchanged"),
    [
        (LOAN, "森田精工は港銀行に80億円を融資した。", True),
        (LOAN, "森田精工に、港銀行が80億円を融資した。", False),
        (LOAN, "森田精工は港銀行に80億円を借りた。", False),
        (SUIT, "大川電機は森田精工を提訴した。", True),
        (SUIT, "森田精工は大川電機に提訴された。", True),
        (SUIT, "大川電機は森田精工に提訴された。", False),
        ("森田精工は大川電機と提携した。", "大川電機は森田精工と提携した。", False),
        ("円安の進行により費用が増加した。", "費用の増加により円安が進行した。", True),
    ],
)
def test_particles_say_who_does_what(source, statement, is_exchanged):
    assert bool(exchanged(statement, source)) == is_exchanged


def test_exchanged_parties_are_not_supported():
    assert check("森田精工は大川電機を提訴した。", SUIT).verdict == "supported"
    assert check("森田精工は大川電機に提訴された。", SUIT).verdict != "supported"
