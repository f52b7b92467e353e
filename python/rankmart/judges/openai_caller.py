"""A judge that is a model behind an OpenAI-compatible endpoint."""

import json
import re
import sys
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from rankmart.errors import SettingsError
from rankmart.judges.caller import Caller, Purpose, Reply, Subject, Usage
from rankmart.judges.endpoint import Endpoint
from rankmart.judges.prompt import Prompt
from rankmart.judges.tokens import likely_tokens, most_tokens

_MAX_TOKENS = 400
# A server that insists on max_completion_tokens has models whose thinking counts against it.
_MAX_TOKENS_WITH_REASONING = 4000
_LIKELY_OUTPUT_TOKENS = 45
_OPTIONAL_NUMBERS = ("max_tokens", "max_completion_tokens", "temperature", "seed")
_MAX_CHARS = {"pointwise": 4000, "pairwise": 600}
_ANSWER_SCHEMAS: dict[Purpose, dict[str, Any]] = {
    "pointwise": {"grade": {"type": "integer", "enum": [0, 1, 2, 3]}},
    "pairwise": {"winner": {"type": "string", "enum": ["first", "second", "tie"]}},
}


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    base_url: str | None = None
    api_key_env: str | None = None
    prompt: str | None = None
    temperature: float = Field(0.0, ge=0)
    seed: int | None = None
    reasoning_effort: str | None = None
    max_tokens: int | None = Field(None, ge=1)
    max_chars: int | None = Field(None, ge=1)


class OpenAICaller(Caller):
    def __init__(self, model: str, options: Mapping[str, str], purpose: Purpose) -> None:
        try:
            self._options = chosen = _Options.model_validate(options)
        except ValidationError as error:
            fault = error.errors()[0]
            raise SettingsError(
                f"The judge {model} has a bad option {fault['loc'][0]}: {fault['msg']}."
                f" The options are name, {', '.join(_Options.model_fields)}."
            ) from error
        self._server = Endpoint(chosen.base_url, chosen.api_key_env)
        self._prompt = Prompt(chosen.prompt, purpose, chosen.max_chars or _MAX_CHARS[purpose])
        self._parameters = chosen.model_dump(
            include={"temperature", "seed", "reasoning_effort"}, exclude_none=True
        )
        self._adapting = threading.Lock()
        self.model = model
        self.endpoint = self._server.url
        self.prompt_version = self._prompt.version

    def identity(self) -> Any:
        # Not max_tokens: a reply that was finished is the same under any limit.
        return {
            "endpoint": self.endpoint,
            "model": self.model,
            "parameters": self._parameters,
            "prompt": self.prompt_version,
        }

    def payload(self, subject: Subject) -> Any:
        return self._prompt.messages(subject)

    def prepare(self, timeout: float) -> None:
        self._server.open(timeout)

    def close(self) -> None:
        self._server.close()

    def worst_usage(self, subject: Subject) -> Usage | None:
        body = self._body(subject)
        limit = body.get("max_tokens") or body.get("max_completion_tokens")
        schema = json.dumps(body.get("response_format", ""))
        return Usage(most_tokens(body["messages"], schema), limit) if limit else None

    def likely_usage(self, subject: Subject, usual_output: int | None) -> Usage:
        output = usual_output or _LIKELY_OUTPUT_TOKENS
        return Usage(
            likely_tokens(self.payload(subject)), min(output, self._options.max_tokens or output)
        )

    def send(self, subject: Subject) -> Reply:
        body = self._body(subject)
        reply, complaint = self._server.complete(body)
        if complaint and reply.remedy != "stop" and (rejected := _rejected(body, complaint)):
            with self._adapting:
                if rejected not in self.adaptations:
                    note = f"Note: {self.name} rejects {rejected}, and is asked without it."
                    print(note, file=sys.stderr)
                self.adaptations |= {rejected}
            return replace(reply, remedy="adapt")
        return reply

    def _body(self, subject: Subject) -> dict[str, Any]:
        rejected = self.adaptations
        body = {"model": self.model, "messages": self.payload(subject), **self._parameters}
        body["max_tokens"] = self._options.max_tokens or _MAX_TOKENS
        if _setting(body, "max_tokens") in rejected:
            body["max_completion_tokens"] = self._options.max_tokens or _MAX_TOKENS_WITH_REASONING
        is_plain = "json_schema" in rejected
        body["response_format"] = {"type": "json_object"} if is_plain else _format(self.purpose)
        return {name: value for name, value in body.items() if _setting(body, name) not in rejected}


def _setting(body: Mapping[str, Any], name: str) -> str:
    """A number is remembered with its value: a server that rejects one may take another."""
    return f"{name}={body[name]}" if name in _OPTIONAL_NUMBERS else name


def _format(purpose: Purpose) -> dict[str, Any]:
    # The reason comes first, so that the model has given it before it commits to an answer.
    properties = {"reason": {"type": "string"}, **_ANSWER_SCHEMAS[purpose]}
    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": True, "schema": schema},
    }


def _rejected(body: Mapping[str, Any], complaint: str) -> str | None:
    """The parameter that a complaint is about, if it is one that we can do without."""
    # These name max_tokens too, but the fault is one prompt's length.
    if re.search(r"context[ _](length|size|window)|too (long|large)|exceed", complaint):
        return None
    sent = [name for name in _OPTIONAL_NUMBERS if name in body]
    if "response_format" in body:
        has_schema = body["response_format"]["type"] == "json_schema"
        sent += ["json_schema"] * has_schema + ["response_format"]
    return next(
        (_setting(body, name) for name in sent if re.search(rf"\b{name}\b", complaint)), None
    )
