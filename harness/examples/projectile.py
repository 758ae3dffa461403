"""A simulation in Python under the harness.

firkin-harness sweep --run 'python3 projectile.py' --shrink
"""

import json
import math
import sys
import traceback
from typing import Any

GRAVITY = 9.81
TICK = 1 / 240
# The harness has standard output to itself, so `print` goes to standard error.
harness, sys.stdout = sys.stdout, sys.stderr


def say(*words: object) -> None:
    print(*words, file=harness)


def throws(speed: float, angle: float) -> None:
    x, y, vx, vy = 0.0, 0.0, speed * math.cos(angle), speed * math.sin(angle)
    while y >= 0:
        x, y, vy = x + vx * TICK, y + vy * TICK, vy - GRAVITY * TICK
    say("figure range_error", abs(x - speed**2 * math.sin(2 * angle) / GRAVITY))


def means(values: list[float]) -> None:
    mean = sum(values) / len(values)
    assert min(values) <= mean <= max(values), f"the mean is {mean}"


PROBES: list[dict[str, Any]] = [
    {
        "name": "throws",
        "about": "A thrown ball lands where the formula says",
        "inputs": {"record": {"speed": {"range": [1, 20]}, "angle": {"range": [0.1, 1.5]}}},
        "figures": [{"name": "range_error", "unit": "m", "at_most": 0.2}],
    },
    {
        "name": "means",
        "about": "A mean lies among its values. With floats it does not",
        "inputs": {"record": {"values": {"list": [1, 20, {"pick": [0, 0.1, 0.7, 3]}]}}},
        "cases": [1000, 10_000, 100_000],
    },
]


def serve() -> None:
    say("firkin-worker 1")
    for probe in PROBES:
        say("probe", json.dumps(probe))
    print("ready", file=harness, flush=True)
    for line in sys.stdin.buffer:
        _, ticket, name, inputs = line.decode().split(" ", 3)
        try:
            globals()[name](**json.loads(inputs))
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            say(f"fail {type(error).__name__} in {place.name}:", *str(error).split())
        print("done", ticket, file=harness, flush=True)


if __name__ == "__main__":
    serve()
