"""What calls cost, in US dollars. An unknown price is None, never zero."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from rankmart.errors import SettingsError
from rankmart.judges.caller import NOTHING_USED, Respondent, Usage

_CLOSED_MAKERS = ("openai", "anthropic", "google", "x-ai")
_OPEN_MODELS = re.compile("oss|gemma", re.IGNORECASE)


class Price(NamedTuple):
    source: str
    cost_of: Callable[[Usage], float]


class Prices:
    """Finds prices in the setting, then the price file, then the list that genai-prices bundles."""

    def __init__(self, given: Mapping[str, str], file: str | None) -> None:
        listed = {model: (rates, str(file)) for model, rates in _read_file(file).items()}
        listed |= {model: (rates, "price setting") for model, rates in given.items()}
        self._own = {str(model): _own_price(model, *entry) for model, entry in listed.items()}
        self._found: dict[Respondent, Price | None] = {}

    def of(self, caller: Respondent) -> Price | None:
        if caller not in self._found:
            if caller.is_free:
                self._found[caller] = Price("free", lambda usage: 0.0)
            else:
                self._found[caller] = self._own.get(caller.model) or _bundled_price(caller)
        return self._found[caller]

    def cost(self, caller: Respondent, usage: Usage | None) -> float | None:
        if usage == NOTHING_USED:
            return 0.0
        price = self._for_call(caller, usage)
        return price.cost_of(usage) if price and usage else None

    def source(self, caller: Respondent, usage: Usage | None) -> str | None:
        price = self._for_call(caller, usage)
        return price.source if price else None

    def _for_call(self, caller: Respondent, usage: Usage | None) -> Price | None:
        """A gateway's price varies with the provider behind it, so its own figure wins."""
        if usage and usage.billed_usd is not None and caller.model not in self._own:
            return Price("the server", lambda usage: usage.billed_usd or 0.0)
        return self.of(caller)


def _own_price(model: str, given: Any, source: str) -> Price:
    try:
        if isinstance(given, Mapping):
            cached = (given.get(name, given["input"]) for name in ("cached_input", "cache_write"))
            given = [given["input"], given["output"], *cached]
        rates = [float(rate) for rate in (given.split(",") if isinstance(given, str) else given)]
    except (KeyError, TypeError, ValueError):
        rates = []
    if len(rates) not in (2, 3, 4) or not all(0 <= rate < math.inf for rate in rates):
        raise SettingsError(
            f"The price of {model} ({source}) must be IN,OUT[,CACHED_IN[,CACHE_WRITE]], in"
            " dollars per million tokens, such as 0.15,0.6."
        )
    return Price(source, partial(_flat_cost, [*rates, rates[0], rates[0]][:4]))


def _cache_tokens(usage: Usage) -> tuple[int, int]:
    """Returns the input tokens that were read from a cache, and those written to it."""
    n_read = min(usage.cached_tokens or 0, usage.input_tokens)
    return n_read, min(usage.cache_write_tokens or 0, usage.input_tokens - n_read)


def _flat_cost(rates: Sequence[float], usage: Usage) -> float:
    cached = _cache_tokens(usage)
    counts = (usage.input_tokens - sum(cached), usage.output_tokens, *cached)
    return sum(n * rate for n, rate in zip(counts, rates, strict=True)) / 1e6


def _bundled_price(caller: Respondent) -> Price | None:
    if caller.endpoint is None or not caller.has_list_price:
        return None
    import genai_prices
    from genai_prices.data_snapshot import get_snapshot

    def calculate(usage: Usage, **provider: Any) -> Any:
        n_read, n_written = _cache_tokens(usage)
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=n_read,
            cache_write_tokens=n_written,
        )
        return genai_prices.calc_price(tokens, caller.model, **provider)

    try:
        provider = {"provider_id": get_snapshot().find_provider(None, None, caller.endpoint).id}
    except LookupError:
        # Behind a proxy the address says nothing, and the model's name tells its maker. A host
        # that is known has prices of its own, for which the maker's are no stand-in.
        provider = {}
    try:
        found = calculate(Usage(1, 1), **provider)
    except LookupError:
        return None
    # A model whose weights are open may run on that very host, at any price.
    if not provider and (
        found.provider.id not in _CLOSED_MAKERS or _OPEN_MODELS.search(caller.model)
    ):
        return None
    source = f"genai-prices {genai_prices.__version__} ({found.provider.id})"

    def cost_of(usage: Usage) -> float:
        return float(calculate(usage, provider_id=found.provider.id).total_price)

    # The library is slow enough to hold back a fast judge, so it is kept for the prices that
    # depend on the hour or on the size of a call.
    million = 10**6
    millions = [Usage(million, 0), Usage(0, million), Usage(million, 0, million)]
    millions.append(Usage(million, 0, cache_write_tokens=million))
    flat_cost = partial(_flat_cost, list(map(cost_of, millions)))
    small = Usage(4, 3, 2, cache_write_tokens=1)
    is_timed = isinstance(found.model.prices, list)
    is_flat = not is_timed and math.isclose(flat_cost(small), cost_of(small))
    return Price(source, flat_cost if is_flat else cost_of)


def _read_file(file: str | None) -> dict[str, Any]:
    if file is None:
        return {}
    from yaml import YAMLError

    from rankmart.common.yaml_file import read_yaml

    try:
        content = read_yaml(Path(file).expanduser())
    except (OSError, YAMLError) as error:
        raise SettingsError(f"The price file {file} cannot be read: {error}") from error
    if not isinstance(content, dict):
        raise SettingsError(
            f"The price file {file} must hold lines such as `my-model: [0.15, 0.6]`."
        )
    return content
