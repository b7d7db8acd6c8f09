"""LangChain's document loaders as sources for the library."""

import warnings
from collections import defaultdict
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from potard.documents.blocks import Section
from potard.errors import PotardError, needs_extra
from potard.hashing import fingerprint
from potard.tools.indexing.readers import page_number

if TYPE_CHECKING:
    from langchain_core.document_loaders import BaseLoader


def community_loader(name: str, source: str) -> "BaseLoader":
    """One of langchain-community's loaders, given its first argument."""
    # It warns that it is archived.
    with needs_extra("community", "--loader"), warnings.catch_warnings(action="ignore"):
        loaders = import_module("langchain_community.document_loaders")
    if name not in loaders.__all__:
        near = ", ".join(get_close_matches(name, loaders.__all__)) or "CSVLoader"
        raise PotardError(f'langchain-community has no loader "{name}". Try: {near}.')
    try:
        loader: BaseLoader = getattr(loaders, name)(source)
    except Exception as error:  # Each loader has errors of its own.
        raise PotardError(f"{name} cannot open {source}: {error}") from error
    return loader


def load(loader: "BaseLoader") -> dict[str, list[Section]]:
    """A loader's documents, by the file or address that each came from."""
    name = type(loader).__name__
    by_source = defaultdict(list)
    try:
        for document in loader.lazy_load():
            facts = document.metadata
            # LangChain's loaders count pages from 0 under one name, and from 1 under the other.
            rank = page_number(facts.get("page"))
            page = page_number(facts.get("page_number"))
            section = Section(
                page if rank is None else rank + 1,
                str(facts.get("title") or ""),
                document.page_content,
            )
            by_source[_resolved(str(facts.get("source") or ""))].append(section)
    except Exception as error:
        raise PotardError(f"{name} failed: {error}") from error
    if not by_source:
        raise PotardError(f"{name} found no document.")
    if nameless := by_source.pop("", None):  # Only their content tells them from another loader's.
        by_source[f"{name}-{digest(nameless)[:8]}"] = nameless
    return by_source


def digest(sections: list[Section]) -> str:
    return fingerprint(ascii(sections))


def _resolved(source: str) -> str:
    return str(Path(source).resolve()) if Path(source).is_file() else source
