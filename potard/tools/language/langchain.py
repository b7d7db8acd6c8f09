"""Any LangChain chat model, passed in from Python."""

from langchain_core.language_models import BaseChatModel

from potard.config import Settings
from potard.hashing import fingerprint
from potard.tools.language.remote import ALTERNATIVES, Completion, RemoteModel


class LangChainModel(RemoteModel):
    """Temperature and reply length are the chat model's own: providers name them differently."""

    def __init__(self, chat: BaseChatModel, settings: Settings) -> None:
        super().__init__(type(chat).__name__, settings)
        self._chat = chat
        simple = {k: v for k, v in vars(chat).items() if isinstance(v, str | float)}
        self.revision = f"{self._name} {fingerprint(repr(sorted(simple.items())), 12)}"

    def _complete(
        self, messages: list[dict[str, str]], _max_tokens: int, /, *, scored: bool
    ) -> Completion:
        chat = self._chat.bind(logprobs=True, top_logprobs=ALTERNATIVES) if scored else self._chat
        message = chat.invoke(messages)
        logprobs = message.response_metadata.get("logprobs") or []
        tokens = logprobs.get("content") if isinstance(logprobs, dict) else logprobs
        usage = message.usage_metadata
        return Completion(
            text=message.text,
            alternatives=(tokens or [{}])[0].get("top_logprobs") or [],
            prompt_tokens=usage["input_tokens"] if usage else 0,
            reply_tokens=usage["output_tokens"] if usage else 0,
        )
