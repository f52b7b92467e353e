"""What the user asks of one fetch. The command's help reads the defaults, so this stays light."""

from collections.abc import Sequence
from dataclasses import dataclass

from rankmart.errors import SettingsError

ENGINES = ("elasticsearch", "opensearch", "solr", "meilisearch", "typesense", "algolia", "http")


@dataclass(frozen=True)
class Search:
    """All that decides a query's results. Lists are resumed only where all of it is equal."""

    engine: str
    url: str
    index: str | None = None
    # JSON text.
    template: str | None = None
    query_by: str | None = None
    k: int = 100
    page_size: int | None = None
    headers: Sequence[str] = ()
    results_path: str | None = None
    id_path: str | None = None
    score_path: str | None = None
    error_path: str | None = None
    cursor_path: str | None = None
    title_path: str | None = None
    text_path: str | None = None
    fields: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise SettingsError(f"There is no engine {self.engine!r}: use {', '.join(ENGINES)}.")
        _check_count("--k", self.k, 1)
        if self.page_size is not None:
            _check_count("--page-size", self.page_size, 1)
        if self.query_by and (self.template or self.engine == "http"):
            raise SettingsError(
                "--query-by applies only to an engine's default query. Name the fields in your"
                " template or URL."
            )
        if self.engine == "http" and self.index:
            raise SettingsError("http has no --index. Put the whole address in --url.")
        if self.engine != "http" and self.cursor_path:
            raise SettingsError(
                f"--cursor-path is only for the engine http. {self.engine} does not need it."
            )

    @property
    def searched_fields(self) -> list[str]:
        return [name.strip() for name in (self.query_by or "").split(",") if name.strip()]


@dataclass(frozen=True)
class Pace:
    """How many requests the engine gets at once, and how long they may take."""

    concurrency: int = 4
    timeout: float = 30.0
    retries: int = 2

    def __post_init__(self) -> None:
        _check_count("--concurrency", self.concurrency, 1)
        _check_count("--retries", self.retries, 0)
        if not 0 < self.timeout <= 86_400:
            raise SettingsError(f"--timeout must be above 0 and at most a day, not {self.timeout}.")


def _check_count(flag: str, value: object, least: int) -> None:
    if not isinstance(value, int) or value < least:
        raise SettingsError(f"{flag} must be a whole number from {least} up, not {value!r}.")
