"""The English and Japanese words by which one part of a text depends on another."""

FIRST_PERSON = frozenset({"we", "our", "us", "当社", "弊社", "当行"})
THE_COMPANY = frozenset({"company", "同社"})
POSSESSIVES = ("its", "their", "his", "her")
PRONOUNS = ("it", "they", "he", "she", *POSSESSIVES, "それ", "これ", "彼", "彼女", "同社", "同氏")
TOPIC_MARKS = ("は", "が")
CONDITIONS = ("if", "unless", "except", "until", "場合", "限り", "とき", "なら", "除き")
RESPECTIVELY = ("respectively", "それぞれ")
COMPARED_WITH = ("from", "than", "to", "with", "over", "since", "versus", "比", "から", "より")
"""Beside a date, these make it the one that a figure is compared with."""
LEVEL_OR_CHANGE = {"by": True, "to": False, "from": False}
"""Whether a figure after the word is the size of a change, and not the level that it left."""
