import gzip
import json
import struct

import numpy as np
import pytest
from gensim.models import KeyedVectors
from tiny import random_vectors, write_vectors

from phrasemover import Mover, PhrasemoverError, PhrasemoverWarning, methods
from phrasemover.models import static_store
from phrasemover.models.load import load_model

TEXT = b"cat 1 0\ndog 0 1\nnew york 3 4\n"
EXPECTED = {"cat": [1, 0], "dog": [0, 1], "new york": [3, 4]}


def contents(source):
    model = load_model(source)
    return dict(zip(model.keys, model.take(np.arange(len(model.keys))).tolist(), strict=True))


def binary(*rows, count=None, end=b"\n"):
    body = b"".join(key + b" " + struct.pack("<2f", *vector) + end for key, vector in rows)
    return b"%d 2\n" % (count or len(rows)) + body


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        b"3 2\n" + TEXT,
        b"\xef\xbb\xbf3 2\r\n" + TEXT.replace(b"\n", b" \r\n") + b"\r\n",
        gzip.compress(b"3 2\n" + TEXT, mtime=0),
        TEXT.decode().encode("utf-16"),
        TEXT.replace(b" 1", b"\t1.0e0").rstrip(),
    ],
)
def test_text_forms(tmp_path, content):
    (tmp_path / "vectors.bin").write_bytes(content)
    assert contents(tmp_path / "vectors.bin") == EXPECTED


@pytest.mark.parametrize("as_binary", [False, True])
def test_files_that_gensim_wrote(tmp_path, as_binary):
    rng = np.random.default_rng(0)
    keyed = KeyedVectors(300)
    keyed.add_vectors([f"語{n}" for n in range(1_000)], rng.normal(size=(1_000, 300)))
    keyed.save_word2vec_format(tmp_path / "vectors", binary=as_binary)
    assert contents(tmp_path / "vectors") == contents(keyed)


@pytest.mark.parametrize("end", [b"\n", b""])
def test_cut_and_repeated_keys_are_counted(tmp_path, end):
    rows = (b"cat", (1, 0)), ("猫".encode()[:2], (1, 1)), (b"cat", (5, 5)), (b"dog", (0, 1))
    (tmp_path / "vectors").write_bytes(binary(*rows, end=end))
    with pytest.warns(PhrasemoverWarning, match="skipped 2 keys .1 not valid UTF-8, 1 repeated"):
        assert contents(tmp_path / "vectors") == {"cat": [1, 0], "dog": [0, 1]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"2 2\ncat 1 0\ndog 1\n", "line 3: expected a word and 2 numbers, found 1"),
        (b"cat 1 0\ndog 1\n", "line 2: expected a word and 2 numbers"),
        (b"cat 1 0\ndog 1 x\n", "line 2: expected"),
        (b"4 2\n" + TEXT, "line 1: the header promises 4 vectors, but there are 3"),
        (b"2 2\n" + TEXT, "promises 2"),
        (b"cat 1 0\ndog nan 1\n", "line 2: the vector holds NaN"),
        (b"cat 1 1e60\n", "line 1: the vector holds NaN or infinity"),
        (binary((b"cat", (1, 0)), (b"dog", (0, 1)))[:-3], "row 2: the binary file is cut off"),
        (binary((b"cat", (1, 0)), count=10**11), "promises 100,000,000,000"),
        (b"1 0\ncat\n", "not a usable vector length"),
        (b"", "holds no word vectors"),
        (b"just some prose\n", "line 1: expected a word and its numbers"),
        (b"\xba\x16\x4f\x2f\x0c", "fastText .bin"),
    ],
)
def test_bad_files_name_the_line(tmp_path, content, message):
    (tmp_path / "vectors").write_bytes(content)
    with pytest.raises(PhrasemoverError, match=message):
        load_model(tmp_path / "vectors")


def test_a_large_file_is_parsed_once_and_again_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(static_store, "_SMALL_BYTES", 0)
    path = write_vectors(tmp_path / "words.vec", random_vectors())
    first = Mover(path, "wmd")
    with monkeypatch.context() as patch:
        patch.delattr(static_store, "read_vectors")
        second = Mover(path, "wmd")
        assert not load_model(path).vectors.flags.owndata
    assert second.signature == first.signature
    assert second.distance("cat", "dog") == Mover(random_vectors(), "wmd").distance("cat", "dog")
    write_vectors(path, random_vectors(seed=1))
    assert contents(path) == contents(random_vectors(seed=1))


def test_a_spacy_package_by_folder_and_by_name(tmp_path, monkeypatch):
    vocab = tmp_path / "xx_tiny" / "xx_tiny-1.0" / "vocab"
    vocab.mkdir(parents=True)
    (tmp_path / "xx_tiny" / "__init__.py").write_text("raise RuntimeError('not to be imported')")
    (vocab / "strings.json").write_text(json.dumps(["cat", "営業利益です", "unused"]))
    # The hashes are spaCy's own for those two words; 432 is its label "number".
    keys = struct.pack(
        ">BQBBQBBHB", 0xCF, 5439657043933447811, 1, 0xCF, 13477885388526197065, 0, 0xCD, 432, 1
    )
    (vocab / "key2row").write_bytes(b"\x83" + keys)
    with (vocab / "vectors").open("wb") as stream:
        np.save(stream, np.array([[3, 4], [1, 0]], np.float32))
    monkeypatch.syspath_prepend(tmp_path)
    for source in ("xx_tiny", tmp_path / "xx_tiny", vocab.parent):
        assert contents(source) == {"cat": [1, 0], "営業利益です": [3, 4], "number": [1, 0]}


def test_words_are_looked_up_in_the_form_that_the_table_uses():
    standard = {"為る": (1, 0), "し": (0, 1), "ブック": (1, 1)}
    alignment = Mover(standard, "wmd", "ja").align("bookをした", ["ブック", "為る"])
    assert alignment.distance == 0
    assert [unit.text for unit in alignment.source.units] == ["book", "し"]
    surface = {"する": (1, 0), "し": (0, 1), "book": (1, 1), "ブック": (2, 1)}
    assert Mover(surface, "wmd", "ja").distance("bookをした", ["book", "し"]) == 0
    pieces = {"do": (1, 0), "n't": (0, 1), "both": (1, 1)}
    assert Mover(pieces, "wmd").distance("Don’t", "both") == 0


def test_meaning_whitens_a_large_table_by_itself():
    rng = np.random.default_rng(0)
    table = {f"w{n}": row for n, row in enumerate(rng.normal(size=(6_000, 20)) + 10)}
    words = list(table)[1_000:1_100]
    assert Mover(table, "wrd").matrix(words).mean() < 0.05
    assert Mover(table, methods.Meaning(numbers=0)).matrix(words).mean() == pytest.approx(
        1, abs=0.1
    )
