"""Cutting a passage into sentences, each a verbatim span of it."""

import re

_BOUNDARY = re.compile(
    # After a full stop and before a capital, but not after an initial ("S. Typhi").
    r"(?<=[.!?…])(?<!\s[A-Z]\.)(?<!^[A-Z]\.)\s+(?=[A-ZÀ-Ý«\"(])"
    # At a line break, unless the next line only continues a wrapped one.
    r"|\n\s*\n|\n(?![ \t]*[a-zà-ÿ(])"
)
_BULLET = re.compile(r"\s*(?:(?:[-*•·]|#+)\s+)?")
# A sentence of up to 290 characters stays whole. Longer ones are cut at a clause, else at a
# word, early enough to leave no stub.
_CLAUSE = re.compile(r"(?s)\s*(.{1,290}$|.{80,250}[;:,.\n](?=\s)|.{1,250}(?=\s)|.{1,250})")


def split_sentences(text: str) -> list[str]:
    """Sentences of two words or more. A very long one is cut at a clause."""
    pieces = (_BULLET.sub("", piece, count=1).strip() for piece in _BOUNDARY.split(text))
    clauses = (clause.strip() for piece in pieces for clause in _CLAUSE.findall(piece))
    return [clause for clause in clauses if len(clause.split(maxsplit=1)) > 1]


def whole_sentences(reply: str) -> str:
    """Without the end of a reply that was cut short, unless that is all of it."""
    # Not after a list's number, nor after an initial ("S. aureus").
    ends = [
        stop.end() for stop in re.finditer(r"(?m)(?<!^\d)(?<!\s[A-Z])[.!?](?=\s)|[.!?]\Z", reply)
    ]
    return reply[: ends[-1]] if ends else reply
