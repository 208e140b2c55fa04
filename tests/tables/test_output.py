import csv
import datetime
import gzip
import json
import os
import stat
import sys
import threading
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from phrasemover.cache import cache_dir
from phrasemover.errors import PhrasemoverError, PhrasemoverWarning
from phrasemover.io import atomic_path, write_text
from phrasemover.io.controls import visible
from phrasemover.tables import read_pairs, table_writer

HEADER = ["text", "value"]
ROWS = [['a, "b"\nc\t円', np.float32(0.5)], ["007", float("nan")], ["=1+1", -2]]


def write(path, rows=ROWS, as_json=False):
    with table_writer(path, HEADER, as_json=as_json) as writer:
        for row in rows:
            writer.write(row)
    return path


def write_then_stop(path):
    with table_writer(path, HEADER) as writer:
        writer.write(ROWS[0])
        raise KeyboardInterrupt


@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.csv.gz", "a.out"])
def test_delimited(tmp_path, name):
    opener = gzip.open if name.endswith("gz") else open
    with opener(write(tmp_path / name), "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t" if "TSV" in name else ","))
    assert rows == [HEADER, [ROWS[0][0], "0.5"], ["007", ""], ["'=1+1", "-2"]]


def test_formats_that_keep_values(tmp_path, capsys):
    plain = [(ROWS[0][0], 0.5), ("007", None), ("=1+1", -2)]
    records = [dict(zip(HEADER, row, strict=True)) for row in plain]
    assert json.loads(write(tmp_path / "a.json").read_bytes()) == records
    assert json.loads(write(tmp_path / "b.json", []).read_bytes()) == []
    assert list(map(json.loads, write(tmp_path / "a.jsonl").read_bytes().splitlines())) == records
    assert pq.read_table(write(tmp_path / "a.parquet")).to_pylist() == records
    sheet = openpyxl.load_workbook(write(tmp_path / "a.xlsx")).active
    assert list(sheet.values) == [tuple(HEADER), *plain]
    assert sheet["A4"].data_type == "s"
    write(None, as_json=True)
    assert json.loads(capsys.readouterr().out) == records


def test_formulas_are_defused_but_numbers_are_not(capsys):
    write(None, [["+A1", "-0.5"], ["-2+3", "+3"], ["@SUM(A1)", "-1e-3"], [" =1", "x;=1"]])
    assert capsys.readouterr().out.splitlines()[1:] == [
        "'+A1,-0.5",
        "'-2+3,+3",
        "'@SUM(A1),-1e-3",
        '\' =1,"x;=1"',
    ]


def test_control_codes_do_not_reach_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write(None, [["\x1b[2J\u202e", 1]])
    assert capsys.readouterr().out == "text,value\n\\x1b[2J\\u202e,1\n"
    assert visible("a\r\x9b\x00\tb\n👩\u200d🔬") == "a\\x0d\\x9b\\x00\tb\n👩\u200d🔬"


def test_a_workbook_never_cuts_a_text(tmp_path):
    with pytest.raises(PhrasemoverError, match="32,767"):
        write(tmp_path / "a.xlsx", [["a" * 40_000, 1]])
    sheet = openpyxl.load_workbook(write(tmp_path / "a.xlsx", [["a\x00", "-0.5"]])).active
    assert list(sheet.values)[1] == ("a\\x00", -0.5)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz", "a.xlsx", "a.parquet"])
def test_failure_leaves_the_old_file_and_nothing_else(tmp_path, name):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_then_stop(path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_an_input_is_never_overwritten(tmp_path):
    (source := tmp_path / "in.csv").write_text("old")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for name, given in [("in.csv", source), ("soft", source), ("hard", source), ("soft", tmp_path)]:
        with pytest.raises(PhrasemoverError, match="would overwrite the input"):
            write_text(tmp_path / name, "new", inputs=[None, "no-such-file", given])
    assert source.read_text() == "old"


def test_permissions_and_links_are_kept(tmp_path):
    (usual := tmp_path / "usual").touch()
    write_text(new := tmp_path / "new", "a")
    assert new.stat().st_mode == usual.stat().st_mode
    new.chmod(0o640)
    (link := tmp_path / "link").symlink_to(new)
    write_text(link, "b")
    assert (link.is_symlink(), new.read_text()) == (True, "b")
    assert stat.S_IMODE(new.stat().st_mode) == 0o640


def test_pipes_and_standard_output(tmp_path, capfd):
    os.mkfifo(pipe := tmp_path / "pipe")
    writer = threading.Thread(target=write_text, args=[pipe, "through"])
    writer.start()
    assert pipe.read_text() == "through"
    writer.join()
    assert pipe.is_fifo()
    write_text("/dev/stdout", "out")
    assert capfd.readouterr().out == "out"


@pytest.mark.parametrize(("name", "cause"), [("", "is a folder"), ("no/a", "does not exist")])
def test_bad_destinations(tmp_path, name, cause):
    with pytest.raises(PhrasemoverError, match=cause), atomic_path(tmp_path / name):
        pass


def test_cache_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("PHRASEMOVER_CACHE", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert cache_dir("vectors") == tmp_path / "phrasemover" / "vectors"
    (tmp_path / "file").touch()
    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path / "file" / "cache"))
    with pytest.warns(PhrasemoverWarning, match="PHRASEMOVER_CACHE") as caught:
        first, second = cache_dir("a"), cache_dir("b")
    assert (len(caught), first.is_dir(), first.parent) == (1, True, second.parent)
    assert stat.S_IMODE(first.parent.stat().st_mode) == 0o700


def test_parquet_dates_and_decimals_keep_their_types(tmp_path):
    moment = datetime.datetime(2024, 3, 1, 9, 30, tzinfo=datetime.UTC)
    columns = {"sentence1": ["a", "b"], "sentence2": ["c", "d"], "day": [moment.date(), None]}
    columns |= {"at": [moment, moment], "price": [Decimal("1.10"), Decimal("-20.05")]}
    pq.write_table(table := pa.table(columns), tmp_path / "in.parquet")
    pairs = read_pairs(tmp_path / "in.parquet")
    for name in ("out.parquet", "out.csv"):
        with table_writer(tmp_path / name, pairs.header) as writer:
            for row in pairs:
                writer.write(row.cells)
    assert pq.read_table(tmp_path / "out.parquet").equals(table)
    assert "2024-03-01,2024-03-01 09:30:00+00:00,1.10" in (tmp_path / "out.csv").read_text()


def test_escapes_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["sentence1", "sentence2"])
    book.active.append(["a_x000D_\nb_x0009_c_xD83D__xDE80_", "_x005F_x0041_"])
    book.save(tmp_path / "in.xlsx")
    expected = ["a\nb\tc🚀", "_x0041_"]
    assert [row.cells for row in read_pairs(tmp_path / "in.xlsx")] == [expected]
    with table_writer(tmp_path / "out.xlsx", ["sentence1", "sentence2"]) as writer:
        writer.write(expected)
    assert [row.cells for row in read_pairs(tmp_path / "out.xlsx")] == [expected]
