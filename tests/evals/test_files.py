"""Eval files, as they are collected and as a process of their own runs them."""

import json
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from rankmart.evals._collection import collect
from rankmart.evals._runner import RunOptions, run_evals, select
from rankmart.operations.job import Job
from support.commands import refusal, write
from support.llm_server import completion

HEAD = "from rankmart.evals import *\nfrom rankmart.evals.scorers import *\n"
RUNNER = """
import sys
from rankmart.operations.job import Job
from rankmart.evals._collection import collect
from rankmart.evals._runner import RunOptions, run_evals, select

job, options = Job({}), RunOptions()
run_evals(select(collect(["."]), job, options), job, options, lambda t: print(t.error, flush=True))
assert "dbt" not in sys.modules
"""


def declare(path, name, task="str", before="", cases="[Case(input='x')]", more=""):
    call = f"evaluate(name={name!r}, cases={cases}, task={task}, scorers=[exact], {more})"
    return write(path, f"{HEAD}{before}\n{call}")


def run_files():
    job, options = Job({}), RunOptions()
    return run_evals(select(collect(["."]), job, options), job, options)


def test_each_folder_has_its_own_modules_and_an_edit_shows():
    for folder in "ab":
        write(f"{folder}/early.py", f"WORD = '{folder}'")
        write(f"{folder}/late.py", f"WORD = '{folder}'")
        task = "lambda _: early.WORD + __import__('late').WORD"
        declare(f"{folder}/same_eval.py", folder, task, "import early")
    declare("b/user_eval.py", "c", "lambda _: same_eval.early.WORD", "import same_eval")
    write("early.py", "WORD = 'top'")
    declare("0/first_eval.py", "0", "lambda _: early.WORD", "import early")
    write(".venv/hidden_eval.py", "1 / 0")
    assert [(t.eval_name, t.output) for t in run_files().trials] == [
        ("0", "top"),
        ("a", "aa"),
        ("b", "bb"),
        ("c", "b"),
    ]
    write("a/early.py", "WORD = 'z'")
    assert run_files().trials[1].output == "za"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def broken(:", "SyntaxError: invalid syntax (x_eval.py, line 3)"),
        ("import helper", "ZeroDivisionError: division by zero (helper.py, line 2)"),
        ("import absent", "No module named 'absent' (x_eval.py, line 3)"),
        ("raise SystemExit(0)", "SystemExit: 0 (x_eval.py, line 3)"),
        ("llm.call('mock', 'hi')", "would escape the budget"),
        ("evaluate(name='x', cases=[Case(input=1)], task=str)", "Two evals are named x"),
        ("evaluate(name='y', cases=[], task=str)", "makes them. (x_eval.py, line 3)"),
        ("evaluate(name='y', cases=[], task=str, settings={'max_cost': 1})", "as flags"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_named(code, message):
    write("helper.py", "x = 1\nx / 0")
    declare("x_eval.py", "x", before=code)
    assert message in refusal("run")


def test_a_path_without_evals_is_refused():
    assert "neither a Python file nor a folder" in refusal("run", "absent")
    assert "holds no file named *_eval.py" in refusal("run")
    assert "declares no eval" in refusal("run", write("plain.py", "x = 1"))


def test_hung_tasks_do_not_keep_the_process_alive():
    before = "import asyncio, threading\nhang = lambda _: threading.Event().wait()"
    declare("a_eval.py", "a", "hang", before, more="timeout=0.05")
    declare("b_eval.py", "b", "lambda _: asyncio.to_thread(hang, 1)", before, more="timeout=0.05")
    done = subprocess.run([sys.executable, "-c", RUNNER], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.count(b"Timed out")) == (0, 2), done.stderr


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_loses_no_reply_that_could_be_kept(server, sent):
    release = threading.Event()
    server.respond = lambda request: (request.number <= 3 or release.wait(120)) and completion("a")
    task = f"lambda n: llm.call({server.spec()!r}, str(n)).text"
    declare("x_eval.py", "x", task, cases="[Case(input=n) for n in range(9)]", more="concurrency=2")

    command = [sys.executable, "-m", "rankmart", "run"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        server.wait_for(5)
        process.send_signal(sent)
        if sent == signal.SIGKILL:
            process.wait()
        else:
            assert any("calls that are in flight (2)" in line for line in process.stderr)
        release.set()
        assert process.wait(120) == (-sent if sent == signal.SIGKILL else 130)

    kept = list(map(json.loads, Path("rankmart.ledger.jsonl").read_text().splitlines()))
    assert (len(server.take()), len(kept)) == (5, 3 if sent == signal.SIGKILL else 5)
    assert {trial.output for trial in run_files().trials} == {"a"}
    assert len(server.take()) == 9 - len(kept)
