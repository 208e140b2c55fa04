import os
import subprocess
import sys
import threading

import pytest

from phrasemover.errors import PhrasemoverError
from phrasemover.parallel import run_ranges, thread_count


@pytest.mark.parametrize("threads", [1, 2, 7, None])
@pytest.mark.parametrize("total", [0, 1, 63, 1000, 54321])
def test_chunks_cover_the_range_once(total, threads):
    seen = []
    run_ranges(lambda start, stop: seen.extend(range(start, stop)), total, threads)
    assert sorted(seen) == list(range(total))


def test_small_jobs_stay_on_the_calling_thread():
    seen = set()
    run_ranges(lambda *_: seen.add(threading.get_ident()), 100, 8)
    assert seen == {threading.get_ident()}


def test_threads_work_at_the_same_time():
    barrier = threading.Barrier(3, timeout=20)
    arrivals = []
    run_ranges(lambda *_: arrivals.append(barrier.wait()), 3, 3, grain=1)
    assert sorted(arrivals) == [0, 1, 2]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_error_is_passed_on_and_stops_the_rest(error):
    calls = []

    def work(start, stop):
        calls.append(start)
        raise error(start)

    with pytest.raises(error):
        run_ranges(work, 100_000, 3, grain=1)
    assert len(calls) <= 3
    assert not [thread for thread in threading.enumerate() if thread.name == "phrasemover"]


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", True])
def test_bad_thread_counts(threads):
    with pytest.raises(PhrasemoverError, match="threads must be"):
        thread_count(threads)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_works_after_fork_and_without_numba():
    script = """
import os, sys
import phrasemover.transport
from phrasemover.parallel import run_ranges
assert "numba" not in sys.modules
run_ranges(max, 1000, 2)
if os.fork() == 0:
    sizes = []
    run_ranges(lambda start, stop: sizes.append(stop - start), 1000, 2)
    os._exit(sum(sizes) != 1000)
sys.exit(os.wait()[1] != 0)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
