"""The closed classes of Japanese words, by what each does in a claim."""

from phrasemover.text.words import Role, Word

# In Sudachi's standard spellings. Words that are not listed go by their part of speech.
_WORDS: dict[Role, str] = {
    "article": "ます です だ 御 事 物 の 為る 致す 有る 成る 行う て おく つく",
    "auxiliary": "た 居る おる つつ 来る 行く 仕舞う れる られる",
    "modal": "べし らしい 出来る 得る 可能性 恐れ 虞 見込み 予定 見通し 筈 たい そう",
    "negation": "ない 無い ず 無し 不 非 未 無 まい",
    "quantifier": "全て 全部 一部 各 等 など のみ だけ しか も 約 程度 殆ど 他",
    "coordinator": "及び 並びに 又は 若しくは 或いは 且つ や と か",
    "relation": "以上 以下 未満 以内 以前 以後 以降 以外 前 後 まで から より 超",
    "filler": "又 尚 更に そして よる",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_BY_TAG: dict[str, Role] = {
    "固有名詞": "name",
    "格助詞": "preposition",
    "係助詞": "preposition",
    "副助詞": "quantifier",
    "接続助詞": "connective",
    "接続詞": "connective",
    "助詞": "article",
    "助動詞": "auxiliary",
    "代名詞": "pronoun",
    "連体詞": "pronoun",
    "副詞": "modifier",
    "形容詞": "modifier",
    "形状詞": "modifier",
    "動詞": "verb",
}
PREPOSITIONS = {"goal": "に へ"}
"""By what they make of the words that they mark."""
PASSIVE = ("れる", "られる")
VOICES = (*PASSIVE, "せる", "させる", "貰う", "上げる", "呉れる")
"""These say who acts on whom, or for whom."""
CAN = "出来る"
_PLAIN_ENDINGS = {
    f"{e}る": u for e, u in zip("えけげせてねべめれ", "うくぐすつぬぶむる", strict=True)
}
NEGATIVE_PREFIXES = ("不", "非", "未", "無")
OPPOSED_PREFIXES = (
    ("有", "無"),
    ("増", "減"),
    ("上", "下"),
    ("高", "低"),
    ("前", "後"),
    ("既", "未"),
)


def role(word: Word, starts_sentence: bool) -> Role:
    """The role of a word. Particles count as prepositions, and politeness as an article."""
    if word.tag[1:2] == ("接続助詞",) and word.normal != "て" and word.normal != "つつ":
        return "connective"
    if word.tag[5:6] and word.tag[5].startswith("意志推量") and word.tag[0] == "助動詞":
        return "modal"
    tags = (_BY_TAG[tag] for tag in word.tag[1::-1] if tag in _BY_TAG)
    return _ROLES.get(word.normal) or next(tags, "word")


def potential_ending(word: Word) -> int | None:
    """Where the ending that means "can" begins in a verb, as える does in 支払える.

    Sudachi gives such a verb the standard spelling of its plain form, 支払う.
    """
    stem = len(word.base) - 2
    is_derived = word.tag[:1] == ("動詞",) and not word.normal.endswith(word.base[-2:])
    is_potential = is_derived and word.normal[-1:] == _PLAIN_ENDINGS.get(word.base[-2:])
    return stem if is_potential and 0 < stem < len(word.form) else None


def tense(word: Word) -> str:
    """ "past", "ongoing", or "" for a word that shows neither."""
    if word.normal == "た" and word.tag[:1] == ("助動詞",):
        return "past"
    return "ongoing" if word.normal in ("居る", "おる", "つつ") else ""
