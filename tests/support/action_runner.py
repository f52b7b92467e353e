"""Runs action.yml as GitHub's runner would. GitHub's own actions are imitated with folders."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from support.commands import ROOT, write
from support.github import TOKEN

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
_WORD = re.compile(r"'[^']*'|[a-z][\w.-]*(?:\(\))?|&&|\|\||!(?!=)")


@dataclass
class Job:
    temp: Path
    context: dict
    # The exit code of the first step that failed.
    code: int = 0
    log: str = ""
    summary: str = ""
    outputs: dict = field(default_factory=dict)
    artifacts: dict = field(default_factory=dict)

    def value(self, expression):
        def as_python(found):
            word = found[0]
            known = {"&&": " and ", "||": " or ", "!": " not ", "always()": "1", "cancelled()": "0"}
            return word if word[0] == "'" else known.get(word, repr(self.context.get(word, "")))

        return eval(_WORD.sub(as_python, expression).strip())

    def expand(self, text):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(self.value(found[1])), str(text))

    def is_due(self, step):
        condition = step.get("if", "1").strip("${} ")
        return self.value(condition) and (not self.code or "()" in condition)


class Runner:
    def __init__(self, github):
        self.github = github
        # By key, oldest first. Unlike GitHub's, it is shared by all branches.
        self.cache = {}
        self._n_runs = 0

    def push(self, **inputs):
        event = {"before": "a" * 40}
        return self._job(inputs, event, {"sha": "b" * 40, "ref_name": "main"})

    def pull_request(self, head="d" * 40, **inputs):
        event = {"pull_request": {"number": 7, "base": {"sha": "b" * 40}, "head": {"sha": head}}}
        return self._job(
            inputs, event, {"sha": "c" * 40, "ref_name": "7/merge", "base_ref": "main"}
        )

    def issue_comment(self, **inputs):
        return self._job(inputs, {}, {"sha": "b" * 40, "event_name": "issue_comment"})

    def _job(self, inputs, event, github):
        self._n_runs += 1
        # Only the cache passes from one job to the next.
        temp = Path.cwd() / "runner temp"
        shutil.rmtree(temp, ignore_errors=True)
        temp.mkdir()
        Path("rankmart.duckdb").unlink(missing_ok=True)
        event["repository"] = {"default_branch": "main"}
        (temp / "event.json").write_text(json.dumps(event))
        github |= {"event": event, "token": TOKEN, "run_id": self._n_runs, "run_attempt": 1}
        job = Job(temp, dict(_flat("github", github)))
        given = {"python": sys.executable} | {k.replace("_", "-"): v for k, v in inputs.items()}
        assert given.keys() <= ACTION["inputs"].keys()
        for name, declared in ACTION["inputs"].items():
            job.context[f"inputs.{name}"] = given.get(name, job.expand(declared["default"]))

        for step in ACTION["runs"]["steps"]:
            outcome, outputs = "skipped", {}
            if job.is_due(step):
                code, outputs = self._shell(job, step) if "run" in step else self._use(job, step)
                outcome = "failure" if code else "success"
                job.code = job.code or (0 if step.get("continue-on-error") else code)
            results = {"outcome": outcome, "outputs": outputs}
            job.context.update(_flat(f"steps.{step.get('id')}", results))
        job.outputs = {name: job.expand(o["value"]) for name, o in ACTION["outputs"].items()}
        return job

    def _shell(self, job, step):
        output, summary = job.temp / "output", job.temp / "summary"
        for file in (output, summary):
            file.write_text("")
        env = {k: v for k, v in os.environ.items() if k != "GITHUB_TOKEN"} | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": self.github.url,
            "GITHUB_EVENT_PATH": str(job.temp / "event.json"),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_RUN_ID": str(self._n_runs),
            "GITHUB_SERVER_URL": "https://github.example",
            "GITHUB_STEP_SUMMARY": str(summary),
            "RUNNER_TEMP": str(job.temp),
        }
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", job.expand(step["run"])],
            cwd=job.expand(step.get("working-directory", ".")),
            env=env | {name: job.expand(value) for name, value in step.get("env", {}).items()},
            capture_output=True,
            text=True,
        )
        job.log += done.stdout + done.stderr
        job.summary += summary.read_text()
        entries = re.findall(r"([\w-]+)(?:=(.*)|<<(.+)\n((?s:.*?))\n\3)\n", output.read_text())
        return done.returncode, {name: line or lines for name, line, _, lines in entries}

    def _use(self, job, step):
        given = {name: job.expand(value) for name, value in step["with"].items()}
        path = given.get("path")
        match step["uses"].partition("@")[0]:
            case "actions/setup-python":
                # Like a Python that is not where it was built, it must be shown its library.
                python = write(
                    job.temp / "tool" / "bin" / "python",
                    f'#!/bin/bash\n[[ $LD_LIBRARY_PATH == "{job.temp}/tool/lib"* ]] || exit 127\n'
                    f'exec "{sys.executable}" "$@"',
                )
                python.chmod(0o755)
                return 0, {"python-path": str(python)}
            case "actions/cache/save":
                assert given["key"] not in self.cache, "a cache entry cannot be replaced"
                self.cache[given["key"]] = path, Path(path).read_bytes()
            case "actions/cache/restore":
                found = [
                    content
                    for prefix in (given["key"], given["restore-keys"])
                    for key, (saved_path, content) in reversed(self.cache.items())
                    if key.startswith(prefix) and saved_path == path
                ]
                if found:
                    Path(path).write_bytes(found[0])
            case "actions/upload-artifact":
                job.artifacts[given["name"]] = {f.name: f.read_text() for f in Path(path).iterdir()}
            case other:
                raise NotImplementedError(other)
        return 0, {}


def _flat(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flat(f"{name}.{key}", inner)
    else:
        yield name, str(value)
