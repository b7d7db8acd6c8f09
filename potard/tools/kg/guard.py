"""Keeping a query that a model wrote to reading one graph, for a bounded time.

Oxigraph has no time-out, so the query runs in a process that can be killed: this module.
"""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pyoxigraph import QueryResultsFormat, QueryTriples, Store, parse_query_results

from potard.errors import QuestionError

MAX_BYTES = 10_000_000
"""Of a result."""

_MAX_CHARACTERS = 5000
# Wikidata's own service for labels, which models add by habit. Answers get their labels anyway.
_LABEL_SERVICE = re.compile(r"SERVICE\s+wikibase:label\s*\{[^{}]*\}\s*\.?", re.IGNORECASE)
# Telling a keyword from a word in a string or a comment takes the server's own parser. But these
# clauses always come before a brace, and can only hide behind an escape: so this misses none.
_CALLS_OUT = re.compile(r"(?:service|from).*\{|\\u", re.IGNORECASE | re.DOTALL)
_INVALID, _TOO_LARGE = 3, 4


def without_calls(query: str) -> str:
    """Refuse a query that could name another server or graph."""
    if len(query) > _MAX_CHARACTERS:
        raise QuestionError(f"The query is over {_MAX_CHARACTERS} characters long.")
    query = _LABEL_SERVICE.sub(" ", query)
    if _CALLS_OUT.search(query):
        raise QuestionError("A query may not use SERVICE or FROM.")
    return query


def run_apart(query: str, store: Path | None, seconds: float) -> object:
    """The result of a SELECT or an ASK. With no store, it is only checked, on an empty one."""
    command = [sys.executable, "-P", "-m", __name__, str(store or "")]
    try:
        done = subprocess.run(
            command, input=query.encode(), capture_output=True, timeout=seconds, check=False
        )
    except subprocess.TimeoutExpired:
        raise QuestionError(f"The query took over {seconds:g} s. See kg.timeout.") from None
    if done.returncode == _TOO_LARGE:
        raise QuestionError(f"The query's result is over {MAX_BYTES // 10**6} MB.")
    if done.returncode:
        raise QuestionError("The query is not a valid SELECT or ASK.")
    return parse_query_results(done.stdout, QueryResultsFormat.JSON)


class _Bounded:
    def __init__(self) -> None:
        self.size = 0

    def write(self, data: bytes) -> int:
        self.size += len(data)
        if self.size > MAX_BYTES:
            raise OSError
        return sys.stdout.buffer.write(data)

    def flush(self) -> None:
        sys.stdout.buffer.flush()


def _main(folder: str) -> int:
    store = Store.read_only(folder) if folder else Store()
    output = _Bounded()
    with suppress(SyntaxError, OSError):
        result = store.query(sys.stdin.buffer.read().decode(), use_default_graph_as_union=True)
        if not isinstance(result, QueryTriples):
            result.serialize(output, QueryResultsFormat.JSON)  # type: ignore[arg-type]
            return 0
    return _TOO_LARGE if output.size > MAX_BYTES else _INVALID


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1]))
