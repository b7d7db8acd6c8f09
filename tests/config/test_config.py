import pytest

from potard import Potard, PotardError
from potard.config import presets


def test_flags_override_the_file_which_overrides_the_home_and_the_preset(home, tmp_path):
    home.mkdir()
    (home / "config.toml").write_text('preset = "paper"\nthreads = 1\n[retrieval]\npassages = 7')
    (tmp_path / "mine.toml").write_text('threads = 2\nmodel = "a"\nprompts = "home"')
    settings = Potard(config=tmp_path / "mine.toml", model="b").settings
    assert (settings.model, settings.threads, settings.prompts) == ("b", 2, home)
    assert (settings.retrieval.passages, settings.retrieval.floor) == (7, 0.7)


def test_strategy_flag_overrides_the_files_routes(tmp_path):
    (tmp_path / "mine.toml").write_text('[strategies]\nsingle = "direct"')
    assert Potard(config=tmp_path / "mine.toml").settings.strategy_for("single") == "direct"
    assert (
        Potard(config=tmp_path / "mine.toml", strategy="binary").settings.strategy_for("single")
        == "binary"
    )


def test_routes_tuned_for_one_preset_do_not_follow_to_another(tmp_path):
    (tmp_path / "mine.toml").write_text('preset = "small"\n[strategies]\nsingle = "direct"')
    assert Potard(config=tmp_path / "mine.toml", preset="quick").settings.strategies == {}


@pytest.mark.parametrize("name", presets())
def test_preset_loads(name):
    assert (Potard(preset=name).settings.model is None) == (name == "quick")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[retrieval]\nflor = 0.5", "mine.toml: retrieval.flor: unknown key"),
        ('[strategies]\nsimple = "direct"', "strategies.simple"),
        ("model = ", "mine.toml: Invalid value"),
        ('preset = "huge"', "Choose from: paper, quick, small, strong"),
        ('strategy = "magic"', 'no strategy "magic"'),
        ('[server]\nurl = "http://me:secret@localhost"', "no password"),
    ],
)
def test_bad_config_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(PotardError, match=cause):
        Potard(config=tmp_path / "mine.toml")
