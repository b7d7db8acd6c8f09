"""An option as a statement: what it is about, which way it goes, and how it is worded."""

import math
import re
import zlib
from dataclasses import dataclass
from typing import Self

from potard.terms import terms
from potard.text import fold

_UP = (
    r"hyper|augment\w*|elev\w+|positi\w+|accru\w*|stimul\w+|activ(?:e|ent|ation|ateurs?)\b|induct\w+"
    r"|favoris\w+|agonist\w*|superieur\w*|allong\w+|croissant\w*|forte?s?\b|macro|aerobi\w+|sensibl\w+"
    r"|hydrosol\w*|vasodil\w*|tachy|acidos\w+|increas\w+|rais\w+|high(?:er)?\b"
)
_DOWN = (
    r"hypo(?!phys|thal|thes)|diminu\w+|a?baiss\w+|negati\w+|redu[ic]\w+|inhib\w+|antagonist\w*"
    r"|inferieur\w*|raccourc\w+|decroiss\w*|faibles?|micro(?=cyt)|anaerobi\w+|resistan\w+|liposol\w*"
    r"|vasoconst\w*|brady|al[ck]alos\w+|effondr\w+|decreas\w+|low(?:ers?)?\b"
)
_DIRECTION = re.compile(rf"\b(?:{_UP}|{_DOWN})")
_REVERSAL = re.compile(rf"\b(?:{_DOWN})|\b(?:pas|jamais|sans|absence|non|aucune?|not|never|no)\b")
_ABSOLUTE = re.compile(
    r"\b(?:toujours|jamais|uniquement|seulement|seule?s?|tous|toutes?|aucune?|obligatoire\w*|unique"
    r"|systematique\w*|strict\w*|exclusi\w+|constante?|always|never|only|all|every)\b"
)
_HEDGED = re.compile(
    r"\b(?:peut|peuvent|pouvant|possibles?|parfois|souvent|certaine?s?|generalement|frequen\w+"
    r"|may|can|some|sometimes|often|usually)\b"
)


@dataclass(frozen=True)
class Statement:
    """Two statements with the same terms and opposite directions contradict each other."""

    terms: list[str]
    direction: int
    numbers: int
    """A hash of its numbers, or 0 if it has none."""

    @classmethod
    def of(cls, topic: str, option: str) -> Self:
        text = fold(option)
        return cls(
            terms=terms(topic) + terms(_DIRECTION.sub(" ", text)),
            direction=-1 if len(_REVERSAL.findall(text)) % 2 else 1,
            numbers=zlib.crc32(" ".join(sorted(set(re.findall(r"\d+", text)))).encode()),
        )


def style(option: str) -> dict[str, float]:
    """Examiners write true options longer and more guardedly than false ones."""
    text = fold(option)
    return {
        "length": math.log1p(len(text)) - 3.5,
        "absolute": float(_ABSOLUTE.search(text) is not None),
        "hedged": float(_HEDGED.search(text) is not None),
    }
