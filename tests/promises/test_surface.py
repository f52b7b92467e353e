import re
import runpy
import tomllib

import pytest
import yaml

from rankmart import SettingsError
from rankmart.warehouse.location import find_target
from support.commands import ROOT, write
from support.consumer import Consumer

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_the_public_surface_changes_only_on_purpose():
    script = runpy.run_path(str(ROOT / "scripts" / "write_surface.py"))
    recorded = script["RECORD"].read_text(encoding="utf-8")
    advice = "Run `make reference`. If a name goes, put its upgrade step in CHANGELOG.md."
    assert script["surface"]() == recorded, advice


def test_the_cli_the_package_and_the_changelog_have_one_version():
    assert yaml.safe_load((ROOT / "dbt_project.yml").read_text())["version"] == VERSION
    assert re.search(r"(?m)^## (\S+)", (ROOT / "CHANGELOG.md").read_text())[1] == VERSION


def test_a_package_of_another_release_is_refused(tmp_path):
    project = (ROOT / "dbt_project.yml").read_text().replace(VERSION, "0.1.0")
    package = write(tmp_path / "earlier" / "dbt_project.yml", project).parent
    for name in ("macros", "models", "seeds"):
        (package / name).symlink_to(ROOT / name)
    shop = Consumer("duckdb", bare=True, local_package=package)
    with pytest.raises(SettingsError, match=rf"package \(0.1.0\) and this CLI \({VERSION}\)"):
        find_target(**shop.keywords)
