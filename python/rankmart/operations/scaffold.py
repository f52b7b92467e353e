"""What `rankmart init` writes. It only ever adds lines."""

import json
import os
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import yaml

from rankmart.common.files import replacing
from rankmart.common.project import PROJECT_DIR
from rankmart.common.settings import DEFINITIONS, SETTINGS_FILE
from rankmart.errors import SettingsError

_INPUT_VARS = {
    "runs": ("search_results", "system_name, query_id, doc_id, and score or rank"),
    "qrels": ("relevance_labels", "query_id, doc_id, grade"),
    "queries": ("search_queries", "optional: query_id, query_text, and any others"),
    "docs": ("products", "optional: doc_id, title, text, and any others"),
    "judgments": ("llm_judgments", "optional: judge_name, query_id, doc_id, grade"),
    "clicks": ("search_log", "optional: query_text, doc_id, position, clicked, search_id"),
}


def init(folder: Path, git: str | None, revision: str | None) -> Iterator[str]:
    """Yields a line for each file, about what was done with it."""
    project = folder / "dbt_project.yml"
    if not project.is_file():
        yield _write_settings_file(folder / SETTINGS_FILE)
        return
    entry = _package_entry(folder, git, revision)
    # dbt refuses a project that lists packages in both files.
    packages = folder / "dependencies.yml"
    if "packages" not in _load(packages):
        packages = folder / "packages.yml"
    name = _load(project).get("name", "my_project")
    yield _add_package(packages, entry)
    yield _add_vars(project, name)
    if Path(entry.get("local", "")).is_absolute():
        yield f"That path is this machine's. For CI, put a git URL and a revision in {packages}."
    elif "git" in entry and "revision" not in entry:
        yield f"dbt will warn that it is not pinned. Add a revision in {packages}."
    if {"+materialized", "materialized"} & set(_load(project).get("models") or {}):
        yield (
            f"Warning: +materialized at the top of models: in {project} overrides every package,"
            f" and rankmart will refuse to build. Move it under `{name}:`."
        )
    yield "Next: fill in the vars, and run `dbt deps` and `dbt build`."


def _package_entry(folder: Path, git: str | None, revision: str | None) -> dict[str, str]:
    """By default from where the CLI came, since the Python models need the same release."""
    origin = json.loads(distribution("rankmart").read_text("direct_url.json") or "{}")
    if origin.get("vcs_info", {}).get("vcs") == "git" and git in (None, origin["url"]):
        git, revision = origin["url"], revision or origin["vcs_info"]["commit_id"]
    if git:
        return {"git": git} | ({"revision": revision} if revision else {})
    if revision:
        raise SettingsError("--revision is that of a repository. Name it with --git URL.")
    is_inside = PROJECT_DIR.is_relative_to(folder.resolve())
    path = os.path.relpath(PROJECT_DIR, folder.resolve()) if is_inside else PROJECT_DIR
    return {"local": Path(path).as_posix()}


def _write_settings_file(file: Path) -> str:
    if file.exists():
        return f"{file} is there already, and is left as it is."
    lines = ["# Settings for rankmart. Each is also a flag, which wins over this file."]
    for name, definition in DEFINITIONS.items():
        lines += ["", f"# {definition['help']}", f"# {name}: {json.dumps(definition['default'])}"]
    _write(file, "\n".join(lines) + "\n")
    return f"Wrote {file}."


def _has_package(file: Path, entry: dict[str, str]) -> bool:
    listed = _load(file).get("packages") or []
    return entry in listed or "rankmart" in str(listed).lower()


def _add_package(file: Path, entry: dict[str, str]) -> str:
    before = _load(file)
    listed = before.get("packages") or []
    if _has_package(file, entry):
        return f"{file} has rankmart already, and is left as it is."
    lines = yaml.safe_dump([entry], sort_keys=False, allow_unicode=True, width=1000).splitlines()
    text = _under_key(_read(file), "packages", lines, is_commented=False)
    if not _reads_as(text, before | {"packages": [entry, *listed]}):
        raise SettingsError(f"{file} is left as it is. Add this to its packages yourself: {entry}")
    _write(file, text)
    return f"Added rankmart to {file}."


def _add_vars(file: Path, project_name: str) -> str:
    text = _read(file)
    if "rankmart_runs" in text:
        return f"{file} has rankmart's vars already, and is left as it is."
    lines = [
        f"# rankmart_{kind}: \"{{{{ ref('{project_name}', '{model}') }}}}\"  # {columns}"
        for kind, (model, columns) in _INPUT_VARS.items()
    ]
    lines += ["# rankmart_baseline: production", "# rankmart_metric: [ndcg@10, mrr]"]
    lines += ["# rankmart_max_drop: 0.01  # a larger drop from the baseline fails the build"]
    lines += ["# rankmart_features: [gate, dashboard]  # optional: see docs/features.md"]
    _write(file, _under_key(text, "vars", lines, is_commented=True))
    return f"Added commented vars to {file}."


def _reads_as(text: str, content: dict[str, Any]) -> bool:
    try:
        return bool(yaml.safe_load(text) == content)
    except yaml.YAMLError:
        return False


def _under_key(text: str, key: str, lines: list[str], is_commented: bool) -> str:
    """Puts lines first under a top-level key, indented like what is there, or adds the key."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if text and not text.endswith("\n"):
        text += newline
    root = yaml.compose(text)
    entries = root.value if isinstance(root, yaml.MappingNode) else []
    name, value = next((entry for entry in entries if entry[0].value == key), (None, None))
    if name is None or value is None:
        heading = ("# " if is_commented else "") + f"{key}:"
        return text + newline * bool(text) + newline.join([heading, *(f"  {x}" for x in lines), ""])
    start, end = value.start_mark, value.end_mark
    indent = " " * (start.column if value.value and start.line > name.start_mark.line else 2)
    if not value.value:
        # An empty [] or {} makes way.
        text = text[: start.index] + text[end.index :]
    at = text.index("\n", name.start_mark.index) + 1
    return text[:at] + "".join(indent + line + newline for line in lines) + text[at:]


def _read(file: Path) -> str:
    try:
        return file.read_bytes().decode() if file.exists() else ""
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"{file} cannot be read: {error}") from error


def _load(file: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(_read(file))
    except yaml.YAMLError as error:
        raise SettingsError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from error
    return content if isinstance(content, dict) else {}


def _write(file: Path, text: str) -> None:
    with replacing(file.resolve()) as draft:
        draft.write_bytes(text.encode())
