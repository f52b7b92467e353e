"""What a GitHub Actions job tells its steps, and how a step answers."""

import json
import os
import re
import sys
import uuid
from pathlib import Path

from rankmart.common.formatting import printable


def pull_request_number() -> int | None:
    try:
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    except (KeyError, OSError, ValueError):
        event = {}
    if event.get("pull_request"):
        return int(event["pull_request"]["number"])
    # A comment on a pull request arrives as one on an issue.
    if "pull_request" in event.get("issue", {}):
        return int(event["issue"]["number"])
    found = re.match("refs/pull/([0-9]+)/", os.environ.get("GITHUB_REF", ""))
    return int(found[1]) if found else None


def run_url() -> str | None:
    names = ("GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_RUN_ID")
    parts = [os.environ.get(name) for name in names]
    return "{}/{}/actions/runs/{}".format(*parts) if all(parts) else None


def warn(message: str) -> None:
    message = printable(message)
    if os.environ.get("GITHUB_ACTIONS"):
        print(f"::warning title=rankmart::{message.replace('%', '%25')}", file=sys.stderr)
    else:
        print(f"Warning: {message}", file=sys.stderr)


def set_output(name: str, value: object) -> None:
    end = uuid.uuid4().hex
    _append("GITHUB_OUTPUT", f"{name}<<{end}\n{value}\n{end}")


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def _append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text + "\n")
