"""The terminal UI on a real terminal device."""

import os
import pty
import select
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.timing import environment
from potard.home import Home

EMPTY_EDITOR = "or a whole paper"
_PATIENCE = 20


class Terminal:
    def __init__(self, device: int) -> None:
        self._device = device
        os.set_blocking(device, False)

    def until(self, text: str, keys: str = "") -> None:
        """Type, and wait for the screen to show the text."""
        typed, seen = keys.encode(), b""
        deadline = time.monotonic() + _PATIENCE
        while typed or text.encode() not in seen:
            left = max(deadline - time.monotonic(), 0)
            output, room, _ = select.select(
                [self._device], [self._device] if typed else [], [], left
            )
            if not output and not room:
                raise TimeoutError(f"{text} is not in {seen[-2000:]!r}")
            if room:
                typed = typed[os.write(self._device, typed[:4096]) :]
            if output:
                seen += os.read(self._device, 1 << 16)

    def settle(self) -> None:
        """Wait until the screen is still."""
        while select.select([self._device], [], [], 0.3)[0]:
            os.read(self._device, 1 << 16)


def paste(text: object) -> str:
    return f"\x1b[200~{text}\x1b[201~"


@contextmanager
def opened(home: Home, *arguments: object) -> Iterator[Terminal]:
    ours, its = pty.openpty()
    termios.tcsetwinsize(ours, (48, 160))
    variables = environment(home) | {"LC_ALL": "C.UTF-8", "TERM": "xterm-256color"}
    command = [sys.executable, "-m", "potard", *map(str, arguments)]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its, env=variables) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()
