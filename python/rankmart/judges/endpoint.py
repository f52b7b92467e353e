"""An OpenAI-compatible server. The key lives here and nowhere else."""

import json
import os
import re
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from rankmart.common.remote import without_secrets
from rankmart.errors import SettingsError
from rankmart.judges.caller import NOTHING_USED, Reply
from rankmart.judges.completions import complaint_in, read_completion, read_failure

_OPENAI_URL = "https://api.openai.com/v1"
# Servers quote a refused key back, whole or partly masked.
_KEY_LIKE = re.compile(r"\bsk-(?=[\w-]*\*|[\w-]{20})[\w*-]+")
# Shorter ones are stand-ins such as "none", which also occur as words.
_SHORTEST_SECRET = 8
_TELEMETRY = "Lang Package-Version OS Arch Runtime Runtime-Version Async Retry-Count Read-Timeout"


class Endpoint:
    def __init__(
        self, base_url: str | None, key_variable: str | None, headers_variable: str | None
    ) -> None:
        default_url = os.environ.get("OPENAI_BASE_URL") or _OPENAI_URL
        given_url = base_url or default_url
        # This has no query and no password, since it is stored.
        self.url = _public(given_url)
        url = urlsplit(given_url)
        self._chat_url = url._replace(path=url.path.rstrip("/") + "/chat/completions").geturl()
        self._key_variable = key_variable
        # OpenAI's key goes to no other server unless the spec says so.
        self._is_default = self.url in (_OPENAI_URL, _public(default_url))
        if key_variable is None and self._is_default:
            self._key_variable = "OPENAI_API_KEY"
        self._needs_key = key_variable is not None or self.url == _OPENAI_URL
        self._key = ""
        self._headers_variable = headers_variable
        self._own_headers: dict[str, str] = {}
        self._clients: dict[int, Any] = {}

    def open(self, timeout: float) -> None:
        self._key = os.environ.get(self._key_variable or "", "").strip()
        if self._needs_key and not self._key:
            raise SettingsError(
                f"A model at {self.url} needs a key in the environment variable that api_key_env"
                f" names ({_variable_name(self._key_variable)}), which is not set. Set it."
            )
        if not (self._key.isascii() and self._key.isprintable()):
            raise SettingsError(f"The key in {self._key_variable} holds a stray character.")
        self._own_headers = _headers_in(self._headers_variable) if self._headers_variable else {}
        import httpx2
        import openai  # noqa: F401 (slow, and no part of the first call's latency)

        self._timeout = timeout
        self._tls = httpx2.create_ssl_context()

    def close(self) -> None:
        for client in list(self._clients.values()):
            client.close()
        self._clients.clear()

    def complete(self, body: Mapping[str, Any]) -> tuple[Reply, str | None]:
        """One attempt. The text is the server's complaint when it found the request invalid."""
        import httpx2
        import openai

        try:
            # Bytes in and out: the package's typed layers cost CPU time on every call.
            content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
            response = self._client().post(self._chat_url, content=content, cast_to=httpx2.Response)
        except openai.APIStatusError as error:
            text = self._redacted(error.response.text)
            is_invalid = error.status_code in (400, 422, 500, 501)
            reply = read_failure(error.status_code, text, error.response.headers)
            return reply, complaint_in(text) if is_invalid else None
        except openai.APIConnectionError as error:
            cause = self._redacted(str(error.__cause__ or "") or str(error))
            unsent = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError)
            if isinstance(error.__cause__, unsent):
                message = f"{self.url} cannot be reached: {cause}. Check base_url."
                return Reply(None, message, NOTHING_USED, remedy="retry", is_unreachable=True), None
            # The request went out, so it may be billed: its usage is unknown.
            return Reply(error=f"No reply came: {cause}", remedy="retry"), None
        return read_completion(self._redacted(response.text)), None

    def _client(self) -> Any:
        """Returns this thread's client.

        A shared pool would scan all its connections on every request.
        """
        import openai

        thread = threading.get_ident()
        if thread not in self._clients:
            self._clients[thread] = openai.OpenAI(
                api_key=self._key or "none",
                base_url=self.url,
                default_headers=self._headers() | self._own_headers,
                timeout=self._timeout,
                # We retry by ourselves, since each retry must fit the budget and reach the ledger.
                max_retries=0,
                http_client=openai.DefaultHttpx2Client(verify=self._tls),
            )
        return self._clients[thread]

    def _headers(self) -> dict[str, Any]:
        import openai

        # These describe the machine, and every header adds to the CPU time of a call.
        unwanted = [f"X-Stainless-{name}" for name in _TELEMETRY.split()]
        if self._is_default:
            return dict.fromkeys(unwanted, openai.omit)
        # The package sends these to any server, and they are meant for the default one.
        lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        names = [line.partition(":")[0].strip() for line in lines if ":" in line]
        unwanted += [name for name in names if name.lower() != "authorization"]
        unwanted += ["OpenAI-Organization", "OpenAI-Project"]
        authorization = {"Authorization": f"Bearer {self._key or 'none'}"}
        return {**dict.fromkeys(unwanted, openai.omit), **authorization}

    def _redacted(self, text: str) -> str:
        # A server may quote the token of "Bearer TOKEN" without the first word.
        values = [self._key, *(value.split()[-1] for value in self._own_headers.values())]
        if secrets := [value for value in values if len(value) >= _SHORTEST_SECRET]:
            text = without_secrets(text, secrets, "[key]")
        return _KEY_LIKE.sub("[key]", text)


def _headers_in(variable: str) -> dict[str, str]:
    """Reads lines such as `Name: value` from an environment variable. No message shows them."""
    lines = [line for line in os.environ.get(variable, "").splitlines() if line.strip()]
    found = [re.fullmatch(r"\s*([-A-Za-z0-9_]+)\s*:\s*([!-~][ -~]*?)\s*", line) for line in lines]
    if not found or None in found:
        raise SettingsError(
            f"The environment variable that headers_env names ({_variable_name(variable)}) must"
            " hold one header on each line, written as Name: value."
        )
    return {header[1].title(): header[2] for header in found if header}


def _public(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        # A password with a / in it would pass for the start of the path.
        is_valid = is_valid and "@" not in parts.path
    except ValueError:
        is_valid = False
    if not is_valid:
        raise SettingsError(
            "A model's base_url must look like http://HOST:PORT/v1 or https://HOST/v1."
        )
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path.rstrip('/')}"


def _variable_name(given: str | None) -> str:
    """Returns a variable's name if it is safe to print. People sometimes paste the key itself."""
    return given if given and re.fullmatch(r"[A-Z][A-Z0-9_]*", given) else "its value"
