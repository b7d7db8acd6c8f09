"""Timing a call, or a whole process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TypeVar

from potard.home import Home

_Result = TypeVar("_Result")


def timed(call: Callable[..., _Result], *arguments: object) -> tuple[float, _Result]:
    started = time.perf_counter()
    result = call(*arguments)
    return time.perf_counter() - started, result


def environment(home: Home) -> dict[str, str]:
    return os.environ | {"POTARD_HOME": str(home.root), "POTARD_CACHE": str(home.cache)}


def timed_process(module: str, *arguments: object, home: Home) -> dict[str, float]:
    """Seconds from start to exit, and the peak of resident memory."""
    # A process inherits its parent's peak, so a small one stands between.
    measure = (
        "import resource, subprocess, sys;"
        "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "assert done.returncode == 0 or 'check' in sys.argv;"  # It exits with 1 on a defect.
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [
        sys.executable,
        "-S",
        "-c",
        measure,
        sys.executable,
        "-m",
        module,
        *map(str, arguments),
    ]
    seconds, kilobytes = timed(lambda: subprocess.check_output(command, env=environment(home)))
    return {"seconds": round(seconds, 2), "gigabytes": round(int(kilobytes) / 1e6, 2)}
