"""Filters, against the same conditions written in Python."""

import datetime

import numpy as np
import pandas as pd
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, PhrasemoverWarning

QUERY = "the bank rate rose"
TEXTS = tiny.random_texts(400, 5)
_RNG = np.random.default_rng(0)
ROWS = [
    {
        "year": str(_RNG.integers(995, 2025)),
        "company": str(_RNG.choice(["TIS", "Apple", "O'Neil", ""])),
        "filed": datetime.date(2023, 1, 1) + datetime.timedelta(int(_RNG.integers(700))),
        "score": float(_RNG.normal()),
    }
    for _ in TEXTS
]


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), "meaning")


@pytest.fixture(scope="module")
def index(mover):
    built = Index.build(mover, TEXTS, extras=ROWS)
    built.remove(range(0, 400, 7))
    return built


@pytest.mark.parametrize(
    ("where", "meets"),
    [
        ("year>=1500", lambda row: int(row["year"]) >= 1500),
        (
            ["year < 1000.5", "company != TIS"],
            lambda r: int(r["year"]) < 1001 and r["company"] != "TIS",
        ),
        ("company=O'Neil", lambda row: row["company"] == "O'Neil"),
        ('company=="TIS"', lambda row: row["company"] == "TIS"),
        ("company=", lambda row: not row["company"]),
        ("company~ａｐｐ", lambda row: row["company"] == "Apple"),
        ("company<P", lambda row: row["company"] in ("Apple", "O'Neil")),
        ({"company": ["TIS", "Apple"]}, lambda row: row["company"] in ("TIS", "Apple")),
        ({"filed": ROWS[1]["filed"]}, lambda row: row["filed"] == ROWS[1]["filed"]),
        ({"year": np.int64(ROWS[1]["year"])}, lambda row: row["year"] == ROWS[1]["year"]),
        ("filed>2024/2/9", lambda row: row["filed"] > datetime.date(2024, 2, 9)),
        ("filed<=2023-03", lambda row: row["filed"] < datetime.date(2023, 4, 1)),
        ("filed=2024", lambda row: row["filed"].year == 2024),
        ("filed>=令和6年10月", lambda row: row["filed"] >= datetime.date(2024, 10, 1)),
        ({"year": range(1000, 1400)}, lambda row: 1000 <= int(row["year"]) < 1400),
        ("score<-0.5", lambda row: row["score"] < -0.5),
        ("company=x' OR '1'='1", lambda row: False),
        ([], lambda row: True),
    ],
)
def test_the_hits_are_the_nearest_of_the_subset(mover, index, where, meets):
    distances = mover.matrix([QUERY], TEXTS)[0]
    subset = [at for at in np.argsort(distances, kind="stable") if at % 7 and meets(ROWS[at])]
    hits = index.search(QUERY, 5, where=where)
    assert [(hit.id, hit.distance) for hit in hits] == [(at, distances[at]) for at in subset[:5]]
    assert hits.searched == len(subset) and not hits.approximate
    assert {hit.id for hit in index.search(QUERY, 5, 20, where=where)} <= set(subset)


@pytest.mark.parametrize("compact", [False, True])
def test_a_transformer(onnx_bert, compact):
    mover = Mover(onnx_bert, "meaning")
    index = Index.build(mover, TEXTS[:80], compact=compact)
    expected = 70 + np.argsort(mover.matrix([QUERY], TEXTS[70:80])[0])
    assert [hit.id for hit in index.search(QUERY, 20, where="id>=70")] == expected.tolist()


@pytest.mark.parametrize(
    ("cells", "condition", "expected"),
    [
        (["1,200", "900", "$1.5 billion", "", None], ">1000", [0, 2]),
        (["007", 7, "7.0", "seven"], "=7", [0, 1, 2]),
        (["007", 7], "='007'", [0]),
        ([str(10**17), str(10**17 + 1)], f"={10**17}", [0]),
        (["25/12/2023", "01/02/2024", "02/01/2024"], ">2024-01-15", [1]),
        (["12/25/2023", "01/02/2024", "02/01/2024"], ">2024-01-15", [2]),
        (["March 5, 2024", "2024年3月6日", "20240307"], ">=2024-03-06", [1, 2]),
        (
            [pd.Timestamp("2024-03-05 10:00"), "2024-03-05T09:00:00Z", pd.NaT],
            "<=2024-03-05",
            [0, 1],
        ),
        (["2024-03-05 10:00", "2024-03-05"], ">2024-03-05 09:30", [0]),
        ([20230305, "20240101", 20231231], ">=2024", [1]),
        (["3/15/2024 1:00 PM", "2024年3月期", "12/31/2023 11:59 PM"], ">=2024-01", [0, 1]),
        (["2024.10", "2024.8", "2024.9"], ">=2024.9", [0, 2]),
        (["2024.10", "17.5", "2024.9"], ">=2024.9", [2]),
        (["4Q23", "1Q24", "2024-Q3"], "<2024-06", [0, 1]),
        (["(500)", "500", "$(1.5) million", "△3", "7-", "(2%)", "($4)"], "<0", [0, 2, 3, 4, 5, 6]),
        (["2.500,25", "2.400", "999,5", "1 234,5 €"], ">1000", [0, 1, 3]),
        (["2.500", "1,200", "12,34,567"], ">1000", [1, 2]),
        (["1/2/2024", "2/1/2023"], ">=2024", [0]),
        ([True, False, "TRUE"], "=True", [0, 2]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_cells_are_compared_by_value(mover, cells, condition, expected):
    index = Index.build(mover, ["cat"] * len(cells), extras=[{"a; b": cell} for cell in cells])
    assert [hit.id for hit in index.search("cat", where=f"a; b{condition}")] == expected


def test_no_cell_is_guessed_or_left_out_silently(mover):
    extras = [{"on": "1/2/2024", "cost": "about ten"}, {"on": "2/1/2024", "cost": 7}]
    index = Index.build(mover, ["cat", "dog"], extras=extras)
    with pytest.raises(PhrasemoverError, match=r"'1/2/2024' in on .* is ambiguous"):
        index.search("cat", where="on=2024-02")
    with pytest.warns(PhrasemoverWarning, match="cost cannot be compared with 5: 'about ten'"):
        assert [hit.id for hit in index.search("cat", where="cost>5")] == [1]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("yaer>1", "no column 'yaer': its columns are year, company, filed, score, id, text"),
        ({"Year": 1}, "no column 'Year'"),
        ("year", "a filter is a column"),
        ("year=>1", "a filter is a column"),
        (5, "a filter is a column"),
        ("score>high", "score holds numbers"),
        ("filed>2024-13-01", "filed holds dates"),
        ("company>5", "company holds no numbers"),
    ],
)
def test_bad_filters(index, where, message):
    with pytest.raises(PhrasemoverError, match=message):
        index.search(QUERY, where=where)
