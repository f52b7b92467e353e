"""A model behind an OpenAI-compatible endpoint, which learns what its server rejects."""

import json
import re
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rankmart.errors import SettingsError
from rankmart.judges.caller import Reply, Respondent, Usage
from rankmart.judges.endpoint import Endpoint
from rankmart.judges.prompt import Messages
from rankmart.judges.tokens import most_tokens, was_cut

_OPTIONAL_NUMBERS = ("max_tokens", "max_completion_tokens", "temperature", "seed")
# A call in the flex tier may wait this long for its turn.
_FLEX_SECONDS = 900.0

Options = TypeVar("Options", bound=BaseModel)


class ChatOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    base_url: str | None = None
    api_key_env: str | None = None
    headers_env: str | None = None
    service_tier: str | None = None
    temperature: float | None = Field(None, ge=0)
    seed: int | None = None
    reasoning_effort: str | None = None
    max_tokens: int | None = Field(None, ge=1)


def checked_options(kind: type[Options], given: Mapping[str, str], owner: str) -> Options:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise SettingsError(
            f"{owner} has a bad option {fault['loc'][0]}: {fault['msg']}."
            f" The options are name, {', '.join(kind.model_fields)}."
        ) from error


class ChatModel(Respondent):
    # Whether an answer is still of use when the server was not told of its format.
    can_drop_format = False

    def __init__(self, model: str, options: ChatOptions) -> None:
        self._server = Endpoint(options.base_url, options.api_key_env, options.headers_env)
        self._tier = options.service_tier
        self.has_list_price = self._tier in (None, "auto", "default")
        self._adapting = threading.Lock()
        self.model = model
        self.endpoint = self._server.url

    def prepare(self, timeout: float) -> None:
        self._server.open(max(timeout, _FLEX_SECONDS) if self._tier == "flex" else timeout)

    def close(self) -> None:
        self._server.close()

    def accepted(self, wanted: Mapping[str, Any], limit_with_reasoning: int) -> dict[str, Any]:
        """The request without the numbers that the server has rejected."""
        rejected = self.adaptations
        body = dict(wanted)
        if "max_tokens" in body and _setting(body, "max_tokens") in rejected:
            body["max_completion_tokens"] = limit_with_reasoning
        dropped = [n for n in _OPTIONAL_NUMBERS if n in body and _setting(body, n) in rejected]
        return {name: value for name, value in body.items() if name not in dropped}

    def complete(self, body: Mapping[str, Any]) -> Reply:
        tier = {"service_tier": self._tier} if self._tier else {}
        reply, complaint = self._server.complete({**tier, **body})
        if reply.usage and was_cut(body["messages"], reply.usage.input_tokens):
            error = (
                f"The server read only {reply.usage.input_tokens} tokens of a longer prompt. Raise"
                " its context length (OLLAMA_CONTEXT_LENGTH in Ollama), or shorten the prompt."
            )
            return replace(reply, error=error, is_cut_off=False)
        if complaint and reply.remedy != "stop" and (rejected := self._rejected(body, complaint)):
            with self._adapting:
                if rejected not in self.adaptations:
                    note = (
                        f"Note: {self.name} rejects {rejected}, so it is asked without that"
                        " parameter."
                    )
                    print(note, file=sys.stderr)
                self.adaptations |= {rejected}
            return replace(reply, remedy="adapt")
        return reply

    def _rejected(self, body: Mapping[str, Any], complaint: str) -> str | None:
        """The parameter that a complaint is about, if it is one that we can do without."""
        # These name max_tokens too, but the fault is one prompt's length.
        if re.search(r"context[ _](length|size|window)|too (long|large)|exceed", complaint):
            return None
        sent = [name for name in _OPTIONAL_NUMBERS if name in body]
        if self.can_drop_format and "response_format" in body:
            has_schema = body["response_format"]["type"] == "json_schema"
            sent += ["json_schema"] * has_schema + ["response_format"]
        return next(
            (_setting(body, name) for name in sent if re.search(rf"\b{name}\b", complaint)), None
        )


def most_usage(body: Mapping[str, Any], image_tokens: int | None = None) -> Usage | None:
    """What a request cannot exceed. It needs a limit on the reply, and the tokens of any image."""
    limit = body.get("max_tokens") or body.get("max_completion_tokens")
    n_for_images = tokens_of_images(body["messages"], image_tokens)
    if not limit or n_for_images is None:
        return None
    n_for_text = most_tokens(body["messages"], json.dumps(body.get("response_format", "")))
    return Usage(n_for_text + n_for_images, limit)


def tokens_of_images(messages: Messages, image_tokens: int | None) -> int | None:
    """Returns the most tokens that the images take, or None if that is unknown."""
    return 0 if all(isinstance(m.get("content"), str) for m in messages) else image_tokens


def _setting(body: Mapping[str, Any], name: str) -> str:
    """A number is remembered with its value: a server that rejects one may take another."""
    return f"{name}={body[name]}" if name in _OPTIONAL_NUMBERS else name
