"""Reads the docs' examples, and follows them as a reader at a shell would."""

import json
import os
import pty
import re
import select
import shlex
import subprocess
import time
from pathlib import Path
from string import Template
from textwrap import dedent

import yaml
from click.testing import CliRunner

from rankmart.cli import main
from rankmart.common.settings import read_settings_file
from support.commands import BIN, ROOT, dbt, rows, write

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"]
PAGES += sorted((ROOT / "docs").glob("*.md"))
# The commands that are not run from a page, and why.
ELSEWHERE = {
    "make test": "it is what runs this test",
    "pip install": "it needs a package index; tests/install runs it",
    "docker ": "it needs an image registry; tests/ci/test_image.py follows the Dockerfile",
    "gh ": "it needs GitHub",
}
_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
_FILE_NAME = re.compile(r"(?:#|--) ([\w/]+\.(?:py|yml|sql|txt))\b")


def blocks(text):
    """The language and content of each fenced block."""
    return [(language, dedent(content)) for language, content in _FENCED.findall(text)]


def prose(text):
    return _FENCED.sub("", text)


def commands(script):
    """Each with its comment. A backslash or an open quote carries one over to the next line."""
    pending = ""
    for line in script.replace("\\\n", " ").splitlines():
        pending += line + "\n"
        try:
            if shlex.split(pending, comments=True):
                yield pending.strip()
            pending = ""
        except ValueError:
            continue
    assert not pending


class Reader:
    def __init__(self, addresses, by_hand):
        """`addresses` puts local servers in the place of the docs' own. `by_hand` makes the files
        that a person would fill in."""
        self._addresses = addresses
        self._by_hand = by_hand
        self._variables = {}
        self._printed = ""
        self.n_steps = 0

    def follow(self, language, content):
        for theirs, ours in self._addresses.items():
            content = content.replace(theirs, ours)
        if named := _FILE_NAME.match(content):
            self._save(named[1], content)
        elif language == "sh":
            for command in commands(content):
                self._run(command)
        elif language == "python":
            exec(compile(content, "example.py", "exec"), {"__name__": "example"})
        elif language == "sql":
            assert rows(content), content
        elif language == "yaml":
            assert yaml.safe_load(content)
        elif language == "json":
            assert [json.loads(line) for line in content.splitlines()]
        self.n_steps += language not in ("sh", "text")

    def has_seen(self, output):
        """Whether the commands so far printed these lines, in this order."""
        printed = iter(self._printed.splitlines())
        return all(line in printed for line in output.splitlines() if line != "...")

    def _save(self, name, content):
        if name == "dbt_project.yml":
            content = yaml.safe_dump(
                yaml.safe_load(Path(name).read_text()) | yaml.safe_load(content)
            )
        write(name, content)
        read_settings_file(Path())

    def _run(self, command):
        if command.startswith(tuple(ELSEWHERE)):
            return
        self.n_steps += 1
        command = Template(command).safe_substitute(self._variables)
        program, *arguments = shlex.split(
            command.replace("make demo", "rankmart demo"), comments=True
        )
        assert set(re.findall(r"https?://([^:/]+)", command)) <= {"127.0.0.1"}, command
        for name in self._by_hand.keys() & arguments:
            self._by_hand[name](name)
        if program == "export" or "=" in program:
            self._variables.update([(arguments or [program])[0].split("=", 1)])
        elif program in ("mkdir", "cp"):
            subprocess.run([program, *arguments], check=True)
        elif program == "dbt":
            dbt(*arguments, project=Path.cwd())
        elif [program, *arguments[:1]] == ["rankmart", "watch"]:
            _watch_one_round(arguments)
        else:
            assert program == "rankmart", f"Nothing runs {command}"
            result = CliRunner().invoke(
                main, arguments, env=self._variables, catch_exceptions=False
            )
            allowed = [0, *map(int, re.findall(r"# exits with (\d)", command))]
            assert result.exit_code in allowed, f"{command}\n{result.output}"
            self._printed += result.stdout


def _watch_one_round(arguments):
    ours, theirs = pty.openpty()
    screen = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "160", "LINES": "40"}
    with subprocess.Popen([BIN / "rankmart", *arguments], env=environment, **screen) as process:
        try:
            drawn, deadline, has_quit = b"", time.monotonic() + 300, False
            while process.poll() is None and time.monotonic() < deadline:
                if select.select([ours], [], [], 0.2)[0]:
                    drawn += os.read(ours, 1 << 16)
                # An interval, which only a finished build has.
                if not has_quit and re.search(rb"\[0\.\d{3}, [01]\.\d{3}\]", drawn):
                    has_quit = os.write(ours, b"q") > 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert has_quit and process.returncode == 0, drawn[-3000:]
