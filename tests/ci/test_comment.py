import json

import pytest

from rankmart.github import comment as commenting
from support.commands import cli, refusal, write
from support.github import TOKEN, github_server, person

MARKER = "<!-- rankmart:default -->"


def post(text="Report", *flags, code=0):
    result = cli("comment", "--pr", 7, "--body-file", write("body.md", text), *flags, code=code)
    assert TOKEN not in result.output
    return result


def texts(github):
    return [comment["body"].splitlines()[-1] for comment in github.comments]


@pytest.fixture(autouse=True)
def no_waits(monkeypatch):
    monkeypatch.setattr(commenting, "RETRY_WAITS", (0, 0))


def test_each_id_keeps_its_own_comment(github):
    assert post("one", "--id", "shop-fa").stdout.startswith("Created https://")
    post("two", "--id", "shop")
    assert post("three", "--id", "shop").stdout.startswith("Updated https://")
    assert texts(github) == ["one", "three"]


def test_comments_that_copy_the_marker_are_left_alone(github):
    github.add(f"{MARKER}\npasted", person("ann"))
    github.add(f"{MARKER}\nof a deleted account", None)
    github.add(f"> {MARKER}\nquoted by a bot")
    post("one")
    post("two")
    assert texts(github) == ["pasted", "of a deleted account", "quoted by a bot", "two"]


def test_a_personal_token_edits_only_its_owners_comment(github):
    github.add(f"{MARKER}\nthe bot's")
    github.add(f"{MARKER}\nAnn's", person("ann"))
    github.token_owner = person("bob")
    post("one")
    post("two")
    assert texts(github) == ["the bot's", "Ann's", "two"]


def test_a_long_body_is_cut_to_fit(github):
    post("کالا " * 20_000)
    assert 60_000 < len(github.comments[0]["body"]) <= 65_536
    assert texts(github) == ["(Cut short to fit a comment.)"]


def test_no_address_in_a_reply_is_followed(github):
    for _ in range(200):
        github.add("Looks good", person("ann"))
    github.add(f"{MARKER}\nold")
    with github_server() as other:
        github.link_url = other.url
        post("new")
        assert texts(github)[200:] == ["new"]
        github.intercept = lambda *_: (307, {}, {"Location": f"{other.url}/user"})
        assert "Redirects are not followed" in post(code=2).stderr
        assert other.requests == []


def test_a_write_that_only_seemed_to_fail_is_not_repeated(github):
    github.intercept = lambda method, reply: (502, "Bad Gateway") if method == "POST" else reply
    post()
    assert texts(github) == ["Report"]


def test_a_comment_deleted_meanwhile_is_made_again(github):
    github.add(f"{MARKER}\nold")

    def delete_once_listed(method, reply):
        if isinstance(reply[1], list):
            github.comments.clear()
        return reply

    github.intercept = delete_once_listed
    post("new")
    assert texts(github) == ["new"]


def test_errors_never_show_the_token(github):
    assert "401: Bad credentials" in post("", "--token", "wrong", code=2).stderr
    assert "no usable token" in post("", "--token", f"{TOKEN}\nmore", code=2).stderr
    github.intercept = lambda *_: (500, {"message": f"Cannot check {TOKEN}"})
    assert "500: Cannot check ***" in post(code=2).stderr


@pytest.mark.parametrize(
    ("event", "ref", "n_comments"),
    [
        ({"pull_request": {"number": 7}}, "refs/heads/main", 1),
        ({"issue": {"number": 7, "pull_request": {}}}, "refs/heads/main", 1),
        ({}, "refs/pull/7/merge", 1),
        ({"issue": {"number": 7}}, "refs/heads/main", 0),
        ({"before": "abc"}, "refs/heads/main", 0),
    ],
)
def test_the_pull_request_comes_from_the_event(github, monkeypatch, event, ref, n_comments):
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(write("event.json", json.dumps(event))))
    monkeypatch.setenv("GITHUB_REF", ref)
    result = cli("comment", "--body-file", write("body.md", "Report"))
    assert len(github.comments) == n_comments
    assert ("not a pull request" in result.stderr) == (not n_comments)


def test_a_dry_run_and_bad_input_call_nothing(github):
    assert post("Report", "--dry-run").stdout == f"{MARKER}\n\nReport\n"
    assert "--id cannot be" in post("", "--id", "a --> b", code=2).stderr
    assert "OWNER/NAME" in post("", "--repo", "shop", code=2).stderr
    assert "evaluate" in refusal("comment", "--pr", 7)
    assert github.requests == []
