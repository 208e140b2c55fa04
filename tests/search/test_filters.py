"""Filters, against the same conditions written in Python."""

import datetime
from pathlib import Path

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
    return Mover(tiny.random_vectors())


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
    mover = Mover(onnx_bert)
    index = Index.build(mover, TEXTS[:80], compact=compact)
    expected = 70 + np.argsort(mover.matrix([QUERY], TEXTS[70:80])[0])
    assert [hit.id for hit in index.search(QUERY, 20, where="id>=70")] == expected.tolist()


@pytest.mark.parametrize(
    ("cells", "condition", "expected"),
    [
        (["1,200", "900", "$1.5 billion", "n/a", None], ">1000", [0, 2]),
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
        ([True, False, "TRUE"], "=True", [0, 2]),
    ],
)
def test_cells_are_compared_by_value(mover, cells, condition, expected):
    index = Index.build(mover, ["cat"] * len(cells), extras=[{"a; b": cell} for cell in cells])
    assert [hit.id for hit in index.search("cat", where=f"a; b{condition}")] == expected


def test_dates_that_can_be_read_two_ways_are_pointed_out(mover):
    index = Index.build(mover, ["cat", "dog"], extras=[{"on": "1/2/2024"}, {"on": "2/1/2024"}])
    with pytest.warns(PhrasemoverWarning, match="month/day/year"):
        assert [hit.id for hit in index.search("cat", where="on=2024-02")] == [1]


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


def test_an_index_of_format_version_1_is_filtered_also_after_an_addition():
    index = Index.load(Path(__file__).parent.parent / "samples" / "index-v1")
    assert [hit.id for hit in index.search("dog", where="legs>2")] == ["b"]
    index.add(["dog"], ["new"], [{"legs": 4}])
    assert [hit.id for hit in index.search("dog", where="legs>2")] == ["new", "b"]
