"""Exponents as text: flattened, 10³ would read as 103."""

import re

_EXPONENT = re.compile(r"[-−–+]?\d*[-−+]?")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


def raised(text: str) -> str:
    """An exponent or a charge in superscript characters. Other text is left as it is."""
    if _EXPONENT.fullmatch(text.strip()):
        return text.translate(_RAISED)
    return re.sub(r"^ ?([-−–+]?\d+[.,/]\d+)(?= ?$)", r"^(\1)", text)
