import shutil
import subprocess
from pathlib import Path

import yaml

from support.action_runner import ACTION
from support.commands import ROOT, write
from support.programs import conda_program


def actionlint(workflow):
    """Beside our action.yml, so that the inputs and outputs that a workflow names are checked."""
    program = conda_program("actionlint", "actionlint", "actionlint")
    Path(".git").mkdir(exist_ok=True)
    shutil.copy(ROOT / "action.yml", ".")
    file = write(".github/workflows/test.yml", workflow.replace("OWNER/rankmart@main", "./"))
    done = subprocess.run([program, file], capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stdout), done.stderr
    return done.stdout


def test_the_example_passes_actionlint():
    example = (ROOT / "docs" / "examples" / "search-quality.yml").read_text()
    assert actionlint(example) == ""
    assert 'input "enforced" is not defined' in actionlint(example.replace("enforce:", "enforced:"))


def test_the_actions_own_steps_pass_actionlint():
    """It reads no steps in an action.yml, so they are set in a workflow with the same inputs."""
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}
    assert actionlint(yaml.safe_dump(workflow)) == ""
