"""The terminal UI's response times, read from a real terminal device."""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median, quantiles

from benchmarks.material import FRENCH_DEV, learned, pasted
from benchmarks.timing import timed
from potard import Run, read_exam
from potard.exams.question import Exam
from potard.stores.study import Study

_RUN_SIZE = 6000
_ASKED = 10
_EMPTY_EDITOR = "or a whole paper"
_LETTERS = map(chr, count(0x4E00))  # Each is new to the screen.
_PATIENCE = 20


class _Terminal:
    def __init__(self, device: int) -> None:
        self._device = device
        self.seen = b""

    def until(self, text: str, keys: str = "") -> None:
        """Type, and wait for the screen to show the text."""
        os.write(self._device, keys.encode())
        start, deadline = len(self.seen), time.monotonic() + _PATIENCE
        while text.encode() not in self.seen[start:]:
            if not select.select([self._device], [], [], max(deadline - time.monotonic(), 0))[0]:
                raise TimeoutError(text)
            self.seen += os.read(self._device, 1 << 16)


@contextmanager
def _app(*arguments: object) -> Iterator[_Terminal]:
    ours, its = pty.openpty()
    termios.tcsetwinsize(ours, (48, 160))
    home = learned("quick").home
    environment = os.environ | {
        "POTARD_HOME": str(home.root),
        "LC_ALL": "C.UTF-8",
        "TERM": "xterm-256color",
    }
    command = [sys.executable, "-m", "potard", *map(str, arguments)]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its, env=environment) as process:
        try:
            yield _Terminal(ours)
        finally:
            process.kill()


def _seconds_to_show(text: str, *arguments: object) -> float:
    times = []
    for _ in range(3):
        with _app(*arguments) as terminal:
            times.append(timed(terminal.until, text)[0])
    return round(median(times), 2)


def _large_run(folder: Path) -> Run:
    """Real answers and traces, repeated."""
    small = learned("quick").run(FRENCH_DEV, folder / "small", limit=50)
    traces, keys, large = (
        list(islice(cycle(small.traces().values()), _RUN_SIZE)),
        small.exam().keys,
        Run(folder / "large"),
    )
    questions = tuple(
        trace.question.model_copy(update={"id": str(n)}) for n, trace in enumerate(traces)
    )
    exam = Exam(
        "large", questions, {str(n): keys[trace.question.id] for n, trace in enumerate(traces)}
    )
    with large.writing(exam, small.manifest):
        for question, trace in zip(questions, traces, strict=True):
            answer = trace.answer.model_copy(update={"id": question.id})
            large.add(trace.model_copy(update={"question": question, "answer": answer}))
    return large


def _key_times(terminal: _Terminal, until: Callable[[], bool]) -> dict[str, int]:
    """Type a letter again and again, and time each one's echo."""
    times = []
    while not until():
        time.sleep(0.1)
        letter = next(_LETTERS)
        times.append(timed(terminal.until, letter, letter)[0])
    marks = {
        "median": median(times),
        "p95": quantiles(times, n=20, method="inclusive")[-1],
        "worst": max(times),
    }
    return {name: round(1000 * seconds) for name, seconds in marks.items()}


def interface() -> dict:
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text('preset = "small"\ncache = false\nensemble.skip = false')
        results["first_frame_s"] = _seconds_to_show(_EMPTY_EDITOR, "--config", config)
        with _app("--config", config) as terminal:
            terminal.until(_EMPTY_EDITOR)
            paper = "\n\n".join(map(pasted, read_exam(FRENCH_DEV).questions[:_ASKED]))
            study = Study(learned("quick").home.root / "study.sqlite")
            before = max(study.asked(), default=0)

            def has_answered(questions: int) -> bool:
                return max(study.asked(), default=0) >= before + questions

            terminal.until("Read as", f"\x1b[200~{paper}\x1b[201~")
            terminal.until("Answering", "\x12")
            terminal.until(_EMPTY_EDITOR, "\x0e")  # Back to an empty editor.
            results["key_ms_loading"] = _key_times(terminal, partial(has_answered, 1))
            results["key_ms_working"] = _key_times(terminal, partial(has_answered, _ASKED))
        run = _large_run(Path(folder))
        results["view_large_run_s"] = _seconds_to_show("Official key", "view", run.folder)
    return {"interface": results}
