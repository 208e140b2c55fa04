"""The wheel has all that the command needs, and the base install needs no torch."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
WITHOUT_EXTRAS = """
import sys
for name in ("torch", "transformers", "sudachipy", "matplotlib", "dask", "sklearn", "pandas"):
    sys.modules[name] = None
import phrasemover.cli
assert "unpacked" in phrasemover.__file__
phrasemover.cli.main()
"""


def test_the_wheel_runs_compare_from_another_folder_without_extras(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert "phrasemover/py.typed" in wheel.namelist()
        assert "phrasemover/data/adapter-en.safetensors" in wheel.namelist()
        wheel.extractall(tmp_path / "unpacked")
    # The suite has compiled the solver from the same source. The other kernels are compiled here.
    solver = Path("phrasemover", "transport", "__pycache__")
    if (ROOT / "src" / solver).is_dir():
        shutil.copytree(ROOT / "src" / solver, tmp_path / "unpacked" / solver)

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-c", WITHOUT_EXTRAS, "compare", *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(tmp_path / "unpacked")},
            capture_output=True,
            text=True,
        )

    done = run(
        "A dead cat bounce",
        "A brief recovery",
        "--lexicon",
        "finance",
        "--json",
        "--html",
        "a.html",
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Compiling kernels") == 1
    assert any(flow["source"]["meaning"] for flow in json.loads(done.stdout)["flows"])
    assert "dead cat bounce" in (tmp_path / "a.html").read_text("utf-8")
    refused = run("営業利益が増えた", "増益だった")
    assert refused.returncode == 2 and 'pip install ".[' in refused.stderr
