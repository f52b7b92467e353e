"""The types of the Python API's keyword arguments. A test keeps them in step with the settings."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, Literal, Protocol, Required, TypedDict

from rankmart.judges import Judge
from rankmart.warehouse.target import PathLike


class Frame(Protocol):
    """A polars or pandas DataFrame, or an Arrow table."""

    def __arrow_c_stream__(self, *arguments: Any, **keywords: Any) -> Any: ...


# This is the form of ranx and pytrec_eval: {query: {document: score or grade}}. A query may also
# have a list of ids.
ByQuery = Mapping[Any, Mapping[Any, Any] | Collection[Any]]
Input = PathLike | Frame | ByQuery
# A mapping names each system, judge or rater.
Inputs = Input | Sequence[Input] | Mapping[str, Input] | None
Names = str | Sequence[str] | None
Judges = str | Judge | Sequence[str | Judge] | None
Rules = float | str | Mapping[str, float] | Sequence[float | str] | None


class Location(TypedDict, total=False):
    db: PathLike | None
    project_dir: PathLike | None
    profiles_dir: PathLike | None
    target: str | None
    vars: str | None
    verbose: bool


class Reading(TypedDict, total=False):
    runs: Inputs
    qrels: Inputs
    queries: Inputs
    docs: Inputs
    judgments: Inputs
    pairs: Inputs
    audit: Inputs
    clicks: Inputs
    click_events: Inputs
    columns: Mapping[str, str] | Sequence[str] | None
    encoding: str | None
    numeric_ids: bool | None


class LoadSettings(TypedDict, total=False):
    suite: str | None
    as_of: date | str | None
    click_days: int | None
    grade_map: Mapping[Any, int] | str | None
    grade_map_for: Mapping[str, Mapping[Any, int] | str] | None
    fractional_grades: bool | None
    memory_limit: str | None


class ScoringRules(TypedDict, total=False):
    preset: Literal["trec"] | None
    gain: Literal["exponential", "linear"] | Mapping[int, float] | str | None
    threshold: int | None
    nothing_relevant: Literal["skip", "zero"] | None
    depth: int | None


class GateSettings(TypedDict, total=False):
    alpha: float | None
    min_coverage: float | None
    min_answered: float | None
    min_present: float | None
    min: Rules
    max_drop: Rules
    max_relative_drop: Rules
    significant_only: bool | None
    warn_only: bool | None
    accept: bool | None
    trust_judges: bool | None
    min_kappa: Rules
    min_win_rate: Rules
    reference: PathLike | int | None


class Settings(LoadSettings, ScoringRules, GateSettings, total=False):
    metric: Names
    baseline: str | None
    fuse: Mapping[str, str] | Names
    query_value: str | None
    repeats_by: Names
    pool_depth: int | None
    stratify: Names
    segment: Mapping[str, str] | None
    latin_language: str | None
    sample: int | float | str | None
    sample_by: Names
    sample_min: int | None
    sample_weight: str | None
    weight: str | None
    test: Literal["sign_flip", "t"] | None
    target_delta: float | None
    holdout: float | str | None
    seed: int | None
    shared_queries: bool | None
    judge: Judges
    pairwise_judge: Judges
    guidelines: str | None
    calibrate: bool | None
    calibration_sample: int | None
    max_cost: float | None
    max_tokens: int | None
    max_judgments: int | None
    price: Mapping[str, str] | None
    price_file: PathLike | None
    concurrency: int | None
    timeout: float | None
    retries: int | None
    max_retry_wait: float | None
    rate_limit_wait: float | None
    aggregate: str | None
    min_votes: int | None
    min_expected_clicks: float | None
    clip_grades: bool | None
    require_rules: bool | None
    history_depth: int | None
    query_history_days: int | None
    doc_column: Names
    query_column: Names
    ledger: PathLike | None
    ledger_schema: str | None


class LoadArguments(Location, Reading, LoadSettings, total=False):
    fresh: bool | None


class FetchArguments(Location, total=False):
    queries: Required[Inputs]
    url: Required[str]
    index: str | None
    name: str | None
    output: PathLike | None
    format: Literal["jsonl", "trec"] | None
    k: int | None
    template: PathLike | Mapping[str, Any] | None
    query_by: str | None
    headers: Mapping[str, str] | Sequence[str] | None
    page_size: int | None
    results_path: str | None
    id_path: str | None
    score_path: str | None
    title_path: str | None
    text_path: str | None
    fields: Names
    error_path: str | None
    cursor_path: str | None
    concurrency: int | None
    timeout: float | None
    retries: int | None
    refetch: bool | None
    suite: str | None
    columns: Mapping[str, str] | Sequence[str] | None
    encoding: str | None
    numeric_ids: bool | None


class DemoArguments(Location, Settings, total=False):
    audit: Inputs
    qrels: Inputs
    with_clicks: bool | None
    days: int | None


class BuildArguments(Location, Settings, total=False):
    audit: Inputs
    qrels: Inputs
    fresh: bool | None
    defer: bool | None
    state: PathLike | None


class EvaluateArguments(Location, Reading, Settings, total=False):
    fresh: bool | None


class ScoreArguments(ScoringRules, total=False):
    grade_map: Mapping[Any, int] | str | None
    fractional_grades: bool | None
    columns: Mapping[str, str] | Sequence[str] | None


class GateArguments(Location, GateSettings, total=False):
    suite: str | None


class CompareArguments(Location, total=False):
    suite: str | None
    metric: Names
    alpha: float | None
