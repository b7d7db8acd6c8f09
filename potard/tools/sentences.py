"""Cutting a passage into sentences, each a verbatim span of it."""

import re

_BOUNDARY = re.compile(
    # After a full stop and before a capital, but not after an initial ("S. Typhi").
    r"(?<=[.!?…])(?<!\s[A-Z]\.)(?<!^[A-Z]\.)\s+(?=[A-ZÀ-Ý«\"(])"
    # The same after a footnote's mark.
    r"|(?<=[.!?][¹²³⁴-⁹])\s+(?=[A-ZÀ-Ý])"
    # At a line break, unless the next line only continues a wrapped one.
    r"|\n\s*\n|\n(?![ \t]*[a-zà-ÿµμ(])"
)
_BULLET = re.compile(r"\s*(?:(?:[-*•·]|#+)\s+)?")
_ITEM = re.compile(r"\s*[-*•·]\s+\w{4}")
# A sentence of up to 290 characters stays whole. Longer ones are cut at a clause, else at a
# word, early enough to leave no stub.
_CLAUSE = re.compile(r"(?s)\s*(.{1,290}$|.{80,250}[;:,.\n](?=\s)|.{1,250}(?=\s)|.{1,250})")


def split_sentences(text: str) -> list[str]:
    """Sentences of two words or more, and a list's items. A very long one is cut at a clause."""
    sentences: list[str] = []
    for piece in _BOUNDARY.split(text):
        is_item = _ITEM.match(piece) is not None
        clauses = map(str.strip, _CLAUSE.findall(_BULLET.sub("", piece, count=1).strip()))
        sentences += (own for own in clauses if is_item or len(own.split(maxsplit=1)) > 1)
    return sentences


def whole_sentences(reply: str) -> str:
    """Without the end of a reply that was cut short, unless that is all of it."""
    # Not after a list's number, nor after an initial ("S. aureus").
    ends = [
        stop.end() for stop in re.finditer(r"(?m)(?<!^\d)(?<!\s[A-Z])[.!?](?=\s)|[.!?]\Z", reply)
    ]
    return reply[: ends[-1]] if ends else reply
