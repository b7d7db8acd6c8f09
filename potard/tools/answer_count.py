"""The chance that a question has exactly one answer: a logistic regression on its wording."""

import math
import re
from itertools import pairwise
from pathlib import Path
from statistics import mean

from potard.exams import wording
from potard.exams.question import Question
from potard.text import fold
from potard.tools.linear import Weights, shipped, weighted_sum

WEIGHTS_FILE = Path(__file__).with_suffix(".json")
_SUPERLATIVE = re.compile(r"\b(?:l[ae] plus|principale?\b|premiere intention|de choix|en priorite)")


def features(question: Question) -> dict[str, float]:
    words = re.findall(r"[a-z]+|[()?:]", fold(question.stem))
    grams = {*words, *map(" ".join, pairwise(words))}
    count = wording.stated_count(question.stem)
    options = [fold(option) for option in question.options.values()]
    vocabularies = [set(option.split()) for option in options]
    return dict.fromkeys(grams, 1 / math.sqrt(len(grams) or 1)) | {
        "[bias]": 1.0,
        f"[count {count[0] if count else 'unstated'}]": 1.0,
        "[negative]": float(wording.negative_cue(question.stem) is not None),
        "[superlative]": float(_SUPERLATIVE.search(fold(question.stem)) is not None),
        "[none of these]": float(any(option.startswith("aucun") for option in options)),
        "[numbers]": mean(re.search(r"\d", option) is not None for option in options),
        "[length]": math.log1p(mean(map(len, options))) - 3.5,
        "[alike]": mean(len(a & b) / (len(a | b) or 1) for a, b in pairwise(vocabularies)),
    }


def chance_of_one(question: Question, weights: Weights | None = None) -> float:
    logit = weighted_sum(weights or shipped(WEIGHTS_FILE), features(question))
    return 1 / (1 + math.exp(-logit))
