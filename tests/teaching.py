"""Small training sets whose rule a real model learns in seconds."""

import json
from itertools import permutations

from potard.training.finetune.ddi_corpus import Sentence, write_corpus

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
QUICKLY = {
    "base": ENCODER,
    "epochs": 3,
    "learning_rate": 3e-4,
    "batch": 8,
    "validation": 0.25,
    "freeze": 4,
}
METALS = ["iron", "zinc", "copper", "gold", "silver", "tin"]
FRUITS = ["apple", "pear", "plum", "lemon", "cherry", "grape"]
DRUGS = ["warfarin", "digoxin", "lithium", "quinidine", "phenytoin"]
_SENTENCES = {
    "{} increases the toxicity of {}.": "effect",
    "{} should not be given with {}.": "advise",
    "The shop sells {} and {}.": None,
}


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def metal_exam(path):
    """The metals are right. One question in three has two of them."""
    questions = []
    for number, (metal, fruit) in enumerate((m, f) for m in METALS for f in FRUITS):
        is_multiple = number % 3 == 0
        texts = [fruit, "steel" if is_multiple else "bread"]
        texts.insert(number // 3 % 3, metal)
        options = dict(zip("abc", texts, strict=True))
        key = [label for label, text in options.items() if text in (metal, "steel")]
        stem = "Select all the metals." if is_multiple else "Which is a metal?"
        questions.append({"stem": stem, "options": options, "key": key})
    return write_lines(path, questions)


def interaction_corpus(path):
    sentences = []
    for first, second in permutations(DRUGS, 2):
        for form, kind in _SENTENCES.items():
            text = form.format(first, second)
            mentions = [
                (text.index(name), text.index(name) + len(name)) for name in (first, second)
            ]
            sentences.append(Sentence(first + second, text, mentions, [(0, 1, kind)] * bool(kind)))
    places = ["room is near the stairs", "nurse is on the roof", "desk is in the second hall"]
    sentences += [
        Sentence(own + n, f"{own} {n}.", [], []) for own in ("My", "Your") for n in places
    ]
    path.write_bytes(write_corpus(sentences))
    return path


def shallow_copy(name, folder):
    """A real language model cut to its first two layers, which trains and converts quickly."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    AutoModelForCausalLM.from_pretrained(name, num_hidden_layers=2).save_pretrained(folder)
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return str(folder)
