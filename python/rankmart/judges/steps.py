"""The judging Python model: what is to be asked goes in, and each judge's answers come out."""

import json
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from rankmart.common.interrupts import wake_on_interrupt
from rankmart.errors import SettingsError, WarehouseError
from rankmart.judges.budget import NO_LIMITS
from rankmart.judges.client import HeldBack
from rankmart.judges.dispatch import Dispatcher
from rankmart.judges.ledger import Ledger, open_ledger
from rankmart.judges.plan import Plan, Question
from rankmart.judges.specs import python_specs
from rankmart.warehouse.python_models import connection_in_model

_COLUMNS = (
    "purpose judge_spec judge_name judge_kind query_id subject_id shown_as content_hash status"
    " grade winner reason model_version other_model_version"
)
_ANSWERS = pl.Schema(
    {name: pl.Int32 if name == "grade" else pl.String for name in _COLUMNS.split()}
    | dict.fromkeys(["score", "cost_usd"], pl.Float64)
)


def live_answers(
    settings: pl.DataFrame,
    pairs: pl.DataFrame,
    matchups: pl.DataFrame,
    listed_docs: pl.DataFrame,
    session: Any,
    stopping: threading.Event,
    spent: Mapping[str, float] = {},
) -> pl.DataFrame:
    """`spent` has what the SQL judges have already used of each budget in this build."""
    chosen, request = (json.loads(settings[column][0]) for column in ("settings", "request"))
    if not (python_specs(chosen["judge"]) or chosen["pairwise_judge"]):
        return _ANSWERS.to_frame()
    for name, used in spent.items():
        if (limit := chosen[f"max_{name}"]) is not None:
            chosen[f"max_{name}"] = max(limit - used, 0)

    wake_on_interrupt()
    with connection_in_model(session, request) as connection:
        plan = Plan(chosen)
        with open_ledger(connection, chosen["ledger_schema"], chosen["ledger"], stopping) as ledger:
            ledger.sync()
            questions = plan.questions(pairs, matchups, listed_docs, ledger)
            earlier_versions = recall_servers(plan, ledger)
            unanswered = unanswered_questions(questions, ledger, chosen["clip_grades"])
            may_pay = request["is_cli"] or plan.limits != NO_LIMITS
            unpaid = request["unpaid_judges"]
            to_ask = [
                q
                for q in unanswered
                if q.caller.is_free or (may_pay and q.caller.spec not in unpaid)
            ]
            n_cached = len({q.cache_key for q in questions if q.cache_key}) - len(unanswered)
            dispatcher = Dispatcher(plan, ledger, settings["invocation_id"][0], stopping)
            dispatcher.run(to_ask, n_cached)
    if stopping.is_set():
        raise WarehouseError("Judging was interrupted. The replies that had arrived are kept.")

    asked = {q.cache_key for q in to_ask}
    held_back = HeldBack("not_named" if may_pay else "no_budget")
    skipped = {q.cache_key: held_back for q in unanswered if q.cache_key not in asked}
    skipped |= dispatcher.skipped
    rows = [
        {
            "purpose": q.caller.purpose,
            "judge_spec": q.caller.spec,
            "judge_name": q.caller.name,
            "judge_kind": q.caller.kind,
            "query_id": q.query_id,
            "subject_id": q.subject_id,
            "shown_as": q.shown_as,
            "content_hash": q.content_hash,
            "other_model_version": q.caller.code_version
            or (earlier_versions.get(q.caller.spec) if q.cache_key in asked else None),
            **_outcome(q, ledger, skipped, chosen["clip_grades"]),
        }
        for q in questions
    ]
    return _with_grades(pl.DataFrame(rows, _ANSWERS), chosen)


def _with_grades(answers: pl.DataFrame, settings: Mapping[str, Any]) -> pl.DataFrame:
    """Grades a vote that is only a score by its quartile among that judge's, until it is
    calibrated.
    """
    scores = pl.col("score")
    ungraded = answers.filter(scores.is_not_null(), pl.col("grade").is_null())
    asks_about_gold = settings["calibrate"] or settings["calibration_sample"]
    aggregate = settings["aggregate"] or ("calibrated" if asks_about_gold else "majority")
    if ungraded.height and aggregate != "calibrated":
        raise SettingsError(
            f"The judge {ungraded['judge_name'][0]} gives scores, not grades. To turn them into"
            " grades, add --calibrate and leave --aggregate unset. Its answers so far are kept."
        )
    quarter = (4 * (scores.rank() - 1) // scores.count()).over("judge_spec")
    return answers.with_columns(pl.col("grade").fill_null(quarter.cast(pl.Int32)))


def unanswered_questions(
    questions: Sequence[Question], ledger: Ledger, clip_grades: bool
) -> list[Question]:
    """Returns each unanswered question once. Two pairs with the same texts share one call."""
    distinct: dict[str, Question] = {}
    for question in questions:
        if question.cache_key and ledger.answer(question.cache_key, clip_grades) is None:
            distinct.setdefault(question.cache_key, question)
    return list(distinct.values())


def recall_servers(plan: Plan, ledger: Ledger) -> dict[str, str]:
    """Restores what each server rejected before, and returns the version that it last reported."""
    versions = {}
    for caller in plan.callers:
        reported = ledger.recall(caller)["model_version"]
        if len(reported) and reported[-1]:
            versions[caller.spec] = reported[-1]
    return versions


def _outcome(
    question: Question, ledger: Ledger, skipped: Mapping[str | None, HeldBack], clip_grades: bool
) -> dict[str, Any]:
    if question.is_tie:
        return {"status": "ok", "winner": "tie"}
    if question.cache_key is None:
        return {"status": "no_text"}
    if call := ledger.answer(question.cache_key, clip_grades):
        kept = call.model_dump(include={"grade", "winner", "reason", "model_version", "cost_usd"})
        # Only a judge in Python gives a score, and its reply is our own JSON.
        score = None if question.caller.endpoint else json.loads(call.reply or "{}").get("score")
        return kept | {"status": "ok", "score": score}
    if question.cache_key in skipped:
        return skipped[question.cache_key]._asdict()
    last = ledger.attempts(question.cache_key)[-1]
    return {"status": last.status, "reason": last.error}
