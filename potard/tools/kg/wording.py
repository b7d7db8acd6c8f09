"""What kind of answer a question's wording asks for, in English or French."""

import re
from typing import Literal

from potard.text import fold

AnswerType = Literal["boolean", "number", "entity", "literal"]

_LEADS: dict[AnswerType, re.Pattern[str]] = {
    "boolean": re.compile(
        r"^\W*(?:is|are|was|were|do|does|did|has|have|had|can|will|should|est-ce qu\w*)\b(?! you\b)"
        r"|^(?!.*\b(?:qu\w*|ou|comment|combien|pourquoi|l\w+quel\w*)\b).*\w-(?:il|elle)s?\b"
    ),
    "number": re.compile(
        r"\bhow (?:many|much|often|old|tall|high|long|large|big|deep|heavy|far)\b|\bcombien\b"
    ),
    "literal": re.compile(
        r"^\W*(?:(?:since|depuis) )?(?:when|quand)\b|\b(?:what|which|quelle) (?:year|date|annee)\b"
    ),
}
_EXPECTED = {
    r"\bwho(?:m|se)?\b|^qui\b": "human",
    r"\bwhere\b|^ou\b": "city, country, place",
}


def answer_type(question: str) -> AnswerType:
    folded = fold(question)
    return next((kind for kind, lead in _LEADS.items() if lead.search(folded)), "entity")


def asks_for_count(question: str) -> bool:
    return re.search(r"\bhow (?:many|often)\b|\bcombien\b", fold(question)) is not None


def expected_kind(question: str) -> str | None:
    """The kind of thing that the question's first word asks for."""
    by_type = {"number": "number", "literal": "date"}.get(answer_type(question))
    named = (kind for lead, kind in _EXPECTED.items() if re.search(lead, fold(question)))
    return by_type or next(named, None)
