import json
import subprocess
from pathlib import Path

import pytest

from support.action_runner import ACTION, Runner
from support.commands import cli, write
from support.consumer import Consumer
from support.github import TOKEN, person

QUERIES = range(6)
ARGS = """
    --run 'my $(touch expanded).run' --qrels qrels.txt --queries queries.tsv --docs docs.tsv \\
    --judge mock --trust-judges --metric ndcg@3 --max-drop 0.01
"""


@pytest.fixture
def runner(github):
    write("queries.tsv", "\n".join(f"q{n}\tred shoes {n}" for n in QUERIES))
    write("docs.tsv", "good\tred shoes\nbad\tkettle\nnew\tteapot\nnewer\tmug")
    write("qrels.txt", "\n".join(f"q{n} 0 good 3\nq{n} 0 bad 0" for n in QUERIES))
    return Runner(github)


def rank(*docs):
    lines = [f"q{n} Q0 {doc} {i} {-i} shop" for n in QUERIES for i, doc in enumerate(docs, 1)]
    write("my $(touch expanded).run", "\n".join(lines))


def calls(job):
    lines = job.artifacts["rankmart-default"]["ledger.jsonl"].splitlines()
    return [json.loads(line)["call_id"] for line in lines]


def test_a_pull_request_from_its_base_to_its_fix(runner, github):
    inputs = {"args": ARGS, "compare_with_base": "true"}

    # The first build of main has nothing to be compared with, and is still kept.
    rank("good", "new", "bad")
    base = runner.push(**inputs, enforce="false")
    assert (base.code, base.outputs["verdict"]) == (0, "inconclusive"), base.log
    assert len(calls(base)) == len(QUERIES)
    assert github.requests == []

    rank("newer", "new", "good")
    worse = runner.pull_request(**inputs)
    assert (worse.code, worse.outputs["verdict"]) == (1, "fail"), worse.log
    (comment,) = github.comments
    for text in (comment["body"], worse.summary):
        assert "past the limit of 0.01" in text
    assert "actions/runs/2" in comment["body"]
    assert {"report.html", "report.md", "report.json", "gate.xml"} < set(
        worse.artifacts["rankmart-default"]
    )
    assert Path(worse.outputs["report"], "report.md").is_file()
    assert calls(worse)[: len(QUERIES)] == calls(base)
    assert len(calls(worse)) == 2 * len(QUERIES)
    assert cli("comment", "--dry-run").stdout.strip() in comment["body"]

    # Our comment is now on the second page, and the failed run's judgments are not bought again.
    github.comments.clear()
    for _ in range(100):
        github.add(comment["body"], person("ann"))
    ours = github.add(comment["body"])
    rank("good", "newer", "new")
    fixed = runner.pull_request(**inputs)
    assert (fixed.code, fixed.outputs["verdict"]) == (0, "pass"), fixed.log
    assert [c for c in github.comments if c["body"] != comment["body"]] == [ours]
    assert "is the same as for" in ours["body"]
    assert calls(fixed) == calls(worse)

    assert not Path("expanded").exists()
    assert TOKEN not in base.log + worse.log + fixed.log
    assert sum("reference" in key for key in runner.cache) == 1


def test_a_fork_gets_a_warning_and_incomplete_judging_still_fails(runner, github):
    github.may_write = False
    rank("good", "new")
    job = runner.pull_request(args=ARGS.replace("--max-drop 0.01", "--max-judgments 2"))
    assert (job.code, job.outputs["verdict"]) == (3, "none"), job.log
    assert job.context["steps.comment.outcome"] == "success"
    assert "::warning title=rankmart::No comment was posted" in job.log
    assert "judge calls failed or were skipped" in job.log
    assert github.comments == []
    assert "ndcg@3" in job.summary

    # An evaluation that breaks takes back the earlier report, and its ledger is still saved.
    write("paid.jsonl", job.artifacts["rankmart-default"]["ledger.jsonl"])
    runner.cache.clear()
    github.may_write = True
    github.add("<!-- rankmart:default -->\nAll is well")
    broken = runner.pull_request(args="--run missing.run --ledger paid.jsonl", enforce="false")
    assert (broken.code, broken.outputs["verdict"]) == (2, "error"), broken.log
    assert ["did not finish" in comment["body"] for comment in github.comments] == [True]
    ((_, saved),) = runner.cache.values()
    assert len(saved.splitlines()) == 2


@pytest.mark.parametrize("inputs", [{"id": "../up"}, {"enforce": "yes"}, {"comment": ""}])
def test_a_bad_input_stops_the_job(runner, github, inputs):
    job = runner.pull_request(**inputs)
    assert (job.code, job.outputs["verdict"]) == (2, "error")
    assert "::error" in job.log
    assert github.requests == []


def test_the_base_is_the_commit_that_the_pull_request_was_merged_onto(runner):
    def git(*arguments):
        who = ["-c", "user.name=ci", "-c", "user.email=ci@example.com"]
        return subprocess.check_output(["git", *who, *arguments], input="", text=True).strip()

    git("init", "--quiet")
    tree = git("mktree")
    main, head = (git("commit-tree", tree, "-m", name) for name in ("main", "head"))
    merge = git("commit-tree", tree, "-p", main, "-p", head, "-m", "Merge\n\nparent trap")
    git("update-ref", "HEAD", merge)
    write(".git/shallow", merge)

    def base(head):
        job = runner.pull_request(head, command="none", comment="false")
        return job.context["steps.prepare.outputs.base"]

    assert base(head) == main
    # The branch itself is checked out, and happens to end in a merge.
    assert base(merge) == "b" * 40


def test_inputs_reach_the_shell_only_through_the_environment():
    assert [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")] == []


@pytest.mark.install
def test_it_installs_itself_and_builds_a_dbt_project(github, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    shop = Consumer("duckdb")
    shop.dbt(
        "build",
        "--select",
        "package:shop,resource_type:seed",
        "search_results",
        "--indirect-selection",
        "empty",
    )
    job = Runner(github).pull_request(
        python="", command="build", args="--project-dir shop --target duckdb --min 1"
    )
    assert job.context["steps.install.outcome"] == "success", job.log
    assert job.outputs["verdict"] in ("fail", "inconclusive"), job.log
    assert "min ndcg" in github.comments[0]["body"]


def test_a_run_that_cannot_save_the_cache_pays_only_when_told_to(runner):
    rank("good", "new", "bad")
    held = runner.issue_comment(args=ARGS)
    assert (held.code, "set pay-without-cache" in held.log) == (3, True), held.log
    assert len(calls(runner.issue_comment(args=ARGS, pay_without_cache="true"))) == len(QUERIES)
