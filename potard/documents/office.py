"""What Word and PowerPoint share: symbols, equations, and content given in two forms."""

from string import ascii_letters

from potard.documents.xml import Element

_ALTERNATE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# The Symbol font draws other signs at the codes of Latin letters: its "mg" shows as "μg".
_SYMBOLS = str.maketrans(
    ascii_letters + "\xa2\xa3\xa5\xab\xac\xad\xae\xaf\xb3\xb4\xb7\xb8\xb9\xbb\xd2\xd6\xdb\xde",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ′≤∞↔←↑→↓≥×•÷≠≈®√⇔⇒",
)
_PRIVATE = range(0xF020, 0xF100)  # Where Office keeps the codes of a font of signs.
_TICKS = {0xF0FC: "✓", 0xF0FE: "☑", 0xF0FD: "☒", 0xF0A8: "☐", 0xF06F: "☐", 0xF0E0: "→"}


def as_drawn(text: str, font: str | None, sign_font: str | None = None) -> str:
    """The characters that a font of signs shows for a text."""
    signs = sign_font or font
    if signs == "Wingdings":
        return text.translate(_TICKS)
    if signs == "Symbol":
        text = text.translate({code: chr(code - 0xF000).translate(_SYMBOLS) for code in _PRIVATE})
    return text.translate(_SYMBOLS) if font == "Symbol" else text


def keep_one_form(root: Element) -> None:
    """A text box or an equation comes in a new form and an old one."""
    for both in reversed(list(root.iter(f"{_ALTERNATE}AlternateContent"))):
        for child in list(both[0]) if len(both) else ():
            both.addprevious(child)
        both.getparent().remove(both)


def equations(root: Element) -> list[tuple[Element, str]]:
    """Each equation, and its text on one line."""
    return [(equation, _linear(equation)) for equation in root.iter(f"{_MATH}oMath")]


def _linear(element: Element) -> str:
    name = str(element.tag).removeprefix(_MATH)
    if name == "t":
        return str(element.text or "")
    text = "".join(map(_linear, element))
    if name in {"num", "den", "sup"} and text:
        text = text if text.isalnum() else f"({text})"
        return {"num": f"{text}/", "den": text, "sup": f"^{text}"}[name]
    return {"d": f"({text})", "rad": f"√({text})"}.get(name, text)
