"""Routes one type to `longest`, and compares: `python compare_longest.py EXAM FOLDER`."""

import sys
from pathlib import Path

from potard import Potard, compare

exam, folder = map(Path, sys.argv[1:])
default = Potard(preset="quick").run(exam, folder / "default")
routed = Potard(preset="quick", strategies={"single": "longest"}).run(exam, folder / "longest")

for kind, marks in compare(default, routed).by_type.items():
    low, high = marks.intervals["emr"]
    print(f"{kind}: {marks.questions} questions, EMR {marks.emr:+.1f} [{low}, {high}]")
