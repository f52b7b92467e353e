"""Runs evals as tests, one for each case: pytest -p rankmart.evals.pytest_plugin

It uses the ledger, budgets and other settings of `rankmart run`, and builds no tables.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any

import pytest

from rankmart.errors import RankmartError
from rankmart.evals._collection import collect
from rankmart.evals._definition import Eval
from rankmart.evals._results import TrialResult
from rankmart.evals._runner import RunOptions, run_evals, select
from rankmart.operations.eval_files import ENDING
from rankmart.operations.job import Job

_RUN = pytest.StashKey["_Run"]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("rankmart").addoption(
        "--min-score",
        type=float,
        default=0.5,
        help="A case fails below this on a scorer of which more is better. Default: 0.5.",
    )


def pytest_sessionstart(session: pytest.Session) -> None:
    session.stash[_RUN] = _Run(session)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    """In place of pytest's own import, which would run the evals."""
    collectors = yield
    if not file_path.name.endswith(ENDING):
        return collectors
    return [_File.from_parent(parent, path=file_path)]


class _Run:
    """All the selected cases run together, so that they share the workers and the budget."""

    def __init__(self, session: pytest.Session) -> None:
        self._session = session

    @cached_property
    def job(self) -> Job:
        return Job({})

    @cached_property
    def trials(self) -> list[TrialResult]:
        evals: dict[str, Eval] = {}
        for item in self._session.items:
            if isinstance(item, _Case):
                whole = item.definition
                so_far = evals[whole.name].cases if whole.name in evals else {}
                case = {item.case_id: (whole.cases or {})[item.case_id]}
                evals[whole.name] = replace(whole, cases={**(so_far or {}), **case})
        try:
            return run_evals(list(evals.values()), self.job, RunOptions()).trials
        except RankmartError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)


class _File(pytest.File):
    def collect(self) -> Iterator["_Case"]:
        try:
            evals = select(
                collect([self.path], afresh=False), self.session.stash[_RUN].job, RunOptions()
            )
        except RankmartError as error:
            raise self.CollectError(str(error)) from None
        for definition in evals:
            for case_id in definition.cases or ():
                name = f"{definition.name}[{case_id}]"
                yield _Case.from_parent(self, name=name, definition=definition, case_id=case_id)


class _Case(pytest.Item):
    def __init__(self, *, definition: Eval, case_id: str, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.definition, self.case_id = definition, case_id

    def runtest(self) -> None:
        own = (self.definition.name, self.case_id)
        trials = [t for t in self.session.stash[_RUN].trials if (t.eval_name, t.query_id) == own]
        faults = [f"{what}: {error}" for t in trials for what, error in t.errors.items()]
        floor, is_checked = self.config.getoption("min_score"), False
        for scorer in (scorer for scorer in self.definition.scorers if scorer.higher_is_better):
            scores = [s for trial in trials for s in trial.scores if s.scorer == scorer.name]
            if values := [score.value for score in scores if score.value is not None]:
                is_checked = True
                if mean(values) < floor:
                    faults.append(f"{scorer.name} is {mean(values):g}. {scores[0].reason or ''}")
        if faults:
            texts = (
                f"{name}: {getattr(trials[0], name)}" for name in ("input", "expected", "output")
            )
            pytest.fail("\n".join([*faults, *texts]), pytrace=False)
        if not is_checked:
            pytest.skip("No scorer gave it a score. Rankings are scored by `rankmart run`.")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
