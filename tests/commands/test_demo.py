from support.commands import cli


def test_the_demo_gives_its_verdicts():
    result = cli("demo")
    assert "hybrid is better than bm25 on ndcg@10" in result.stdout
    assert "bm25_title shows no detectable difference from bm25" in result.stdout
    assert "But " not in result.stdout and "Warning" not in result.output
    assert "language: fa" in result.stdout
    assert "absent" not in result.output
    assert "dbt" not in result.output
