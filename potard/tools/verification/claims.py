"""Cutting a text into claims that can each be checked alone."""

import re
from collections.abc import Sequence

from potard.exams.wording import negations
from potard.terms import terms
from potard.tools.language.recorded import Request
from potard.tools.sentences import split_sentences
from potard.tools.toolbox import Toolbox

_PRONOUN = r"(?:it|they|he|she|ils?|elles?)"
_CLAUSE_BREAK = re.compile(
    rf"\s*;\s+|,\s+(?:but|whereas|while|mais|tandis que|alors que)\s+"
    rf"|,?\s+(?:and|et)\s+(?={_PRONOUN}\s)"
)
_OPENING_PRONOUN = re.compile(
    rf"(?i){_PRONOUN}(?=\s)"  # Unless it stands for nothing, as in "it is wise to".
    r"(?! (?:faut|y a|existe|s['’]agit|convient|(?:n['’])?est (?:pas )?\w+ (?:d|qu)[e'’]"
    r"|is (?:not )?\w+(?<!used) (?:to|that)\b))"
)
# A subject is the few words before the first verb, which these begin or are.
_SUBJECT = re.compile(
    r"((?:[^\s,]+ ){0,3}?[^\s,]+)(?<! and)(?<! et) "
    r"(?:is|are|was|were|has|have|can|may|does|do|est|sont|a|ont|peut|peuvent|ne|se)\b"
)
_COMPOUND = re.compile(r"\b(?:and|et|which|qui|because|car)\b")
_LEAST_CLAUSE_TERMS = 2
_REPLY_TOKENS = 96
_LEAST_KEPT = 0.9


def clauses(text: str) -> list[str]:
    """Sentences and their independent clauses. An opening pronoun gets the last subject's name."""
    found, subject = [], None
    for sentence in split_sentences(text):
        parts = _CLAUSE_BREAK.split(sentence)
        for part in parts if all(map(_stands_alone, parts)) else [sentence]:
            if pronoun := _OPENING_PRONOUN.match(part):
                found.append((subject or pronoun[0]) + part[pronoun.end() :])
            else:
                subject = named[1] if (named := _SUBJECT.match(part)) else None
                found.append(part)
    return [claim for claim in dict.fromkeys(found) if terms(claim) and not claim.endswith("?")]


def _stands_alone(clause: str) -> bool:
    return len(terms(clause)) >= _LEAST_CLAUSE_TERMS or _OPENING_PRONOUN.match(clause) is not None


def atomic_claims(text: str, tools: Toolbox) -> list[str]:
    """Clauses, which a language model, if there is one, splits further."""
    found = clauses(text)
    compound = [clause for clause in found if tools.has_model and _COMPOUND.search(clause)]
    requests = [Request(tools.prompts["claims/split"], {"sentence": clause}) for clause in compound]
    replies = tools.model.generate(requests, _REPLY_TOKENS) if requests else []
    splits = {
        clause: parts
        for clause, reply in zip(compound, replies, strict=True)
        if is_faithful(
            parts := [line.strip("-• ") for line in reply.splitlines() if terms(line)], clause
        )
    }
    return [claim for clause in found for claim in splits.get(clause, [clause])]


def is_faithful(parts: Sequence[str], sentence: str) -> bool:
    """A model's split may neither add a word, nor lose many, nor change what is negated."""
    wanted = set(terms(sentence))
    kept = set(terms(" ".join(parts)))
    is_negated_alike = any(map(negations, parts)) == bool(negations(sentence))
    return kept <= wanted and len(kept) >= _LEAST_KEPT * len(wanted) and is_negated_alike
