"""The words that state a quantity, a date, a denial or a direction, in English and Japanese."""

from phrasemover.text.english import stem


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _by_form(groups: str) -> dict[str, str]:
    """Groups are separated by semicolons. The first word of each stands for all of them."""
    return {word: group[0] for group in map(str.split, groups.split(";")) for word in group}


SCALES = word_set(
    "hundred thousand million billion trillion k m mn bn tn dozen 百 千 万 百万 千万 億 兆"
)
COUNTS = word_set(
    """one half twice double doubled triple tripled halved first second third fourth fifth sixth
    seventh eighth ninth tenth 半分 半減 倍増 一つ 二つ 三つ 一人 二人"""
)
UNITS = word_set(
    """% percent pct パーセント point points percentage ポイント basis bp bps $ dollar dollars usd
    ドル € euro euros eur ユーロ £ pound pounds gbp ¥ yen jpy 円 cent cents minute minutes 分 hour
    hours 時間 day days 日 日間 week weeks 週 週間 month months 月 箇月 か月 ヶ月 カ月 quarter
    quarters 四半期 year years 年 年間 年度 a.m. am p.m. pm kg km ton tons トン 割 倍"""
)
CURRENCY_SIGNS = frozenset("$€£¥")
MINUS_SIGNS = frozenset(("△", "▲", "minus", "negative", "マイナス"))

MONTHS = _by_form(
    """january jan; february feb; march mar; april apr; may; june jun; july jul; august aug;
    september sep sept; october oct; november nov; december dec"""
)
DATES = _by_form(
    """monday mondays 月曜 月曜日; tuesday tuesdays 火曜 火曜日; wednesday wednesdays 水曜 水曜日;
    thursday thursdays 木曜 木曜日; friday fridays 金曜 金曜日; saturday saturdays 土曜 土曜日;
    sunday sundays 日曜 日曜日; yesterday 昨日; today 今日 本日; tomorrow 明日; spring 春;
    summer 夏; autumn 秋; winter 冬; daily 毎日; weekly 毎週; monthly 毎月; quarterly;
    annually yearly 毎年; 昭和; 平成; 令和; 上旬; 中旬; 下旬; 上期 上半期; 下期 下半期; 午前; 午後;
    先週; 今週; 来週; 先月 前月; 今月 当月; 来月 翌月; 昨年 前年 去年; 今年 本年; 来年 翌年;
    昨年度 前年度 前期; 今年度 本年度 当期 今期; 来年度 翌年度 来期 次期"""
)
RELATIVE = _by_form("last past previous prior preceding; this current; next coming following")
PERIODS = frozenset(("week", "month", "quarter", "year", "meeting", "decade"))

NEGATIONS = word_set(
    """not no never none neither nor without cannot nothing nobody nowhere non unable hardly
    scarcely fail fails failed ない 無い 無し なし 不 非 未 無"""
)
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non", "不", "非", "未", "無")
FILLERS = word_set(
    """also any yet longer even ever still now currently presently further furthermore additionally
    moreover accordingly respectively already otherwise actually itself each other
    なお また さらに 更に 引き続き 今後 等 など これら 各 お ご 御
    つい つき おい おけ 関する 対する 係る"""
)
"""Adverbs and determiners that come and go without changing what a sentence claims."""
POINTERS = word_set("above below 以上 以下")

# Each scale is a list of its poles. A word may be on several scales.
_DIRECTIONS = (
    """raise rise increase up upward upside higher high above more grow gain climb jump surge soar
    expand expansion boost lift hike elevated exceed larger greater widen accelerate acceleration
    faster strengthen strong stronger strongly improve improvement better positive positively
    favorable favourable advance appreciate appreciation upgrade highest maximum outperform
    増 増加 増大 増える 増やす 増す 増収 増益 増額 増配 増産 上昇 上がる 上げる 引き上げる 引き上げ
    利上げ 値上げ 上回る 拡大 伸びる 伸長 高い 高まる 高騰 多い 改善 向上 回復 好調 堅調 好転 良い
    強い 強まる 加速 上方 以上 プラス 円高 株高;
    lower fall decrease decline down downward downside low below less fewer drop cut reduce
    reduction shrink contract contraction plunge slump slip diminish smaller narrow decelerate
    deceleration slow slower slowdown weaken weak weaker weakly soften soft deteriorate
    deterioration worse worsen negative negatively unfavorable unfavourable adverse ease moderated
    depreciate depreciation downgrade lowest minimum subdued underperform
    減 減少 減る 減らす 減収 減益 減額 減配 減産 低下 下落 下降 下がる 下げる 引き下げる 引き下げ
    利下げ 値下げ 下回る 縮小 低い 少ない 悪化 低迷 不調 低調 軟調 不振 悪い 弱い 弱まる 減速 鈍化
    後退 下方 以下 未満 マイナス 円安 株安 削減 落ち込む;
    maintain keep hold unchanged steady flat stable 維持 据え置く 据え置き 横這い 横ばい""",
    """tighten tight tighter restrictive hawkish firming 引き締め 引き締める;
    ease easy easier loosen loose looser accommodative dovish 緩和 緩める""",
    "profit income gain surplus profitable 利益 黒字 営業利益 経常利益 純利益;"
    "loss deficit lose 損失 赤字 営業損失 経常損失 純損失",
    "buy purchase acquire acquisition 購入 取得 買う 買収 買い入れ;sell sale divest 売却 売る 譲渡",
    "inflow import 流入 輸入; outflow export 流出 輸出",
    "before earlier early 以前 前倒し; after later late 以降 以後 延期",
    "long longer 長期 延長; short shorter 短期 短縮",
    "least < ≤; most > ≥",
    """approve accept allow permit support agree include 承認 可決 賛成 許可;
    reject deny prohibit forbid ban oppose against refuse exclude 否決 反対 禁止 却下""",
    """begin start continue resume open 開始 継続 再開;
    end stop cease halt suspend conclude close 終了 停止 中止 休止""",
    "win succeed success 成功; lose failure 失敗",
    "optimistic bullish 楽観; pessimistic bearish 悲観",
)
_DEGREES = (
    """slight slightly somewhat modest modestly moderate moderately gradual gradually marginally
    mild little 緩やか やや 若干 僅か 小幅;
    solid solidly sharp sharply significant significantly substantial substantially considerable
    considerably marked markedly rapid rapidly robust strong strongly notably
    大幅 急速 著しい 急激""",
    "will shall must; may might could",
    "all every always; most many often usually; some several sometimes; few rarely seldom",
)


def _poles(scales: tuple[str, ...]) -> dict[str, list[tuple[int, int]]]:
    found: dict[str, list[tuple[int, int]]] = {}
    for scale, poles in enumerate(scales):
        for pole, words in enumerate(poles.split(";")):
            # The stem of "moderated" is also that of the adjective, which has no direction.
            for key in {word if word == "moderated" else stem(word) for word in words.split()}:
                found.setdefault(key, []).append((scale, pole))
    return found


DIRECTIONS = _poles(_DIRECTIONS)
DEGREES = _poles(_DEGREES)
