"""Against a real Dask cluster of two worker processes, on loopback."""

import io
import logging
import os
import signal
import socket
import threading
import warnings
from pathlib import Path

import distributed
import numpy as np
import pytest
import tiny

from phrasemover import Lexicon, Mover, PhrasemoverError, PhrasemoverWarning, duplicates
from phrasemover.cli import main
from phrasemover.corpus import cluster as clusters
from phrasemover.corpus import duplicates as finding
from phrasemover.corpus import matrix as allpairs
from phrasemover.corpus import shards
from phrasemover.corpus.cluster import open_client, open_workers
from phrasemover.search.sources import originals
from phrasemover.search.store import building
from phrasemover.search.store.layout import IndexLayout
from phrasemover.search.store.records import entries
from phrasemover.search.updating import Work, build_folder

TEXTS = [*tiny.random_texts(150), "", "he kick the bucket", "he die", "zebra", "he die"]


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, open_client(cluster.scheduler_address) as opened:
        yield opened


@pytest.fixture
def address(client, monkeypatch):
    monkeypatch.setattr(allpairs, "_SHARD_TEXTS", 12)
    monkeypatch.setattr(finding, "_SHARD_TEXTS", 12)
    return client.scheduler.address


@pytest.fixture(scope="module")
def mover():
    return Mover(tiny.random_vectors(), lexicon=Lexicon({"kick the bucket": ["die"]})).fit(TEXTS)


def matrix(mover, texts, address, advance=lambda count: None):
    stream = io.BytesIO()
    problems = allpairs.write_matrix(mover.engine, texts, stream, address, advance)
    return stream.getvalue(), problems


def test_duplicates_are_those_of_one_machine_and_the_model_is_loaded_once(mover, address, client):
    def loaded():
        return {key: id(engine) for key, engine in clusters._engines.items()}

    there, here = duplicates(mover, TEXTS, 0.5, scheduler=address), duplicates(mover, TEXTS, 0.5)
    assert list(there.pairs()) == list(here.pairs()) != []
    assert (there.groups, there.problems) == (here.groups, here.problems)
    first = client.run(loaded)
    assert any(mover.signature in engines for engines in first.values())
    duplicates(mover, TEXTS, 0.1, scheduler=address)
    assert all(first[at].items() <= engines.items() for at, engines in client.run(loaded).items())


@pytest.mark.parametrize("layout", [IndexLayout(), IndexLayout("sentence", compact=True)])
def test_an_index_has_the_bytes_of_one_machine(mover, address, layout, monkeypatch, tmp_path):
    monkeypatch.setattr(building, "chunk_limits", lambda engine: (7, 10**6))
    texts = [text for text in TEXTS if isinstance(text, str)] if layout.passages else TEXTS

    def built(folder, scheduler):
        items = originals(texts) if layout.passages else entries(texts, None, None)
        chunks = []
        with warnings.catch_warnings(action="ignore", category=PhrasemoverWarning):
            build_folder(folder, mover.engine, layout, items, Work(scheduler, chunks.append))
        assert len(chunks) > 10
        return {path.name: path.read_bytes() for path in folder.glob("data-1/*")}

    assert built(tmp_path / "there", address) == built(tmp_path / "here", None)


def test_a_transformer_is_opened_by_its_path(onnx_bert, address):
    mover = Mover(onnx_bert, "meaning")
    there = np.load(io.BytesIO(matrix(mover, TEXTS[:30], address)[0]))
    np.testing.assert_allclose(there, mover.matrix(TEXTS[:30]), atol=1e-4)


@pytest.mark.parametrize("command", [["matrix"], ["duplicates", "--method", "wrd"]])
def test_commands_print_the_same(command, vector_file, address, tmp_path, capsys):
    (tmp_path / "texts.txt").write_text("\n".join([*TEXTS[:40], TEXTS[0]]))
    printed = []
    for extra in ([], ["--scheduler", address]):
        with pytest.raises(SystemExit, match="0"):
            main([*command, str(tmp_path / "texts.txt"), "--model", str(vector_file), *extra])
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] and printed[0].count("\n") > 1


def test_a_model_that_workers_lack_is_named(tmp_path, address):
    path = tiny.write_vectors(tmp_path / "gone.vec", tiny.random_vectors(seed=5))
    mover = Mover(path)
    path.unlink()
    with pytest.raises(PhrasemoverError, match=r"a Dask worker needs .*gone\.vec: no such file"):
        duplicates(mover, TEXTS[:3], scheduler=address)
    with pytest.raises(PhrasemoverError, match="not measures"):
        duplicates(mover, mover.encode(["cat"]), scheduler=address)


def test_a_worker_killed_midway_changes_nothing(mover, address, client):
    tiles, killed = [], []

    def kill_after_some_tiles(count):
        tiles.append(count)
        if len(tiles) == 5:
            held = client.has_what()
            busiest = max(held, key=lambda at: sum("encode_shard" in key for key in held[at]))
            assert any("encode_shard" in key for key in held[busiest])
            killed.append(client.run(os.getpid, workers=[busiest])[busiest])
            os.kill(killed[0], signal.SIGKILL)

    assert matrix(mover, TEXTS, address, kill_after_some_tiles) == matrix(mover, TEXTS, None)
    assert len(tiles) == 91 and killed[0] not in client.run(os.getpid).values()


def test_a_scheduler_that_goes_away_is_one_error(mover):
    with (
        local_cluster(0) as cluster,
        pytest.raises(PhrasemoverError, match="went away"),
        open_workers(mover.engine, cluster.scheduler_address) as workers,
    ):
        (shard,) = workers.keep(shards.encode_shard, [TEXTS])
        cluster.close()
        list(workers.map(shards.faults_in, [(shard,)]))


@pytest.mark.parametrize(
    "form", ["tcp://127.0.0.1:{}", "nonsense://127.0.0.1:{}", "127.0.0.1:x", " "]
)
def test_an_unreachable_scheduler_is_one_line(form, vector_file, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.3)
    monkeypatch.chdir(tmp_path)
    Path("texts.txt").write_text("cat\ndog\n")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # Ours, and never listening.
        given = ["--model", str(vector_file), "--scheduler", form.format(closed.getsockname()[1])]
        with pytest.raises(SystemExit, match="2"):
            main(["matrix", "texts.txt", "--lang", "en", "-o", "m.npy", *given])
    (line,) = capfd.readouterr().err.splitlines()
    assert line.startswith("error: ") and "scheduler" in line
    assert [path.name for path in Path().iterdir()] == ["texts.txt"]


def test_a_closed_client_can_be_collected_while_another_starts():
    with local_cluster(0) as cluster:
        with open_client(cluster.scheduler_address) as closed:
            pass
        collecting = threading.Thread(target=closed.__del__, daemon=True)
        with distributed.utils.LoopRunner._lock:
            collecting.start()
            collecting.join(10)
            assert not collecting.is_alive()


def test_workers_use_the_same_judge(address, tiny_judge):
    mover = Mover(tiny.random_vectors(), "claim", judge=tiny_judge)
    texts = [f"the bank sued the fund and {word}" for word in tiny.WORDS[:8]]
    assert matrix(mover, texts, address) == matrix(mover, texts, None)
    there, here = (duplicates(mover, texts, 5, scheduler=where) for where in (address, None))
    assert there.to_dict() == here.to_dict()
