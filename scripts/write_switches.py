"""Writes the `enabled` setting of each Python model, from the macro `feature_switch`.

    python scripts/write_switches.py

A Python model can only be switched off in its .yml file, where dbt allows no macros. So the rule of
`feature_is_switched_on` is written out there. `make graph` runs this script, and a test fails while
the two disagree. It also lists the private macros, which dbt's docs hide.
"""

import re
import textwrap

from rankmart.common.macros import Macros
from rankmart.common.project import PROJECT_DIR

_SETTING = re.compile(r"^ {6}enabled:.*\n(?: {8}.*\n)*", re.MULTILINE)
_PUBLIC_MACROS = {"query_metrics", "prune", "estimate"}
# dbt lists generic tests and materializations as macros too, under these names.
_NAMES = {"macro": "{}", "test": "test_{}", "materialization": "materialization_{}_default"}


def setting_for(feature: str) -> str:
    switch = Macros().feature_switch(feature)
    is_needed = [
        "var('rankmart_demo', project_name == 'rankmart') is not false",
        *(["var('rankmart_baseline', none) is none"] if switch["monitors"] else []),
        *(f"var('rankmart_{name}', none) is not none" for name in switch["vars"]),
        f"modules.re.search(\"{switch['in_suites']}\", var('rankmart_suites', none) | string)"
        " is not none",
    ]
    expression = (
        f"{{{{ (modules.re.search('{switch['in_list']}', var('rankmart_features') | string)"
        " is not none) if var('rankmart_features', none) not in (none, '')"
        f" else {'true' if switch['is_default'] else ' or '.join(is_needed)} }}}}"
    )
    lines = textwrap.wrap(expression, 110, break_long_words=False, break_on_hyphens=False)
    heading = "      enabled: >-  # `make graph` writes this setting.\n"
    return heading + "".join(f"        {line}\n" for line in lines)


def hidden_macros() -> str:
    """dbt has no setting for all of a package's macros, so each is listed."""
    files = (PROJECT_DIR / "macros").rglob("*.sql")
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    found = re.findall(rf"{{% ({'|'.join(_NAMES)}) (\w+)", source)
    names = {_NAMES[kind].format(name) for kind, name in found}
    lines = (f"  - {{name: {name}, config: *hidden}}\n" for name in sorted(names - _PUBLIC_MACROS))
    heading = "# `make graph` writes this file. It hides the private macros in dbt's docs.\n"
    return f"{heading}anchors:\n  - &hidden {{docs: {{show: false}}}}\n\nmacros:\n{''.join(lines)}"


if __name__ == "__main__":
    (PROJECT_DIR / "macros" / "_private.yml").write_text(hidden_macros(), encoding="utf-8")
    for name in Macros().feature_definitions():
        for file in (PROJECT_DIR / "models" / "intermediate" / name).glob("*.yml"):
            text = _SETTING.sub(setting_for(name), file.read_text(encoding="utf-8"))
            file.write_text(text, encoding="utf-8")
