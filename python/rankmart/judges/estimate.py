"""Predicts what judging would use, from the real prompts less what the ledger holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from rankmart.judges.budget import Charge
from rankmart.judges.caller import Caller, Usage
from rankmart.judges.ledger import Ledger
from rankmart.judges.plan import Plan, Question
from rankmart.judges.steps import recall_servers, unanswered_questions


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


def estimate_calls(
    plan: Plan, questions: Sequence[Question], ledger: Ledger
) -> tuple[list[JudgeEstimate], list[str]]:
    """One row for each judge, and the limits that would cut the judging short."""
    recall_servers(plan, ledger)
    unanswered = unanswered_questions(questions, ledger, plan.settings["clip_grades"])
    outputs = {caller: _usual_output(caller, ledger) for caller in plan.callers}
    usages: dict[Caller, list[Usage | None]] = {caller: [] for caller in plan.callers}
    spent, passed = Charge(), set[str]()
    for question in unanswered:
        caller, subject = question.caller, question.subject
        assert subject is not None
        # As in a real run, a call needs room for its worst case.
        worst = plan.worst_charge(question) or plan.charge(caller, None)
        passed.update(spent.plus(worst).beyond(plan.limits))
        usage = caller.likely_usage(subject, outputs[caller])
        usages[caller].append(usage)
        spent = spent.plus(plan.charge(caller, usage))
    rows = [_row(plan, caller, questions, usages[caller]) for caller in plan.callers]
    return rows, sorted(passed)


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
    """A model's own past replies say more than a guess, above all if it reasons."""
    alike = (caller.endpoint, caller.model, caller.purpose)
    sizes = [
        call.output_tokens
        for call in ledger.calls
        if call.output_tokens and (call.endpoint, call.model, call.purpose) == alike
    ]
    return round(mean(sizes)) if sizes else None
