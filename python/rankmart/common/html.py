"""Keeps users' text from running in the pages that we write."""

import base64
import hashlib
import json
from importlib.resources import files
from typing import Any


def embedded(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def policy_hash(script: str) -> str:
    """A page's security policy lets only these scripts run, whatever its text may hold."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def direction_script() -> str:
    """Returns the JavaScript function directionOf, which the report and the labelling page use."""
    return (files("rankmart.common") / "direction.js").read_text(encoding="utf-8")
