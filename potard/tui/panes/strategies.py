from collections.abc import Iterable
from typing import Any, get_args

from textual import on
from textual.app import ComposeResult
from textual.containers import Grid
from textual.widgets import Button, Input, Label, Select, Static

from potard.config import Settings, preset_settings, presets, save_config, strategy_names
from potard.display.language import tr
from potard.display.text import plain
from potard.exams.question import QuestionType
from potard.tui import jobs
from potard.tui.keys import bind
from potard.tui.panes.pane import Pane


class StrategiesPane(Pane):
    """The preset, the model and each type's strategy, saved in the config that the CLI uses."""

    FIRST_FOCUS = "Select"

    def compose(self) -> ComposeResult:
        bind(self, ("ctrl+s", "save", tr("Save")))
        settings = self.workspace.settings
        with Grid():
            yield from _choice(tr("Preset"), "preset", presets(), settings.preset)
            yield Label(tr("Model"))
            yield Input(placeholder=tr("the preset's, or the server's"), id="model", compact=True)
            yield Label(tr("Server"))
            yield Input(placeholder=tr("none, or http://localhost:8080"), id="server", compact=True)
            for kind in QuestionType:
                yield from _choice(kind, kind, strategy_names(), settings.strategy_for(kind))
            for name, label in (("objective", tr("Objective")), ("language", tr("Language"))):
                yield from _choice(
                    label,
                    name,
                    get_args(Settings.model_fields[name].annotation),
                    getattr(settings, name),
                )
        yield Button(tr("Save"), variant="primary", compact=True)
        yield Static(
            tr(
                "The command line uses the same settings. "
                "A new language starts with the next launch."
            ),
            classes="hint",
        )

    def enter(self) -> None:
        super().enter()
        self._fill(self.workspace.settings)

    @on(Select.Changed, "#preset")
    def _start_from_preset(self, event: Select.Changed) -> None:
        settings = self.workspace.settings
        is_current = event.value == settings.preset
        self._fill(settings if is_current else preset_settings(str(event.value)), keep_own=True)

    def _fill(self, settings: Settings, *, keep_own: bool = False) -> None:
        """`keep_own` leaves alone what no preset sets."""
        values = {"preset": settings.preset, "objective": settings.objective}
        values |= {kind.value: settings.strategy_for(kind) for kind in QuestionType}
        with self.prevent(Select.Changed):
            for name, value in values.items():
                self.query_one(f"#{name}", Select).value = value
        if not keep_own:
            is_presets = settings.model == preset_settings(settings.preset).model
            self.query_one("#model", Input).value = "" if is_presets else settings.model or ""
            self.query_one("#server", Input).value = settings.server.url or ""

    @on(Button.Pressed)
    def action_save(self) -> None:
        chosen: dict[str, Any] = {str(select.id): select.value for select in self.query(Select)}
        model, server = (
            self.query_one(n, Input).value.strip() or None for n in ("#model", "#server")
        )
        chosen |= {
            "strategies": {kind.value: chosen.pop(kind) for kind in QuestionType},
            "model": model,
            "server": {"url": server},
        }
        with jobs.reporting(self.app):
            save_config(self.workspace.home.config, chosen)
            self.workspace.reload()
            self.notify(tr("Saved."))


def _choice(label: str, name: str, values: Iterable[str], current: str) -> ComposeResult:
    yield Label(label)
    options = [(plain(value), value) for value in dict.fromkeys([*values, current])]
    yield Select(options, value=current, allow_blank=False, id=name, compact=True)
