"""A damaged index gives one clear error: never a crash, never wrong hits."""

import json
import zlib

import numpy as np
import pytest
import tiny

from phrasemover import Index, Lexicon, Mover, PhrasemoverError
from phrasemover.search.store import folder as folders
from phrasemover.search.store.arrays import Mark, dtype_of

TEXTS = [*tiny.random_texts(8), "bank rate 5 percent", ["cat", "sat"]]


@pytest.fixture(params=["static", "transformer", "structure", "compact passages"])
def folder(request, onnx_bert, tmp_path):
    model = tiny.random_vectors() if request.param == "static" else onnx_bert
    method = (
        "wsmd"
        if request.param == "structure"
        else None
        if "passages" in request.param
        else "meaning"
    )
    mover = Mover(model, method, lexicon=Lexicon({"bank rate": "growth"})).fit(TEXTS)
    if request.param == "compact passages":
        documents = [*TEXTS[:-1], "cat sat"]
        index = Index.build(mover, documents, list("abcdefghij"), passages="sentence", compact=True)
    else:
        index = Index.build(mover, TEXTS, list("abcdefghij"))
    index.remove("b")
    index.save(tmp_path)
    return tmp_path


def test_damage_to_any_file_is_named(folder):
    for path in [folder / "index.json", *folder.glob("data-1/*")]:
        whole = path.read_bytes()
        middle = len(whole) // 2
        flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
        for content in (None, b"", whole[:middle], flipped):
            path.unlink() if content is None else path.write_bytes(content)
            with pytest.raises(PhrasemoverError, match=path.name):
                Index.load(folder)
        path.write_bytes(whole)
    assert len(Index.load(folder)) == 9


def forge(folder, name, content):
    """Change a file, and its checksum to match."""
    manifest = folders.read_manifest(folder)
    (folder / manifest.data / name).write_bytes(content)
    manifest.marks[name] = Mark(len(content), zlib.crc32(content))
    (folder / "index.json").write_text(folders.sealed(manifest))


def test_impossible_values_never_reach_a_kernel(folder):
    for path in folder.glob("data-1/*.[if][48]"):
        whole = path.read_bytes()
        values = np.frombuffer(whole, dtype_of(path.name))
        if path.name.startswith(("model", "idf", "attention", "tags", "vectors", "white")):
            continue
        odd = -1 if values.dtype.kind == "i" else np.nan
        for content in (whole + b"\0", np.append(values[1:], odd).astype(values.dtype).tobytes()):
            forge(folder, path.name, content)
            with pytest.raises(PhrasemoverError, match="is damaged"):
                Index.load(folder)
        forge(folder, path.name, whole)


def test_a_setting_of_the_wrong_type(onnx_bert, tmp_path):
    Index.build(Mover(onnx_bert, "fgw"), TEXTS, path=tmp_path)
    described = (tmp_path / "data-1" / "engine.json").read_bytes()
    forge(tmp_path, "engine.json", described.replace(b'"absolute": false', b'"absolute": [[0]]'))
    with pytest.raises(PhrasemoverError, match="is damaged"):
        Index.load(tmp_path)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_whitening_that_overflows_adds_nothing(tmp_path):
    Index.build(Mover(tiny.TOY, "wmd").fit(["cat dog fish"]), ["cat"], path=tmp_path)
    forge(tmp_path, "whitening.f8", np.full(6, 1e100).tobytes())
    index = Index.load(tmp_path)
    with pytest.raises(PhrasemoverError, match="too large to store"):
        index.add(["dog"])
    assert len(index) == 1


def test_a_newer_format_is_refused(folder):
    path = folder / "index.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 4}))
    with pytest.raises(PhrasemoverError, match="version 4 needs a newer phrasemover"):
        Index.load(folder)


def test_a_damaged_index_can_be_built_again(folder):
    (folder / "index.json").write_bytes(b"\xff")
    assert len(Index.build(Mover(tiny.TOY), ["cat"], path=folder)) == 1
