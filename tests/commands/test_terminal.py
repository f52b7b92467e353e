"""What a person sees first, and that nothing is said twice."""

import rankmart
from support.commands import cli, values, write

QUERIES = range(40)


def files(new_id="q{}"):
    write("qrels.txt", "".join(f"q{n} 0 a 3\nq{n} 0 b 0\n" for n in QUERIES))
    write("old.run", "".join(f"q{n} Q0 b 1 2 old\nq{n} Q0 a 2 1 old\n" for n in QUERIES))
    write("new.run", "".join(f"{new_id.format(n)} Q0 a 1 2 new\n" for n in QUERIES))
    return ["--qrels", "qrels.txt", "--run", "old.run", "--run", "new.run"]


def test_the_verdict_comes_first_and_then_the_primary_metric():
    lines = cli("evaluate", *files()).stdout.splitlines()
    assert lines[0].startswith("new is better than old on ndcg@10: +0.3691")
    assert lines.index("ndcg@10") < lines.index("ndcg@5")


def test_one_cause_gives_one_message_and_the_table_keeps_its_consequences():
    (message,) = cli("evaluate", *files("Q{}")).stderr.splitlines()
    assert "differ only in spelling" in message
    assert ("no_query_overlap",) in values("select code from rankmart__cautions")


def test_compare_shows_only_the_means_that_changed():
    flags = files()
    cli("evaluate", *flags)
    cli("evaluate", *flags)
    same = cli("compare").stdout
    assert "No mean changed." in same
    assert "by ranking" not in same

    write("new.run", "".join(f"q{n} Q0 b 1 2 new\nq{n} Q0 a 2 1 new\n" for n in QUERIES))
    cli("evaluate", *flags)
    lines = cli("compare").stdout.splitlines()
    assert {"ndcg@10", "mrr", "No other mean changed."} <= set(lines)
    assert "recall@10" not in lines
    assert not any(line.startswith("  old") for line in lines)


def test_an_evaluation_prints_as_a_few_lines():
    files()
    evaluation = rankmart.evaluate(qrels="qrels.txt", runs=["old.run", "new.run"], max_drop=0.01)
    lines = repr(evaluation).splitlines()
    assert lines[0] == "Evaluation of 40 queries: new is better than old."
    assert "Gate: pass." in lines
    assert len(lines) == 4
