"""Takes secrets from the environment only, and removes them from every message."""

import base64
import os
import re
from collections.abc import Iterable

from rankmart.common.remote import without_secrets
from rankmart.errors import SettingsError

VARIABLE = re.compile(r"\$\{(?P<variable>[A-Za-z_]\w*)\}")
_SECRET_VARIABLE = re.compile("key|token|secret|pass|auth|cookie|cred", re.IGNORECASE)
# This pattern is narrower, since a parameter such as sort_key must stay usable.
_SECRET_PARAMETER = re.compile(
    r"(^|(api|access|subscription)[-_]?)key$|(token|secret|password|authorization|cookie)$",
    re.IGNORECASE,
)
_HEADER_NAME = re.compile(r"[A-Za-z0-9_.-]+")
# Striking out anything shorter would garble a message and hide nothing.
_SHORTEST_SECRET = 4


def check_not_literal(name: str, value: str, where: str) -> None:
    if value and _SECRET_PARAMETER.search(name) and not VARIABLE.search(value):
        raise SettingsError(
            f"{name} in {where} looks like a credential, which would stay in logs and shell"
            " history. Put it in an environment variable, and write ${VARIABLE} in single quotes."
        )


class Credentials:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        # Variables such as ${VARIANT}, which can change the results as a template does.
        self.plain_values: dict[str, str] = {}

    def optional(self, variable: str) -> str | None:
        value = os.environ.get(variable, "").strip()
        self._hide(value)
        return value or None

    def required(self, variable: str) -> str:
        if (value := self.optional(variable)) is None:
            raise SettingsError(f"The environment variable {variable} is not set. Export it.")
        if not _SECRET_VARIABLE.search(variable):
            self.plain_values[variable] = value
        return value

    def basic(self, prefix: str) -> dict[str, str]:
        if not (os.environ.get(f"{prefix}_USERNAME") or os.environ.get(f"{prefix}_PASSWORD")):
            return {}
        pair = f"{self.required(f'{prefix}_USERNAME')}:{self.required(f'{prefix}_PASSWORD')}"
        token = base64.b64encode(pair.encode()).decode()
        self._hide(token)
        return {"authorization": f"Basic {token}"}

    def headers(self, lines: Iterable[str]) -> dict[str, str]:
        """Parses headers from lines such as `Authorization: Bearer ${TOKEN}`."""
        headers = {}
        for line in lines:
            name, colon, value = (part.strip() for part in line.partition(":"))
            if not (colon and value and _HEADER_NAME.fullmatch(name)):
                raise SettingsError("Write each --header as 'Name: value', in single quotes.")
            check_not_literal(name, value, "--header")
            headers[name.lower()] = VARIABLE.sub(lambda found: self.required(found[1]), value)
        return headers

    def redacted(self, text: str) -> str:
        return without_secrets(text, self._secrets, "***")

    def _hide(self, value: str) -> None:
        if len(value) >= _SHORTEST_SECRET:
            self._secrets.add(value)
