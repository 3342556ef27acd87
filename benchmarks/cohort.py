"""A whole cohort: the cost of a question, the gain from a second worker, and time and memory as versions grow."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from quizgen.engine.listing import indexed_summaries

STUDENTS = 300
QUESTIONS = 20
VARIANTS = 20
FEW_PAPERS = 10
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
ACROSS_THE_CATALOGUE = f"-t * -n {QUESTIONS}"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    record_kilobytes: float


def memory(processes: list[psutil.Process]) -> int:
    """The sum of proportional set sizes, which counts a library that they share once. Linux only."""
    return sum(each.memory_full_info().pss for each in processes)


def build(flags: str) -> Cost:
    with TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "quizgen", "build", *flags.split(), "--seed", "1", "-o", scratch]
        start, before, peak = time.perf_counter(), os.times(), 0
        process = psutil.Popen(command, env=ONE_THREAD, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, memory([process, *process.children(recursive=True)]))
            time.sleep(0.25)
        if process.returncode:
            sys.exit(f"The build failed: {' '.join(command)}")
        seconds, after = time.perf_counter() - start, os.times()
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        record = sum(path.stat().st_size for path in Path(scratch, "record").rglob("*.json"))
        return Cost(seconds, cpu, peak / 1e6, record / 1e3)


def formats() -> None:
    types = [f"-t {each['id']}" for each in indexed_summaries([]) if each["style"] == "figure"]
    for name in ("pdf", "moodle"):
        cost = build(f"{' '.join(types)} --versions {VARIANTS} -f {name} -j 1")
        print(f"{name}: {cost.cpu_seconds / len(types) / VARIANTS:.3f} CPU s per question of {len(types)} figure types")


def workers() -> None:
    cost = build(f"{ACROSS_THE_CATALOGUE} --versions {STUDENTS} -f pdf -j 2")
    print(f"two workers: {cost.seconds:.0f} s, {cost.cpu_seconds:.0f} CPU s, peak {cost.peak_megabytes:.0f} MB")
    print(f"record: {cost.record_kilobytes / STUDENTS / QUESTIONS:.1f} kB per question")


def versions() -> None:
    """Each paper has every type."""
    costs = {count: build(f"-t * --versions {count} -f pdf,moodle -j 2") for count in (FEW_PAPERS, 10 * FEW_PAPERS)}
    for count, cost in costs.items():
        times = f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} CPU s"
        print(f"{count} papers: {times}, peak {cost.peak_megabytes:.0f} MB in all processes")
    few, many = costs.values()
    print(f"{many.seconds / few.seconds:.1f} times as long, {many.cpu_seconds / few.cpu_seconds:.1f} in CPU time")


def small() -> None:
    """Around the size at which a build starts workers by itself."""
    for count in (5, 6, 10):
        alone, two = (build(f"{ACROSS_THE_CATALOGUE} --versions {count} -f pdf -j {jobs}") for jobs in (1, 2))
        print(f"{count * QUESTIONS} questions: {alone.seconds:.1f} s alone, {two.seconds:.1f} s with two workers")


if __name__ == "__main__":
    parts = {"formats": formats, "workers": workers, "versions": versions, "small": small}
    for name in sys.argv[1:] or parts:
        parts[name]()
