import threading

import pytest

from tests.material import EXAM, OPIOID

pytestmark = pytest.mark.usefixtures("with_notes")


async def ask(user, text=OPIOID):
    await user.paste(text)
    await user.press("ctrl+r")


async def test_question_is_read_answered_and_its_passage_opened(launch):
    async with launch() as user:
        await user.paste(OPIOID)
        await user.check("ask-read")
        await user.press("ctrl+r")
        await user.check("ask-answered")
        await user.press("down", "enter")
        assert "It wears off sooner" in user.screen
        await user.check("passage")


async def test_pasted_item_without_options_is_named(launch):
    async with launch() as user:
        await user.paste(f"1. {OPIOID}\n2. Define a dose.")
        assert "left out: 1 (2. Define a dose.)" in user.screen


async def test_whole_paper_is_answered_and_kept_for_the_next_launch(launch):
    async with launch() as user:
        await user.paste(EXAM.read_text("utf-8"))
        assert "Read as 10 questions" in user.screen
        await user.press("ctrl+r")
    async with launch(size=(160, 48)) as user:
        await user.press("ctrl+o", "end", "enter")
        assert "La N-acétylcystéine" in user.screen
        assert len(user.app.workspace.study.asked()) == 10


async def test_trace_is_walked_forward_and_back(launch):
    async with launch() as user:
        await ask(user)
        await user.press("ctrl+t")
        await user.check("step-type")
        await user.press("right")
        assert "kept" in user.screen
        await user.press("right")
        await user.check("step-verdict")
        await user.press("left", "left")
        await user.check("step-type")


async def test_replay_with_another_type_shows_both_outcomes(launch):
    async with launch() as user:
        await ask(user)
        await user.press("ctrl+t", "t")
        await user.check("choice")
        await user.press("down", "enter")
        await user.check("outcomes")
        await user.press("ctrl+t")
        assert "set by you" in user.screen


async def test_replay_without_a_passage_keeps_it_from_the_model(launch):
    turns = []
    async with launch(lambda turn: turns.append(turn) or 0.5) as user:
        await ask(user)
        await user.press("ctrl+t", "d", "enter")
    assert ["Naloxone reverses" in turn for turn in turns] == [True] * 3 + [False] * 3


async def test_replay_with_another_strategy(launch):
    async with launch(size=(160, 48)) as user:
        await ask(user)
        await user.press("ctrl+t", "s", "down", "down", "enter")
        for shown in ("answer: B", "single, verdict", "answer: A", "single, direct"):
            assert shown in user.screen


async def test_keys_work_while_the_model_does_and_it_can_be_cancelled(launch):
    reached, release = threading.Event(), threading.Event()

    def slow(_turn):
        reached.set()
        release.wait(60)
        return 0.5

    async with launch(slow) as user:
        await user.paste(EXAM.read_text("utf-8"))
        await user.pilot.press("ctrl+r")
        while not reached.is_set():
            await user.pilot.pause(0.02)
        await user.pilot.pause()
        assert "✔ detect_type  ✔ retrieve  ● verdict" in user.screen
        await user.pilot.press("ctrl+r")
        await user.pilot.pause(0.2)
        assert "Still busy" in user.messages[0]
        await user.pilot.press("ctrl+t", "right")
        await user.pilot.pause()
        assert "kept" in user.screen
        await user.pilot.press("ctrl+g")
        release.set()
        await user.wait()
        assert user.app.workspace.study.asked() == {}


async def test_failures_become_messages(launch):
    async with launch(lambda _: 1 / 0) as user:
        await ask(user, "Bonjour")
        assert "holds no question" in user.messages[0]
        await user.press("ctrl+n")
        await ask(user)
        assert "No answer. ZeroDivisionError" in user.screen


async def test_markup_escapes_and_a_long_stem_stay_text(launch):
    async with launch(size=(160, 48)) as user:
        await ask(user, f"[H+] [/b] <script> \x1b[2J {'long ' * 1000}?\nA. [/b] x\nB. [red]y")
        for keys in ((), ("ctrl+t",)):
            await user.press(*keys)
            assert "[H+] [/b] <script>" in user.screen
            assert "\x1b" not in user.screen
        await user.press("escape")
        assert "[red]y" in user.screen


async def test_french_locale_gives_a_french_interface(launch, monkeypatch):
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    async with launch(language="auto") as user:
        await ask(user)
        assert "F1 Demander" in user.screen
        assert "Réponse de Potard : B" in user.screen


async def test_answer_is_explained_with_its_claims_marked(launch):
    def script(turn):
        if "Option: " in turn:
            return "Naloxone reverses opioids." if turn.endswith("Naloxone") else "It is sweet."
        return 0.9 if turn.endswith(("Naloxone", "state the claim?")) else 0.1

    async with launch(script, verifier="model") as user:
        await ask(user)
        await user.press("ctrl+e")
        assert "Naloxone reverses opioids. [supported]" in user.screen
        assert "It is sweet. [not enough information]" in user.screen
        await user.press("ctrl+t", "e")
        assert user.screen.count("explain") == 1
        assert "[supported]" in user.screen
