"""Making a step of a node's work."""

import time
from collections.abc import Callable

from potard.records import Step, Update
from potard.tools.language.recorded import recording


def traced(node: str, work: Callable[[], Update]) -> Step:
    started = time.perf_counter()
    with recording() as calls:
        update = work()
    seconds = round(time.perf_counter() - started, 4)
    return Step(node=node, seconds=seconds, update=update, calls=calls)
