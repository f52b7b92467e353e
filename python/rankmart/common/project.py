"""Where the bundled dbt project is."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the project inside the package. A checkout has it at the root of the repository.
PROJECT_DIR = _PACKAGE / "_dbt" if (_PACKAGE / "_dbt").is_dir() else _PACKAGE.parent.parent
