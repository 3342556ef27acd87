"""Fuzz quizgen's own parsers with atheris: pip install ".[fuzz]". Usage: fuzz.py [--seconds N] [PARSER...]

A fault is anything but a result that passes the checks in fuzz_targets.py, or a short refusal. Each kind is printed
once, with its input, and the run goes on.
"""

import argparse
import logging
import os
import resource
import signal
import subprocess
import sys
import time
import traceback
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

# Coverage of these modules guides the search.
WATCHED = {
    "answers": ["quizgen.model.answers"],
    "formulas": ["quizgen.model.expressions"],
    "working": ["quizgen.engine.arithmetic", "quizgen.engine.working"],
    "tex": ["quizgen.render.maths"],
    "markdown": ["quizgen.render.markdown", "quizgen.render.prose", "quizgen.render.table"],
    "exam-file": ["quizgen.exam.file", "quizgen.exam.own_numbers"],
    "grading-file": ["quizgen.grading.rulings"],
}
MOST_SECONDS_FOR_ONE = 5
MOST_MEMORY = 4 << 30


class Hang(BaseException):
    """No `except Exception` in the parser can swallow it."""


def hang(signal_number, frame):
    raise Hang


def instrument(packages):
    """atheris's own import hook takes whole distributions, which would slow every input."""
    modules = [module for name, module in sys.modules.items() if name.startswith(tuple(packages))]
    for module in modules:
        own = [each for each in vars(module).values() if getattr(each, "__module__", "") == module.__name__]
        methods = [method for each in own if isinstance(each, type) for method in vars(each).values()]
        for function in (getattr(each, "__wrapped__", each) for each in [*own, *methods]):
            if hasattr(function, "__code__") and function.__code__.co_filename == module.__file__:
                atheris.instrument_func(function)


def kind_of(fault):
    own = [frame for frame in traceback.extract_tb(fault.__traceback__) if "site-packages" not in frame.filename]
    return f"{type(fault).__name__} at {Path(own[-1].filename).name}:{own[-1].lineno}"


def fuzz(name, seconds, scratch):
    import fuzz_targets

    logging.disable(logging.WARNING)
    decode, check = fuzz_targets.target(name, scratch)
    instrument(WATCHED[name])
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    signal.signal(signal.SIGVTALRM, hang)
    outcomes = Counter()
    faults = set()
    deadline = time.process_time() + seconds

    def try_one(data):
        text = decode(data)
        signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS_FOR_ONE)
        try:
            outcomes["read" if fuzz_targets.is_read(check, text) else "refused"] += 1
        except (Exception, Hang) as fault:
            outcomes["faulty"] += 1
            if kind_of(fault) not in faults:
                faults.add(kind_of(fault))
                print(f"  {kind_of(fault)}: {str(fault)[:150]!r}\n    from {text!r}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if time.process_time() > deadline:
            print(f"{name}: {outcomes.total():,} inputs {dict(outcomes)}, {len(faults)} kinds of fault", flush=True)
            os._exit(bool(faults))  # libFuzzer has no other way to stop on CPU time

    atheris.Setup([sys.argv[0], "-seed=1", "-max_len=120", "-len_control=20", "-verbosity=0"], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(WATCHED))
    parser.add_argument("--seconds", type=float, default=60, help="CPU seconds for each parser")
    parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.scratch:
        fuzz(*arguments.parsers, arguments.seconds, arguments.scratch)
    statuses = []
    for name in arguments.parsers or WATCHED:
        with TemporaryDirectory() as scratch:  # libFuzzer runs once in a process
            flags = [name, "--seconds", str(arguments.seconds), "--scratch", scratch]
            statuses.append(subprocess.run([sys.executable, __file__, *flags], check=False).returncode)
    sys.exit(any(statuses))
