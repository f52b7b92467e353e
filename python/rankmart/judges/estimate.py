"""Predicts what judging would use, from the real prompts that the ledger has no answer for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from rankmart.judges.budget import Charge
from rankmart.judges.caller import Caller, Usage
from rankmart.judges.ledger import Ledger
from rankmart.judges.plan import Plan, Question
from rankmart.judges.steps import unanswered_questions


@dataclass(frozen=True)
class JudgeEstimate:
    judge_name: str
    purpose: str
    calls: int
    cached: int
    no_text: int
    input_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    price_source: str | None


class Estimates(NamedTuple):
    judges: list[JudgeEstimate]
    # The limits that would cut the judging short.
    over_budget: list[str]
    # The pairs that enough live judges would have voted on, within the budget.
    reached: set[tuple[str, str]]


class SqlEstimate(NamedTuple):
    """What the SQL judges would do. They are asked first."""

    judges: Sequence[JudgeEstimate] = ()
    over_budget: Sequence[str] = ()
    # One pair for each vote that they would have given, within the budget.
    reached: Sequence[tuple[str, str]] = ()
    spent: Charge = Charge()


def estimate_calls(
    plan: Plan, questions: Sequence[Question], ledger: Ledger, in_sql: SqlEstimate
) -> Estimates:
    outputs = {caller: _usual_output(caller, ledger) for caller in plan.callers}
    unanswered = unanswered_questions(questions, ledger, plan.settings["clip_grades"])
    usages: dict[Caller, list[Usage | None]] = {caller: [] for caller in plan.callers}
    spent, passed = in_sql.spent, set(in_sql.over_budget)
    unreached: set[str | None] = {None}
    for question in unanswered:
        caller, subject = question.caller, question.subject
        assert subject is not None
        # As in a real run, a call needs room for its worst case.
        worst = plan.worst_charge(caller, partial(caller.worst_usage, subject))
        passed.update(spent.plus(worst or plan.charge(caller, None)).beyond(plan.limits))
        if passed:
            unreached.add(question.cache_key)
        usage = caller.likely_usage(subject, outputs[caller])
        usages[caller].append(usage)
        spent = spent.plus(plan.charge(caller, usage))
    rows = [_row(plan, caller, questions, usages[caller]) for caller in plan.callers]
    votes = Counter(
        (q.query_id, q.subject_id)
        for q in questions
        if q.caller in plan.panel and q.cache_key not in unreached
    )
    votes.update(in_sql.reached)
    panel_size = len(plan.settings["judge"])
    quorum = min(plan.settings["min_votes"] or panel_size // 2 + 1, panel_size)
    reached = {pair for pair, n in votes.items() if n >= quorum}
    return Estimates([*in_sql.judges, *rows], sorted(passed), reached)


def _row(
    plan: Plan, caller: Caller, questions: Sequence[Question], usages: Sequence[Usage | None]
) -> JudgeEstimate:
    own = [question for question in questions if question.caller is caller and not question.is_tie]
    known = [usage for usage in usages if usage]
    is_known = len(known) == len(usages)
    costs = [plan.prices.cost(caller, usage) for usage in usages]
    price = plan.prices.of(caller)
    return JudgeEstimate(
        judge_name=caller.name,
        purpose=caller.purpose,
        calls=len(usages),
        cached=len({question.cache_key for question in own if question.cache_key}) - len(usages),
        no_text=sum(question.cache_key is None for question in own),
        input_tokens=sum(usage.input_tokens for usage in known) if is_known else None,
        output_tokens=sum(usage.output_tokens for usage in known) if is_known else None,
        cost_usd=None if None in costs else sum(cost or 0.0 for cost in costs),
        price_source=price.source if price else None,
    )


def _usual_output(caller: Caller, ledger: Ledger) -> int | None:
    """Estimates a reply's length from the model's own past replies, which matters most if it
    reasons.
    """
    own = ledger.recall(caller).filter(purpose=caller.purpose)
    return round(int(own["output_tokens"].sum()) / (int(own["n_calls"].sum()) or 1)) or None
