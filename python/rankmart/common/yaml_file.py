"""Reads a YAML file of settings as it was typed."""

from pathlib import Path
from typing import Any

import yaml


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """Refuses a repeated key, of which YAML would silently keep the last value."""
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        for place, key in enumerate(keys):
            if key.value in (earlier.value for earlier in keys[:place]):
                raise yaml.YAMLError(
                    f"{key.value} is given again on line {key.start_mark.line + 1}."
                    " Give it once, with a list if it takes several values."
                )
        return super().construct_mapping(node, deep)


# Values stay text until a setting's type converts them. YAML would read 1.10 as 1.1, and no as
# false.
for _tag in ("bool", "float", "int", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def read_yaml(file: Path) -> Any:
    return yaml.load(file.read_bytes(), _Loader)
