from collections.abc import Iterable
from typing import Any, get_args

from textual import on
from textual.app import ComposeResult
from textual.containers import Grid
from textual.widgets import Button, Input, Label, Select, Static

from potard.config import Settings, preset_model, presets, save_config, strategy_names
from potard.display.language import tr
from potard.display.text import plain
from potard.errors import PotardError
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
        settings = self.workspace.settings
        is_presets = not settings.server.url and settings.model == preset_model(settings.preset)
        self.query_one("#preset", Select).value = settings.preset
        self.query_one("#model", Input).value = "" if is_presets else settings.model or ""
        self.query_one("#server", Input).value = settings.server.url or ""

    @on(Button.Pressed)
    def action_save(self) -> None:
        chosen: dict[str, Any] = {str(select.id): select.value for select in self.query(Select)}
        model, server = (
            self.query_one(name, Input).value.strip() or None for name in ("#model", "#server")
        )
        routes = {kind.value: chosen.pop(kind) for kind in QuestionType}
        try:
            save_config(
                self.workspace.home.config,
                chosen | {"model": model, "server": {"url": server}, "strategies": routes},
            )
            self.workspace.reload()
        except (PotardError, OSError) as error:
            jobs.complain(self.app, error)
        else:
            self.notify(tr("Saved."))


def _choice(label: str, name: str, values: Iterable[str], current: str) -> ComposeResult:
    yield Label(label)
    options = [(plain(value), value) for value in dict.fromkeys([*values, current])]
    yield Select(options, value=current, allow_blank=False, id=name, compact=True)
