"""CPU time for 200 kernel-width questions as PDF, quizgen against plain_script.py. Start-up is included."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

QUESTIONS, VERSIONS = 10, 20


def cpu_seconds(*arguments: object) -> float:
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    before = os.times()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, env=one_thread, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    with TemporaryDirectory() as scratch:
        flags = f"-t svm.kernel-width -n {QUESTIONS} --versions {VERSIONS} --seed 1 -f pdf -j 1".split()
        ours = cpu_seconds("-m", "quizgen", "build", *flags, "-o", Path(scratch, "exam"))
        largest = max(path.stat().st_size for path in Path(scratch, "exam", "handout").iterdir())
        plain = cpu_seconds(
            Path(__file__).with_name("plain_script.py"), QUESTIONS * VERSIONS, Path(scratch, "plain.pdf")
        )
    print(f"quizgen {ours:.1f} CPU s, plain script {plain:.1f} CPU s, ratio {ours / plain:.3f}")
    print(f"largest {QUESTIONS}-question handout: {largest / 1000:.0f} kB")


if __name__ == "__main__":
    main()
