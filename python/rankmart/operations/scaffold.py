"""What `rankmart init` writes. It keeps the settings and comments that a file has."""

import io
import json
import os
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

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
        yield (
            "That path exists only on this machine. For CI, put a git URL and a revision in"
            f" {packages}."
        )
    elif "git" in entry and "revision" not in entry:
        yield f"dbt will warn that the package is not pinned. Add a revision in {packages}."
    if {"+materialized", "materialized"} & set(_load(project).get("models") or {}):
        yield (
            f"Warning: +materialized at the top of models: in {project} overrides every package,"
            f" and rankmart will refuse to build. Move it under `{name}:`."
        )
    yield "Next: fill in the vars, and run `dbt deps` and `dbt build`."


def _package_entry(folder: Path, git: str | None, revision: str | None) -> dict[str, str]:
    """Returns the entry for packages.yml. By default it names where the CLI was installed from."""
    origin = json.loads(distribution("rankmart").read_text("direct_url.json") or "{}")
    if origin.get("vcs_info", {}).get("vcs") == "git" and git in (None, origin["url"]):
        git, revision = origin["url"], revision or origin["vcs_info"]["commit_id"]
    if git:
        return {"git": git} | ({"revision": revision} if revision else {})
    if revision:
        raise SettingsError("--revision needs a repository. Name it with --git URL.")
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
    if _has_package(file, entry):
        return f"{file} has rankmart already, and is left as it is."
    content = _load(file)
    if not content.get("packages"):
        content["packages"] = []
    content["packages"].insert(0, entry)
    _save(file, content)
    return f"Added rankmart to {file}."


def _add_vars(file: Path, project_name: str) -> str:
    if "rankmart_runs" in _read(file):
        return f"{file} has rankmart's vars already, and is left as it is."
    lines = [
        f"# rankmart_{kind}: \"{{{{ ref('{project_name}', '{model}') }}}}\"  # {columns}"
        for kind, (model, columns) in _INPUT_VARS.items()
    ]
    lines += ["# rankmart_baseline: production", "# rankmart_metric: [ndcg@10, mrr]"]
    lines += ["# rankmart_max_drop: 0.01  # a larger drop from the baseline fails the build"]
    lines += ["# rankmart_features: [gate, dashboard]  # optional: see docs/features.md"]
    content = _load(file)
    if content.get("vars"):
        variables = content["vars"]
        variables.fa.set_block_style()
        indent = variables.lc.col if variables.lc.line > content.lc.key("vars")[0] else 2
        content.yaml_set_comment_before_after_key(
            "vars", after="\n".join(line[2:] for line in lines), after_indent=indent
        )
        _save(file, content)
    else:
        block = ["# vars:", *(f"  {line}" for line in lines)]
        _write(file, _read(file).rstrip("\n") + "\n\n" + "\n".join(block) + "\n")
    return f"Added commented vars to {file}."


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig") if file.exists() else ""
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"{file} cannot be read: {error}") from error


def _load(file: Path) -> Any:
    parser = YAML()
    parser.preserve_quotes = parser.allow_duplicate_keys = True
    try:
        content = parser.load(_read(file))
    except YAMLError as error:
        raise SettingsError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from error
    return content if isinstance(content, dict) else CommentedMap()


def _save(file: Path, content: Any) -> None:
    """Writes the content with the indentation that the file has now."""
    _, indent, offset = load_yaml_guess_indent(_read(file))
    writer, text = YAML(), io.StringIO()
    writer.width = 10_000
    writer.indent(mapping=max((indent or 2) - (offset or 0), 2), sequence=indent, offset=offset)
    writer.dump(content, text)
    _write(file, text.getvalue())


def _write(file: Path, text: str) -> None:
    with replacing(file.resolve()) as draft:
        draft.write_bytes(text.encode())
