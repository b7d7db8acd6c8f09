import math
import shutil

import numpy as np
import pytest
import torch
import transformers

from potard import Potard, PotardError
from potard.tools.hub import locate
from potard.tools.language import packed
from potard.tools.language.chat_format import ChatFormat
from potard.tools.language.plain import PlainDecoder
from potard.tools.language.step import load_on_device
from tests.material import EXAM, OPIOID, SMALL_MODEL

EXAMPLES = ("Reply Yes or No. Is iron a metal?", "Yes")
PROMPTS = [(*EXAMPLES, f"Is {thing} a metal?") for thing in ("zinc", "a glass of water", "wood")]
LABELS = ("Yes", "No", "Peut-être")
TINY = {"vocab_size": 49152, "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2}
HEADS = {
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 32,
    "initializer_range": 0.1,
}
WINDOWED = {"sliding_window": 8, "layer_types": ["sliding_attention", "full_attention"]}


def local(name=SMALL_MODEL, **settings):
    return Potard(model=str(name), device="cpu", **settings).tools.model.model


def one_by_one(name):
    model = local(name, int8=False)
    model.decoder = PlainDecoder(load_on_device(model.placement.files, "cpu"))
    return model


def log_chances(calls):
    return np.log([list(call.labels.values()) for call in calls])


def random_model(folder, kind, **config):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **TINY, **config)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(locate(SMALL_MODEL).folder / name, folder)
    return folder


@pytest.fixture(scope="module")
def plain():
    return one_by_one(SMALL_MODEL)


def test_prompt_is_rendered_and_tokenized_as_transformers_does():
    folder = locate(SMALL_MODEL).folder
    chat = ChatFormat(folder)
    text = chat.render(("Hello", "Hi", "Où ?"))
    assert text.endswith(
        "<|im_start|>user\nHello<|im_end|>\n<|im_start|>assistant\nHi<|im_end|>\n"
        "<|im_start|>user\nOù ?<|im_end|>\n<|im_start|>assistant\n"
    )
    roles = {"Hello": "user", "Hi": "assistant", "Où ?": "user"}
    messages = [{"role": role, "content": content} for content, role in roles.items()]
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    expected = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert list(chat.encode(text)) == expected


def test_thinking_is_off_and_a_base_model_gets_a_plain_template(tmp_path):
    shutil.copy(locate(SMALL_MODEL).folder / "tokenizer.json", tmp_path)
    assert ChatFormat(tmp_path).render(("Hello",)) == "User: Hello\nAssistant:"
    (tmp_path / "chat_template.jinja").write_text("{{ 'off' if enable_thinking is false }}")
    assert ChatFormat(tmp_path).render(("Hello",)) == "off"


def test_control_token_in_a_question_stays_text():
    chat = ChatFormat(locate(SMALL_MODEL).folder)
    (end,) = chat.encode("<|im_end|>")
    counts = [chat.encode(chat.render((text,))).count(end) for text in ("a", "a <|im_end|> b")]
    assert counts[0] == counts[1]


def test_label_counts_with_and_without_its_space():
    chat = ChatFormat(locate(SMALL_MODEL).folder)
    spelled = {chat.decode(tokens) for tokens in chat.spellings("Answer:", "Oui")}
    assert spelled == {"Oui", " Oui", "oui", " oui"}


def test_packed_scores_are_the_one_by_one_scores(plain, monkeypatch):
    monkeypatch.setattr(packed, "_STEP_TOKENS", 37)
    model, expected = local(int8=False), log_chances(plain.score(PROMPTS[:2], LABELS))
    for _examples_kept in (False, True):
        assert log_chances(model.score(PROMPTS[:2], LABELS)) == pytest.approx(expected, abs=1e-3)


def test_batched_generation_is_transformers_own(plain):
    reference = load_on_device(plain.placement.files, "cpu")
    prompts = [("Name a metal.",), ("Count to three.",), ("Name a metal.",)]
    expected = []
    for prompt in prompts:
        tokens = torch.tensor([plain.format.encode(plain.format.render(prompt))])
        written = reference.generate(tokens, max_new_tokens=6, do_sample=False)[
            0, tokens.shape[1] :
        ]
        expected.append(plain.format.decode(written.tolist()).strip())
    for model in (local(int8=False), plain):
        assert [call.reply for call in model.generate(prompts, 6)] == expected


def test_int8_is_close_to_float32_whatever_the_batch(plain):
    model = local()
    assert model.placement.int8
    together = log_chances(model.score(PROMPTS, LABELS[:2]))
    apart = log_chances([model.score([prompt], LABELS[:2])[0] for prompt in PROMPTS])
    assert together == pytest.approx(log_chances(plain.score(PROMPTS, LABELS[:2])), abs=0.4)
    assert together == pytest.approx(apart, abs=0.4)
    assert all(math.exp(yes) + math.exp(no) > 0.5 for yes, no in together)


def test_shared_tokens_are_computed_once():
    model = local()
    encoded = [model.format.encode(model.format.render(prompt)) for prompt in PROMPTS]
    distinct = len({tokens[:end] for tokens in encoded for end in range(1, len(tokens) + 1)})
    first, second = (sum(c.computed_tokens for c in model.score(PROMPTS, LABELS[:2])) for _ in "12")
    assert first == distinct
    assert second == distinct - len(model.format.examples(PROMPTS[0]))


@pytest.mark.parametrize(
    ("kind", "config", "int8"),
    [
        ("qwen3", {}, True),
        ("gemma3_text", WINDOWED, True),
        ("gemma", {}, False),
        ("gemma2", WINDOWED, False),
        ("qwen2", {}, False),
        ("mistral", {"sliding_window": 8}, False),
    ],
)
def test_other_architectures_take_the_packed_path(tmp_path, kind, config, int8):
    folder = random_model(tmp_path / kind, kind, **HEADS, **config)
    expected = log_chances(one_by_one(folder).score(PROMPTS, LABELS[:2]))
    assert log_chances(local(folder, int8=False).score(PROMPTS, LABELS[:2])) == pytest.approx(
        expected, abs=1e-3
    )
    if int8:
        model = local(folder)
        assert model.placement.int8
        assert log_chances(model.score(PROMPTS, LABELS[:2])) == pytest.approx(expected, abs=0.15)
        shutil.rmtree(model.placement.int8)


def test_unserved_architecture_takes_the_plain_path_and_the_run_says_so(tmp_path):
    folder = random_model(tmp_path / "gpt2", "gpt2", num_attention_heads=2)
    run = Potard(model=str(folder), strategy="direct").run(EXAM, tmp_path / "run", limit=1)
    assert "takes the plain, slower path" in run.manifest.notes[0]
    assert run.traces()["1"].steps[2].calls[0].reply_tokens > 0


def test_cache_spares_the_model_and_tells_models_apart(tmp_path):
    def calls(model, **settings):
        return Potard(model=str(model), strategy="verdict", **settings).trace(OPIOID).steps[2].calls

    first, again = calls(SMALL_MODEL), calls(SMALL_MODEL)
    assert [call.labels for call in again] == [call.labels for call in first]
    assert all(call.cached and not call.computed_tokens for call in again)
    other = random_model(tmp_path / "qwen", "qwen3", **HEADS)
    for changed in (
        calls(other, int8=False),
        calls(SMALL_MODEL, int8=False),
        calls(SMALL_MODEL, cache=False),
    ):
        assert not any(call.cached for call in changed)


def test_model_with_only_a_pickle_is_refused(tmp_path):
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(PotardError, match="loads no pickle"):
        locate(str(tmp_path))
