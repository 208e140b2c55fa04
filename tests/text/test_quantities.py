import random

import pytest

from phrasemover.text.language import is_japanese
from phrasemover.text.quantities import find_quantities, may_have_amounts


def found(text):
    return find_quantities(text, "ja" if is_japanese(text) else "en")


def standards(text):
    return [quantity.standard for quantity in found(text)]


@pytest.mark.parametrize(
    ("standard", "spellings"),
    [
        ("$1.2 billion", "$1,200 million|1.2bn dollars|US$1.2B|USD 1,200,000,000|12億ドル"),
        ("¥120 million", "1億2,000万円|120百万円|1.2億円|一億二千万円|１２０，０００千円"),
        ("4.75%", "4-3/4 percent|4¾ per cent|4 3/4%|4.750 Percent|４．７５％"),
        ("25", "twenty-five|Twenty five|25.0"),
        ("2,305", "two thousand three hundred and five|2305"),
        ("500,000", "half a million|500, 000|500k|50万|0.5 million"),
        ("25 basis points", "0.25 percentage point|1/4 percentage point|25bps|0.25ポイント"),
        ("5 g", "5,000 mg|5g|five grams"),
        ("-3.5%", "–3.5%|−3.5 percent|△3.5%|▲３．５％|minus 3.5%|(3.5)%|マイナス3.5%"),
        ("-$1.5 million", "$(1.5) million|$-1.5 million"),
        ("30 days", "thirty (30) days|30-day|30日間"),
        ("2 years", "24 months|two years|2年間"),
        ("April 2024", "令和6年4月|2024年4月|Apr. 2024|二〇二四年四月"),
        ("September 5", "Sept. 5|5 September|5th of September|9月5日"),
        ("May 1, 2019", "2019-05-01|5/1/2019|1 May 2019|令和元年5月1日"),
        ("Q2", "second quarter|second fiscal quarter|2Q|第2四半期|第二四半期"),
        ("H1", "first half|First-half|1st half|1H"),
        ("10-K", "Form 10-K|10‑K"),
        ("3rd", "第3"),
    ],
)
def test_spellings_of_one_quantity(standard, spellings):
    (expected,) = found(standard)
    for text in (standard, *spellings.split("|")):
        assert found(text) == [expected._replace(end=len(text), standard=standard)], text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1, 250 and 300", ["1", "250", "300"]),
        ("30日以内に、30日に", ["30 days", "30"]),
        ("from $1.2 to $1.5 billion", ["$1.2 billion", "$1.5 billion"]),
        ("3Q25, H1'24 and 2023Q4", ["Q3", "2025", "H1", "2024", "2023", "Q4"]),
        ("2HFY2025 or FY24Q1", ["H2", "2025", "2024", "Q1"]),
        ("a Q400, an H225 and 3Q250", ["Q400", "H225", "3Q250"]),
        ("$3-5 million", ["$3 million", "$5 million"]),
        ("from $500 to $2 million", ["$500", "$2 million"]),
        ("rose 5% to $3 billion", ["5%", "$3 billion"]),
        ("3%–5% or 4 to 4-1/4 percent", ["3%", "5%", "4%", "4.25%"]),
        ("two to three million", ["2 million", "3 million"]),
        ("3〜5億円と前年比-2%、3円-5円", ["¥300 million", "¥500 million", "-2%", "¥3", "¥5"]),
        ("in 2023–2024, growth—5%—held", ["2023", "2024", "5%"]),
        ("(1) 5 mg, (2) 5 g", ["1", "5 mg", "2", "5 g"]),
        ("one plant in May, the third", ["1", "May", "3rd"]),
        ("June 29, 2024 and 12 more", ["June 29, 2024", "12"]),
        ("on March 19–20, 2024 or May 1-2", ["March 19", "March 20, 2024", "May 1", "May 2"]),
        ("配当は三十円、二人で", ["¥30", "2"]),
        ("May we ask the third party? No one of the third-party firms had a one-off.", []),
        ("三菱は九州で一部の第三者に十分な配慮をした。", []),
    ],
)
def test_quantities_in_context(text, expected):
    assert standards(text) == expected


def test_identifiers_are_not_numbers():
    names = ["Version 2.1", "Version 2.10", "AA+", "AA-", "AA", "Class A", "COVID-19", "Item 1A"]
    names += ["5G", "3M", "1.2.3", "A320"]
    quantities = found(", ".join(names))
    assert [(q.kind, q.value) for q in quantities] == [("identifier", name) for name in names]


def test_values_have_their_scale_and_base_unit():
    values = [(q.value, q.unit) for q in found("$1.1 billion, 5 mg; 7 basis points in April 2024")]
    assert values == [(1.1e9, "$"), (0.005, "g"), (0.07, "percentage point"), ((2024, 4, None), "")]


def test_the_quick_test_passes_over_no_amount():
    parts = ["a", "half", "Million", "twenty", "-", "two", "thirds", "second", "pumps", "the", "5"]
    rng = random.Random(0)
    texts = [" ".join(rng.choices(parts, k=3)).replace(" - ", "-") + "." for _ in range(1000)]
    passed_over = [text for text in texts if not may_have_amounts(text)]
    assert passed_over and not any(q.kind == "number" for text in passed_over for q in found(text))


def test_any_jumble_gives_spans_in_order():
    parts = [*"0159.,-/ ()$%½²〇十万億年月△", "one", "a ", "half", " million", "May", "令和", "to"]
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices(parts, k=8))
        ends = [at for q in find_quantities(text, "ja") for at in (q.start, q.end)]
        assert ends == sorted(ends), text
