import pytest

from potard import Potard, PotardError
from potard.agent.nodes.reformulate import find_fault
from tests.material import OPIOID, SMALL_MODEL, ScriptedChat, fixed

METALS = " (a) iron (b) neon (c) zinc"


def knows_metals(turn):
    if turn.startswith("Write the yes/no question"):
        return f"Is {turn.split()[-1]} a metal?"
    return 0.1 if "neon" in turn else 0.9


def scripted(script, strategy, **settings):
    return Potard(chat_model=ScriptedChat(script=script), strategy=strategy, **settings)


@pytest.mark.parametrize("strategy", ["binary", "verdict"])
def test_judge_is_asked_what_is_true_even_when_the_stem_asks_what_is_false(strategy):
    potard = scripted(knows_metals, strategy)
    assert potard.ask("Which are metals? Select all that apply." + METALS).choice == ["a", "c"]
    trace = potard.trace("Which is not a metal?" + METALS)
    assert trace.answer.choice == ["b"]
    assert not any(" not " in call.prompt for step in trace.steps for call in step.calls)


def test_direct_has_read_the_negation_so_its_choice_is_not_flipped():
    trace = scripted(lambda _: "(b)", "direct").trace("Which is not a metal?" + METALS)
    assert trace.answer.choice == ["b"]
    assert "the one option that is false" in trace.steps[2].calls[0].prompt


@pytest.mark.usefixtures("with_notes")
def test_support_picks_the_least_supported_option_of_a_negative_question():
    options = " (a) Amoxicillin (b) Meropenem (c) Chocolate"
    potard = Potard(preset="quick", strategy="support")
    assert potard.ask("Which is not a beta-lactam antibiotic?" + options).choice == ["c"]


def test_unreadable_reply_is_not_guessed():
    answer = scripted(lambda _: "Je ne sais pas.", "direct").ask(OPIOID)
    assert (answer.status, answer.choice) == ("unreadable", [])


def test_ensemble_does_not_hide_an_unreadable_reply_behind_option_a():
    potard = scripted(lambda _: "Hmm.", "ensemble", ensemble={"members": ["support", "direct"]})
    assert potard.ask(OPIOID).status == "unreadable"


@pytest.mark.usefixtures("with_notes")
def test_trace_lists_the_evidence_that_the_prompt_had_no_room_for():
    call = (
        scripted(lambda _: 0.5, "verdict", evidence_characters=60).trace(OPIOID).steps[2].calls[0]
    )
    assert "Naloxone reverses an opioid overdose" in call.prompt
    assert call.dropped
    assert not any(evidence.text in call.prompt for evidence in call.dropped)


def test_faulty_rewrite_gives_way_to_the_template_and_the_trace_shows_both():
    def negates(turn):
        return "Is iron not a metal?" if turn.endswith("Option: iron") else knows_metals(turn)

    *_, reformulate, binary, _ = scripted(negates, "binary").trace("Name a metal:" + METALS).steps
    rewrite = reformulate.update.rewrites["a"]
    assert (rewrite.written, rewrite.used) == (
        "Is iron not a metal?",
        "Is this correct: Name a metal iron?",
    )
    assert rewrite.used in binary.calls[0].prompt
    assert reformulate.update.rewrites["b"].used == "Is neon a metal?"


@pytest.mark.parametrize(
    ("written", "option", "fault"),
    [
        ("Le fer est-il stocké dans le foie ?", "Est stocké dans le foie", None),
        ("Le fer n'est-il pas toxique ?", "N'est pas toxique", None),
        ("Le fer est-il toxique ?", "N'est pas toxique", "it negates the option"),
        ("Le fer est-il stocké ?", "Est stocké dans le foie", "it loses the option"),
        (
            "Le fer baisse-t-il toujours vite de 20 % ?",
            "Baisse toujours vite de 30 %",
            "it loses the option",
        ),
        ("Le cœur est-il toxique ?", "Est toxique", "it loses the topic"),
        ("Le fer est toxique.", "Est toxique", "it is not a question"),
        ("Pourquoi le fer est-il toxique ?", "Est toxique", "it is not a yes/no question"),
    ],
)
def test_rewrite_is_checked(written, option, fault):
    assert find_fault(written, "Le fer", option) == fault


@pytest.mark.usefixtures("with_notes")
def test_long_prompt_loses_whole_evidence_and_never_the_question():
    def call(**settings):
        return (
            Potard(model=SMALL_MODEL, strategy="direct", **settings).trace(OPIOID).steps[2].calls[0]
        )

    full = call()
    cut = call(context_tokens=full.prompt_tokens + 31)
    (dropped,) = (evidence for evidence in cut.dropped if evidence not in full.dropped)
    assert dropped.text in full.prompt
    assert cut.prompt.split() == full.prompt.replace(dropped.text, "").split()
    with pytest.raises(PotardError, match="too long for the model's context"):
        Potard(model=SMALL_MODEL, strategy="direct", context_tokens=50).ask(OPIOID)


@pytest.mark.usefixtures("with_notes")
def test_real_model_leaves_a_complete_trace():
    trace = Potard(model=SMALL_MODEL, strategy="binary").trace(OPIOID)
    assert [s.node for s in trace.steps] == [
        "detect_type",
        "retrieve",
        "reformulate",
        "binary",
        "aggregate",
    ]
    call = trace.steps[3].calls[1]
    assert "Naloxone reverses an opioid overdose within minutes." in call.prompt
    assert 0.5 < sum(call.labels.values()) <= 1


def test_users_prompt_replaces_ours_and_a_question_is_never_a_template(tmp_path):
    (tmp_path / "direct.toml").write_text('instruction = "Choisis."\nquestion = "{{ stem }}"')
    seen = []
    potard = scripted(lambda turn: seen.append(turn) or "A", "direct", prompts=tmp_path)
    potard.ask("{{ 6 * 7 }} ?" + METALS)
    assert seen == ["Choisis.\n\n{{ 6 * 7 }} ?"]


def test_installed_strategy_plugs_in_by_name(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("from tests.material import fixed\nlast = fixed([0, 0, 1])")
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1")
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text(
        "[potard.strategies]\nlast = mine:last"
    )
    monkeypatch.syspath_prepend(tmp_path)
    potard = Potard(
        strategy="first", strategies={"single": "last"}, plugins={"first": fixed([1, 0, 0])}
    )
    assert potard.ask("Which one is a metal?" + METALS).choice == ["c"]
    assert potard.ask("Select all that apply." + METALS).choice == ["a"]


def test_strategy_that_skips_an_option_fails_its_question():
    with pytest.raises(PotardError, match="must score every option"):
        Potard(strategy="short", plugins={"short": fixed([1, 0])}).ask(OPIOID)
