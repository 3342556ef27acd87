"""A whole cohort: the gain from a second worker, and time and memory as versions grow. Linux and macOS."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

STUDENTS, QUESTIONS, MANY = 300, 20, 3000
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def build(flags: str) -> tuple[float, float, float]:
    """Seconds, the peak megabytes of the largest process, and the kilobytes of the record."""
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "quizgen", "build", *flags.split(), "--seed", "1", "-f", "pdf", "-o", scratch]
        start = time.perf_counter()
        process = subprocess.Popen(command, env=ONE_THREAD, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("The build failed.")
        record = sum(path.stat().st_size for path in Path(scratch, "record").rglob("*.json"))
        return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), record / 1e3


def workers() -> None:
    (one, _, record), (two, *_) = (build(f"-t * -n {QUESTIONS} --versions {STUDENTS} -j {jobs}") for jobs in (1, 2))
    print(
        f"{STUDENTS} x {QUESTIONS} questions: {one:.0f} s with one worker, {two:.0f} s with two, {one / two:.2f} times"
    )
    print(f"record: {record / STUDENTS / QUESTIONS:.1f} kB per question")


def versions() -> None:
    flags = "-t svm.order-c -t pca.explained-variance -j 1 --versions"
    (few, *_), (many, peak, _) = (build(f"{flags} {count}") for count in (MANY // 10, MANY))
    print(
        f"{MANY // 10} versions {few:.0f} s, {MANY} versions {many:.0f} s, {many / few:.1f} times; peak {peak:.0f} MB"
    )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["workers", "versions"]:
        {"workers": workers, "versions": versions}[part]()
