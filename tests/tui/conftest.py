import os
import re
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from textual.events import Paste

from potard.display.language import use_language
from potard.home import Home
from potard.tui.app import PotardApp
from potard.tui.workspace import Workspace
from tests.material import ScriptedChat

SNAPSHOTS = Path(__file__).with_name("snapshots")
# Times, relevances and hashes differ from one machine to the next.
UNSTEADY = re.compile(r"\d\.\d+(?= s\b)|\b0\.\d\d\b|(?<=-small-)\w{6}")


class User:
    """Presses keys, waits for the work that they start, and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def wait(self):
        await self.pilot.pause()
        while any(not worker.is_finished for worker in self.app.workers) or self.app.activity:
            await self.pilot.pause(0.02)
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait()

    async def paste(self, text):
        self.app.post_message(Paste(str(text)))
        await self.wait()

    @property
    def screen(self):
        strips = self.app.screen._compositor.render_strips()
        return "".join(strip.text.rstrip() + "\n" for strip in strips)

    @property
    def messages(self):
        return [notification.message for notification in self.app._notifications]

    async def check(self, name):
        """Compare the screen with its snapshot. UPDATE_SNAPSHOTS=1 rewrites them."""
        path = SNAPSHOTS / f"{name}.txt"

        def shown():
            return UNSTEADY.sub(lambda m: "#" * len(m[0]), self.screen)

        if os.environ.get("UPDATE_SNAPSHOTS"):
            await self.pilot.pause(0.5)
            path.write_text(shown(), "utf-8")
        for _ in range(100):  # The footer is redrawn a few frames after the rest.
            if shown() != path.read_text("utf-8"):
                await self.pilot.pause(0.05)
        assert shown() == path.read_text("utf-8")


def knows_naloxone(turn):
    if "\nA. " in turn:
        return "A"
    return 0.9 if turn.endswith("Naloxone") else 0.2


@pytest.fixture
def launch():
    """The real app on the real graph, with a scripted language model."""

    @asynccontextmanager
    async def running(script=knows_naloxone, run=None, size=(80, 24), **flags):
        flags = {"strategy": "verdict", "language": "en"} | flags
        workspace = Workspace(Home.locate(), flags=flags, chat_model=ScriptedChat(script=script))
        async with PotardApp(workspace, run).run_test(size=size) as pilot:
            user = User(pilot)
            await user.wait()
            yield user

    yield running
    use_language("en")
