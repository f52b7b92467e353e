"""A judge is sent only what was named, and is paid only when it is named."""

from support.commands import cli, values, write

DOCS = "doc_id,title,cost\na,Item a,SECRET\nb,Item b,SECRET\nc,Item c,SECRET"


def test_a_column_that_nobody_named_is_not_sent(server, shop):
    flags = shop(1, old="a b")
    write("docs.csv", DOCS)
    cli("evaluate", *flags, "--judge", server.spec())
    assert [("Item" in r.prompt, "SECRET" in r.prompt) for r in server.requests] == [
        (True, False)
    ] * 2
    cli("evaluate", *flags, "--judge", server.spec() + ",fields=title+cost")
    assert ["SECRET" in request.prompt for request in server.requests[2:]] == [True] * 2


def test_an_answer_on_all_the_columns_is_not_paid_for_again(server, shop):
    flags = shop(1, old="a b")
    write("docs.csv", DOCS)
    cli(
        "evaluate",
        *flags,
        "--judge",
        server.spec(),
        "--doc-column",
        "title",
        "--doc-column",
        "cost",
    )
    flags = shop(1, old="a b c")
    write("docs.csv", DOCS)
    cli("evaluate", *flags, "--judge", server.spec())
    assert ["SECRET" in request.prompt for request in server.requests] == [True, True, False]
    assert values("select count(*) from rankmart__labels") == [(3,)]


def test_a_judge_that_is_only_kept_answers_from_the_ledger(server, shop):
    cli("evaluate", *shop(1, old="a b"), "--judge", server.spec())
    cli("load", *shop(1, old="a b c"))
    assert "name it again" in cli("build", code=3).output
    assert (len(server.requests), values("select count(*) from rankmart__labels")) == (2, [(2,)])
    cli("build", "--judge", server.spec())
    assert len(server.requests) == 3
