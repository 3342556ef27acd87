"""Plant each fault of faults.toml in a copy of the project, and see what catches it. Usage: faults.py [KIND...]"""

import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
FAULTS = tomllib.loads((ROOT / "benchmarks/faults.toml").read_text(encoding="utf-8"))
COPIED = ("quizgen", "question_templates", "tests", "benchmarks")
CHECK, APPROVED, MISSED = "caught by a check", "caught only by an approved text", "MISSED"


def failing_tests(project, type_id):
    """Only those on the spoilt type are run, which is a small part of the suite."""
    on_the_type = ["tests/catalogue/test_every_type.py", "-k", f"{type_id} or shared_wording"]
    selection = on_the_type if type_id else ["tests/render/test_ink.py"]
    # Without bytecode, since two versions of a file may have the same size and time.
    command = [sys.executable, "-B", "-m", "pytest", "-n0", "-q", "--tb=no", "-rfE", *selection]
    run = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    failed = [line for line in run.stdout.splitlines() if line.startswith(("FAILED", "ERROR"))]
    if run.returncode not in (0, 1):
        sys.exit(f"The tests did not run:\n{run.stdout}{run.stderr}")
    return sorted({line.split("::")[1].split("[")[0].split()[0] for line in failed})


def verdict(project, fault):
    path = project / fault["file"]
    sound = path.read_text(encoding="utf-8")
    path.write_text(sound.replace(fault["old"], fault["new"]), encoding="utf-8")
    failed = failing_tests(project, fault.get("type"))
    path.write_text(sound, encoding="utf-8")
    if not failed:
        return MISSED
    return APPROVED if all("approved" in name for name in failed) else CHECK


def main(kinds):
    chosen = [(kind, fault) for kind in kinds or FAULTS for fault in FAULTS[kind]]
    verdicts = Counter()
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        shutil.copy(ROOT / "pyproject.toml", project)
        for name in COPIED:
            shutil.copytree(ROOT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
        for type_id in {fault.get("type") for _, fault in chosen}:
            if failed := failing_tests(project, type_id):
                sys.exit(f"Without any fault, these already fail: {failed}")
        for kind, fault in chosen:
            found = verdict(project, fault)
            verdicts[found] += 1
            print(f"{kind}: {fault['name']}: {found}", flush=True)
    print(dict(verdicts))
    sys.exit(bool(verdicts[MISSED]))


if __name__ == "__main__":
    main(sys.argv[1:])
