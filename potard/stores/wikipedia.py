"""Downloading the articles of some categories through the MediaWiki API, into JSON Lines."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from potard.documents.wikitext import article_sections
from potard.errors import PotardError
from potard.files import sole_writer, write_atomically
from potard.progress import Progress, silent
from potard.stores.mediawiki import Wiki
from potard.stores.versioned import read_versioned

FRENCH_WIKIPEDIA = "https://fr.wikipedia.org/w/api.php"
CREDIT = "French Wikipedia and its contributors, CC BY-SA 4.0"
PHARMACY = (
    "Catégorie:Portail:Pharmacie/Articles liés",
    "Catégorie:Portail:Médecine/Articles liés",
)

_FORMAT_VERSION = 1


class _Bookmark(BaseModel):
    """How far the download has got. What the file holds past `size` was cut short."""

    format: int = _FORMAT_VERSION
    size: int = 0
    articles: int = 0
    pending: dict[str, dict[str, Any]] = {}
    """The parameters that continue each category that is begun."""
    finished: list[str] = []


def download(
    api: str,
    categories: Sequence[str],
    folder: Path,
    *,
    limit: int | None = None,
    progress: Progress = silent,
) -> Path:
    """A record a section. The same call resumes, or goes on to a higher `limit` of articles."""
    target, saved = folder / "wikipedia.jsonl", folder / "bookmark.json"
    with sole_writer(folder), Wiki(api) as wiki:
        mark = _resume(saved, target)
        with target.open("rb") as file:
            seen = {json.loads(line)["id"] for line in file}
        is_done = set(categories) <= set(mark.finished)
        sizes = {} if is_done else {category: wiki.size(category) for category in categories}
        total = limit or sum(sizes.values())
        for category in filter(sizes.get, categories):
            while category not in mark.finished and (limit is None or mark.articles < limit):
                progress("Downloading articles", mark.articles, max(total, mark.articles))
                articles, more = wiki.articles(category, mark.pending.get(category, {}))
                new = [article for article in articles if article[0] not in seen]
                kept = new[: None if limit is None else limit - mark.articles]
                seen.update(article[0] for article in kept)
                mark.size = _append(target, kept)
                mark.articles += len(kept)
                if kept == new:
                    mark.pending[category] = more
                    if not more:
                        mark.finished.append(category)
                write_atomically(saved, mark.model_dump_json())
    if not mark.size:
        raise PotardError(f"{api} has no article in: {', '.join(categories)}.")
    return target


def _resume(saved: Path, target: Path) -> _Bookmark:
    mark = read_versioned(_Bookmark, saved, _FORMAT_VERSION) if saved.exists() else _Bookmark()
    target.touch()
    mark = mark if target.stat().st_size >= mark.size else _Bookmark()
    os.truncate(target, mark.size)
    return mark


def _append(target: Path, articles: list[tuple[int, str, str]]) -> int:
    with target.open("ab") as file:
        for number, title, markup in articles:
            for section in article_sections(title, markup):
                record = {"id": number, "title": section.title, "text": section.text}
                file.write(json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n")
        file.flush()
        os.fsync(file.fileno())
        return file.tell()
