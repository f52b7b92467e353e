"""Installs rankmart into a clean environment, and uses it as one who cannot write there."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.commands import ROOT
from support.unprivileged import heeding_modes

# Nothing of this checkout may stand in for what the install lacks.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, code=0, cwd=None, **variables):
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=ENVIRONMENT | variables,
        capture_output=True,
        text=True,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def wheel(python, folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    (file,) = folder.glob("*.whl")
    # At the locked versions, so that another project's release cannot fail CI.
    wanted = (file, "--constraint", ROOT / "requirements.lock")
    # Copies, as links would share the modes that the test sets with uv's cache.
    run(sys.executable, "-m", "uv", "pip", "install", "-p", python, "--link-mode", "copy", *wanted)


def git_url(python, folder):
    run(python, "-m", "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")


@pytest.mark.parametrize(
    "install",
    [
        pytest.param(wheel, marks=pytest.mark.wheel),
        pytest.param(git_url, marks=pytest.mark.install),
    ],
)
def test_an_install_works_from_anywhere(install, tmp_path, request):
    environment, folder = tmp_path / "env", tmp_path / "my work"
    run(sys.executable, "-m", "venv", environment)
    python = environment / "bin" / "python"
    install(python, tmp_path)
    run("chmod", "-R", "a-w", environment)
    request.addfinalizer(lambda: run("chmod", "-R", "u+w", environment))
    folder.mkdir()

    def rankmart(*arguments, code=0):
        command = [*heeding_modes(), environment / "bin" / "rankmart", *arguments]
        places = {"XDG_CACHE_HOME": tmp_path / "cache", "PYTHONPYCACHEPREFIX": tmp_path / "code"}
        return run(*command, code=code, cwd=folder, **places)

    run(*heeding_modes(), "touch", environment / "bin" / "trace", code=1)
    assert "hybrid is better than bm25" in rankmart("demo").stdout
    assert "hybrid" in (folder / "rankmart-report" / "report.html").read_text(encoding="utf-8")

    (package,) = environment.glob("lib/*/site-packages/rankmart")
    for ours, theirs in [
        (ROOT / "python" / "rankmart", package),
        *((ROOT / name, package / "_dbt" / name) for name in ("macros", "models", "seeds")),
    ]:
        assert _files(ours) <= _files(theirs)

    advice = f"{python} -m pip install"
    assert f"{advice} 'rankmart[watch]'" in rankmart("watch", code=2).stderr
    shutil.copytree(ROOT / "tests" / "consumer", folder / "shop")
    said = rankmart("build", "--project-dir", "shop", "--target", "postgres", code=2).stderr
    assert f"{advice} 'rankmart[postgres]'" in said

    dl2019 = request.getfixturevalue("dl2019")
    inputs = ("--qrels", dl2019 / "qrels.txt", "--run", dl2019 / "runs")
    rankmart("evaluate", *inputs, "--preset", "trec", "--metric", "ndcg@10")
    query = "select system_name, round(mean, 4) as mean from rankmart__system_metrics"
    means = json.loads(rankmart("sql", query, "--format", "json").stdout)
    with (dl2019 / "expected-systems.csv").open() as file:
        expected = {row["system_name"]: float(row["ndcg@10"]) for row in csv.DictReader(file)}
    assert {row["system_name"]: row["mean"] for row in means} == expected


def _files(folder: Path):
    return {file.relative_to(folder) for file in folder.rglob("*.*") if file.suffix != ".pyc"}
