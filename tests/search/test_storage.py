"""Kills, full disks, resuming and locks, with real processes."""

import os
import resource
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError
from phrasemover.cli import main
from phrasemover.search.store import building

OLD, NEW = tiny.random_texts(40, 1), tiny.random_texts(100, 2)
QUERY = "the bank rate rose"
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@pytest.fixture
def mover(vector_file, monkeypatch):
    monkeypatch.setattr(building, "chunk_limits", lambda engine: (25, 10**6))
    monkeypatch.setattr("phrasemover.text.language._SAMPLE_TEXTS", 10)
    monkeypatch.setattr("phrasemover.search.store.records._SLICE", 1)
    return Mover(vector_file, threads=1)


@pytest.fixture(params=["build", "add", "save", "passages", "rewrite"])
def change(request, mover, tmp_path):
    """A folder with an old index, a function that changes it, and the hits before and after."""
    folder, corpus = tmp_path / "index", tmp_path / "new.txt"
    corpus.write_text("\n".join(NEW))
    layout = {"passages": "paragraph", "compact": True} if request.param == "passages" else {}
    before = Index.build(mover, OLD, path=folder, **layout).search(QUERY, 999)
    expected = Index.build(mover, OLD + NEW if request.param == "add" else NEW)

    def command(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["index", *arguments, "-o", str(folder), "--threads", "1"])
        if stop.value.code:
            raise OSError("the command failed")

    with suppress(OSError):
        command()  # loads the modules once, and not in every child
    ways = {
        "build": lambda: Index.build(mover, NEW, path=folder),
        "save": lambda: Index.build(mover, NEW).save(folder),
        "add": lambda: command(str(corpus), "--add"),
        "passages": lambda: Index.build(mover, NEW, path=folder, **layout),
        "rewrite": lambda: command("--rewrite", "--compact"),
    }
    if request.param == "rewrite":
        expected = Index.build(mover, OLD, compact=True)
    elif request.param == "passages":
        Index.build(mover, OLD, path=tmp_path / "undisturbed", **layout)
        expected = Index.build(mover, NEW, path=tmp_path / "undisturbed", **layout)
    return folder, ways[request.param], before, expected.search(QUERY, 999)


def in_child(work):
    """The exit code: 0, 3 after an OSError, or minus the number of a signal."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    code = 1
    try:
        work()
        code = 0
    except OSError:
        code = 3
    finally:
        os._exit(code)


def hits(folder):
    return Index.load(folder).search(QUERY, 999)


def test_a_kill_at_any_step_leaves_a_whole_index(change):
    folder, write, before, after = change

    def killed_at(step):
        from phrasemover.search.store import arrays

        steps = count()

        def deadly(function):
            def call(*arguments):
                if next(steps) == step:
                    os.kill(os.getpid(), signal.SIGKILL)
                return function(*arguments)

            return call

        os.fsync, arrays.write_all = deadly(os.fsync), deadly(arrays.write_all)
        write()

    for step in count(0, 2):
        code = in_child(lambda step=step: killed_at(step))
        assert code in (0, -signal.SIGKILL)
        if (found := hits(folder)) == after:
            break
        assert found == before and code
    assert step > 8


def test_a_full_disk_leaves_the_old_index_and_the_work_can_be_repeated(change):
    folder, write, before, after = change

    def with_room_for(size):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        write()

    for size in (100, 700, 1_200):
        assert in_child(lambda size=size: with_room_for(size)) == 3
        assert hits(folder) == before
    write()
    assert hits(folder) == after
    assert len(list(folder.glob("data-*"))) == 1 and not (folder / "progress.json").exists()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("data-*/*")}


@pytest.mark.parametrize(
    ("mishap", "encoded"), [("none", 25), ("edited", 75), ("lost data", 100), ("cut line", 50)]
)
def test_a_build_resumes_as_far_as_it_safely_can(mover, tmp_path, monkeypatch, mishap, encoded):
    def dying():
        yield from NEW[:80]
        os.kill(os.getpid(), signal.SIGKILL)

    folder, texts = tmp_path / "resumed", list(NEW)
    assert in_child(lambda: Index.build(mover, dying(), path=folder)) == -signal.SIGKILL
    with pytest.raises(PhrasemoverError, match="run it again to resume"):
        Index.load(folder)
    if mishap == "edited":
        texts[30] = "cat"
    elif mishap == "lost data":
        (folder / "data-1" / "tokens.i4").write_bytes(b"")
    elif mishap == "cut line":
        os.truncate(folder / "progress.json", (folder / "progress.json").stat().st_size - 9)
    Index.build(mover, texts, path=tmp_path / "fresh")
    seen, encode = [], building.encode_chunk
    monkeypatch.setattr(building, "encode_chunk", lambda e, own: seen.extend(own) or encode(e, own))
    Index.build(mover, texts, path=folder)
    assert len(seen) == encoded
    assert contents(folder) == contents(tmp_path / "fresh")


def test_a_second_writer_is_locked_out_and_readers_carry_on(mover, tmp_path):
    reader = Index.build(mover, OLD, path=tmp_path)
    before = reader.search(QUERY, 999)

    def second_writer():
        with pytest.raises(PhrasemoverError, match="locked by another writer"):
            Index.build(mover, ["cat"]).save(tmp_path)

    def texts():
        yield from NEW
        second_writer()
        assert in_child(second_writer) == 0
        assert hits(tmp_path) == before

    Index.build(mover, texts(), path=tmp_path)
    assert reader.search(QUERY, 999) == before != hits(tmp_path)
    with pytest.raises(PhrasemoverError, match="changed by another writer"):
        reader.save(tmp_path)


def test_loading_while_the_index_is_replaced(mover, tmp_path):
    both = [Index.build(mover, texts) for texts in (OLD, NEW)]
    both[0].save(tmp_path)
    loaded = threading.Semaphore(0)

    def rewrite():
        for turn in range(12):
            Index.build(mover, (OLD, NEW)[turn % 2], path=tmp_path)
            while loaded.acquire(blocking=False):
                pass
            assert loaded.acquire(timeout=30) and loaded.acquire(timeout=30)  # one whole load

    expected, seen = [index.search(QUERY, 999) for index in both], []
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(rewrite)
        while not writer.done():
            seen.append(expected.index(hits(tmp_path)))
            loaded.release()
        writer.result()
    assert set(seen) == {0, 1}


@pytest.mark.parametrize("name", ["notes.txt", "index.json", "data-1/notes.txt"])
def test_other_files_are_never_replaced(mover, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    with pytest.raises(PhrasemoverError, match="holds other files"):
        Index.build(mover, OLD).save(tmp_path)
    with pytest.raises(PhrasemoverError, match="it is a file"):
        Index.build(mover, OLD).save(tmp_path / name)
    assert (tmp_path / name).read_text() == "{}"


def test_no_file_is_deleted_while_it_is_open(mover, tmp_path, monkeypatch):
    """Windows refuses that."""
    unlink, deleted = Path.unlink, []

    def strict(path, missing_ok=False):
        assert str(path) not in [file.path for file in psutil.Process().open_files()]
        deleted.append(path.name)
        unlink(path, missing_ok)

    monkeypatch.setattr(Path, "unlink", strict)
    Index.build(mover, OLD, path=tmp_path)
    assert "progress.json" in deleted
