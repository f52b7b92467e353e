"""Makes a judge's messages from a template. The bundled ones are in macros/judges/prompts.sql."""

import hashlib
import json
import re
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any

from rankmart.common.macros import macro_constant
from rankmart.errors import SettingsError
from rankmart.judges.answers import Purpose
from rankmart.judges.caller import Example, Subject
from rankmart.judges.interface import Document, Pair
from rankmart.judges.shape import GRADE, Shape

Messages = list[dict[str, Any]]

_WORDS = macro_constant("judge_prompts")
_DEFAULTS = {"pointwise": "product", "pairwise": "pairwise"}
_REQUIRED = {"pointwise": ("query", "document"), "pairwise": ("query", "first", "second")}
_PLACEHOLDER = re.compile(r"\{\{ *([a-z_]+) *\}\}|\{([a-z_]+)\}")
_FENCE = re.compile(r"<(?=\s*/?\s*(?:query|document|first|second)\b)", re.IGNORECASE)


class Prompt:
    def __init__(self, name: str | None, purpose: Purpose, max_chars: int, shape: Shape) -> None:
        """`name` is a bundled prompt's, or the path of a template."""
        name = name or _DEFAULTS[purpose]
        versions = _WORDS["templates"]
        bundled = next((known for known in (name, f"{name}-1") if known in versions), None)
        try:
            # Text mode reads CRLF as LF, so a checkout on Windows shares the cache.
            self._template = (
                "\n".join(versions[bundled])
                if bundled
                else Path(name).expanduser().read_text(encoding="utf-8-sig").strip()
            )
        except (OSError, UnicodeError) as error:
            raise SettingsError(
                f"prompt={name} is neither one of {', '.join(versions)}, nor a UTF-8 file: {error}"
            ) from error
        self._purpose = purpose
        self._max_chars = max_chars
        self._name, self._shape, self._is_bundled = name, shape, bundled is not None
        self._check_placeholders()
        self._system = self._instructions([])
        digest = hashlib.sha256(self._template.encode()).hexdigest()[:12]
        self.version = f"{bundled or 'custom'}@{digest}"
        if chosen := shape.chosen():
            self.version += "+" + hashlib.sha256(json.dumps(chosen).encode()).hexdigest()[:8]

    def named_fields(self) -> list[str]:
        shape = self._shape
        return [*shape.fields, *filter(None, [shape.image]), *sorted(self._field_placeholders())]

    def meet(self, field_names: Set[str], examples: Sequence[Example]) -> None:
        shape, named = self._shape, self.named_fields()
        known = set(map(field_key, field_names))
        if known and (unknown := [name for name in named if field_key(name) not in known]):
            raise SettingsError(
                f"No document has the field {unknown[0]}, which a judge's options or"
                f" its prompt {self._name} ask for. They have: {', '.join(sorted(known))}."
            )
        if known and len(examples) < shape.examples:
            raise SettingsError(
                f"A judge asks for {shape.examples} examples, but only {len(examples)} gold pairs"
                " have texts. Give more with --qrels, --queries and --docs, or ask for fewer"
                " examples."
            )
        self._system = self._instructions(examples[: shape.examples])

    def messages(self, subject: Subject) -> Messages:
        values = {
            "query": self._query(subject.query),
            "language": _WORDS["languages"].get(re.split("[-_]", subject.language)[0])
            or _as_data(subject.language, 40),
        }
        if isinstance(subject, Pair):
            fields = _all_fields(subject.document)
            values["document"] = self._document(subject.document)
            values |= {n: self._fenced(fields.get(n, "")) for n in self._field_placeholders()}
        else:
            for side, documents in (("first", subject.first), ("second", subject.second)):
                listed = [f"{n}. {self._document(d)}" for n, d in enumerate(documents, start=1)]
                values[side] = "\n".join([f"<{side}>", *(listed or ["No results."]), f"</{side}>"])
        # One pass, so that a placeholder inside a document stays text.
        content: Any = _PLACEHOLDER.sub(lambda found: values[found[1] or found[2]], self._template)
        if self._shape.image and isinstance(subject, Pair):
            address = _all_fields(subject.document).get(field_key(self._shape.image), "")
            if re.match("(?i)https?://|data:image/", address):
                detail = {"detail": self._shape.detail} if self._shape.detail else {}
                picture = {"type": "image_url", "image_url": {"url": address, **detail}}
                content = [{"type": "text", "text": content}, picture]
        system = [{"role": "system", "content": self._system}] if self._system else []
        return [*system, {"role": "user", "content": content}]

    def _instructions(self, examples: Sequence[Example]) -> str:
        shape, parts = self._shape, []
        if not shape.answer:
            labels = " or ".join(json.dumps(label, ensure_ascii=False) for label in shape.scale)
            form = _WORDS["answers"][self._purpose]
            form = form.replace("0, 1, 2 or 3", labels) if labels else form
            parts.append(_WORDS["instructions"] + form)
        elif self._is_bundled:
            parts.append(f"Reply in this form, with your grade for {GRADE}: {shape.answer}")
        if shape.scale and self._is_bundled:
            written = (f"{shape.label_of(grade)} for {grade}" for grade in (3, 2, 1, 0))
            parts.append(f"As the grade, write {', '.join(written)}.")
        if shape.guidelines:
            parts.append(_WORDS["guidelines"] + shape.guidelines)
        parts += ["People graded these examples:"] * bool(examples)
        for pair, grade in examples:
            shown = [self._query(pair.query), self._document(pair.document, is_example=True)]
            parts.append("\n".join([*shown, f"Grade: {shape.label_of(grade)}"]))
        return "\n\n".join(parts)

    def _query(self, query: str) -> str:
        text = _as_data(query, _WORDS["max_query_chars"])
        return text if self._shape.answer else f"<query>{text}</query>"

    def _document(self, document: Document, is_example: bool = False) -> str:
        shape = self._shape
        chosen = set(map(field_key, shape.fields))
        # An example shows what the judge would be shown.
        if is_example and "document" not in self._placeholders():
            chosen = self._field_placeholders()

        def is_shown(name: str) -> bool:
            return (
                field_key(name) in chosen
                if chosen
                else field_key(name) != field_key(shape.image or "")
            )

        fields = [f"{k}: {value}" for k, value in sorted(document.fields.items()) if is_shown(k)]
        title, text = document.title * is_shown("title"), document.text * is_shown("text")
        # Short parts first, so that the cap falls on the long one.
        parts = [title, *sorted(filter(None, [*fields, text]), key=len)]
        return self._fenced("\n".join(filter(None, parts)), "\n")

    def _fenced(self, text: str, gap: str = "") -> str:
        body = _as_data(text, self._max_chars)
        return body if self._shape.answer else f"<document>{gap}{body}{gap}</document>"

    def _placeholders(self) -> set[str]:
        return {a or b for a, b in _PLACEHOLDER.findall(self._template)}

    def _field_placeholders(self) -> set[str]:
        return self._placeholders() - {"language", *_REQUIRED[self._purpose]}

    def _check_placeholders(self) -> None:
        used, required = self._placeholders(), _REQUIRED[self._purpose]
        is_fit = used - {"language"} == set(required)
        others = ""
        if self._purpose == "pointwise":
            shown = used - {"query", "language"}
            is_fit = "query" in used and bool(shown) and used.isdisjoint({"first", "second"})
            others = " Fields such as {title} can stand for {document}."
        elif self._shape.chosen().keys() - {"fields", "guidelines"}:
            raise SettingsError(
                "A pairwise judge takes no image, examples, scale or answer. Remove that option."
            )
        if not is_fit:
            raise SettingsError(
                f"The prompt {self._name} must hold {', '.join(f'{{{p}}}' for p in required)}, and"
                f" may hold {{language}}.{others} It holds: {', '.join(sorted(used)) or 'none'}."
            )


def field_key(name: str) -> str:
    """A field's name as a placeholder has it."""
    return re.sub(r"\W+", "_", name.strip().lower())


def _all_fields(document: Document) -> dict[str, str]:
    others = {field_key(name): value for name, value in document.fields.items()}
    return others | {"title": document.title, "text": document.text}


def _as_data(text: str, max_chars: int) -> str:
    """Shortens a text, and keeps it from closing the tags around it."""
    return _FENCE.sub("&lt;", text if len(text) <= max_chars else text[:max_chars] + " [cut]")
