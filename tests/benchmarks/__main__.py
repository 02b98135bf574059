"""Run `python -m tests.benchmarks [WORD ...]` for the rows whose names hold one of the words.

A reference second is CPU time, scaled so that FLINT's inverse of the L-shape's matrix at n = 12 takes 4 s in
the same run. With `--patience SECONDS`, a job that takes longer is stopped and reported as such.
"""

import argparse
import json
import os
import resource
import signal
import subprocess
import sys
import time

from tests.benchmarks import closed_forms, jobs

ROWS = {**jobs.ROWS, **closed_forms.ROWS}
REFERENCE, REFERENCE_SECONDS = ("L-shape, n = 12", "bare inverse"), 4


def cpu_seconds():
    """Return the time of this process and of the programs that it has run."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def measure_here(row, column):
    """A job prepares its input, and returns the function to time."""
    work = ROWS[row][column]()
    print(flush=True)
    start, cpu_start = time.perf_counter(), cpu_seconds()
    work()
    seconds, cpu = time.perf_counter() - start, cpu_seconds() - cpu_start
    unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
    print(json.dumps([seconds, cpu, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit]))


def measure(row, column, patience=None):
    """Run a job in a process of its own, so that no cache is warm and the peak memory is this job's."""
    command = [sys.executable, "-m", "tests.benchmarks", "--one", row, column]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as child:
        child.stdout.readline()  # The input is prepared.
        try:
            child.wait(patience)
        except subprocess.TimeoutExpired:
            return None
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
        return json.loads(child.stdout.read())


def main(words, patience):
    scale = REFERENCE_SECONDS / measure(*REFERENCE)[1]
    print("| Work | Route | Seconds | Reference seconds | Against the first route | Peak MB |")
    print("|---|---|---|---|---|---|")
    for row, columns in ROWS.items():
        if not words or any(word in row for word in words):
            first = None
            for column in columns:
                result = measure(row, column, patience)
                if result is None:
                    print(f"| {row} | {column} | over {patience:g} | | | |", flush=True)
                    continue
                seconds, cpu, megabytes = result
                first = first or seconds
                cells = [f"{seconds:.3g}", f"{cpu * scale:.3g}", f"{seconds / first:.3g}", f"{megabytes:.0f}"]
                print(f"| {row} | {column} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--patience", type=float)
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        measure_here(*options.one)
    else:
        main(options.words, options.patience)
