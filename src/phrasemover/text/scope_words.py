"""The English and Japanese words that say how much a claim covers."""

from phrasemover.text.ja.grammar import CAN
from phrasemover.text.words import word_set

UNIVERSAL = word_set("all any each every すべて 全て 全 各 いかなる あらゆる 一切")
SUPERLATIVE = word_set(
    """first only sole largest biggest smallest highest lowest best worst oldest fastest strongest
    weakest longest cheapest greatest 最大 最高 最小 最低 最古 最多 最も 初 初めて 唯一 首位"""
)
CONDITIONAL = word_set("if when 場合 ば なら たら")
"""Their listed equivalents, such as "in the event that", count too."""
EXCEPTING = word_set("unless except excluding extent 除き 除く 除い 限り")
HEDGING = word_set(
    "generally usually normally mostly some 可能性 恐れ おそれ うる 原則 通常 基本的 一部"
)
"""These allow for exceptions without naming them."""
EXCLUSIVE = word_set("only のみ 限り 限って")
ALTERNATIVES = word_set("or either 又は または 若しくは もしくは あるいは")
BOTH = word_set("and かつ")
PERMITTING = word_set(f"may can could {CAN}")
DEICTIC = word_set("now currently presently yet ever 現在 本 本件 当 当該 同")
"""These point to the time or the thing at hand, and so restrict nothing."""
LINKS = ("-", "の", "な")
"""These may stand between a modifier and its noun."""
