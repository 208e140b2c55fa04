import bz2
import gzip
import json
import os
import random
import threading

import pytest

from phrasemover import limits
from phrasemover.errors import PhrasemoverError
from phrasemover.io import open_binary
from phrasemover.readers import read_document, read_lines
from phrasemover.tables import read_rows

JAPANESE = ["株価が上がった。", "円高が進み、輸出は減った。", "表示価格は予想以上"]
WESTERN = ["The café has closed.", "“Buy” – or don’t…", "größer", "the élite’s naïveté"]


def read_text(path, encoding=None):
    return read_document(path, encoding).text


@pytest.fixture
def saved(tmp_path):
    def save(data, name="file.txt"):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("text", JAPANESE)
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "euc_jp"],
)
def test_short_japanese_files(saved, text, encoding):
    assert read_text(saved(f"{text}\r\n".encode(encoding))) == text + "\n"


@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_short_western_files(saved, text, encoding):
    assert read_text(saved(text.encode(encoding))) == text


@pytest.mark.parametrize(
    ("text", "encoding"), [("It’s the Fed’s view.", "cp1252"), ("金利が上がる", "cp932")]
)
def test_first_non_ascii_byte_comes_late(saved, text, encoding):
    lines = list(read_lines(saved(b"plain text\n" * 100_000 + text.encode(encoding))))
    assert (len(lines), lines[-1]) == (100_001, text)


def test_a_few_curly_apostrophes_in_long_paragraphs(saved):
    filler = "Sales of pumps and valves rose in the year. "
    text = (filler * 18 + "The Company’s costs fell. " + filler * 3 + "\n") * 4
    assert read_text(saved(text.encode("cp1252"))) == text


@pytest.mark.parametrize("text", ["£5 or €6", "½", "±§¶", "円高", "Ã©", "■■■■ ①②③", "\x1b[1m%$#"])
def test_utf8_is_read_however_odd(saved, text):
    assert read_text(saved(text)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_few_control_codes_do_not_make_a_file_binary(saved, encoding):
    text = "Sales \x1b[2Jrose.\0 Costs fell."
    assert read_text(saved(text.encode(encoding))) == text


def test_a_chosen_encoding_is_named_with_the_flag(saved, caplog):
    with caplog.at_level("INFO", "phrasemover"):
        read_text(saved("株価が上がった。".encode("cp932")))
    assert "read as cp932 (--encoding names another)" in caplog.text


def test_other_encodings_need_the_flag(saved):
    text = "Центральный банк повысил ставку."
    path = saved(text.encode("cp1251"))
    with pytest.raises(PhrasemoverError, match="--encoding"):
        read_text(path)
    assert read_text(path, "cp1251") == text


def test_damaged_utf8_names_its_line(saved):
    with pytest.raises(PhrasemoverError, match="line 2 is not valid utf-8"):
        read_text(saved("金利が上がった\n".encode() + b"\xe9\x87 cut\n"), "utf-8")


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_unknown_encoding(saved, name):
    with pytest.raises(PhrasemoverError, match=f"--encoding {name} is unknown"):
        read_text(saved("a"), name)


def test_only_cr_and_lf_end_a_line(saved):
    path = saved("a\rb\r\nc\n\nd\u2028e\x0cf\x85g")
    assert list(read_lines(path)) == ["a", "b", "c", "", "d\u2028e\x0cf\x85g"]


def test_gzip_is_found_by_content(saved):
    path = saved(gzip.compress("金利が上がる\n".encode("cp932")))
    assert read_text(path) == "金利が上がる\n"
    with open_binary(path) as stream:
        assert stream.readline() == "金利が上がる\n".encode("cp932")


def test_a_pipe_is_read_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    data = gzip.compress("円安が進む\n".encode("euc_jp"))
    writer = threading.Thread(target=pipe.write_bytes, args=[data])
    writer.start()
    assert list(read_lines(pipe)) == ["円安が進む"]
    writer.join()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"some text" * 50, mtime=0)[:-9], "cut off"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"PK\x03\x04word/document.xml", "not a readable Word document"),
        (b"PK\x03\x04other", "Office"),
        (b"PK\x03\x04xl/broken", "not a readable .xlsx"),
        (b"PAR1\x15\x00broken", "not a readable Parquet"),
        (bytes(500), "binary"),
        (random.Random(0).randbytes(5000), "binary"),
    ],
)
def test_what_is_not_text_is_named(saved, data, cause):
    with pytest.raises(PhrasemoverError, match=cause):
        read_text(saved(data))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(PhrasemoverError, match=r"absent\.txt: No such file"):
        read_text(tmp_path / "absent.txt")
    with pytest.raises(PhrasemoverError, match="is a folder"):
        read_text(tmp_path)


@pytest.mark.parametrize("limit", ["TEXT_CHARACTERS", "DECOMPRESSED_BYTES", "LINE_CHARACTERS"])
def test_limits_are_exact(saved, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    read = (lambda path: next(read_lines(path))) if limit == "LINE_CHARACTERS" else read_text
    assert read(saved(gzip.compress(b"a" * 1000))) == "a" * 1000
    with pytest.raises(PhrasemoverError, match="limit of 1,000"):
        read(saved(gzip.compress(b"a" * 1001)))


def test_a_table_as_a_document_gives_its_text(saved):
    assert read_text(saved('id,text\n1,"One, two."\n2,Three.\n', "a.csv")) == "One, two.\n\nThree."
    assert read_text(saved(json.dumps({"title": "T", "text": "One."}), "a.json")) == "One."


def test_prose_is_not_taken_for_a_table_or_json(saved):
    for text in ["text,id\none,two\n", "[1] A note.\n", "{draft} Rates rose.\n"]:
        assert read_text(saved(text)) == text


ROWS = [["in the red", "losing money"], ["buy low, sell high", "trade well"], ["go public"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "in the red\tlosing money\nbuy low, sell high\ttrade well\ngo public\t\n"),
        ("a.csv", 'in the red,losing money\r\n"buy low, sell high",trade well\r\ngo public,\r\n'),
        ("a.csv", "in the red;losing money\nbuy low, sell high;trade well\ngo public\n"),
        ("a.txt", "in the red;losing money\nbuy low, sell high;trade well\ngo public;\n"),
        ("a.json", json.dumps(ROWS)),
        ("a.json", json.dumps({row[0]: [*row, None][1] for row in ROWS}, indent=1)),
    ],
)
def test_rows_of_a_lexicon(saved, name, text):
    assert list(read_rows(saved(text, name))) == list(enumerate(ROWS, 1))


def test_rows_keep_comments_commas_and_line_numbers(saved):
    assert list(read_rows(saved("buy low, sell high\n\nlock, stock, barrel\n"))) == [
        (1, ["buy low, sell high"]),
        (3, ["lock, stock, barrel"]),
    ]
    assert list(read_rows(saved('# a, "note\n"b,c",d\n"e\nf",g\nh,i\n', "a.csv"))) == [
        (1, ['# a, "note']),
        (2, ["b,c", "d"]),
        (3, ["e\nf", "g"]),
        (5, ["h", "i"]),
    ]


def test_only_a_file_that_grows_absurdly_meets_the_lower_limit(saved, monkeypatch):
    monkeypatch.setattr(limits, "LOADED_BYTES", 1000)
    varied = "\n".join(map(str, range(10_000)))
    assert read_text(saved(gzip.compress(varied.encode()))) == varied
    with pytest.raises(PhrasemoverError, match="grows over 100 times"):
        read_text(saved(gzip.compress(b"\n" * 1_000_000)))


@pytest.mark.parametrize(
    "text",
    [
        "My list\n\nid\tMeaning 1\tPhrase\tSense\tNote\n7\tlosing\tin the red\towing\tnew\n",
        "語句\t意味\nin the red\tlosing\towing\n",
        json.dumps([{"id": 7, "meanings": ["losing", "owing"], "phrase": "in the red"}]),
    ],
)
def test_a_header_picks_the_phrase_and_its_meanings(saved, text):
    assert [cells for _, cells in read_rows(saved(text))] == [["in the red", "losing", "owing"]]


def test_other_compression_is_refused_by_name_for_every_reader(saved):
    path = saved(bz2.compress(b"2 1\na 1\nb 2\n"), "vectors.bz2")
    with pytest.raises(PhrasemoverError, match="compressed by bzip2"), open_binary(path):
        pass
