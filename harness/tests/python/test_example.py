"""The Python example, under the command that `cargo test` built."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
WORKER = shlex.join([sys.executable, str(ROOT / "harness/examples/projectile.py")])


def test_one_probe_holds_and_the_other_shrinks_to_three_tenths(tmp_path: Path) -> None:
    words = [TARGET / "debug" / "firkin-harness", "sweep", "--run", WORKER, "--shrink"]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 1, done.stderr
    assert "ok    throws: 1,000 cases" in done.stdout
    assert "AssertionError in means: the mean is 0.10000000000000002" in done.stdout
    assert 'Inputs: {"values":[0.1,0.1,0.1]}' in done.stdout
