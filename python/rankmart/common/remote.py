"""What all clients of a remote server share: when to ask again, and what not to repeat."""

import json
import math
import random
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from urllib.parse import quote, quote_plus

_FIRST_BACKOFF_SECONDS = 0.5


def backoff_seconds(n_retries: int) -> float:
    """Returns how long to wait before a retry. Jitter keeps workers from all retrying at once."""
    return _FIRST_BACKOFF_SECONDS * 2.0 ** min(n_retries, 20) * random.uniform(0.5, 1)


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        with suppress(KeyError, ValueError):
            if math.isfinite(seconds := float(headers[name]) * unit):
                return max(seconds, 0)
    with suppress(KeyError, ValueError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None


def without_secrets(text: str, secrets: Iterable[str], mark: str) -> str:
    """Removes secrets from a text, also where a server has escaped them for a URL or for JSON."""
    forms = set()
    for secret in filter(None, secrets):
        in_json = json.dumps(secret)[1:-1]
        forms |= {secret, quote(secret, safe=""), quote_plus(secret)}
        forms |= {in_json, in_json.replace("/", r"\/")}
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, mark)
    return text
