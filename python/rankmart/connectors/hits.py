"""Finding the results in a reply, by JMESPath expressions."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import jmespath
from jmespath.exceptions import JMESPathError

from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hit_texts import described
from rankmart.connectors.settings import Search
from rankmart.errors import SettingsError
from rankmart.inputs.table import listing

# doc_id, and whichever of engine_score, title, text and doc_fields the hit has.
Hit = dict[str, Any]

# Keys under which engines put the document, apart from what they say about the match.
_WRAPPERS = ("_source", "document", "fields", "metadata", "payload")


class Layout(NamedTuple):
    """Where an engine puts things, unless the user says otherwise."""

    results: str
    id: str
    score: str | None = None
    # The path of the document within a hit. None means the hit itself.
    document: str | None = None


class JsonPath:
    def __init__(self, flag: str, expression: str) -> None:
        self.label = f"{flag} {expression}"
        try:
            self._compiled = jmespath.compile(expression)
        except JMESPathError:
            raise SettingsError(
                f"{self.label} is not a JMESPath expression. Write it as data.items or"
                ' results[0].hits, with "double quotes" around a key that has other characters.'
            ) from None

    def find(self, *places: Any) -> Any:
        """The value in the first place that has one."""
        try:
            return next((v for v in map(self._compiled.search, places) if v is not None), None)
        except JMESPathError as error:
            raise SearchError(Cause.REJECTED, f"{self.label} does not fit: {error}") from None


def optional_path(flag: str, expression: str | None) -> JsonPath | None:
    return JsonPath(flag, expression) if expression else None


class HitReader:
    def __init__(self, search: Search, layout: Layout) -> None:
        self._results = JsonPath("--results-path", search.results_path or layout.results)
        self._id = JsonPath("--id-path", search.id_path or layout.id)
        self._score = optional_path("--score-path", search.score_path or layout.score)
        self._document = optional_path("the document", layout.document)
        paths = {"title": search.title_path, "text": search.text_path}
        self._texts = {role: JsonPath(f"--{role}-path", p) for role, p in paths.items() if p}
        self._fields = search.fields

    def read(self, body: Any) -> list[Hit]:
        found = self._results.find(body)
        if not isinstance(found, list):
            problem = f"the reply has no list at {self._results.label}{_keys(body)}"
            raise SearchError(Cause.REJECTED, problem)
        return [self._hit(item) for item in found]

    def _hit(self, item: Any) -> Hit:
        if not isinstance(item, dict | list):
            return {"doc_id": self._checked_id(item, item)}
        document = self._document_of(item)
        hit: Hit = {"doc_id": self._checked_id(self._id.find(item, document), item)}
        if self._score:
            with suppress(TypeError, ValueError, OverflowError):
                if math.isfinite(score := float(self._score.find(item))):
                    hit["engine_score"] = score
        given = {role: path.find(item, document) for role, path in self._texts.items()}
        return hit | described(hit["doc_id"], document, given, self._fields)

    def _document_of(self, item: Any) -> Mapping[str, Any]:
        document = self._document.find(item) if self._document else item
        if not isinstance(document, dict):
            return {}
        wrappers = [key for key in _WRAPPERS if isinstance(document.get(key), dict)]
        inner = {name: value for key in wrappers for name, value in document[key].items()}
        return inner | {key: value for key, value in document.items() if key not in wrappers}

    def _checked_id(self, value: Any, item: Any) -> str:
        # Solr and Elasticsearch's `fields` put single values in lists.
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
        if not is_scalar or not str(value).strip():
            raise SearchError(Cause.REJECTED, f"a hit has no id at {self._id.label}{_keys(item)}")
        return str(value)


def _keys(value: Any) -> str:
    return f" (its keys are {listing(value)})" if isinstance(value, dict) else ""
