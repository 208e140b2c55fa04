"""Models by hub name, from a stand-in for the client that fills a cache as the real one does."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub.constants
import onnx
import pytest
import tiny

from phrasemover import Index, Mover, PhrasemoverError, PhrasemoverWarning
from phrasemover.models.judge import load_judge
from phrasemover.models.load import load_model

FIRST, SECOND = "a" * 40, "b" * 40


class NotFound(Exception):
    response = SimpleNamespace(status_code=404)


class Hub:
    def __init__(self, cache):
        self.cache, self.commits, self.online, self.calls = cache, {}, True, 0

    def publish(self, name, folder, commit=FIRST):
        self.commits[name, commit] = self.commits[name, None] = commit, folder

    def _commit(self, name, revision):
        self.calls += 1
        if not self.online:
            raise ConnectionError
        if (name, revision) not in self.commits:
            raise NotFound
        return self.commits[name, revision]

    def list_repo_files(self, name, revision=None):
        folder = self._commit(name, revision)[1]
        return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]

    def model_info(self, name, revision, timeout):
        files = self.list_repo_files(name, revision)
        return SimpleNamespace(siblings=[SimpleNamespace(rfilename=file) for file in files])

    def hf_hub_download(self, name, file, revision=None, cache_dir=None):
        commit, folder = self._commit(name, revision)
        content, root = (
            (folder / file).read_bytes(),
            self.cache / f"models--{name.replace('/', '--')}",
        )
        blob = root / "blobs" / hashlib.sha256(content).hexdigest()
        link = root / "snapshots" / commit / file
        for path in (blob, link, root / "refs/main"):
            path.parent.mkdir(parents=True, exist_ok=True)
        blob.write_bytes(content)
        link.unlink(missing_ok=True)
        link.symlink_to(blob)
        if revision is None:
            (root / "refs/main").write_text(commit)
        return str(link)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    made = Hub(tmp_path / "hub")
    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(made.cache))
    for name in ("model_info", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, name, getattr(made, name))
    return made


@pytest.fixture
def folder(tmp_path, torch_bert):
    return shutil.copytree(torch_bert, tmp_path / "model")


def distance(model, method="cosine"):
    return Mover(model, method).distance("the cat sat", "a dog fell down")


def test_a_download_is_announced_and_then_needs_no_network(hub, tiny_judge, caplog):
    hub.publish("made/judge", tiny_judge)
    with caplog.at_level("INFO", "phrasemover"):
        first = load_judge("made/judge").window, distance("made/judge")
        hub.calls = 0
        assert (load_judge("made/judge").window, distance("made/judge")) == first
    assert (hub.calls, caplog.text.count("downloading made/judge")) == (0, 1)


@pytest.mark.parametrize("repository", ["sentence-transformers/bare", "bare"])
def test_a_name_with_no_owner(hub, torch_bert, repository):
    hub.publish(repository, torch_bert)
    assert distance("bare") == distance(torch_bert)


def test_a_cache_that_lacks_the_pooling_is_completed(hub, folder, torch_bert):
    modules = [{"type": "models.Transformer"}, {"type": "models.Pooling", "path": "1_Pooling"}]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    hub.publish("made/up", folder)
    for file in ("config.json", "model.safetensors", "tokenizer.json"):
        hub.hf_hub_download("made/up", file)
    hub.online = False
    with pytest.warns(PhrasemoverWarning, match="does not say how made/up pools"):
        assert distance("made/up") == distance(torch_bert)
    hub.online = True
    assert distance("made/up") == distance(folder) != distance(torch_bert)


def test_external_data_behind_links_gives_attention(hub, onnx_bert, tmp_path):
    folder = shutil.copytree(onnx_bert, tmp_path / "model")
    (folder / "onnx").mkdir()
    external = {"save_as_external_data": True, "location": "model.onnx_data"}
    onnx.save(onnx.load(folder / "model.onnx"), folder / "onnx/model.onnx", **external)
    hub.publish("made/up", folder)
    assert distance("made/up", "wsmd") == distance(onnx_bert, "wsmd")


def test_attention_comes_from_safetensors_if_the_export_hides_it(hub, folder, onnx_bert):
    model = onnx.load(onnx_bert / "model.onnx")
    for node in model.graph.node:
        node.op_type = "Hardmax" if node.op_type == "Softmax" else node.op_type
    onnx.save(model, folder / "model.onnx")
    hub.publish("made/up", folder)
    for file in ("config.json", "model.onnx"):
        hub.hf_hub_download("made/up", file)
    assert distance("made/up", "wsmd") == pytest.approx(distance(onnx_bert, "wsmd"), abs=1e-5)
    (folder / "model.safetensors").unlink()
    with pytest.raises(PhrasemoverError, match="does not show its inner layers"):
        distance(folder, "wsmd")


def test_an_index_keeps_to_its_revision(hub, torch_bert, tiny_judge, tmp_path):
    hub.publish("made/up", torch_bert)
    built = Index.build(Mover("made/up"), tiny.random_texts(5))
    built.save(tmp_path / "index")
    hub.publish("made/up", tiny_judge, SECOND)
    shutil.rmtree(hub.cache)
    assert load_model("made/up").revision == SECOND
    hub.online = False
    with pytest.raises(PhrasemoverError, match=f"at revision {FIRST}"):
        Index.load(tmp_path / "index")
    hub.online = True
    assert Index.load(tmp_path / "index").signature == built.signature


def test_a_sentencepiece_model_loads_from_the_cache(hub, folder):
    import sentencepiece

    trained = io.BytesIO()
    options = {"vocab_size": 60, "model_writer": trained, "minloglevel": 2, "num_threads": 1}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(tiny.random_texts(99)), **options
    )
    (folder / "sentencepiece.bpe.model").write_bytes(trained.getvalue())
    (folder / "tokenizer_config.json").write_text('{"tokenizer_class": "XLMRobertaTokenizer"}')
    (folder / "tokenizer.json").unlink()
    hub.publish("made/up", folder)
    first = distance("made/up")
    hub.online, hub.calls = False, 0
    assert distance("made/up") == first > 0 == hub.calls


def test_errors_are_one_line_each(hub, torch_bert, monkeypatch):
    class Gated(huggingface_hub.errors.GatedRepoError):
        def __init__(self):
            pass

    def refuse(*arguments, **named):
        raise Gated

    with pytest.raises(PhrasemoverError, match="check the spelling"):
        Mover("made/upp")
    hub.publish("made/up", torch_bert)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(PhrasemoverError, match=r"is gated.*log in"):
        Mover("made/up")
    hub.online = False
    with pytest.raises(PhrasemoverError, match="'made/up' is not cached and cannot be downloaded"):
        Mover("made/up")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("model.onnx", "not a usable ONNX model"),
        ("config.json", "not valid JSON"),
        ("tokenizer.json", "no tokenizer"),
    ],
)
def test_a_damaged_folder(tmp_path, onnx_bert, name, message):
    folder = shutil.copytree(onnx_bert, tmp_path / "model")
    (folder / name).write_text("{damaged")
    with pytest.raises(PhrasemoverError, match=message):
        Mover(folder).distance("cat", "dog")


ASK_THE_HUB = """
from phrasemover import PhrasemoverError
from phrasemover.models import hub
hub._LISTING_SECONDS = 0.3
for name in ("made/stalls", "made/forbidden"):
    try:
        hub.open_hub(name, None, "made")
    except PhrasemoverError as error:
        print(error)
"""


def test_the_real_client_times_out_names_a_403_and_reports_nothing(tmp_path):
    asked, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers["user-agent"]))
            if "stalls" in self.path:
                finished.wait(30)
            else:
                self.send_error(403)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        environment = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path),
            "PHRASEMOVER_CACHE": str(tmp_path),
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        try:
            printed = subprocess.check_output(
                [sys.executable, "-c", ASK_THE_HUB], env=environment, text=True, timeout=60
            )
        finally:
            finished.set()
            server.shutdown()
    stalled, forbidden = printed.splitlines()
    assert "timed out" in stalled and "forbidden (HTTP 403)" in forbidden
    assert [path for path, _ in asked] == ["/api/models/made/stalls", "/api/models/made/forbidden"]
    assert not any("torch" in agent or "agent" in agent for _, agent in asked)
