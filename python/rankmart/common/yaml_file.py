"""Reads a YAML file of settings as it was typed."""

from pathlib import Path
from typing import Any

import yaml


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """YAML would keep only the last of two equal keys."""
        keys = [key for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
        for place, key in enumerate(keys):
            if key.value in (earlier.value for earlier in keys[:place]):
                raise yaml.YAMLError(
                    f"{key.value} is given again on line {key.start_mark.line + 1}."
                    " Give it once, with a list if it takes several values."
                )
        return super().construct_mapping(node, deep)


# They stay text, since 1.10 is not 1.1, and no is not false, until a setting's type says so.
for _tag in ("bool", "float", "int", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def read_yaml(file: Path) -> Any:
    return yaml.load(file.read_bytes(), _Loader)
