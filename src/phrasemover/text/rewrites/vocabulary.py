"""Closed classes of grammar, and general words of financial risk, that a diff looks out for."""

import re

from phrasemover.text.english import stem
from phrasemover.text.fact_words import word_set

# Each line is one choice that grammar offers. Semicolons part its alternatives.
_CONNECTIVES = """
if when whenever provided; unless except
to into toward towards; from; by
before prior until; after following; during
and; or
over; under
inside within; outside beyond
for; against
on; off
because since; despite although though
前; 後; 中
から より; まで へ に
内; 外
及び および かつ 並びに; 又は または もしくは 若しくは
"""
CONNECTIVES = [
    {word: choice for choice, words in enumerate(line.split(";")) for word in words.split()}
    for line in _CONNECTIVES.strip().split("\n")
]
MODALS = {
    word: force
    for force, words in enumerate(("can could may might", "should ought", "will would shall must"))
    for word in words.split()
}
"""From what is possible or allowed to what is certain or required."""
COORDINATORS = word_set("and or と や 及び および 又は または")

CONTRARY_PREFIXES = [
    pair.split("/")
    for pair in """en/dis in/ex im/ex in/de ac/de in/out over/under up/down pre/post max/min
    有/無 増/減 上/下 高/低 売/買 貸/借 入/出""".split()  # noqa: SIM905
]
CONTRARY_SUFFIXES = [
    pair.split("/") for pair in ("or/ee", "er/ee", "ful/less", "前/後", "内/外", "高/安", "増/減")
]

_RISKS = frozenset(
    stem(word)
    for word in word_set(
        """adverse adversely allege allegation bankruptcy breach complaint covenant cyberattack
        default deficiency delist disruption doubt downgrade fine fraud harm impairment indemnify
        infringement injunction insolvency investigation lawsuit layoff liable litigation loss
        misstatement noncompliance penalty recall resign resignation restate restatement
        restructuring sanction shortage subpoena sue suspend tariff terminate termination unable
        uncertainty unauthorized violate violation weakness writedown"""
    )
)
_JAPANESE_RISKS = re.compile(
    "損失|減損|訴訟|提訴|賠償|違反|不正|疑義|不備|抵触|不履行|破綻|倒産|課徴金|処分を|流出|漏[洩え]|障害"
    "|撤退|解除|辞任|訂正|悪影響|不確実|リスク"
)
_WATCHED_SECTIONS = re.compile(
    "(?i)risk factors|legal proceedings|litigation|contingenc|subsequent events|going concern"
    "|controls and procedures|liquidity|事業等のリスク|訴訟|偶発|後発事象|継続企業|重要事象"
)


def names_a_risk(key: str) -> bool:
    """Whether the word with this key is one that a reader of filings stops at."""
    return key in _RISKS or bool(_JAPANESE_RISKS.search(key))


def is_watched_section(heading: str) -> bool:
    """Whether a heading is one of those under which filings disclose bad news."""
    return bool(_WATCHED_SECTIONS.search(heading))
