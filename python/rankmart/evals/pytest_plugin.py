"""Runs evals as tests, one for each case: pytest -p rankmart.evals.pytest_plugin

It uses the ledger, budgets and other settings of `rankmart run`. Where there are rankings or rules,
it builds the tables as that command does, and the rules become one more test.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import pytest

from rankmart.common.settings import RULE_SETTINGS
from rankmart.errors import RankmartError
from rankmart.evals._collection import collect
from rankmart.evals._definition import Eval
from rankmart.evals._pipeline import score
from rankmart.evals._runner import Run, RunOptions, run_evals, select
from rankmart.operations.eval_files import ENDING
from rankmart.operations.job import Job
from rankmart.operations.loading import Loaded
from rankmart.warehouse.results import Results

_RUN = pytest.StashKey["_Run"]()
_USUAL_FLOOR = 0.5


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("rankmart").addoption(
        "--min-score",
        type=float,
        help="A case fails if it scores below this on the primary metric, or on a scorer for which"
        " higher is better. Default: 0.5. If rules are set, they alone judge the rankings.",
    )


def pytest_sessionstart(session: pytest.Session) -> None:
    session.stash[_RUN] = _Run(session)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Any:
    """Collects an eval file in place of pytest's own import, which would run the evals."""
    collectors = yield
    if not file_path.name.endswith(ENDING):
        return collectors
    return [_File.from_parent(parent, path=file_path)]


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    """Adds the gate after the selection, so that the rules apply to whichever cases are run."""
    cases = [item for item in items if isinstance(item, _Case)]
    if cases and cases[-1].parent and session.stash[_RUN].has_rules:
        items.append(_Gate.from_parent(cases[-1].parent, name="gate"))


class _Scored(NamedTuple):
    # Each ranking's value on the first ranking metric, by eval and case.
    values: dict[tuple[str, str], tuple[str, float]]
    verdicts: list[dict[str, Any]]


def _read_scored(results: Results, loaded: Sequence[Loaded]) -> _Scored:
    metrics = results.ref("rankmart__metrics")
    rows = results.connection.rows(
        f"select system_name, query_id, metric, value from {results.ref('rankmart__query_metrics')}"
        f" where metric in (select metric from {metrics} where family <> 'scorer'"
        " and higher_is_better order by is_primary desc, metric_order limit 1)"
    ).values
    return _Scored({(name, case): (m, value) for name, case, m, value in rows}, results.verdicts())


class _Run:
    """All the selected cases run together, so that they share the workers and the budget."""

    def __init__(self, session: pytest.Session) -> None:
        self._session = session

    @cached_property
    def job(self) -> Job:
        return Job({})

    @property
    def has_rules(self) -> bool:
        return any(self.job.settings[name] for name in (*RULE_SETTINGS, "require_rules"))

    @cached_property
    def scored(self) -> _Scored:
        if not self.has_rules and not any(run.is_ranking for run in self.finished.evals):
            return _Scored({}, [])
        try:
            return score(self.job, self.finished, _read_scored)
        except RankmartError as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)

    @cached_property
    def finished(self) -> Run:
        evals: dict[str, Eval] = {}
        for item in self._session.items:
            if isinstance(item, _Case):
                whole = item.definition
                so_far = evals[whole.name].cases if whole.name in evals else {}
                case = {item.case_id: (whole.cases or {})[item.case_id]}
                evals[whole.name] = replace(whole, cases={**(so_far or {}), **case})
        try:
            return run_evals(list(evals.values()), self.job, RunOptions())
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
        run, own = self.session.stash[_RUN], (self.definition.name, self.case_id)
        of_eval = [trial for trial in run.finished.trials if trial.eval_name == own[0]]
        trials = [trial for trial in of_eval if trial.query_id == self.case_id]
        faults = [f"{what}: {error}" for t in trials for what, error in t.errors.items()]
        given = self.config.getoption("min_score")
        floor, is_checked = _USUAL_FLOOR if given is None else given, False
        for scorer in (scorer for scorer in self.definition.scorers if scorer.higher_is_better):
            scores = [s for trial in trials for s in trial.scores if s.scorer == scorer.name]
            if values := [each.value for each in scores if each.value is not None]:
                is_checked = True
                if mean(values) < floor:
                    faults.append(f"{scorer.name} is {mean(values):g}. {scores[0].reason or ''}")
        if own in run.scored.values:
            (metric, value), is_checked = run.scored.values[own], True
            if value < floor and (given is not None or not run.has_rules):
                faults.append(f"{metric} is {value:.4f}.")
        is_measured = any(name == own[0] for name, _ in run.scored.values) or any(
            each.value is not None for trial in of_eval for each in trial.scores
        )
        if not is_measured and not faults:
            faults.append("No case of this eval has a score. Add a scorer, or label its results.")
        if faults:
            texts = (
                f"{name}: {getattr(trials[0], name)}" for name in ("input", "expected", "output")
            )
            pytest.fail("\n".join([*faults, *texts]), pytrace=False)
        if not is_checked:
            pytest.skip("This case has no score for which higher is better.")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _Gate(pytest.Item):
    def runtest(self) -> None:
        run = self.session.stash[_RUN]
        reasons = [
            f"{row['verdict']}: {row['rule']} for {row['system_name']}. {row['reason']}"
            for row in run.scored.verdicts
            if row["verdict"] != "pass"
        ]
        if reasons and run.job.settings["warn_only"]:
            pytest.xfail("\n".join(reasons))
        if reasons:
            pytest.fail("\n".join(reasons), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
