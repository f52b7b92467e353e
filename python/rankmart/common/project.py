"""Where the bundled dbt project is, and the constants that its macros define for both sides."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the project inside the package; a checkout has it at the repository root.
PROJECT_DIR = _PACKAGE / "_dbt" if (_PACKAGE / "_dbt").is_dir() else _PACKAGE.parent.parent


@cache
def macro_constant(file: str, macro: str) -> Any:
    """The literal that a macro returns, read without Jinja, so that `--help` stays quick."""
    source = (PROJECT_DIR / "macros" / file).read_text(encoding="utf-8")
    pattern = rf"{{% macro {macro}\(\) %}}\s*{{{{ return\((.*?)\) }}}}\s*{{% endmacro %}}"
    found = re.search(pattern, source, re.DOTALL)
    if found is None:
        raise LookupError(f"macros/{file} has no constant {macro}")
    return ast.literal_eval(found[1])


def input_kinds() -> Any:
    return macro_constant("inputs/input_sources.sql", "input_kinds")
