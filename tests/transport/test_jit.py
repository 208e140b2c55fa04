import os
import subprocess
import sys

import numpy as np
import pytest

from phrasemover.jit import fast_kernel, kernel

CALLEE = """
from phrasemover.jit import inline

@inline
def number():
    return {}
"""
CALLER = """
from phrasemover.jit import kernel
from phrasemover.callee import number

@kernel
def once():
    return number()

@kernel
def twice():
    return 2 * number()
"""
MAIN = """
import logging, os, phrasemover
logging.basicConfig(level=logging.INFO)
phrasemover.__path__.append(os.getcwd())
from phrasemover.caller import once, twice
print(once() + twice())
"""


@pytest.fixture
def run(tmp_path):
    """Runs two kernels in a new process; returns their result and the number of notices."""
    (tmp_path / "caller.py").write_text(CALLER)

    def run(number, **variables):
        (tmp_path / "callee.py").write_text(CALLEE.format(number))
        environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
        command = [sys.executable, "-B", "-c", MAIN]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        return int(done.stdout), done.stderr.count("Compiling")

    return run


def test_compiles_once_and_again_after_a_change_or_damage(run, tmp_path):
    assert run(1) == (3, 1)
    assert run(1) == (3, 0)
    assert run(2) == (6, 1)
    for index in tmp_path.glob("__pycache__/*.nbi"):
        index.write_bytes(b"")
    assert run(2) == (6, 1)


def test_works_where_the_package_cannot_be_written(run, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.write_text("a file where a folder is needed")
    assert run(1, PHRASEMOVER_CACHE=str(blocked)) == (3, 1)
    assert run(1, PHRASEMOVER_CACHE=str(tmp_path / "cache")) == (3, 1)
    assert list(tmp_path.glob("cache/kernels/*/*.nbi"))


@fast_kernel
def total(values, negate):
    result = 0.0
    for value in values:
        result += value
    return -result if negate else result


@kernel
def cancel(values):
    return total(values, True) + total(values, False)


def test_fast_kernels_keep_nan_and_compile_once_for_all_constants():
    assert np.isnan(cancel(np.array([1.0, np.inf])))
    assert total(np.array([1.0, np.inf]), True) == -np.inf
    assert len(total.signatures) == 1
