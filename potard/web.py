"""Requests that outlast a server's passing faults."""

import time
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from urllib.parse import urlsplit

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

_LONGEST_WAIT = 120
_PASSING = {408, 409, 429, 500, 502, 503, 504}
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class BusyError(httpx.HTTPStatusError):
    """A reply that asks to be tried again, whatever its status."""


def may_use_proxy(url: str) -> bool:
    """httpx's `trust_env`. What is sent to this machine must stay on it."""
    return urlsplit(url).hostname not in _LOOPBACK


def user_agent(contact: str = "") -> str:
    return f"Potard/{version('potard')} ({contact or 'a study aid, run by its user'})"


def retried(send: Callable[[], httpx.Response], retries: int, wait: float = 0.5) -> httpx.Response:
    """Try again after the `Retry-After` that was asked for, or else after a wait that doubles."""

    def delay(state: RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        return _asked_delay(error) or wait * 2.0 ** (state.attempt_number - 1)

    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(1 + retries),
        wait=delay,
        reraise=True,
    )
    return retrying(lambda: send().raise_for_status())


def read_within(
    client: httpx.Client, request: httpx.Request, most_bytes: int, seconds: float
) -> httpx.Response:
    """A whole reply, unless it is too large or trickles on for too long."""
    deadline = time.monotonic() + seconds
    content = bytearray()
    with closing(client.send(request, stream=True)) as response:
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > most_bytes or time.monotonic() > deadline:
                raise httpx.HTTPError(f"it is over {most_bytes // 10**6} MB or {seconds:g} s")
    wait = {name: value for name, value in response.headers.items() if name == "retry-after"}
    return httpx.Response(
        response.status_code, headers=wait, content=bytes(content), request=request
    )


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        is_passing = isinstance(error, BusyError) or error.response.status_code in _PASSING
        return is_passing and _asked_delay(error) <= _LONGEST_WAIT
    return isinstance(error, httpx.TransportError)


def _asked_delay(error: BaseException | None) -> float:
    if not isinstance(error, httpx.HTTPStatusError):
        return 0
    try:
        return Retry().parse_retry_after(error.response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0
