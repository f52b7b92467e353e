"""A copy of the consumer project in the working folder, with rankmart as a package."""

import shutil
from pathlib import Path

import yaml

from rankmart.common.formatting import json_value
from rankmart.warehouse.location import find_target
from rankmart.warehouse.queries import checked_query
from support.commands import ROOT, dbt, dbt_command, write


class Consumer:
    def __init__(self, target, package=None, bare=False, local_package=ROOT):
        self.folder = Path.cwd() / "shop"
        self.target = target
        self._target = None
        self.location = ("--project-dir", self.folder, "--target", target)
        self.keywords = {"project_dir": self.folder, "target": target}
        shutil.copytree(ROOT / "tests" / "consumer", self.folder)
        if bare:
            shutil.rmtree(self.folder / "models")
            shutil.rmtree(self.folder / "seeds")
            self.set_vars()
        write(
            self.folder / "packages.yml",
            yaml.safe_dump({"packages": [package or {"local": str(local_package)}]}),
        )
        if package:
            self.dbt("deps")
        else:
            # All that `dbt deps` does for a local package, without its seconds of start-up.
            (self.folder / "dbt_packages").mkdir()
            (self.folder / "dbt_packages" / "rankmart").symlink_to(local_package)

    def set_vars(self, **variables):
        file = self.folder / "dbt_project.yml"
        file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | {"vars": variables}))

    def add_vars(self, **variables):
        project = yaml.safe_load((self.folder / "dbt_project.yml").read_text())
        self.set_vars(**project["vars"] | variables)

    def add_tables(self, **frames):
        """In the target's schema, without the seconds that `dbt seed` takes."""
        self._target = self._target or find_target(**self.keywords)
        with self._target.connect() as connection:
            for name, frame in frames.items():
                connection.create_schema(connection.table(name))
                connection.replace(connection.table(name), frame)

    def dbt(self, *arguments, **keywords):
        return dbt(*arguments, "--target", self.target, project=self.folder, **keywords)

    def dbt_here(self, *arguments):
        """Stock dbt in this process, where a session of Spark lives."""
        from dbt.cli.main import dbtRunner

        command = dbt_command(*arguments, "--target", self.target, project=self.folder)
        outcome = dbtRunner().invoke(list(map(str, command[1:])))
        assert outcome.success, outcome.exception

    def values(self, query):
        """As `rankmart sql` gives them, without parsing the project each time."""
        self._target = self._target or find_target(**self.keywords)
        with self._target.connect(read_only=True) as connection:
            rows = connection.rows(checked_query(connection, query)).values
        return [tuple(map(json_value, row)) for row in rows]
