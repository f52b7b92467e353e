"""Lets tests share dbt's parse of a project, which takes longer than a small build does.

dbt parses everything again whenever any var changes. Most of rankmart's settings are only read when
a model runs, so two projects that differ in nothing else can use one manifest. A test in
tests/hosts checks that. The manifests lie in a folder that all test workers use.
"""

import contextvars
import hashlib
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml
from dbt.cli.main import dbtRunner

from rankmart.common.macros import Macros, input_kinds
from support import compiled_once

compiled_once.install()
FOLDER_VARIABLE = "RANKMART_TEST_PARSES"
# These set the severity of the gate's test, which is part of the manifest.
SETTINGS_READ_BY_THE_PARSE = ("warn_only", "accept", "suite")
_WITH_A_VALUE = (
    "--project-dir --profiles-dir --target --vars --target-path --log-path --log-level"
    " --log-level-file"
)
_SWITCHES = ("--warn-error", "--no-use-colors", "--no-write-json")


class SharingRunner(dbtRunner):
    """dbt's own runner, which is given a manifest from an earlier parse where there is one."""

    def invoke(self, args, **kwargs):
        # dbt inspects the whole call stack whenever it makes an adapter, which takes seconds under
        # pytest-xdist. A new thread has a short stack. dbt's context variables are copied back.
        context = contextvars.copy_context()
        with ThreadPoolExecutor(1) as thread:
            outcome = thread.submit(context.run, self._invoke, args, kwargs).result()
        for variable, value in context.items():
            variable.set(value)
        return outcome

    def _invoke(self, args, kwargs):
        if self.manifest is None and args[0] != "deps":
            self.manifest = _manifest_for(args)
        return super().invoke(args, **kwargs)


def _manifest_for(arguments):
    """Returns None if the project does not parse, so that the command itself reports the error."""
    flags = {f: arguments[arguments.index(f) + 1] for f in _WITH_A_VALUE.split() if f in arguments}
    switches = [switch for switch in _SWITCHES if switch in arguments]
    project = Path(flags["--project-dir"])
    file = Path(os.environ[FOLDER_VARIABLE], _key(project, flags, "--warn-error" in switches))
    if file.exists():
        manifest = pickle.loads(file.read_bytes())
        for node in manifest.nodes.values():
            if node.resource_type == "seed" and node.package_name == manifest.metadata.project_name:
                node.root_path = str(project)
        return manifest

    words = [word for flag in flags.items() for word in flag]
    manifest = dbtRunner().invoke(["parse", *words, *switches]).result
    if manifest is not None:
        draft = file.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(manifest))
        draft.replace(file)
    return manifest


def _key(project, flags, refuses_warnings):
    settings = yaml.safe_load((project / "dbt_project.yml").read_bytes())
    written, given = settings.pop("vars", None) or {}, yaml.safe_load(flags.get("--vars", "{}"))
    files = [
        *project.glob("p*.yml"),
        *(
            file
            for folder in ("models", "macros", "seeds", "snapshots")
            for file in (project / folder).rglob("*")
        ),
    ]
    facts = [
        settings,
        _vars_read_by_the_parse(written, given),
        [(f.relative_to(project), f.read_bytes()) for f in sorted(files) if f.is_file()],
        [package.resolve() for package in project.glob("dbt_packages/*")],
        [flags.get("--target"), os.environ.get("SHOP_DATABASE"), refuses_warnings],
    ]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _vars_read_by_the_parse(written, given):
    variables = written | given
    if "rankmart_suites" in variables:
        # A var on the command line takes the place of a suite's entry, and of the `ref` in it.
        return variables["rankmart_suites"], _without_suites(written), _without_suites(given)
    macros = Macros(variables)
    later = {*macros.setting_keys(), *input_kinds()}.difference(SETTINGS_READ_BY_THE_PARSE)
    read = {
        name: value
        for name, value in variables.items()
        if name.removeprefix("rankmart_") not in later or "ref(" in str(value)
    }
    return sorted(read.items()), macros.switched_on_features()


def _without_suites(variables):
    others = {name: value for name, value in variables.items() if name != "rankmart_suites"}
    inputs = [kind for kind in input_kinds() if f"rankmart_{kind}" in others]
    return _vars_read_by_the_parse(others, {}), inputs
