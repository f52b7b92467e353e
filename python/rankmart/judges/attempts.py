"""Asks one question until it is answered or given up, and keeps each attempt that may be billed."""

import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from rankmart.judges.caller import NOTHING_USED, Reply, Respondent
from rankmart.judges.calls import Call
from rankmart.judges.pacing import Pacing, Retries
from rankmart.judges.prices import Prices


def ask_with_retries(
    pacing: Pacing,
    n_retries: int,
    reserve: Callable[[], bool],
    send: Callable[[], Reply],
    keep: Callable[[Reply, float], Call],
) -> tuple[Reply, Call] | None:
    """The last attempt, or None once `reserve` refuses one. `keep` is given the latency in ms."""
    retries = Retries(pacing, n_retries)
    while True:
        pacing.wait_for_pause()
        # An attempt that was not billed has kept its reservation, and so its place.
        if not reserve():
            return None
        started = time.monotonic()
        reply = send()
        latency_ms = 1000 * (time.monotonic() - started)
        if not retries.allow(reply):
            return reply, keep(reply, latency_ms)
        if reply.usage != NOTHING_USED:
            keep(reply, latency_ms)
        retries.back_off(reply)


def new_call(
    respondent: Respondent, reply: Reply, latency_ms: float, prices: Prices, **fields: Any
) -> Call:
    """An attempt as a row of the ledger. The fields say what was asked, and how it came out."""
    price = prices.of(respondent)
    return Call(
        call_id=uuid.uuid4().hex,
        called_at=datetime.now(UTC).replace(tzinfo=None),
        judge_name=respondent.name,
        endpoint=respondent.endpoint,
        model=respondent.model,
        model_version=reply.model_version,
        prompt_version=respondent.prompt_version,
        adaptations=",".join(sorted(respondent.adaptations)) or None,
        reply=reply.text,
        latency_ms=round(latency_ms, 1),
        cost_usd=prices.cost(respondent, reply.usage),
        price_source=price.source if price else None,
        **(reply.usage._asdict() if reply.usage else {}),
        **fields,
    )
