import csv
import gzip
import io
import json
import random
import tracemalloc
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from phrasemover.errors import PhrasemoverError
from phrasemover.tables import ReadOptions, read_pairs

HEADER = ["sentence1", "sentence2", "label"]
ROWS = [
    ["Rates rose, then fell.", 'He said "sell"; we did.', 3.5],
    ["NA", "007", 0.0],
    ["金利が上がった。", "two\nlines", 4.25],
    ["null", "The fund closed.", 1.0],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows, delimiter=",", end="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=quoting).writerows(rows)
    return text.getvalue().replace("\n", end)


@pytest.fixture
def opened(tmp_path):
    def open_table(data, name="pairs.csv", labelled=True, options=None):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_pairs(tmp_path / name, options or ReadOptions(), labelled)

    return open_table


def values(table):
    return [[row.first, row.second, row.label] for row in table]


CLEAN = delimited([HEADER, *ROWS])
DECIMAL_COMMAS = [[a, b, str(label).replace(".", ",")] for a, b, label in ROWS]
FORMS = {
    "clean": CLEAN,
    "utf-16 tabs": delimited([HEADER, *ROWS], "\t", "\r\n").encode("utf-16"),
    "cp932 Japanese names": delimited([["文１", "文２", "ラベル"], *ROWS]).encode("cp932"),
    "old Mac": delimited([HEADER, *ROWS], end="\r"),
    "semicolons": delimited([HEADER, *DECIMAL_COMMAS], ";"),
    "semicolons, no header": delimited(DECIMAL_COMMAS, ";"),
    "no header": delimited(ROWS),
    "all quoted": delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "title": "Pairs, second draft\n\n" + CLEAN,
    "empty rows": CLEAN.replace("NA,", ",,\n  \n\nNA,") + ",,\n",
    "other case": delimited([["Sentence 1 ", "SENTENCE_2", "Score"], *ROWS]),
    "unknown names": delimited([["left", "right", "grade"], *ROWS]),
    "reversed": delimited([row[::-1] for row in [HEADER, *ROWS]]),
    "sep line": "sep=|\n" + delimited([HEADER, *ROWS], "|"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "gzip": gzip.compress(CLEAN.encode("utf-8-sig"), mtime=0),
    "JSON Lines": "// exported\n" + "\n\n".join(map(json.dumps, RECORDS)),
    "JSON": json.dumps(RECORDS, indent=2),
    "JSON in an object": json.dumps({"version": 1, "data": RECORDS}),
    "JSON columns": pd.DataFrame(RECORDS).to_json(),
    "JSON split": pd.DataFrame(RECORDS).to_json(orient="split"),
    "JSON index": pd.DataFrame(RECORDS).to_json(orient="index"),
    "Parquet": pd.DataFrame(RECORDS).to_parquet(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_file(opened, form):
    table = opened(FORMS[form])
    assert values(table) == ROWS
    assert len(table) == len(ROWS)
    assert not any(row.fault for row in table)


def test_workbook_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("data")
    for row in [["A title"], [], *([None, *row] for row in [HEADER, *ROWS])]:
        sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert values(read_pairs(path, labelled=True)) == ROWS
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(PhrasemoverError, match="--sheet"):
        read_pairs(path)
    assert [row.number for row in read_pairs(path, ReadOptions(sheet="data"))] == [4, 5, 6, 7]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_whatever_the_csv_module_writes_is_read_back(opened, delimiter):
    generator = random.Random(0)
    pieces = ["a", "word ", '"', ",", ";", "\t", "\n", "é", "'"]
    for _ in range(200):
        rows = [
            ["".join(generator.choices(pieces, k=3)) + "x" for _ in range(2)] + [1.0]
            for _ in range(generator.randint(1, 4))
        ]
        assert values(opened(delimited([HEADER, *rows], delimiter))) == rows


def test_sts_layout_with_plain_quotes_and_extra_fields(opened):
    texts = [['"It rose.', "It fell."], ['"Wholly quoted."', 'It ended."'], ['"A," he said.', "B"]]
    lines = [f"news\twire\t2015\t000{n}\t{n}.5\t{a}\t{b}" for n, (a, b) in enumerate(texts)]
    table = opened("\n".join(lines) + "\tsource one\tsource two\n")
    assert values(table) == [[a, b, n + 0.5] for n, (a, b) in enumerate(texts)]
    assert [row.cells[7:] for row in table] == [["", ""], ["", ""], ["source one", "source two"]]


def test_a_stray_quote_swallows_no_row(opened):
    table = opened('sentence1,sentence2\n"Open,b\n"c, d",e\n"f" g,h\n', labelled=False)
    assert [row.cells for row in table] == [['"Open', "b"], ["c, d", "e"], ['"f" g', "h"]]


def test_spaces_after_separators(opened):
    table = opened('sentence1, sentence2, label\na b, "c, d", 1\ne f,"g, h", 2\n')
    assert values(table) == [["a b", "c, d", 1], ["e f", "g, h", 2]]


def test_bad_rows_stay_with_their_problem(opened):
    table = opened("sentence1,sentence2,label\na,,1\nb\nc,d,high\nc,d,inf\ne, f,g,2\nh,i,４．５\n")
    assert [(row.number, (row.fault or "")[:28]) for row in table] == [
        (2, "the second text is empty"),
        (3, "the second text is empty"),
        (4, "the label 'high' is not a nu"),
        (5, "the label 'inf' is not a num"),
        (6, "4 cells where 3 are expected"),
        (7, ""),
    ]
    assert list(table)[4].cells == ["e", " f", "g", "2"]
    assert list(table)[5].label == 4.5


def test_a_first_row_of_data_is_not_a_header(opened):
    assert len(opened("old\tnew\t1.5\nsmart\tclever\t9\n")) == 2
    assert len(opened("cats sit,dogs run,NA\nrates rose,rates fell,1\nup we go,down,2\n")) == 3


def test_a_key_that_appears_late_is_a_column(opened):
    records = [RECORDS[0]] * 500 + [RECORDS[0] | {"note": [1]}]
    table = opened("\n".join(map(json.dumps, records)))
    assert (table.header, list(table)[-1].cells[-1]) == ([*HEADER, "note"], [1])


def test_empty_columns_give_way_to_filled_ones(opened):
    names = "id\tsentence_A_En\tsentence_B_En\tsentence_A_Ja\tsentence_B_Ja\n"
    assert values(opened(names + "1\t\t\t円高\t円安\n", labelled=False)) == [["円高", "円安", None]]
    with pytest.raises(PhrasemoverError, match=r"several pairs.*--columns"):
        opened(names + "1\tup\tdown\t円高\t円安\n")


@pytest.mark.parametrize("columns", ["z,X,n", "3,1,4", ["z", 1, "n"]])
def test_columns_by_name_or_number(opened, columns):
    table = opened("x,y,z,n\na b,c d,e f,1\n", options=ReadOptions(columns=columns))
    assert values(table) == [["e f", "a b", 1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("a," * 20_000 + "b", "16,384 columns"),
        ("one line\nanother line\n", "--delimiter"),
        ("a b,c d,e f,1\ng h,i j,k l,2\n", "which two columns.*--columns"),
        ("sentence1,note,label\na b,c d,1\n", "which two columns"),
        ("sentence1,sentence2\na,b\n", "no column of numeric labels"),
        ("a b,c d,3,1\ne f,g h,1,2\n", "several columns could be the label"),
        (json.dumps(RECORDS[0]) + '\n{"sentence1": \n', "line 2 is not valid JSON"),
        ('{"a":' * 100_000, "nested too deeply"),
        (json.dumps({"train": RECORDS, "test": RECORDS}), "train, test.*--sheet"),
    ],
    ids=range(10),
)
def test_doubt_names_the_cause_and_the_flag(opened, text, cause):
    with pytest.raises(PhrasemoverError, match=cause):
        opened(text)


def test_memory_does_not_grow_with_the_rows(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("sentence1,sentence2\n" + f"{'word ' * 200},{'text ' * 200}\n" * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in read_pairs(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("name", ["pairs.csv", "pairs-ja.csv"])
def test_the_examples_are_clean(name):
    table = read_pairs(Path(__file__).parents[2] / "examples" / name, labelled=True)
    assert [row.fault for row in table] == [None] * 24
