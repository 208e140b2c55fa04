import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.readers import Record, read_corpus
from phrasemover.tables import ReadOptions, as_texts

TEXTS = ["Text, however, is cheap.", '"Sell," he said, twice.', "Rates rose, then fell, then rose."]
QUOTED = ['"' + text.replace('"', '""') + '"' for text in TEXTS]


@pytest.fixture
def records(tmp_path):
    def read(text, name, options=None):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return list(read_corpus(tmp_path / name, options or ReadOptions()))

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "\n\n".join(TEXTS)),
        ("a.csv", "\n".join(QUOTED)),
        ("a.csv", "\n".join(["Text", *TEXTS])),
        ("a.csv", "\n".join(["# Exported today", "# By: us", "本文", *QUOTED])),
        ("a.txt", "kind,text\n" + "".join(f"news,{text}\n" for text in QUOTED)),
        ("a.tsv", "".join(f"{n}\t{text}\n" for n, text in enumerate(TEXTS))),
        ("a.json", json.dumps(TEXTS)),
        ("a.json", json.dumps({"sentences": TEXTS})),
        ("a.json", json.dumps({"head": {"id": 1}, "items": [{"sentence": t} for t in TEXTS]})),
        ("a.jsonl", "\n".join(json.dumps({"text": text}) for text in TEXTS)),
    ],
    ids=range(10),
)
def test_every_form_gives_the_same_texts(records, name, text):
    assert [record.text for record in records(text, name)] == TEXTS


def test_ids_other_columns_and_empty_texts_are_kept(records):
    assert records('ID,地域,text\n007,関東,"a\nb"\n008,NA,\n', "a.csv") == [
        Record("007", "a\nb", {"地域": "関東"}),
        Record("008", "", {"地域": "NA"}),
    ]


def test_two_text_columns_need_the_flag(records):
    text = "code,left,right\nx1,rates rose today,shares fell today\nx2,oil is dear,gold is cheap\n"
    with pytest.raises(PhrasemoverError, match="--columns TEXT"):
        records(text, "a.csv")
    first = records(text, "a.csv", ReadOptions(columns="right,code"))[0]
    assert first == Record("x1", "shares fell today", {"left": "rates rose today"})
    assert records(text, "a.csv", ReadOptions(delimiter="none"))[0].text == "code,left,right"


def test_shifted_cells_stop_the_reading(records):
    with pytest.raises(PhrasemoverError, match="line 3 has 3 cells where 2"):
        records("id,text\n1,fine\n2,up, then down\n", "a.csv")


def test_folder(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "b.txt").write_bytes("円高が進む\r\n".encode("cp932"))
    (tmp_path / "a.txt").write_text("one\ntwo")
    (tmp_path / "c.csv").write_text("id,text\nx,three\n")
    (tmp_path / "d.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / ".hidden").write_text("no")
    with pytest.warns(PhrasemoverWarning, match=r"left out: .*d\.pdf"):
        found = [record[:2] for record in read_corpus(tmp_path)]
    assert found == [("a.txt", "one\ntwo"), ("c.csv#x", "three"), ("sub/b.txt", "円高が進む\n")]


@pytest.mark.parametrize(
    "values",
    [
        ("a", float("nan"), "NA"),
        ["a", pd.NaT, np.str_("NA")],
        iter(["a", np.float32("nan"), "NA"]),
        np.array(["a", None, "NA"], dtype=object),
        pd.Series(["a", None, "NA"], index=[5, 3, 1]),
        pd.Series(["a", pd.NA, "NA"], dtype="string"),
        pd.Series(["a", None, "NA"], dtype="category"),
        pl.Series(["a", None, "NA"]),
        pa.chunked_array([["a", None], ["NA"]]),
    ],
)
def test_containers_with_missing_values(values):
    texts = as_texts(values, "xs")
    assert texts == ["a", None, "NA"]
    assert type(texts[2]) is str


def test_tokens_become_lists_and_other_objects_pass():
    measure = object()
    assert as_texts([("a", "b"), np.array(["c"]), [], measure], "xs") == [
        ["a", "b"],
        ["c"],
        [],
        measure,
    ]
    assert as_texts(pl.Series([["a", "b"], None]), "xs") == [["a", "b"], None]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ("text", "not one str"),
        (b"text", "not one bytes"),
        (None, "not NoneType"),
        ({"a"}, "not a set"),
        ({"a": 1}, "not a dict"),
        (pd.DataFrame({"text": ["a"]}), "one column"),
        (pl.DataFrame({"text": ["a"]}), "one column"),
        (np.array([["a b"], ["c d"]]), "one dimension"),
        (["a", 7], r"xs\[1\] is int"),
        ([b"a"], r"xs\[0\] is bytes"),
        ([["a", None]], r"xs\[0\]\[1\] is NoneType"),
    ],
)
def test_what_is_not_texts(values, cause):
    with pytest.raises(PhrasemoverError, match=cause):
        as_texts(values, "xs")
