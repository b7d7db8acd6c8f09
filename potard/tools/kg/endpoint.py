"""A remote SPARQL service, whose entities are found through a Wikibase search API."""

import json
from urllib.parse import urlsplit

import httpx
from pyoxigraph import NamedNode, QueryResultsFormat, parse_query_results

from potard import web
from potard.config import GraphSettings
from potard.errors import PotardError, QuestionError, cause
from potard.stores.graph.names import Name
from potard.tools.kg.guard import MAX_BYTES, run_apart
from potard.tools.kg.source import Row, Source, rows_of

_WIKIDATA_SEARCH = "https://www.wikidata.org/w/api.php"
_RETRIES = 3
# The API gives no degree, but ranks by fame: the first is taken as a well-linked entity.
_DEGREE_OF_THE_FIRST = 60


class Endpoint(Source):
    most_searches = 15

    def __init__(self, url: str, settings: GraphSettings) -> None:
        super().__init__()
        is_wikidata = urlsplit(url).hostname == "query.wikidata.org"
        if not (search := settings.search or (_WIKIDATA_SEARCH if is_wikidata else None)):
            raise PotardError(f"Name the search API that goes with {url}: --search URL/api.php")
        self._url, self._search, self._timeout = url, search, settings.timeout
        self._client = httpx.Client(
            headers={"User-Agent": web.user_agent()},
            timeout=settings.timeout,
            trust_env=web.may_use_proxy(url),
        )

    def select(self, query: str) -> list[Row]:
        accept = {"Accept": QueryResultsFormat.JSON.media_type}
        content = self._send(
            self._client.build_request("POST", self._url, data={"query": query}, headers=accept)
        )
        try:
            return rows_of(parse_query_results(content, QueryResultsFormat.JSON))
        except SyntaxError as error:
            raise QuestionError(f"{self._url} sent no SPARQL result.") from error

    def _select_bounded(self, query: str) -> list[Row]:
        run_apart(query, None, self._timeout)  # Only what parses as a query is sent.
        return self.select(query)

    def search(self, text: str, limit: int) -> list[Name]:
        asked = {"action": "wbsearchentities", "format": "json", "language": "en"}
        parameters = asked | {"search": text, "limit": str(limit)}
        content = self._send(self._client.build_request("GET", self._search, params=parameters))
        try:
            return [
                Name(
                    NamedNode(hit["concepturi"]).value,
                    str(hit["match"]["text"]),
                    hit["match"]["type"] == "alias",
                    _DEGREE_OF_THE_FIRST // rank**2,
                )
                for rank, hit in enumerate(json.loads(content)["search"], 1)
            ]
        except (LookupError, TypeError, ValueError) as error:
            raise PotardError(
                f"{self._search} does not answer as a Wikibase search API."
            ) from error

    def _send(self, request: httpx.Request) -> bytes:
        host = request.url.host
        try:
            return web.retried(
                lambda: web.read_within(self._client, request, MAX_BYTES, self._timeout), _RETRIES
            ).content
        except httpx.ConnectError as error:
            raise PotardError(f"{host} cannot be reached ({cause(error)}).") from None
        except httpx.HTTPStatusError as error:
            raise QuestionError(f"{host} answered {error.response.status_code}.") from None
        except httpx.HTTPError as error:
            raise QuestionError(f"{host} sent no whole reply ({cause(error)}).") from None
