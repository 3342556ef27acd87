import subprocess
import sys

from support import QUICK_TYPE, contents

import quizgen as qg

SETTINGS = {"types": [QUICK_TYPE, "svm.order-c"], "versions": 4, "seed": 8675309112358, "formats": "pdf,html,moodle"}
SCRIPT = f"""
import sys
import joblib, quizgen
from dask.distributed import Client

if __name__ == "__main__":
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        with joblib.parallel_config(backend="dask"):
            quizgen.build(**{SETTINGS}, jobs=2, output=sys.argv[1])
        print(sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()))
"""


def test_a_dask_cluster_builds_the_same_files(tmp_path):
    (tmp_path / "build.py").write_text(SCRIPT)
    run = subprocess.run([sys.executable, "build.py", "dask"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert int(run.stdout) >= SETTINGS["versions"]
    assert contents(tmp_path / "dask") == contents(qg.build(**SETTINGS, jobs=1, output=tmp_path / "local"))
