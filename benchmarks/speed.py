"""Writes `build/bench.json`: `python -m benchmarks.speed [PART...]`. Run it on an idle machine."""

import sys
from importlib import import_module

from benchmarks.material import load, record

PARTS = {
    "commands": "command_speed",
    "sizes": "size_speed",
    "exams": "exam_speed",
    "interface": "interface_speed",
    "scale": "library_speed",
    "indexing": "library_speed",
    "strategies": "model_speed",
    "fidelity": "model_speed",
    "peers": "model_speed",
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        results = getattr(import_module(f"benchmarks.{PARTS[part]}"), part)()
        speedups = load("bench").get("speedup", {}) | results.get("speedup", {})
        record("bench", results | {"speedup": speedups})
