"""Whose accounts a text is about: the group's, or the parent company's alone.

A Japanese annual report gives both, under the same terms.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from phrasemover.results.check import Passage
from phrasemover.text.language import is_japanese

Accounts = Literal["consolidated", "parent"]

_PARENT = re.compile(
    "単体|単独(?=決算|ベース|の[売営経当純])|個別(?= ›|業績|決算|財務|ベース)"
    "|提出会社|【財務諸表等】|(?i:parent-only|non-?consolidated)"
)
_CONSOLIDATED = re.compile(r"(?<!非)連結(?!子会社)|親会社株主|(?i:(?<![\w-])consolidated)")
_JAPANESE_WORD = re.compile("単体|単独|連結(?!会計|子会社)")
_BALANCE_SHEET = re.compile("【(連結)?(?:貸借対照表|財政状態計算書)】")
_NEXT_PART = re.compile("【提出会社の|【その他の参考情報】")
_PARENTS_PART = "【財務諸表等】"


def accounts_named(text: str) -> Accounts | None:
    """None if the text names neither, or both."""
    is_parents = bool(_PARENT.search(text))
    if is_parents == bool(_CONSOLIDATED.search(text)):
        return None
    return "parent" if is_parents else "consolidated"


def accounts_of(passage: Passage) -> Accounts | None:
    """Those that the passage names, or else its nearest heading that names any."""
    found = map(accounts_named, (passage.text, passage.lead, *reversed(passage.section)))
    return next(filter(None, found), None)


def with_accounts(text: str, passage: Passage, statement: str) -> str:
    """A Japanese passage's text, headed by its accounts if the statement names those same ones."""
    word = _JAPANESE_WORD.search(statement)
    if not word or text.startswith(word[0]) or not is_japanese(text):
        return text
    meant = accounts_named(statement)
    return f"{word[0]}の{text}" if meant and meant == accounts_of(passage) else text


def with_parents_part(sections: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """Each passage's headings, with the title of the parent company's statements over those.

    They begin at the balance sheet that follows the group's. EDINET's data files omit that title.
    """
    has_groups = is_inside = False
    for section in sections:
        headings = "".join(section)
        if sheet := _BALANCE_SHEET.search(headings):
            is_inside = has_groups and not sheet[1]
            has_groups |= bool(sheet[1])
        is_inside &= not _NEXT_PART.search(headings)
        yield (_PARENTS_PART, *section) if is_inside and _PARENTS_PART not in headings else section
