"""What all engines share, and what each must say for itself."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

import httpx2

from rankmart.connectors.client import Client, Reply, Request
from rankmart.connectors.credentials import Credentials
from rankmart.connectors.failures import Cause, SearchError
from rankmart.connectors.hits import Hit, HitReader, Layout, optional_path
from rankmart.connectors.queries import Query
from rankmart.connectors.settings import Search
from rankmart.connectors.templates import BodyTemplate, UrlTemplate, Values, placeholders_in
from rankmart.errors import SettingsError

_LONGEST_PROBLEM = 300
_OF_THE_QUERY = ("query", "raw_query", "query_id")


class Window(NamedTuple):
    """The page to ask for."""

    # This counts from 0.
    number: int
    offset: int
    size: int
    cursor: str | int | None = None


class Page(NamedTuple):
    hits: list[Hit]
    is_last: bool
    latency_ms: float
    cursor: str | int | None = None
    # What the user should know of this list, worded to follow "3 queries".
    remarks: tuple[str, ...] = ()


class Engine(ABC):
    layout: ClassVar[Layout]
    # The search endpoint's path is a base, a prefix, the index and a suffix.
    index_prefix: ClassVar[str] = ""
    index_suffix: ClassVar[str] = ""
    largest_page: ClassVar[int | None] = None
    # Pages are asked for by number, so all must have one size.
    has_numbered_pages: ClassVar[bool] = False
    # The setting that bounds a list, and the error that gives its value.
    limit_name: ClassVar[str] = "the engine's limit"
    limit_error: ClassVar[str | None] = None
    setup_statuses: ClassVar[tuple[int, ...]] = (401, 403, 404)
    known_placeholders: ClassVar[tuple[str, ...]] = (*_OF_THE_QUERY, "k", "lang")
    credentials_advice = "Check the credentials."

    def __init__(self, search: Search) -> None:
        self.search = search
        self.credentials = Credentials()
        self.url = UrlTemplate(search.url, self.credentials)
        self.path = self.search_path()
        self.headers = self.own_headers() | self.credentials.headers(search.headers)
        self.reader = HitReader(search, self.layout)
        self._error_path = optional_path("--error-path", search.error_path)
        self.template = BodyTemplate(
            json.dumps(self.default_template()) if search.template is None else search.template
        )
        self.placeholders = self.template.placeholders | placeholders_in(search.url + self.path)
        self._check_placeholders()
        # The most results that the engine gives for a query, once that is known.
        self.limit: int | None = None
        self.notes: list[str] = []

    @property
    def address(self) -> str:
        """Returns the URL without its query string, so that it is safe to show and to store."""
        return self.url.origin + self.path

    @abstractmethod
    def default_template(self) -> dict[str, Any]: ...

    @abstractmethod
    def own_headers(self) -> dict[str, str]: ...

    @abstractmethod
    def request(self, url: httpx2.URL, template: dict[str, Any], window: Window) -> Request:
        """Adds the paging to the filled URL and template."""

    def prepare(self, client: Client) -> None:  # noqa: B027
        """Looks up what the searches need to know of the index."""

    def escape(self, keys: tuple[str, ...], text: str) -> str:
        """Escapes text for the engine's own query syntax. JSON and URLs are escaped elsewhere."""
        return text

    def check_whole(self, body: Any) -> None:  # noqa: B027
        """Raises if the reply admits to being partial."""

    def page(self, body: Any, page: Page, window: Window) -> Page:
        """Returns the page, with anything else that the reply says about it."""
        return page

    def search_path(self) -> str:
        path = self.url.path.rstrip("/")
        if self.search.index:
            index = quote(self.search.index, safe=",*:{}")
            path = f"{path.removesuffix(self.index_prefix)}{self.index_prefix}/{index}"
        path = path.removesuffix(self.index_suffix)
        if not re.search(f"{self.index_prefix}/[^/]+$", path):
            raise SettingsError(
                f"--url names no index. Add --index NAME, or write {self.index_prefix}/NAME after"
                " the host."
            )
        return path + self.index_suffix

    def fetch_page(self, client: Client, query: Query, window: Window) -> Page:
        def read(reply: Reply) -> Page:
            if self._error_path and (sign := self._error_path.find(reply.body)):
                raise SearchError(Cause.PARTIAL, f"{self._error_path.label} is {json.dumps(sign)}")
            self.check_whole(reply.body)
            hits = self.reader.read(reply.body)
            page = Page(hits, len(hits) < window.size, reply.latency_ms)
            return self.page(reply.body, page, window)

        values = self._values(query, window)
        try:
            url = self.url.filled(self.path, values, self.escape)
            request = self.request(url, self.template.filled(values, self.escape), window)
        except httpx2.InvalidURL as error:
            raise SearchError(Cause.REJECTED, f"the query does not fit a URL ({error})") from None
        return client.ask(request, read)

    def look_up(self, client: Client, path: str, body: Mapping[str, Any] | None = None) -> Any:
        """Fetches a path under the index. Returns None if the key is only allowed to search."""
        index = self.address.removesuffix(self.index_suffix)
        if "{" in index:
            return None
        try:
            return client.ask(Request(httpx2.URL(index + path), body), lambda reply: reply.body)
        except SearchError as error:
            if error.cause is Cause.REJECTED and error.status != 404:
                return None
            raise

    def limit_in(self, error: SearchError) -> int | None:
        found = re.search(self.limit_error, str(error)) if self.limit_error else None
        return int(found[1]) if found else None

    def problem(self, error: SearchError) -> str:
        """Describes a failure.

        Secrets are removed first, since shortening could leave half of one.
        """
        text = " ".join(self.credentials.redacted(str(error)).split())
        text = "".join(filter(str.isprintable, text))
        return text if len(text) <= _LONGEST_PROBLEM else f"{text[:_LONGEST_PROBLEM]}..."

    def setup_error(self, error: SearchError) -> SettingsError:
        if error.status in (401, 403):
            advice = self.credentials_advice
        elif error.cause is Cause.UNREACHABLE and "certificate" in str(error).lower():
            advice = "To trust a private authority, name its certificate in SSL_CERT_FILE."
        elif error.cause in (Cause.UNREACHABLE, Cause.DROPPED):
            advice = "Check the scheme, host and port in --url, and that the server is running."
        elif error.cause is Cause.SETUP or error.status not in (None, 400, 422):
            advice = "Check --url and the name of the index."
        else:
            advice = "Check --url, the template and the paths."
        problem = self.problem(error).rstrip(".")
        return SettingsError(f"{self.address}: {problem}. {advice} Nothing was stored.")

    def _values(self, query: Query, window: Window) -> Values:
        return {
            "query": query.text,
            "raw_query": query.text,
            "query_id": query.id,
            "lang": query.language,
            "k": self.search.k,
            "size": window.size,
            "offset": window.offset,
            "page": window.number + 1,
            "page0": window.number,
            "cursor": window.cursor,
        }

    def _check_placeholders(self) -> None:
        if unknown := sorted(self.placeholders.difference(self.known_placeholders)):
            known = ", ".join(f"{{{name}}}" for name in self.known_placeholders)
            raise SettingsError(
                f"{{{unknown[0]}}} is not a placeholder of {self.search.engine}, which has"
                f" {known}. If you mean literal braces, put a space after the opening one."
            )
        if self.placeholders.isdisjoint(_OF_THE_QUERY):
            raise SettingsError(
                "Neither --url nor --template holds {query}, so every query would get the same"
                " results. Put {query} where its text belongs."
            )


def with_parameters(
    url: httpx2.URL, template: Mapping[str, Any], paging: Mapping[str, Any]
) -> httpx2.URL:
    """Merges parameters. The URL's override the template's, and the paging overrides both."""
    added = {name: value for name, value in template.items() if name not in url.params}
    return url.copy_merge_params({**added, **paging})


def without(template: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in template.items() if key not in keys}


def noting_shortfall(page: Page, window: Window, total: Any, limit_name: str) -> Page:
    """Adds a note if the engine counts more matches than it returned without an error."""
    n_given = window.offset + len(page.hits)
    if page.is_last and isinstance(total, int) and total > n_given:
        remark = (
            f"ended at {n_given:,} results although more documents match. {limit_name} may have"
            " cut the list"
        )
        return page._replace(remarks=(*page.remarks, remark))
    return page
