"""The articles of a MediaWiki XML dump."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from potard.documents import wikitext, xml
from potard.documents.blocks import Section
from potard.documents.packed import open_bytes
from potard.errors import PotardError
from potard.progress import Progress

# Old dumps tell a page's namespace only by its title, and may list none but the English names.
_FRENCH_NAMESPACES = {"Catégorie", "Fichier", "Modèle", "Portail", "Projet", "Wikipédia", "Aide"}


def dump_sections(path: Path, categories: Collection[str], progress: Progress) -> Iterator[Section]:
    """Of every article, or of those directly in one of `categories`."""
    wanted, is_found = set(map(wikitext.category_name, categories)), False
    for title, markup in _articles(path, progress):
        if not wanted or wanted & wikitext.categories(markup):
            is_found = True
            yield from wikitext.article_sections(title, markup)
    if wanted and not is_found:
        raise PotardError(f"{path} has no article in: {', '.join(categories)}.")


def _articles(path: Path, progress: Progress) -> Iterator[tuple[str, str]]:
    namespaces = set(_FRENCH_NAMESPACES)
    with open_bytes(path, progress) as file:
        for record in xml.records(iter(partial(file.read, xml.CHUNK), b""), "mediawiki", str(path)):
            namespaces.update(str(name.text) for name in record.iterfind("*/{*}namespace"))
            title, texts = record.findtext("{*}title"), record.findall("{*}revision/{*}text")
            if not title or not texts or not (markup := texts[-1].text):
                continue
            prefix, colon, _ = title.partition(":")
            space = record.findtext("{*}ns") or ("other" if colon and prefix in namespaces else "0")
            if space == "0" and not markup.lstrip()[:9].upper().startswith("#REDIRECT"):
                yield title, markup
