"""The words for numbers, scales, units and months, in English and Japanese."""


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


CARDINALS = _numbered(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1)
DENOMINATORS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if n > 2}
SCALES = {
    "dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12,
    "mn": 1e6, "mln": 1e6, "bn": 1e9, "bln": 1e9, "tn": 1e12,
    "十": 10, "百": 1e2, "千": 1e3, "万": 1e4, "億": 1e8, "兆": 1e12,
}  # fmt: skip
# These are scales only after an amount of money: "$3M", but not the company 3M.
MONEY_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
MONTHS = """January February March April May June July August
    September October November December""".split()  # noqa: SIM905
# The year before the first year of each Japanese era.
ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
# After one of these words, a number or a capital letter is a name: "Item 7", "Class A".
LABELS = """version item note section article clause part chapter exhibit schedule appendix annex
    table figure form rule class series type tier level phase grade stage topic no."""

CURRENCIES = {
    "$": "$", "US$": "$", "USD": "$", "€": "€", "EUR": "€", "£": "£", "GBP": "£", "¥": "¥",
    "JPY": "¥", "A$": "A$", "C$": "C$", "HK$": "HK$", "CHF": "CHF", "RMB": "CNY", "CNY": "CNY",
}  # fmt: skip
# For each base unit, its multiples from the largest, with their spellings. An underscore stands
# for a space, a hyphen or nothing, and a plural "s" may follow.
UNITS: dict[str, dict[float, str]] = {
    "$": {1: "$ dollar U.S._dollar US_dollar USD ドル 米ドル", 0.01: "cent セント"},
    "€": {1: "€ euro EUR ユーロ"},
    "£": {1: "£ pound_sterling pounds_sterling GBP"},
    "¥": {1: "¥ yen JPY 円", 0.01: "銭"},
    "CNY": {1: "CNY yuan RMB 人民元"},
    "%": {10: "割", 1: "% per_cent pct パーセント"},
    "percentage point": {
        1: "percentage_point per_cent_point %_point point pp ppt pt ポイント %ポイント",
        0.01: "basis_point bp ベーシスポイント",
    },
    "month": {12: "year 年 年間 か年 ヶ年 カ年", 1: "month か月 ヶ月 カ月 ヵ月 ケ月 箇月"},
    "day": {7: "week 週 週間", 1: "day 日間"},
    "business day": {1: "business_day working_day 営業日"},
    "minute": {60: "hour hr 時間", 1: "minute min 分 分間"},
    "g": {1e6: "tonne metric_ton トン", 1e3: "kg kilogram kilo", 1: "g gram グラム",
          1e-3: "mg milligram ミリグラム", 1e-6: "mcg μg microgram"},
    "m": {1e3: "km kilometer kilometre キロメートル", 1: "m meter metre メートル",
          1e-2: "cm centimeter centimetre センチ", 1e-3: "mm millimeter millimetre"},
    "L": {1: "L l liter litre リットル", 1e-3: "mL ml milliliter millilitre"},
    "W": {1e9: "GW gigawatt", 1e6: "MW megawatt", 1e3: "kW kilowatt", 1: "W watt"},
    "MB": {1e6: "TB terabyte", 1e3: "GB gigabyte", 1: "MB megabyte"},
    "time": {1: "time x fold 倍"},
    "mile": {1: "mile マイル"},
    "pound": {1: "pound lb ポンド"},
    "ton": {1: "ton"},
}  # fmt: skip
