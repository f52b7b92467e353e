"""Follows the Dockerfile in a folder, with this Python in place of the base image's."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support.commands import ROOT


def instructions():
    text = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    return [line.split(maxsplit=1) for line in text.splitlines() if line[:1].isalpha()]


def base_python(folder):
    """The environment in which `python` is this one, or a copy if it lies in a closed home."""
    python, prefix = Path(sys.executable).resolve(), Path(sys.base_prefix).resolve()
    if not all(parent.stat().st_mode & 0o001 for parent in python.parents):
        unneeded = shutil.ignore_patterns("site-packages", "test", "*.a", "*.opt-?.pyc")
        python = shutil.copytree(prefix, folder, ignore=unneeded) / python.relative_to(prefix)
    (folder / "path").mkdir(parents=True)
    (folder / "path" / "python").symlink_to(python)
    return {"PATH": f"{folder}/path:{os.defpath}", "LD_LIBRARY_PATH": f"{folder}/lib"}


class Image:
    def __init__(self, folder):
        self.folder = folder
        self.root = folder / "root"
        self.config = {}
        self._stage = None
        self._base_env = base_python(folder / "base")
        for name, value in instructions():
            self._follow(name, value)

    def inside(self, text):
        return re.sub(r"(?<![^\s=:])/(?=\w)", f"{self.root}/", text)

    def run(self, *arguments):
        user = {}
        if os.geteuid() == 0:
            uid, gid = map(int, self.config["USER"].split(":"))
            user = {"user": uid, "group": gid, "extra_groups": []}
        else:
            subprocess.run(["chmod", "-R", "a-w", self.root / "opt"], check=True)
        command = json.loads(self.config["ENTRYPOINT"])
        command += arguments or json.loads(self.config["CMD"])
        done = subprocess.run(
            command, cwd=self.workdir, env=self.env, capture_output=True, text=True, **user
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def _follow(self, name, value):
        if name == "FROM":
            # Each stage is built at one path, since a venv cannot move.
            if self._stage:
                self.root.rename(self.folder / self._stage)
            self._stage = value.partition(" AS ")[2]
            (self.root / "tmp").mkdir(parents=True)
            (self.root / "tmp").chmod(0o1777)
            self.workdir = self.root
            self.env = self._base_env | {"TMPDIR": f"{self.root}/tmp"}
        elif name == "WORKDIR":
            self.workdir = Path(self.inside(value))
            self.workdir.mkdir(exist_ok=True)
        elif name == "COPY":
            self._copy(*value.split())
        elif name == "RUN":
            # pip needs this machine's own settings to find its packages.
            env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | self.env
            subprocess.run(self.inside(value), shell=True, cwd=self.workdir, env=env, check=True)
        elif name == "ENV":
            for key, _, text in (pair.partition("=") for pair in shlex.split(value)):
                self.env[key] = self.inside(text).replace("$PATH", self.env["PATH"])
        else:
            assert name in ("USER", "ENTRYPOINT", "CMD"), f"{name} is not followed here"
            self.config[name] = value

    def _copy(self, *words):
        *sources, target = words
        target = self.workdir / self.inside(target)
        if sources[0].startswith("--from="):
            target.parent.mkdir(parents=True, exist_ok=True)
            stage = self.folder / sources[0].removeprefix("--from=")
            (stage / sources[1].lstrip("/")).rename(target)
            return
        for source in (ROOT / name for name in sources):
            if source.is_dir():
                shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(source, target)


def test_the_build_context_holds_what_is_copied_and_no_more():
    copies = [value.split() for name, value in instructions() if name == "COPY"]
    copied = {source for words in copies if words[0][:2] != "--" for source in words[:-1]}
    patterns = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in patterns
    assert copied == {pattern[1:] for pattern in patterns if pattern.startswith("!")}
    assert all((ROOT / source).exists() for source in copied)


@pytest.mark.install
def test_the_demo_runs_from_the_wheel_as_a_user_who_cannot_write_to_it():
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        image = Image(Path(folder))
        assert not image.config["USER"].startswith(("0", "root"))

        assert "evaluate" in image.run()
        assert "ndcg@10" in image.run("demo")
        assert (image.workdir / "rankmart.duckdb").stat().st_uid != 0
        assert "bm25" in image.run("sql", "select system_name from rankmart__systems")
