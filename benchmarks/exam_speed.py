"""Converting large exams, in each text format and at two sizes."""

import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from benchmarks.material import FRENCH_TRAIN, home, pasted
from benchmarks.timing import timed_process
from potard import read_exam
from potard.exams.formats.gift import write_gift
from potard.exams.formats.structured import write_jsonl
from potard.exams.formats.table import write_csv
from potard.exams.question import Exam

_SIZES = (10_000, 100_000)


def _write_paper(exam: Exam) -> Iterator[str]:
    for question in exam.questions:
        key = ", ".join(sorted(exam.keys[question.id])).upper()
        yield f"{question.id}. {pasted(question)}\nRéponse : {key}\n\n"


def exams() -> dict:
    """FrenchMedMCQA train, repeated, is converted to JSON Lines."""
    train = read_exam(FRENCH_TRAIN)
    results = {}
    writers = {"jsonl": write_jsonl, "csv": write_csv, "gift": write_gift, "txt": _write_paper}
    for size in _SIZES:
        originals = dict(enumerate(islice(cycle(train.questions), size), 1))
        exam = Exam(
            "large",
            tuple(q.model_copy(update={"id": str(n)}) for n, q in originals.items()),
            {str(n): train.keys[q.id] for n, q in originals.items()},
        )
        with tempfile.TemporaryDirectory() as folder:
            for kind, write in writers.items():
                path = Path(folder, f"large.{kind}")
                path.write_text("".join(write(exam)), encoding="utf-8")
                command = ["convert", path, "--to", "jsonl"]
                results[f"{kind} {size}"] = timed_process("potard", *command, home=home(""))
    return {"exams": results}
