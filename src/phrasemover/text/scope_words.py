"""The English and Japanese words that say how much a claim covers."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


UNIVERSAL = _set("all any each every すべて 全て 全 各 いかなる あらゆる 一切")
SUPERLATIVE = _set(
    """first only sole largest biggest smallest highest lowest best worst oldest fastest strongest
    weakest longest cheapest greatest 最大 最高 最小 最低 最古 最多 最も 初 初めて 唯一 首位"""
)
CONDITIONAL = _set("if when 場合 ば なら たら")
"""Their listed equivalents, such as "in the event that", count too."""
EXCEPTING = _set("unless except excluding extent 除き 除く 除い 限り")
HEDGING = _set(
    "generally usually normally mostly some 可能性 恐れ おそれ うる 原則 通常 基本的 一部"
)
"""These allow for exceptions without naming them."""
EXCLUSIVE = _set("only のみ 限り 限って")
ALTERNATIVES = _set("or either 又は または 若しくは もしくは あるいは")
BOTH = _set("and かつ")
PERMITTING = _set("may can could 出来る")
DEICTIC = _set("now currently presently yet ever 現在 本 本件 当 当該 同")
"""These point to the time or the thing at hand, and so restrict nothing."""
LINKS = ("-", "の", "な")
"""These may stand between a modifier and its noun."""
