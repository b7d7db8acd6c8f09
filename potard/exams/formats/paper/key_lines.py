"""The ways in which a paper writes a key."""

import re

from potard.exams.question import LABELS

_CUE = (
    r"(?i:\W{0,6}(?:(?:la|les|the) )?(?:(?:bonne(?:s|\(s\))?|correct) )?"
    r"(?:(?P<answer>r[ée]ponses?|answers?)|r[ée]p\.?|corrig[ée]|correction|key"
    r"|(?:solution|ans|correct|r|(?<=correct )options?)(?= ?:)|ans\."
    r"|(?:items?|propositions?)(?= (?:vrai|exact|juste|correct)))(?:\(s\))?"
    r"(?: (?:exacte?|juste|correcte?|vraie?|attendue)(?:s|\(s\))?)?(?: (?:est|sont|is|are))?)"
)
BARE_CUE = re.compile(rf"{_CUE}(?:[* ]*:[* ]*)?")
_CUED = re.compile(rf"{_CUE}(?P<sign>[* ]*[:=→–—-]>?[* ]*| )(?P<rest>.+)")
_WITHIN = re.compile(r" (?=\(?(?:(?:Bonnes?|Correct) [ra]|[RA])(?:[ée]ponses?|nswers?) ?:)")


def _letters(first: str, one: str) -> str:
    one = rf"(?:{one})(?![\w'’])"
    return (
        rf"(?:{first})(?![\w'’])(?:"
        # After a comma, a letter is more of the key unless a verb shows that it opens a comment.
        rf"\)? ?(?:[,;+/&|] ?(?:et |and )?|et |and ){one}(?!\. [a-z]| (?:est|is|n'|fau))"
        # After a space or a dash, only if no word follows, as in "B - C. difficile".
        rf"|[ .)(–—-]{{1,3}}{one}(?=$| ?[,;+/&|():–—-]|\.$|\.? {one}| (?:et|and|car|sont) ))*"
    )


_ASCENDING = "(?=[a-h])a?b?c?d?e?f?g?h?"
_UPPER = _letters("(?!Q[CR][MSU])[A-Z]+", "[A-Z]|[A-H]{2,8}")
# A key in lower case ends its clause: "answer a call" has none.
_LOWER = _letters(f"{_ASCENDING}|[a-z]", _ASCENDING) + r"(?=[*_` )\]]*(?:$|[.(:–—-]))"
_LETTERS = re.compile(rf"[(\[`]?(?:[Oo]ption )?({_UPPER}|{_LOWER})")
# Like "CORRECTION DES QCM".
_TITLE = re.compile(
    r"\W*(?:CORR[A-ZÉ]+|R[ÉE]PONSES) (?:DE [A-Z]{2}|DE L\b|(?=[A-Z]{2})[A-H]*[K-Z])"
)
_SPAN = re.compile(r"([A-Z]) (?:à|to) ([A-Z])\b")
_LABELLED = re.compile(r"(?:^|[;,] )([A-Z])[.)] \w\w")
_TRUE, _FALSE = r"vraie?s?|true|exacte?s?|justes?", r"faux|fausses?|false|inexacte?s?"
_RULING = re.compile(rf"\b([A-Z]) ?[:=]? ?(?i:({_TRUE})|{_FALSE})\b[ ,;.]*")
VERDICT = re.compile(rf"(?i)(?:({_TRUE})|{_FALSE})\b(?![ -](?:positi|n[ée]gati))")
_PAIR = re.compile(
    r"[\s|,;#*•-]*(?i:(r[ée]ponse|correction|answer) )?"
    r"(?i:(?:qcm|qcs|question|q)[ .]?(?:n ?[°o] ?)?)?"
    r"(\d{1,6})[\s.):;,=|→\"–—-]*"
    rf"((?:[A-H]{{1,8}}|{_ASCENDING})(?:(?:[ ,;|+/&–-]{{1,3}}| et | and )[A-Ha-h]\b)*)"
    r"(?![^\W\d])[.|\"\s]*"
)


def key_of(line: str) -> str | None:
    """The key of a line such as "Réponse : A et C". It may be an option's text."""
    if not (cued := _CUED.match(line)):
        return None
    has_sign = cued["sign"] != " "
    is_lower = line[0].islower()
    if is_lower and ":" not in cued["sign"]:  # "…déclenche une / réponse B mémoire"
        return None
    if not has_sign and _TITLE.match(line):
        return None
    if (found := letters_of(cued["rest"])) is not None:
        return found
    is_text = cued["answer"] and has_sign and not is_lower and not pairs(cued["rest"])
    return cued["rest"] if is_text else None


def letters_of(text: str) -> str | None:
    """The letters that a text opens with."""
    if len(rulings := _RULING.findall(text)) > 1 and _RULING.match(text):
        return " ".join(label for label, true in rulings if true)
    if span := _SPAN.match(text):
        return LABELS[LABELS.index(span[1].lower()) : LABELS.index(span[2].lower()) + 1]
    if _LABELLED.match(text):
        return " ".join(_LABELLED.findall(text))
    return found[1] if (found := _LETTERS.match(text)) else None


def split_key(text: str) -> tuple[str, str]:
    """A text, and the key that may follow it on its line."""
    if ":" in text and (cue := _WITHIN.search(text)) and key_of(text[cue.end() :]) is not None:
        return text[: cue.start()], text[cue.end() :]
    return text, ""


def pairs(line: str) -> list[tuple[int, str]]:
    """The numbers and letters of a line that holds nothing else: "1:B 2:A,C"."""
    found, position = [], 0
    while position < len(line) and (pair := _PAIR.match(line, position)):
        found.append((int(pair[2]), pair[3]))
        position = pair.end()
    return [] if line[position:].strip(" ;,") else found


def is_surely_grid(line: str) -> bool:
    """Alone, "1. A" may be a statement of a stem."""
    first = _PAIR.match(line)
    return first is not None and len(pairs(line)) >= (1 if first[1] else 2)
