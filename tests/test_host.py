"""The library leaves the program around it alone."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from flint import ctx

import exactchristoffel as ec

SCRIPT = """
import io, multiprocessing, os, sys, threading
import joblib
import exactchristoffel as ec
from exactchristoffel import parallel

class Terminal(io.StringIO):
    def isatty(self):
        return True

def work():
    assert ec.christoffel(ec.legendre("x"), 2).evaluate([[1.0]]) == 9

if __name__ == "__main__":
"""


def passes(*lines):
    Path("host.py").write_text(SCRIPT + "".join(f"    {line}\n" for line in lines))
    result = subprocess.run([sys.executable, "host.py"], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr


def test_progress_bars_need_no_stream_and_leave_nothing_behind():
    passes(
        "closed = io.StringIO(); closed.close()",
        "for sys.stderr in (None, closed, Terminal(), sys.stderr): work()",
        "assert threading.active_count() == 1",
        "multiprocessing.set_start_method('spawn')",
    )


def test_workers_leave_the_start_method_open_and_run_under_any():
    passes(
        "parallel._SECONDS_THAT_REPAY_WORKERS = 0",
        "pids = lambda: list(parallel.spread(os.getpid, [()] * 3, ''))",
        "with ec.jobs(2): assert os.getpid() not in pids()",
        "multiprocessing.set_start_method(multiprocessing.get_all_start_methods()[-1])",
        "with joblib.parallel_config('multiprocessing', n_jobs=2): assert os.getpid() not in pids()",
    )


@pytest.fixture
def frequent_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_threads_leave_the_precision_of_flint_alone(frequent_switches):
    def values(n):
        function = ec.christoffel(ec.legendre("x", (0, 1)), n)
        return function.evaluate(np.linspace(0, 1, 50)[:, None]).tolist()

    precision, degrees = ctx.prec, range(20, 36)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(values, degrees))
    assert ctx.prec == precision
    assert together == list(map(values, degrees))
