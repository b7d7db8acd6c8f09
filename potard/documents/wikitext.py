"""The prose of a MediaWiki article."""

import re
from collections.abc import Iterator

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from potard.documents.blocks import Block, Section, sections
from potard.documents.html import raised
from potard.text import fold

_CATEGORY = re.compile(r"\[\[\s*(?:cat[ée]gor(?:ie|y))\s*:([^\]|]+)", re.IGNORECASE)
_PORTALS = re.compile(r"\{\{\s*portail[ _|]([^{}]+)\}\}", re.IGNORECASE)
# Pictures, categories, and links to the article in other languages.
_NOT_PROSE = re.compile(r"\s*(?:(?i:fichier|file|image|cat[ée]gor(?:ie|y))\s*|[a-z-]{2,12}):")
_HIDDEN_TAGS = {"ref", "references", "gallery", "timeline", "imagemap", "math"}
_AFTER_TAG = {"td": "\t", "th": "\t", "tr": "\n", "br": "\n", "table": "\n"}
_APPENDICES = re.compile(
    r"(?:notes et )?references|notes|voir aussi|liens? externes?|bibliographie|annexes"
    r"|articles? connexes?|see also|external links|further reading"
)
# The templates that hold words or figures of a sentence, and what joins their arguments.
_INLINE = {
    **dict.fromkeys(["nobr", "nowrap", "citation", "date", "val"], " "),
    **dict.fromkeys(["fchim", "formule chimique", "chem", "ind", "sub"], ""),
}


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
    # An unclosed run of quotes would make the parser give up on the link or table around it.
    for part in mwparserfromhell.parse(markup, skip_style_tags=True).get_sections(flat=True):
        if part.nodes and isinstance(heading := part.nodes[0], nodes.Heading):
            if _APPENDICES.fullmatch(fold(name := _prose(heading.title).strip())):
                continue
            yield Block(name, level=max(heading.level, 2))
        lines = (" ".join(line.split()) for line in _prose(part).splitlines())
        yield Block("\n".join(filter(None, lines)))


def _prose(code: Wikicode | None) -> str:
    return (
        re.sub(r"(?:'{5}|'{2,3})(?!')|__[A-Z]+__", "", "".join(map(_node, code.nodes)))
        if code
        else ""
    )


def _node(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Wikilink() if not _NOT_PROSE.match(str(node.title)):
            return _prose(node.text or node.title)
        case nodes.ExternalLink():
            return _prose(node.title)
        case nodes.Tag() if (tag := str(node.tag).lower()) not in _HIDDEN_TAGS:
            text = _prose(node.contents)
            if tag in _AFTER_TAG:
                return (text if tag == "table" else " ".join(text.split())) + _AFTER_TAG[tag]
            return raised(text) if tag == "sup" else text
        case nodes.Template():
            return _template(node)
    return ""


def _template(template: nodes.Template) -> str:
    name = fold(str(template.name)).strip()
    if name.startswith("formatnum:"):
        return name.partition(":")[2]
    values = [
        _prose(argument.value).strip() for argument in template.params if not argument.showkey
    ]
    if name in {"exp", "sup"}:
        return raised("".join(values))
    if name in {"lang", "langue"}:
        return "".join(values[-1:])
    if name in {"convert", "conversion"}:
        return " ".join(values[:2])
    if name in {"unite", "nombre", "nb"}:  # {{unité|2|mg|l|-1}}, {{unité|5|e=-3|mol}}
        power = f"×10{raised(str(template.get('e').value).strip())}" if template.has("e") else ""
        units = (raised(v) if raised(v) != v else f" {v}" for v in values[1:] if v)
        return "".join([*values[:1], power, *units])
    return _INLINE[name].join(values) if name in _INLINE else ""
