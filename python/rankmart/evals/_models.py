"""The models that an eval can call, from a name or a judge-style spec."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from rankmart.common.text import words
from rankmart.errors import SettingsError
from rankmart.evals._values import as_text, digest
from rankmart.judges.caller import Reply, Respondent, Usage
from rankmart.judges.chat_model import ChatModel, ChatOptions, checked_options, most_usage
from rankmart.judges.specs import spec_options, split_spec
from rankmart.judges.tokens import likely_tokens

# A limit on cost or tokens needs a bound on each reply. Without either, none is sent.
_MAX_TOKENS_UNDER_A_BUDGET = 4000


@dataclass(frozen=True, kw_only=True)
class Prompt:
    messages: list[dict[str, Any]]
    parameters: Mapping[str, Any]
    repeat_number: int
    sample: int
    mock_reply: str | None


class Model(Respondent, ABC):
    @abstractmethod
    def identity(self, request: Prompt) -> Any:
        """Returns everything but the messages that could change a reply, as plain data."""

    @abstractmethod
    def send(self, request: Prompt, is_bounded: bool) -> Reply: ...

    @abstractmethod
    def worst_usage(self, request: Prompt) -> Usage | None: ...

    def has_own_limit(self, request: Prompt) -> bool:
        return False

    def cache_key(self, request: Prompt) -> str:
        """Paid replies are stored under this key, so its recipe must never change."""
        draw = [request.repeat_number, request.sample]
        return digest(["eval", self.identity(request), request.messages, draw])


def make_model(spec: str) -> Model:
    provider, entries = split_spec(spec.strip())
    if provider == "openai":
        provider = entries.pop(0) if entries else ""
    elif provider == "mock":
        return _Mock(spec_options(spec, entries))
    if not provider or "=" in provider:
        raise SettingsError(f"{spec!r} names no model. Write MODEL, openai=MODEL or mock.")
    return _Served(provider, spec_options(spec, entries))


class _Served(ChatModel, Model):
    def __init__(self, model: str, options: dict[str, str]) -> None:
        self.name = options.pop("name", model)
        chosen = checked_options(ChatOptions, options, f"The model {model}")
        super().__init__(model, chosen)
        of_connection = {"base_url", "api_key_env", "headers_env", "service_tier"}
        self._defaults = chosen.model_dump(exclude=of_connection, exclude_none=True)

    def identity(self, request: Prompt) -> Any:
        # Unlike a judge's key, this includes max_tokens, since a reply that was cut short still
        # counts.
        parameters = self._parameters(request)
        if isinstance(parameters.get("temperature"), int):
            parameters["temperature"] = float(parameters["temperature"])
        return {"endpoint": self.endpoint, "model": self.model, "parameters": parameters}

    def has_own_limit(self, request: Prompt) -> bool:
        return bool(self._parameters(request).keys() & {"max_tokens", "max_completion_tokens"})

    def send(self, request: Prompt, is_bounded: bool) -> Reply:
        return self.complete(self._body(request, is_bounded))

    def worst_usage(self, request: Prompt) -> Usage | None:
        return most_usage(self._body(request, is_bounded=True))

    def _parameters(self, request: Prompt) -> dict[str, Any]:
        merged = {**self._defaults, **request.parameters}
        return {name: value for name, value in merged.items() if value is not None}

    def _body(self, request: Prompt, is_bounded: bool) -> dict[str, Any]:
        wanted = {"model": self.model, "messages": request.messages, **self._parameters(request)}
        if is_bounded and not self.has_own_limit(request):
            wanted["max_tokens"] = _MAX_TOKENS_UNDER_A_BUDGET
        return self.accepted(wanted, wanted.get("max_tokens", _MAX_TOKENS_UNDER_A_BUDGET))


class _MockOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    noise: float = Field(0.0, ge=0, le=1)
    seed: int = 0


class _Mock(Model):
    """Answers with the line of the prompt that shares most words with its last line."""

    is_free = True
    model = "mock"

    def __init__(self, options: dict[str, str]) -> None:
        self.name = options.pop("name", "mock")
        self._options = checked_options(_MockOptions, options, "The model mock")

    def identity(self, request: Prompt) -> Any:
        return [self.model, self._options.model_dump(), request.parameters, request.mock_reply]

    def send(self, request: Prompt, is_bounded: bool) -> Reply:
        contents = [as_text(message.get("content") or "") for message in request.messages]
        text = request.mock_reply
        if text is None:
            *others, last = [s.strip() for s in contents[-1].splitlines() if s.strip()] or [""]
            asked = set(words(last))
            text = max(others, key=lambda line: len(asked & set(words(line))), default=last)
            draws = random.Random(self.cache_key(request))
            if others and draws.random() < self._options.noise:
                text = others[int(draws.random() * len(others))]
        sent, received = ([{"content": content} for content in side] for side in (contents, [text]))
        return Reply(text, usage=Usage(likely_tokens(sent), likely_tokens(received)))

    def worst_usage(self, request: Prompt) -> Usage | None:
        return self.send(request, is_bounded=True).usage
