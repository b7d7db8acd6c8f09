"""The articles of a MediaWiki XML dump."""

import logging
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from potard.documents import wikitext, xml
from potard.documents.blocks import Section
from potard.documents.packed import open_bytes
from potard.errors import PotardError
from potard.progress import Progress

log = logging.getLogger(__name__)

# Old dumps tell a page's namespace only by its title, and may list none but the English names.
_FRENCH_NAMESPACES = {"Catégorie", "Fichier", "Modèle", "Portail", "Projet", "Wikipédia", "Aide"}


def dump_sections(path: Path, categories: Collection[str], progress: Progress) -> Iterator[Section]:
    """Of every article, or of those directly in one of `categories`."""
    wanted = {wikitext.category_name(written): written for written in categories}
    absent = set(wanted)
    for title, markup in _articles(path, progress):
        own = wikitext.categories(markup) if wanted else set()
        if not wanted or own & wanted.keys():
            absent -= own
            yield from wikitext.article_sections(title, markup)
    if absent:
        message = f"{path} has no article in: {', '.join(wanted[name] for name in sorted(absent))}."
        if absent == wanted.keys():
            raise PotardError(message)
        log.warning(message)


def _articles(path: Path, progress: Progress) -> Iterator[tuple[str, str]]:
    namespaces = set(_FRENCH_NAMESPACES)
    with open_bytes(path, progress) as file:
        for record in xml.records(iter(partial(file.read, xml.CHUNK), b""), "mediawiki", str(path)):
            namespaces.update(str(name.text) for name in record.iterfind("*/{*}namespace"))
            title = record.findtext("{*}title")
            texts = record.findall("{*}revision/{*}text")
            if not title or not texts or not (markup := texts[-1].text):
                continue
            prefix, colon, _ = title.partition(":")
            space = record.findtext("{*}ns") or ("other" if colon and prefix in namespaces else "0")
            if space == "0" and not markup.lstrip()[:9].upper().startswith("#REDIRECT"):
                yield title, markup
