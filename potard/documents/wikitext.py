"""The prose of a MediaWiki article."""

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from potard.documents.blocks import Block, Section, sections
from potard.documents.exponents import raised
from potard.text import fold

_CATEGORY = re.compile(r"\[\[\s*(?:cat[ée]gor(?:ie|y))\s*:([^\]|]+)", re.IGNORECASE)
_PORTALS = re.compile(r"\{\{\s*portail[ _|]([^{}]+)\}\}", re.IGNORECASE)
# Pictures, categories, and links to the article in other languages.
_NOT_PROSE = re.compile(r"\s*(?:(?i:fichier|file|image|cat[ée]gor(?:ie|y))\s*|[a-z-]{2,12}):")
_HIDDEN_TAGS = {"ref", "references", "gallery", "timeline", "imagemap", "math"}
_APPENDICES = re.compile(
    r"(?:notes et )?references|notes|voir aussi|liens? externes?|bibliographie|annexes"
    r"|articles? connexes?|see also|external links|further reading"
)
# Within a sentence, a template is taken to show its unnamed arguments, unless it is a source's.
_SOURCES = re.compile(
    r"sfn|harv|.*(?:audio|prononciation)"
    r"|cite|lien web|ouvrage|article|note|efn|ancre|ref(?!nec|erence )|r$|rp$"
)
_BLOCKS = {
    "refnec",
    "colonnes",
    "citation bloc",
    "citation",
    "quote",
    "date",
    "date-",
    "unite",
    "nombre",
}
_JOINED = {"fchim", "formule chimique", "chem", "ind", "sub"}
_FIXED = {"'": "’", ",": "", "er": "er", "re": "re", "e": "e", "%": "%"}
_RANGES = {"à": " à ", "et": " et ", "ou": " ou ", "±": " ± ", "+-": " ± ", "–": "–", "-": "–"}


def categories(markup: str) -> set[str]:
    """As `category_name` writes them. French Wikipedia's portal banners each add one."""
    portals = (name for names in _PORTALS.findall(markup) for name in names.split("|"))
    linked = (f"Portail:{name.strip()}/Articles liés" for name in portals)
    return set(map(category_name, [*_CATEGORY.findall(markup), *linked]))


def category_name(written: str) -> str:
    return re.sub(r"^categor(?:ie|y) ?: ?", "", " ".join(fold(written).replace("_", " ").split()))


def article_sections(title: str, markup: str) -> Iterator[Section]:
    return (s for s in sections(_blocks(title, markup), title) if not s.title.endswith(s.text))


def _blocks(title: str, markup: str) -> Iterator[Block]:
    yield Block(title, level=1)
    skipped_level = None
    # An unclosed run of quotes would make the parser give up on the link or table around it.
    for part in mwparserfromhell.parse(markup, skip_style_tags=True).get_sections(flat=True):
        if part.nodes and isinstance(heading := part.nodes[0], nodes.Heading):
            name = _prose(heading.title).strip()
            if skipped_level is None or heading.level <= skipped_level:
                skipped_level = heading.level if _APPENDICES.fullmatch(fold(name)) else None
            if skipped_level:
                continue
            yield Block(name, level=max(heading.level, 2))
        lines = (re.sub(r"[^\S\t]+", " ", line).strip() for line in _prose(part).splitlines())
        yield Block("\n".join(filter(None, lines)))


def _prose(code: Wikicode | None, *, is_inline: bool = False) -> str:
    pieces = []
    for node in code.nodes if code else ():
        is_template = isinstance(node, nodes.Template)
        pieces.append(piece := _template(node, is_inline) if is_template else _node(node))  # type: ignore[arg-type]
        is_inline = not piece.rstrip(" ").endswith("\n") if piece.strip(" ") else is_inline
    return re.sub(r"(?:'{5}|'{2,3})(?!')|__[A-Z]+__", "", "".join(pieces))


def _node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Wikilink() if not _NOT_PROSE.match(str(node.title)) or _is_word(node):
            return _prose(node.text or node.title, is_inline=True)
        case nodes.ExternalLink():
            return _prose(node.title, is_inline=True)
        case nodes.Tag() if (tag := str(node.tag).lower()) not in _HIDDEN_TAGS:
            text = _prose(node.contents, is_inline=True)
            if tag in {"td", "th"}:
                return " ".join(text.split()) + "\t"
            if tag in {"tr", "br", "table"}:
                return f"\n{text}\n"
            return raised(text) if tag == "sup" else text
    return ""


def _is_word(link: nodes.Wikilink) -> bool:
    """A link to another wiki, such as the dictionary, that shows in the text."""
    return link.text is not None and str(link.title).islower() and "." not in str(link.title)


def _template(template: nodes.Template, is_inline: bool) -> str:
    written = str(template.name).strip()
    name = fold(written)
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    if _SOURCES.match(name) or not (is_inline or name in _BLOCKS):
        return ""
    named = {str(p.name).strip(): _prose(p.value, is_inline=True).strip() for p in template.params}
    values = [value for key, value in named.items() if key.isdigit() and value]
    if name in {"unite", "nombre", "nb"}:
        return _quantity(values, named)
    if name in {"lang", "langue", "lien"}:
        return named.get("texte") or named.get("fr") or "".join(values[name != "lien" :][-1:])
    if name in {"convert", "conversion", "tmp"}:
        return " ".join(values[:2])
    if name in {"exp", "sup"}:
        return raised("".join(values))
    if name in {"s", "s-", "-s", "-s-"}:
        return "".join(values[:1]) + "e siècle" + (" av. J.-C." if name.startswith("-") else "")
    # Some have no argument, and show their own name: {{H2O}}, {{1er}}, {{XIXe siècle}}.
    own = written if re.fullmatch(r"[A-Z\d]*\d\w*|[IVX]+e.*", written) else _FIXED.get(name, "")
    return ("" if name in _JOINED else " ").join(
        values[:1] if name == "abreviation" else values
    ) or own


def _quantity(values: list[str], named: dict[str, str]) -> str:
    """`{{unité|2|à=5|mg|l|-1}}`, `{{unité|5|e=-3|mol}}`."""
    text = "".join(values[:1]) + "".join(
        word + named[k] for k, word in _RANGES.items() if k in named
    )
    text += f"×10{raised(named['e'])}" if "e" in named else ""
    for value in values[1:]:
        text += raised(value) if text[-1].isalpha() and raised(value) != value else f" {value}"
    return text
