import pytest

from rankmart.evals import Case
from rankmart.evals._definition import define
from rankmart.evals._runner import RunOptions, run_evals, select
from rankmart.operations.job import Job
from support.llm_server import LLMServer, completion


@pytest.fixture
def server():
    """Each reply is unlike any other."""
    with LLMServer() as running:
        running.respond = lambda request: completion(f"{request.prompt} #{request.number}")
        yield running


def always(output):
    return 1


@pytest.fixture
def run():
    """Runs one eval without building anything. `cases` may be a number of distinct inputs."""

    def run(task, cases=1, options=None, on_trial=lambda trial: None, settings=None, **declared):
        if isinstance(cases, int):
            cases = [Case(id=f"c{n}", input=f"in{n}") for n in range(1, cases + 1)]
        defaults = {"name": "it", "scorers": [always], "columns": {}, "repeats": 1}
        defaults |= dict.fromkeys(["file", "ranking", "concurrency", "timeout"])
        definition = define(task=task, cases=cases, **defaults | declared)
        job = Job({"max_retry_wait": 0.01} | (settings or {}))
        chosen = RunOptions(**options or {})
        return run_evals(select([definition], job, chosen), job, chosen, on_trial)

    return run
