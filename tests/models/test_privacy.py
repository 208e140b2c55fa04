"""What a run leaves behind."""

import os
import subprocess
import sys
import tempfile

import pytest

from phrasemover import PhrasemoverWarning
from phrasemover.cache import cache_dir


@pytest.mark.skipif(sys.platform != "linux", reason="relies on where Linux keeps caches")
def test_a_run_leaves_nothing_in_a_new_home_but_the_caches(tmp_path, onnx_bert, tiny_judge):
    home, temporary = tmp_path / "home", tmp_path / "temporary"
    home.mkdir(), temporary.mkdir()
    environment = {"HOME": home, "TMPDIR": temporary, "PYTHONPATH": os.pathsep.join(sys.path)}
    environment |= {name: value for name, value in os.environ.items() if name.startswith("NUMBA")}
    models = "--model", onnx_bert, "--judge", tiny_judge
    command = sys.executable, "-m", "phrasemover", "compare", *models, "the cat sat", "the dog sat"
    subprocess.run(command, env=environment, cwd=home, check=True, capture_output=True)
    files = [path for path in home.rglob("*") if path.is_file()]
    assert {path.relative_to(home).parts[:2] for path in files} == {(".cache", "phrasemover")}
    assert not any(b"cat sat" in path.read_bytes() for path in files)
    assert not list(temporary.iterdir())


def test_a_forbidden_cache_folder_is_tried_once(tmp_path, monkeypatch):
    """On Windows, tempfile takes a refusal for a name that is in use, and tries for hours."""
    refused, real_open = [], os.open

    def forbidding_open(path, *arguments, **named):
        if str(path).startswith(str(tmp_path)):
            refused.append(path)
            raise PermissionError
        return real_open(path, *arguments, **named)

    monkeypatch.setenv("PHRASEMOVER_CACHE", str(tmp_path))
    monkeypatch.setattr(os, "open", forbidding_open)
    monkeypatch.delattr(tempfile, "TemporaryFile")
    with pytest.warns(PhrasemoverWarning, match="cannot write to the cache folder"):
        assert not cache_dir("any").is_relative_to(tmp_path)
    assert len(refused) == 1
