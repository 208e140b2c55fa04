"""Characters that typesetting puts in place of the ones that were typed."""

import re
import unicodedata

JAPANESE = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f"
"""Kana, kanji and full-width forms, as the inside of a character class."""

# Many fonts draw a kanji and its radical with one glyph, and a PDF may name it as the radical.
RADICALS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)} | {
    ord(radical): kanji
    for radical, kanji in zip(
        "⼾⿊⾭⺎⺏⺐⺒⺓⺛⺝⺞⺟⺠⺩⺫⻁⻂⻄⻆⻊⻑⻒⻗⻘⻝⻡⻣⻤⻨⻩⻫⻭⻯⻱⻲⻅⻉⻋⻓⻔⻙⻚⻛⻜⻢⻥⻦⻧⻪⻬⻮⻰⻳",
        "戸黒青兀尣尢巳幺旡月歺母民王目虎衤西角足長镸雨青食首骨鬼麦黄斉歯竜龜亀见贝车长门韦页风飞马鱼鸟卤黾齐齿龙龟",
        strict=True,
    )
}
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x2060, 0xFEFF, *range(9), *range(14, 28)])
_AS_TYPED = RADICALS | _LIGATURES | _INVISIBLE
_TYPESET = re.compile(f"[{''.join(map(chr, _AS_TYPED))}]")
_WIDE = re.compile("[\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\uffe0-\uffe6]+")
_SOURCE_WRAP = re.compile(rf"(?<=[{JAPANESE}])[ \t]*\n\s*(?=[{JAPANESE}])")


def tidy(text: str) -> str:
    """The text on one line with single spaces, without ligatures, radicals and invisible codes."""
    if _TYPESET.search(text):
        text = text.translate(_AS_TYPED)
    if "\n" in text:
        text = _SOURCE_WRAP.sub("", text)
    return " ".join(text.split())


def width(text: str) -> int:
    """The length in columns, of which a Japanese character takes two."""
    if text.isascii():
        return len(text)
    return 2 * len(text) - len(_WIDE.sub("", text))
