"""Predicts what the SQL judges would use, by the macros that a build follows."""

import math
from collections.abc import Mapping
from typing import Any

from rankmart.common.macros import Macros
from rankmart.judges.budget import NO_LIMITS, Charge
from rankmart.judges.caller import Usage
from rankmart.judges.estimate import JudgeEstimate, SqlEstimate
from rankmart.judges.tokens import LIKELY_OUTPUT_TOKENS
from rankmart.warehouse.connection import Connection

_CHARS_PER_TOKEN = 4


def estimate_sql_calls(connection: Connection, macros: Macros, limits: Charge) -> SqlEstimate:
    judges = {judge["name"]: judge for judge in macros.sql_judges()}
    if not judges:
        return SqlEstimate()
    sources = macros.sql_ledger_sources()
    due = connection.rows(
        f"select cache_key, judge_name, n_chars from ({macros.due_sql_prompts(sources)}) as due"
        " order by n_replies, turn, cache_key"
    ).values
    # Without a budget, a SQL judge is not called at all.
    passed = {"max_judgments"} if due and limits == NO_LIMITS else set[str]()
    spent, sent = Charge(), set[str]()
    for key, name, n_chars in due:
        usage = _likely_usage(n_chars, n_calls=1)
        cost = _cost(judges[name], usage)
        after = spent.plus(Charge(1, usage.total, cost or 0))
        passed.update(after.beyond(limits))
        if not passed:
            spent = after
            sent.add(key)

    answered = f"select cache_key from ({macros.sql_calls(sources)}) as calls"
    votes = connection.rows(
        f"select query_id, doc_id, cache_key, cache_key in ({answered} where"
        f" {macros.is_sql_answer()}) from {connection.ref('int_rankmart__sql_prompts')}"
    ).values
    reached = [(query, doc) for query, doc, key, is_answered in votes if is_answered or key in sent]
    return SqlEstimate(list(map(_row, macros.sql_estimates())), sorted(passed), reached, spent)


def _row(estimate: Mapping[str, Any]) -> JudgeEstimate:
    usage = _likely_usage(estimate["n_chars"], estimate["calls"])
    cost = _cost(estimate["judge"], usage)
    return JudgeEstimate(
        judge_name=estimate["judge"]["name"],
        purpose="pointwise",
        calls=estimate["calls"],
        cached=estimate["cached"],
        no_text=estimate["no_text"],
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cost_usd=cost if estimate["calls"] else 0.0,
        price_source=None if cost is None else "price setting",
    )


def _likely_usage(n_chars: int, n_calls: int) -> Usage:
    return Usage(math.ceil(n_chars / _CHARS_PER_TOKEN), n_calls * LIKELY_OUTPUT_TOKENS)


def _cost(judge: Mapping[str, Any], usage: Usage) -> float | None:
    price_in, price_out = judge["price"]
    if price_in is None:
        return None
    return float(usage.input_tokens * price_in + usage.output_tokens * price_out) / 1e6
