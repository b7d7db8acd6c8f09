"""Downloading the articles of some categories through the MediaWiki API, into JSON Lines."""

import json
import logging
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx
from pydantic import BaseModel, ValidationError

from potard import web
from potard.documents.wikitext import article_sections
from potard.errors import PotardError, cause
from potard.files import check_format, sole_writer, write_atomically
from potard.progress import Progress, silent

log = logging.getLogger(__name__)

FRENCH_WIKIPEDIA = "https://fr.wikipedia.org/w/api.php"
CREDIT = "French Wikipedia and its contributors, CC BY-SA 4.0"
PHARMACY = (
    "Catégorie:Portail:Pharmacie/Articles liés",
    "Catégorie:Portail:Médecine/Articles liés",
)
CONTACT_VARIABLE = "POTARD_CONTACT"

_FORMAT_VERSION = 1
_RETRIES = 5
# Wikimedia's limits, for a client that says how to reach its user and for one that does not.
_REQUESTS_A_MINUTE = {True: 200, False: 10}
_ARTICLES = {
    "generator": "categorymembers",
    "gcmnamespace": "0",
    "gcmlimit": "50",  # The most pages whose content one reply may hold.
    "prop": "revisions",
    "rvprop": "content",
    "rvslots": "main",
}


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
    with sole_writer(folder), _Wiki(api) as wiki:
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
                mark.size, mark.articles = _append(target, kept), mark.articles + len(kept)
                if kept == new:
                    mark.pending[category] = more
                    mark.finished += [] if more else [category]
                write_atomically(saved, mark.model_dump_json())
    if not mark.size:
        raise PotardError(f"{api} has no article in: {', '.join(categories)}.")
    return target


def _resume(saved: Path, target: Path) -> _Bookmark:
    try:
        mark = _Bookmark.model_validate_json(saved.read_bytes()) if saved.exists() else _Bookmark()
    except ValidationError as error:
        raise PotardError(f"{saved} cannot be read. Delete it to download afresh.") from error
    check_format(saved, mark.format, _FORMAT_VERSION)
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


class _Wiki(httpx.Client):
    """One request at a time, paced, and only while the wiki's replicas keep up."""

    def __init__(self, api: str) -> None:
        contact = os.environ.get(CONTACT_VARIABLE, "").strip().encode("ascii", "ignore").decode()
        agent = web.user_agent(contact)
        super().__init__(headers={"User-Agent": agent}, timeout=60, trust_env=not web.is_local(api))
        self._api, self._next_at = api, 0.0
        is_wikimedia = (urlsplit(api).hostname or "").endswith(".wikipedia.org")
        self._interval = 60 / _REQUESTS_A_MINUTE[bool(contact)] if is_wikimedia else 0
        self._hint = is_wikimedia and not contact

    def size(self, category: str) -> int:
        pages = self._query(prop="categoryinfo", titles=category).get("query", {}).get("pages")
        try:
            size = int(pages[0].get("categoryinfo", {}).get("pages", 0))
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise self._nonsense() from error
        if not size:
            log.warning("%s has no article in %s.", self._api, category)
        return size

    def articles(
        self, category: str, position: dict[str, Any]
    ) -> tuple[list[tuple[int, str, str]], dict[str, Any]]:
        """The id, title and markup of some articles, and where to go on from."""
        reply = self._query(**_ARTICLES | position, gcmtitle=category)
        if (more := reply.get("continue", {})) and more == position:
            raise PotardError(f"{self._api} keeps sending the same articles.")
        if not (more or reply.get("batchcomplete")):
            raise self._nonsense()
        try:
            # A page that comes without its content comes again, with it, in a later reply.
            return [
                (page["pageid"], page["title"], revision["slots"]["main"].get("content", ""))
                for page in reply.get("query", {}).get("pages", [])
                for revision in page.get("revisions", [])[:1]
            ], more
        except (LookupError, TypeError, AttributeError) as error:
            raise self._nonsense() from error

    def _nonsense(self) -> PotardError:
        return PotardError(f"{self._api} does not answer as a MediaWiki API does.")

    def _query(self, **parameters: Any) -> dict[str, Any]:
        parameters |= {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        try:
            reply = dict(web.retried(lambda: self._get(parameters), _RETRIES, wait=5).json())
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise PotardError(
                f"{self._api} failed ({cause(error)}). The same command resumes."
            ) from error
        except (ValueError, TypeError) as error:
            raise self._nonsense() from error
        if "error" in reply:
            raise PotardError(f"{self._api} refused: {str(reply['error'])[:200]}")
        return reply

    def _get(self, parameters: dict[str, Any]) -> httpx.Response:
        if self._hint and not self._next_at:
            log.info(
                "Wikipedia answers twenty times faster if %s holds your e-mail address.",
                CONTACT_VARIABLE,
            )
        time.sleep(max(self._next_at - time.monotonic(), 0))
        self._next_at = time.monotonic() + self._interval
        response = self.get(self._api, params=parameters, follow_redirects=True)
        if response.is_success and "Retry-After" in response.headers:  # How `maxlag` is refused.
            raise web.BusyError("its replicas lag", request=response.request, response=response)
        return response
