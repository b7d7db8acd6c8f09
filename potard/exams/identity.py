"""When two questions are the same."""

import re

from potard.exams.question import Question
from potard.hashing import fingerprint
from potard.text import fold

REWRITE_OF = "rewrite-of-"


def identity(question: Question) -> str:
    """The same for a question retyped, with or without its case, or with its options reordered."""
    return _digest(question.stem, *sorted(map(bare, question.options.values())))


def origin(question: Question) -> str:
    """Its identity; or for a model's rewrite, the identity of the question that was rewritten."""
    is_rewrite = question.id.startswith(REWRITE_OF)
    return question.id.removeprefix(REWRITE_OF) if is_rewrite else identity(question)


def case_identity(question: Question) -> str:
    """Tells apart the same stem and options under different clinical cases."""
    return _digest(identity(question), question.context or "")


def bare(text: str) -> str:
    """Without case, accents, spaces and the punctuation that changes no meaning."""
    return re.sub(r"[^\w<>=+%.]|(?<!\d)\.|\.(?!\d)", "", fold(text).replace(",", "."))


def _digest(*texts: str) -> str:
    return fingerprint(repr([*map(bare, texts)]), 32)
