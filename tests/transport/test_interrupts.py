"""A signal does not wait for a long solve. Each kernel here is replaced by one that never ends."""

import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from phrasemover import Mover, transport
from phrasemover.parallel import LONG_CELLS, interruptibly
from phrasemover.scoring import distances, problem
from phrasemover.transport import batch, fused, simplex

SIZE = 500
MASS, COST = np.ones(SIZE), np.random.default_rng(0).random((SIZE, SIZE))
VECTORS = {f"w{row}": COST[row % SIZE, :3] + row for row in range(SIZE + 1)}
LONG, OTHER = list(VECTORS)[1:], list(VECTORS)[:-1]
PROBLEM = MASS, MASS, COST


@pytest.mark.parametrize(
    ("module", "kernel", "call"),
    [
        (simplex, "solve_once", lambda: transport.solve(*PROBLEM)),
        (batch, "solve_once", lambda: transport.solve_many([PROBLEM] * 5, threads=2)),
        (fused, "_solve", lambda: transport.solve_fused(*PROBLEM, COST, COST, 0.5)),
        (distances, "transport_pairs", lambda: Mover(VECTORS, "wmd").distance(LONG, OTHER)),
        (
            distances,
            "transport_pairs",
            lambda: Mover(VECTORS, threads=3).paired([LONG] * 9, [OTHER] * 9),
        ),
        (problem, "solve_once", lambda: Mover(VECTORS, "wmd").align(LONG, OTHER)),
    ],
)
def test_ctrl_c_is_raised_while_the_kernel_still_runs(module, kernel, call, monkeypatch):
    released, first = threading.Event(), threading.Lock()

    def endless(*arguments):
        assert threading.current_thread().daemon
        if first.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        released.wait()

    call()  # compiles the kernels
    monkeypatch.setattr(module, kernel, endless)
    # A shell has its background jobs ignore this signal.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        released.set()
        signal.signal(signal.SIGINT, inherited)


INTERRUPTED_LOOP = """
import signal
from phrasemover import Mover, transport

mover = Mover({"cat": (1, 0), "dog": (0, 1)}, "wmd")
signal.signal(signal.SIGALRM, signal.default_int_handler)
for call in (lambda: transport.solve([1], [1], [[2]]), lambda: mover.align("cat", "dog")):
    call()
    for turn in range(300):
        try:
            signal.setitimer(signal.ITIMER_REAL, 2e-4 + turn * 1e-6)
            for _ in range(500):
                call()
            signal.setitimer(signal.ITIMER_REAL, 0)
        except KeyboardInterrupt:
            pass
"""


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_ctrl_c_at_any_moment_of_a_short_solve_does_not_crash():
    assert subprocess.run([sys.executable, "-c", INTERRUPTED_LOOP], timeout=120).returncode == 0


def test_only_a_long_call_leaves_the_thread_and_its_errors_come_back():
    assert interruptibly(LONG_CELLS - 1, threading.get_ident) == threading.get_ident()
    assert interruptibly(LONG_CELLS, threading.get_ident) != threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        interruptibly(LONG_CELLS, divmod, 1, 0)


def test_long_and_short_problems_mix_in_a_batch():
    problems = [(MASS[:3], MASS[:3], COST[:3, :3]), PROBLEM] * 2
    assert transport.solve_many(problems).tolist() == [transport.solve(*p).value for p in problems]
