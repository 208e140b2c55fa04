"""Runs the manual: its Python blocks, and the `phrasemover` lines of its shell blocks.

A page's blocks run in order, in a folder that has a copy of examples/. Commands that name a
Dask scheduler are left out, since their address is not ours to call.
"""

import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from tiny import write_vectors

from phrasemover.cli import main
from phrasemover.text.ja import words as japanese
from phrasemover.text.tokens import tokenize

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def steps(page):
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            yield code
            continue
        for line in code.replace("\\\n", "").splitlines():
            if line.startswith("phrasemover ") and "--scheduler" not in line:
                yield shlex.split(line, comments=True)[1:]


@pytest.mark.parametrize("page", [p for p in PAGES if any(steps(p))], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    if page.name == "README.md":  # It must work without the [ja] extra.
        tokenize.cache_clear()
        monkeypatch.delattr(japanese, "_tokenizer")
    names = {}
    for step in steps(page):
        if isinstance(step, str):
            exec(compile(step, page.name, "exec"), names)
            continue
        with pytest.raises(SystemExit) as stop:
            main(step)
        assert stop.value.code == 0, (step, capsys.readouterr().err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_the_proverbs_example(tmp_path, monkeypatch, capsys):
    words = japanese.words((ROOT / "examples" / "proverbs-ja.txt").read_text("utf-8"))
    rng = np.random.default_rng(0)
    vectors = write_vectors(tmp_path / "ja.vec", {word.form: rng.normal(size=8) for word in words})
    bert = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    plot = tmp_path / "plot.png"
    monkeypatch.setattr(sys, "argv", ["", str(vectors), "--bert", bert, "--plot", str(plot)])
    runpy.run_path(str(ROOT / "examples" / "proverbs.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "47 proverbs, 1,081 pairs" in printed and printed.count("meaning + lexicon") == 3
    assert plot.read_bytes().startswith(b"\x89PNG")
