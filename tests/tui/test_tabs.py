import pytest
from textual.events import Key

from potard import Potard, read_exam
from potard.tui.loaded_run import LoadedRun
from tests.files import summary
from tests.material import EXAM, NOTES, OPIOID, fixed

PAPER = """
Lesquels ? (a) Furosémide (b) Bumétanide (c) Fer
Réponse : A, B

Et là ? (a) x (b) y
Réponse : A
"""


async def test_first_launch_sets_a_preset_up_and_answers_the_sample(launch, home):
    async with launch() as user:
        await user.check("welcome")
        await user.press("enter")
        assert "Quel est l'antidote" in user.screen
        assert len(user.app.workspace.library) == 0
    assert Potard().settings.preset == "quick"
    assert (home / "sample/library").exists()


@pytest.mark.usefixtures("with_notes")
async def test_practice_marks_brings_missed_questions_back_and_keeps_progress(launch, tmp_path):
    (tmp_path / "paper.txt").write_text(PAPER, "utf-8")
    async with launch() as user:
        await user.press("f2")
        await user.paste(tmp_path / "paper.txt")
        await user.press("enter", "space")
        await user.check("practice-asking")
        await user.press("ctrl+r")
        assert "Points: 0.5. Official key: A, B. You ticked: A." in user.screen
        assert "Potard's answer" not in user.screen
        await user.check("practice-marked")
        await user.press("ctrl+r", "space", "ctrl+r", "ctrl+r")
        assert "Lesquels ?" in user.screen
    async with launch() as user:
        await user.press("f2")
        assert "Review missed (1)" in user.screen
        await user.pilot.click("#missed")
        await user.press("space", "down", "space", "ctrl+r")
        assert "Review missed (0)" in user.screen
        await user.press("ctrl+t")
        assert "Potard's answer" in user.screen
        assert "Official key" not in user.screen


@pytest.mark.usefixtures("with_notes")
async def test_student_pastes_a_paper_and_exports_what_was_missed(
    launch, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert cli("missed", "--to", "csv").status == 2
    async with launch() as user:
        await user.press("f2")
        await user.paste(f"Et là ? (a) x (b) y\nRéponse : A\n\n{OPIOID}\nAnswer: B")
        user.app.post_message(Key("space", " "))  # As over a slow link: two keys at once.
        user.app.post_message(Key("down", None))
        await user.wait()
        await user.press("ctrl+r")
        assert "Points: 1. Official key: A. You ticked: A." in user.screen
        await user.press("ctrl+r", "space", "ctrl+r", "ctrl+s", "enter")
    (cards,) = tmp_path.glob("missed-*.txt")
    assert "“Naloxone reverses an opioid overdose" in cards.read_text("utf-8")
    assert summary(read_exam(cards)) == [
        ("Which drug reverses an opioid overdose?", ["Flumazenil", "Naloxone", "Glucagon"], "b")
    ]
    assert cli("missed", "--to", "anki").out == cards.read_text("utf-8")


@pytest.mark.usefixtures("with_notes")
async def test_runs_are_started_opened_and_compared(launch):
    async with launch() as user:
        for limit in ("", "6"):
            await user.press("f3")
            user.app.screen.query_one("#source").value = str(EXAM)
            user.app.screen.query_one("#limit").value = limit
            user.app.screen.query_one("#source").focus()
            await user.press("enter")
        assert "6/6" in user.screen
        assert "10/10" in user.screen
        await user.press("c", "enter")
        await user.check("comparison")
        await user.press("escape")
        user.app.screen.query_one("#source").clear()
        await user.press("down")
        await user.check("runs")
        await user.press("enter")
        await user.check("run")


async def test_stored_run_is_filtered_sorted_and_opened_with_no_model(launch, tmp_path):
    plugins = {"first": fixed([0.9, 0.1]), "timid": fixed([0.6, 0.4])}
    lines = [
        f"Which {'is not' if n % 2 else 'is'} number {n}?\nA. x\nB. y\nAnswer: A\n"
        for n in range(150)
    ]
    (tmp_path / "exam.txt").write_text(
        "\n".join([*lines, "Lesquels ?\nA. x\nB. y\nRéponse : B"]), "utf-8"
    )
    potard = Potard(strategy="timid", strategies={"multiple": "first"}, plugins=plugins)
    async with launch(
        run=LoadedRun.load(potard.run(tmp_path / "exam.txt", tmp_path / "run"))
    ) as user:
        table = user.app.screen.query_one("DataTable")

        def stems():
            return [table.get_row_at(n)[-1].plain for n in range(table.row_count)]

        await user.press("pagedown", "pagedown")
        assert len(stems()) == 151
        await user.press("w")
        assert len(stems()) == 76
        await user.press("c")
        assert stems()[0] == "Lesquels ?"
        await user.press("slash")
        await user.paste("NUMBER 13?")
        assert stems() == ["Which is not number 13?"]
        await user.press("enter", "enter")
        assert "single-negative" in user.screen
        assert user.app.workspace._potard is None


async def test_library_adds_searches_and_removes(launch):
    async with launch() as user:
        await user.press("escape", "f4")
        await user.paste(f"'{NOTES}'")
        await user.press("enter", "tab", "tab")
        await user.paste("antidote warfarine")
        await user.press("enter")
        assert "L'antidote de la warfarine est la vitamine K." in user.screen
        await user.press("shift+tab", "shift+tab", "delete", "tab", "enter")
        await user.check("library")
    assert [file.path for file in Potard().tools.library.files()] == [str(NOTES / "revision.md")]


@pytest.mark.usefixtures("with_notes")
async def test_strategies_are_saved_in_the_config_that_the_cli_uses(launch, home):
    async with launch() as user:
        await user.press("f5")
        await user.check("strategies")
        await user.press("tab", "tab")
        await user.paste("localhost")
        await user.press("ctrl+s")
        assert "expected a URL" in user.messages[0]
        assert not (home / "config.toml").exists()
        await user.press("home")
        await user.paste("http://")
        await user.press("tab", "enter", "home", "down", "down", "enter", "ctrl+s")
    settings = Potard().settings
    assert (settings.server.url, settings.model) == ("http://localhost", None)
    assert (settings.strategy_for("single"), settings.strategy_for("multiple")) == (
        "direct",
        "verdict",
    )


@pytest.mark.usefixtures("with_notes")
async def test_another_preset_brings_its_own_strategy_and_rule(launch):
    async with launch() as user:
        await user.press("f5", "enter", "home", "enter", "ctrl+s")
    settings = Potard().settings
    assert (settings.preset, settings.objective, settings.strategy_for("single")) == (
        "paper",
        "paper",
        "binary",
    )


@pytest.mark.usefixtures("with_notes")
@pytest.mark.parametrize("path", ["~nobody-here/exam.txt", "x" * 300], ids=["home", "long"])
async def test_mistyped_path_is_a_message_in_every_tab(launch, path):
    async with launch() as user:
        for tab in ("f2", "f3", "f4"):
            await user.press(tab)
            await user.paste(path)
            await user.press("enter")
        assert len(user.messages) == 3


@pytest.mark.usefixtures("with_notes")
async def test_palette_switches_to_the_light_theme(launch):
    async with launch() as user:
        await user.pilot.press("ctrl+p", *"Light")
        await user.pilot.pause(0.5)
        await user.press("enter")
        assert not user.app.current_theme.dark
