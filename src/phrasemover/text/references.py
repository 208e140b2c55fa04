"""The English and Japanese words by which one part of a text depends on another."""

FIRST_PERSON = frozenset({"we", "our", "us", "当社", "弊社", "当行"})
THE_COMPANY = frozenset({"company", "同社"})
POSSESSIVES = ("its", "their", "his", "her")
PRONOUNS = ("it", "they", "he", "she", *POSSESSIVES, "それ", "これ", "彼", "彼女", "同社", "同氏")
SOURCE_NAMES = "passage|source|document|doc|context|reference|ref|文書|資料|出典|パッセージ"
"""With a number, these are how an answer cites what it was given."""
REPORTING = "says|states|mentions|notes|reports|explains|indicates|shows|confirms"
"""A source that does one of these vouches for what follows, as one that "denies" does not."""
TOPIC_MARKS = ("は", "が")
CONDITIONS = ("if", "provided", "unless", "except", "until", "場合", "限り", "とき", "なら", "除き")
RESPECTIVELY = ("respectively", "それぞれ")
COMPARED_WITH = ("from", "than", "to", "with", "over", "since", "versus", "比", "から", "より")
"""Beside a date, these make it the one that a figure is compared with."""
EARLIER = ("earlier", "ago", "before", "前")
"""After "one year", these make it the name of a period and no amount."""
LEVEL_OR_CHANGE = {"by": True, "to": False, "from": False, "above": False, "below": False}
"""Whether a figure after the word is the size of a change, and not the level that it left."""
_BARELY = "(?:just |slightly |a little |a bit )?"
_ALONE = "(?![化調含いくめま])"  # 強 and 弱 also begin other words
HEDGES = {
    1: (f"{_BARELY}(?:over|above|more than)|upwards of", f"余り|あまり|強{_ALONE}"),
    -1: (
        f"{_BARELY}(?:under|below|less than|short of|shy of)|almost|nearly",
        f"弱{_ALONE}|近く|近い|足らず",
    ),
    0: (
        "about|approximately|roughly|around|circa|some|close to|約|おお?よそ|ほぼ|概ね",
        "ほど|程度|前後|くらい|ぐらい",
    ),
}
"""For the side of a round figure on which the true value is, patterns before it and after it."""
QUARTERS = frozenset({"quarter", "Q1", "Q2", "Q3", "Q4"})
HALVES = frozenset({"half", "H1", "H2"})
PARTS_OF_YEAR = QUARTERS | HALVES
MOVED_MEASURES = {"収": "売上", "益": "利益", "配": "配当", "産": "生産"}
"""After 増 or 減, the measure that a character stands for: 増収 is a rise in sales."""
TERM_JOINERS = ("of", "per", "for", "from", "の")
"""These join nouns into one term, such as "cost of revenues"."""
WHOLE_MEASURE = """total overall consolidated net reported diluted attributable company group annual
    quarterly quarter year full fiscal period 連結 合計 全体 総 当社 同社 グループ
    当 当期 前 前期 前年 同期 比 期 通期 年度 会計年度 事業年度 四半期"""
"""These say whose a measure is, or of when, and leave it the same measure."""
