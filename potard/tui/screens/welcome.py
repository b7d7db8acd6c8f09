from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Checkbox, Footer, OptionList, Static
from textual.widgets.option_list import Option

from potard.display.language import tr
from potard.tui.keys import bind

# Gigabytes to download (for the unmeasured, estimated from their parameters), and EMR
# on FrenchMedMCQA dev as docs/results.md gives it.
PRESETS = {"quick": (0.5, 26.3), "small": (3.9, 27.6), "strong": (9, None), "paper": (6, None)}


class WelcomeScreen(ModalScreen[tuple[str, bool]]):
    """The first launch. It closes with a preset, and whether to answer the sample exam."""

    AUTO_FOCUS = "OptionList"

    def __init__(self) -> None:
        super().__init__()
        bind(self, ("escape", "dismiss", tr("Later")))

    def compose(self) -> ComposeResult:
        purposes = {
            "quick": tr("no language model: any laptop"),
            "small": tr("a small open model"),
            "strong": tr("the best, with 16 GB of memory"),
            "paper": tr("the LIMICS system, for research"),
        }
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = tr("Welcome to Potard")
            yield Static(
                tr(
                    "It answers multiple-choice questions from your own documents, "
                    "on this machine. It is a study aid, not medical advice."
                )
            )
            yield Static(tr("Choose the models to download:"))
            yield OptionList(
                *(Option(_describe(name, purposes[name]), name) for name in PRESETS), compact=True
            )
            yield Checkbox(tr("Then answer a sample exam"), value=True, compact=True)
            yield Static(
                tr(
                    "Score: questions exactly right on a real pharmacy exam, "
                    "once past papers are learned."
                ),
                classes="hint",
            )
        yield Footer(compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:  # A second Enter may already be on its way.
            self.dismiss((str(event.option_id), self.query_one(Checkbox).value))


def _describe(name: str, purpose: str) -> str:
    gigabytes, emr = PRESETS[name]
    score = tr("unmeasured") if emr is None else tr("score {:.0f}%", emr)
    size = tr("{:>4} GB", f"~{gigabytes}" if emr is None else gigabytes)
    return f"{name:<7}{size}  {score:<11} {purpose}"
