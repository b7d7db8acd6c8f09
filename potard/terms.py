"""The terms that lexical search compares: words without case, accents or endings."""

import re
from functools import lru_cache

from Stemmer import Stemmer

from potard.text import fold

_WORD = re.compile(r"[^\W_]+")
_GREEK = str.maketrans({"α": " alpha ", "β": " beta ", "ß": " beta ", "γ": " gamma "})
_STOP_WORDS = frozenset(
    """au aux avec ce ces cet cette dans de des du elle elles en est et il ils la le les leur leurs
    ne on ont ou par pas peut peuvent pour qu que qui sa se ses son sont sur un une etre l
    parmi concernant propos suivant suivants suivante suivantes quel quelle quels quelles lequel
    laquelle lesquels lesquelles celui celle ceux celles
    an and are as at be by can do does following for from has have in is it its of or that the
    their these they this to was were what when which will with would""".split()  # noqa: SIM905
)
# A lone letter names a vitamin or a virus, unless it is an article or an elision.
_ELISION = re.compile(r"(?i:\b(?:[cdjlmnst]|qu)['’]|['’]s\b)|(?:\b[aà]|^[AÀ])(?= [a-zé])")


def terms(text: str) -> list[str]:
    """The terms of a text, in order."""
    plain = fold(_ELISION.sub(" ", text)).translate(_GREEK)
    return [_stem(word) for word in _WORD.findall(plain) if word not in _STOP_WORDS]


@lru_cache(maxsize=500_000)
def _stem(word: str) -> str:
    # Both languages in turn: no language has to be guessed, and "héparines" meets "heparin".
    # A stemmer is cheap to make, and not safe to share between threads.
    return str(Stemmer("french", 0).stemWord(Stemmer("english", 0).stemWord(word)))
