"""Real signals to real processes."""

import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from dbt.events.types import LogCancelLine
from dbt_common.events.functions import fire_event

from rankmart import WarehouseError
from rankmart.common.interrupts import cancellation
from support.commands import BIN, cli, dbt_command, rows

JOURNAL = Path("rankmart.ledger.jsonl")


@contextmanager
def started(*command):
    def heed_interrupts():
        """A test run that a shell put in the background would pass on an ignored SIGINT."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(list(map(str, command)), preexec_fn=heed_interrupts, **pipes) as process:
        # A process that misses its signal must fail the test, and not hang it.
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def hold_after(server, n_answered):
    """Later requests stay in flight until the event is set."""
    release = threading.Event()

    def respond(request):
        if request.number > n_answered:
            release.wait(120)

    server.respond = respond
    return release


def test_after_kill_9_only_the_calls_in_flight_are_paid_for_again(shop, server):
    flags = shop(100, old="a b c d e f g h i j", new="k l m n o p q r s t")
    flags += ["--judge", server.spec(), "--concurrency", 16]
    results = "select * from rankmart__query_metrics order by all"

    # Replies keep coming, so that the signal finds the journal and the table being written.
    with started(BIN / "rankmart", "evaluate", *flags) as process:
        server.wait_for(1000)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert len(server.requests) < 2000
    cli("evaluate", *flags)
    assert 2000 <= len(server.take()) <= 2000 + 16
    resumed = rows(results)

    cli("evaluate", *flags, "--db", "unbroken.duckdb")
    assert len(server.take()) == 2000
    assert resumed == rows(results, "--db", "unbroken.duckdb") != []


@pytest.mark.parametrize(
    ("program", "stop"),
    [
        ("rankmart", signal.SIGINT),
        ("rankmart", signal.SIGTERM),
        ("dbt", signal.SIGINT),
    ],
)
def test_a_signal_stops_new_calls_and_keeps_those_in_flight(shop, server, program, stop):
    cli("load", *shop(10, old="a b c d e f g h i j"))
    settings = {"judge": server.spec(), "concurrency": 4, "max_judgments": 100}
    if program == "dbt":
        variables = {f"rankmart_{name}": value for name, value in settings.items()}
        command = dbt_command("build", "--exclude-resource-type", "test", variables=variables)
    else:
        flags = (f"--{name.replace('_', '-')}={value}" for name, value in settings.items())
        command = [BIN / "rankmart", "build", *flags]

    release = hold_after(server, 20)
    with started(*command) as process:
        server.wait_for(24)
        process.send_signal(stop)
        assert any("for calls in flight" in line for line in process.stdout)
        release.set()
        said = process.communicate(timeout=60)[0]

    assert len(server.requests) == len(JOURNAL.read_text().splitlines()) == 24
    assert rows("select count(*) as n from rankmart_ledger") == [{"n": 24}]
    assert process.returncode != 0
    if program == "rankmart":
        assert (process.returncode, said) == (
            130,
            "Interrupted. Judgments that had arrived are kept.\n",
        )


def test_a_cancelled_model_that_has_yet_to_start_judging_calls_nobody(judging, server):
    """dbt announces it only once, perhaps while the model is still reading its inputs."""
    with ThreadPoolExecutor() as pool:
        judging.stopping = pool.submit(cancellation).result()
    fire_event(LogCancelLine(conn_name="model.rankmart.int_rankmart__live_answers"))
    with pytest.raises(WarehouseError, match="interrupted"):
        judging(5)
    assert server.requests == []
