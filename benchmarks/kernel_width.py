"""CPU time for kernel-width questions as PDF, start-up included.

`one`: a single question against importing scikit-learn's SVMs. `many`: 200 against plain_script.py.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

QUESTIONS, VERSIONS = 10, 20
PAIRS = 9


def cpu_seconds(*arguments: object) -> float:
    settings = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    before = os.times()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, env=settings, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def build(flags: str, folder: Path) -> float:
    return cpu_seconds(*f"-m quizgen build -t svm.kernel-width --seed 1 -f pdf {flags} -o".split(), folder)


def one(scratch: Path) -> None:
    """In turns, so that a busy moment slows both alike."""
    ours, imports = [], []
    for number in range(PAIRS):
        ours.append(build("", scratch / f"one-{number}"))
        imports.append(cpu_seconds("-c", "import sklearn.svm"))
    ratio = median(ours) / median(imports)
    print(f"one question {median(ours):.2f} CPU s, import sklearn.svm {median(imports):.2f} CPU s, ratio {ratio:.2f}")


def many(scratch: Path) -> None:
    ours = build(f"-n {QUESTIONS} --versions {VERSIONS} -j 1", scratch / "many")
    plain = cpu_seconds(Path(__file__).with_name("plain_script.py"), QUESTIONS * VERSIONS, scratch / "plain.pdf")
    largest = max(path.stat().st_size for path in (scratch / "many/handout").iterdir())
    print(
        f"{QUESTIONS * VERSIONS} questions {ours:.1f} CPU s, plain script {plain:.1f} CPU s, ratio {ours / plain:.3f}"
    )
    print(f"largest {QUESTIONS}-question handout: {largest / 1000:.0f} kB")


if __name__ == "__main__":
    parts = {"one": one, "many": many}
    with TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))
