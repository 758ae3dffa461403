"""What the tests that need Blender or a browser share. `just python` runs them."""

from __future__ import annotations

import csv
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))

Row = dict[str, float]


@dataclass
class Firkin:
    """The command, run in a folder of its own, with this Python as its Blender."""

    folder: Path

    def __call__(self, *words: str | Path, code: int = 0, **settings: str) -> str:
        """Gives all that it printed."""
        done = subprocess.run(
            [TARGET / "debug" / "firkin", *words],
            cwd=self.folder,
            env={"FIRKIN_BLENDER": sys.executable, **os.environ, **settings},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    def trace(self, name: str = "trace.csv") -> dict[str, list[Row]]:
        """The rows of each thing."""
        things: dict[str, list[Row]] = {}
        with (self.folder / name).open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                rows = things.setdefault(row.pop("name"), [])
                rows.append({column: float(value) for column, value in row.items()})
        return things


@pytest.fixture
def firkin(tmp_path: Path) -> Firkin:
    return Firkin(tmp_path)
