"""A model behind an OpenAI-compatible server: llama.cpp, Ollama, vLLM."""

import json
import os
from typing import Any
from urllib.parse import urlsplit

import httpx

from potard import web
from potard.config import Settings
from potard.errors import PotardError, QuestionError
from potard.hashing import fingerprint
from potard.tools.language.remote import ALTERNATIVES, Completion, RemoteModel

API_KEY_VARIABLE = "POTARD_API_KEY"
# Thinking must be off, each server has its own switch, and some refuse a field that they lack.
# A server is told by the owner that it lists for its models.
_OLLAMA = "library"
_BY_TEMPLATE = {"chat_template_kwargs": {"enable_thinking": False}}
_NO_THINKING: dict[object, dict[str, Any]] = {
    "llamacpp": _BY_TEMPLATE,
    "vllm": _BY_TEMPLATE,
    _OLLAMA: {"reasoning_effort": "none"},
}


class ServerModel(RemoteModel):
    def __init__(self, url: str, settings: Settings) -> None:
        super().__init__(f"The server at {url}", settings)
        self._key = os.environ.get(API_KEY_VARIABLE, "").strip()
        self._retries = settings.server.retries
        self._client = httpx.Client(
            base_url=url if urlsplit(url).path else f"{url}/v1",
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=settings.server.timeout,
            trust_env=web.may_use_proxy(url),
        )
        served = self._served(settings.model)
        self._model = served["id"]
        self._switches = _NO_THINKING.get(served.get("owned_by"), {})
        self.revision = f"{url} {self._model} {_revision(served)}"

    def _served(self, wanted: str | None) -> dict[str, Any]:
        try:
            listed = {model["id"]: model for model in self._request("GET", "models")["data"]}
        except (KeyError, TypeError) as error:
            raise PotardError(f"{self._name} does not list its models as OpenAI's does.") from error
        if wanted is None and len(listed) != 1:
            raise PotardError(
                f"{self._name} has {len(listed)} models. Pick one with --model: {', '.join(listed)}"
            )
        if wanted is None:
            return dict(*listed.values())
        # A server may take a name that it does not list. Its answers then depend on what it has.
        others = sorted(map(_revision, listed.values()))
        owner = next((model.get("owned_by") for model in listed.values()), None)
        return listed.get(wanted) or {"id": wanted, "owned_by": owner, "among": others}

    def _complete(
        self, messages: list[dict[str, str]], max_tokens: int, /, *, scored: bool
    ) -> Completion:
        body = {
            "model": self._model,
            "messages": messages,
            "max_tokens": max_tokens,
            "temperature": 0,
        }
        if scored:
            body |= {"logprobs": True, "top_logprobs": ALTERNATIVES}
        reply = self._request("POST", "chat/completions", body | self._switches)
        try:
            choice = reply["choices"][0]
            usage = reply.get("usage") or {}
            tokens = (choice.get("logprobs") or {}).get("content") or [{}]
            return Completion(
                text=choice["message"].get("content") or "",
                alternatives=tokens[0].get("top_logprobs") or [],
                prompt_tokens=usage.get("prompt_tokens") or 0,
                reply_tokens=usage.get("completion_tokens") or 0,
            )
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise QuestionError(f"{self._name} sent no chat completion.") from error

    def _request(self, method: str, path: str, body: object = None) -> Any:
        try:
            response = web.retried(
                lambda: self._client.request(method, path, json=body), self._retries
            )
            return response.json()
        except httpx.HTTPStatusError as error:
            raise self._refusal(error.response) from None
        except httpx.TimeoutException:
            raise QuestionError(
                f"{self._name} did not answer in time. See server.timeout."
            ) from None
        except httpx.ConnectError as error:
            raise PotardError(f"{self._name} cannot be reached ({error}). Is it running?") from None
        except (httpx.HTTPError, ValueError) as error:
            raise QuestionError(
                f"{self._name} sent no readable reply ({type(error).__name__})."
            ) from None

    def _refusal(self, response: httpx.Response) -> PotardError:
        # The message is stored with the run, and some servers repeat the key in theirs.
        text = response.text.replace(self._key, "…") if self._key else response.text
        message = f"{self._name} answered {response.status_code}: {' '.join(text.split())[:200]}"
        if response.status_code in {401, 403}:
            return PotardError(f"{message}. Set its key in {API_KEY_VARIABLE}.")
        return PotardError(message) if response.status_code == 404 else QuestionError(message)


def _revision(served: dict[str, Any]) -> str:
    """Ollama dates a model by its last change; other servers stamp each listing anew."""
    fleeting = {"permission"} if served.get("owned_by") == _OLLAMA else {"permission", "created"}
    stable = {name: value for name, value in served.items() if name not in fleeting}
    return fingerprint(json.dumps(stable, sort_keys=True), 12)
