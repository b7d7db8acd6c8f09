"""How fast the terminal UI echoes a key while the model works."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median, quantiles

from benchmarks.material import FRENCH_DEV, learned, pasted
from benchmarks.terminal import EMPTY_EDITOR, Terminal, opened, paste
from benchmarks.timing import timed
from potard import read_exam
from potard.stores.study import Study

_ASKED = 10
_LETTERS = map(chr, count(0x4E00))  # Each is new to the screen.


def _key_times(terminal: Terminal, until: Callable[[], bool]) -> dict[str, int]:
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
        with opened(learned("quick").home, "--config", config) as terminal:
            terminal.until(EMPTY_EDITOR)
            paper = "\n\n".join(map(pasted, read_exam(FRENCH_DEV).questions[:_ASKED]))
            study = Study(learned("quick").home.study)
            before = max(study.asked(), default=0)

            def has_answered(questions: int) -> bool:
                return max(study.asked(), default=0) >= before + questions

            terminal.until("Read as", paste(paper))
            terminal.until("Answering", "\x12")
            terminal.until(EMPTY_EDITOR, "\x0e")  # Back to an empty editor.
            results["key_ms_loading"] = _key_times(terminal, partial(has_answered, 1))
            results["key_ms_working"] = _key_times(terminal, partial(has_answered, _ASKED))
    return {"interface": results}
