"""A judge that is a model behind an OpenAI-compatible endpoint."""

from collections.abc import Mapping, Sequence, Set
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field

from rankmart.judges.answers import Answer, Purpose, read_answer, read_formed_answer
from rankmart.judges.caller import Caller, Example, Reply, Subject, Usage
from rankmart.judges.chat_model import (
    ChatModel,
    ChatOptions,
    checked_options,
    most_usage,
    tokens_of_images,
)
from rankmart.judges.prompt import Prompt, field_key
from rankmart.judges.shape import Shape
from rankmart.judges.tokens import LIKELY_OUTPUT_TOKENS, likely_tokens

_MAX_TOKENS = 400
# A server that insists on max_completion_tokens has models whose thinking counts against it.
_MAX_TOKENS_WITH_REASONING = 4000
_MAX_CHARS = {"pointwise": 4000, "pairwise": 600}
_ANSWER_SCHEMAS: dict[Purpose, dict[str, Any]] = {
    "pointwise": {"grade": {"type": "integer", "enum": [0, 1, 2, 3]}},
    "pairwise": {"winner": {"type": "string", "enum": ["first", "second", "tie"]}},
}


class _Options(Shape, ChatOptions):
    prompt: str | None = None
    temperature: float = Field(0.0, ge=0)
    max_chars: int | None = Field(None, ge=1)
    image_tokens: int | None = Field(None, ge=1)


class OpenAICaller(ChatModel, Caller):
    can_drop_format = True

    def __init__(
        self, model: str, options: Mapping[str, str], purpose: Purpose, guidelines: str | None
    ) -> None:
        chosen = checked_options(_Options, options, f"The judge {model}")
        chosen.guidelines = chosen.guidelines or guidelines
        self._options = chosen
        super().__init__(model, chosen)
        self._prompt = Prompt(
            chosen.prompt, purpose, chosen.max_chars or _MAX_CHARS[purpose], chosen
        )
        self._parameters = chosen.model_dump(
            include={"temperature", "seed", "reasoning_effort"}, exclude_none=True
        )
        self._ignored: set[str] = set()
        if urlsplit(self.endpoint or "").hostname == "api.anthropic.com":
            # Above a temperature of 0, another seed still stands for another sample.
            ignored = {"reasoning_effort"} if chosen.temperature else {"reasoning_effort", "seed"}
            self._ignored = ignored & self._parameters.keys()
        self.prompt_version = self._prompt.version
        self.named_fields = set(map(field_key, self._prompt.named_fields()))

    def identity(self) -> Any:
        # max_tokens is left out, since a finished reply is the same under any limit.
        return {
            "endpoint": self.endpoint,
            "model": self.model,
            "parameters": {k: v for k, v in self._parameters.items() if k not in self._ignored},
            "prompt": self.prompt_version,
        }

    def full_key(self, subject: Subject) -> str | None:
        identity = self.identity() | {"parameters": self._parameters}
        return self._key_of(identity, subject) if self._ignored else None

    def meet(self, field_names: Set[str], examples: Sequence[Example]) -> None:
        self._prompt.meet(field_names, examples)

    def read(self, text: str) -> Answer:
        if form := self._options.answer:
            return read_formed_answer(text, form, self._options.scale)
        return read_answer(text, self.purpose, self._options.scale)

    def payload(self, subject: Subject) -> Any:
        return self._prompt.messages(subject)

    def worst_usage(self, subject: Subject) -> Usage | None:
        return most_usage(self._body(subject), self._options.image_tokens)

    def likely_usage(self, subject: Subject, usual_output: int | None) -> Usage | None:
        messages, output = self.payload(subject), usual_output or LIKELY_OUTPUT_TOKENS
        n_for_images = tokens_of_images(messages, self._options.image_tokens)
        if n_for_images is None:
            return None
        n_input = likely_tokens(messages) + n_for_images
        return Usage(n_input, min(output, self._options.max_tokens or output))

    def send(self, subject: Subject) -> Reply:
        return self.complete(self._body(subject))

    def _body(self, subject: Subject) -> dict[str, Any]:
        limit = self._options.max_tokens
        wanted = {"model": self.model, "messages": self.payload(subject), **self._parameters}
        wanted["max_tokens"] = limit or _MAX_TOKENS
        body = self.accepted(wanted, limit or _MAX_TOKENS_WITH_REASONING)
        if "response_format" not in self.adaptations and not self._options.answer:
            is_plain = "json_schema" in self.adaptations
            body["response_format"] = (
                {"type": "json_object"}
                if is_plain
                else _format(self.purpose, list(self._options.scale))
            )
        return body


def _format(purpose: Purpose, labels: list[str]) -> dict[str, Any]:
    # The reason comes first, so that the model has given it before it commits to an answer.
    properties = {"reason": {"type": "string"}, **_ANSWER_SCHEMAS[purpose]}
    if labels:
        properties["grade"] = {"type": "string", "enum": labels}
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
