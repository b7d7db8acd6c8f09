"""A client of the MediaWiki API."""

import logging
import os
import time
from typing import Any
from urllib.parse import urlsplit

import httpx

from potard import web
from potard.errors import PotardError, cause

log = logging.getLogger(__name__)

CONTACT_VARIABLE = "POTARD_CONTACT"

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


class Wiki(httpx.Client):
    """One request at a time, paced, and only while the wiki's replicas keep up."""

    def __init__(self, api: str) -> None:
        contact = os.environ.get(CONTACT_VARIABLE, "").strip().encode("ascii", "ignore").decode()
        agent = web.user_agent(contact)
        super().__init__(
            headers={"User-Agent": agent}, timeout=60, trust_env=web.may_use_proxy(api)
        )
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
