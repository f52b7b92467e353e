"""Follows each page from top to bottom, in a folder of its own."""

import re
from pathlib import Path

import duckdb
import polars as pl
import pytest

from support.commands import ROOT, cli, values, write
from support.manual import PAGES, blocks

IN_PROJECT = ("--project-dir", ".")
TEXTS = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
WALKTHROUGHS = re.split(r"(?m)^## ", TEXTS.pop("walkthroughs.md"))[1:]
# These have a test of their own below. tests/report runs the cookbook, and test_demo_collection.py
# the demo's script.
APART = ("README.md", "warehouses.md", "ci.md", "cookbook.md", "demo.md", "start.md", "concepts.md")
AFTER_AN_EVALUATION = ("report.md", "storage.md", "tables.md")
KNOWS_THE_GRADES = """
create schema ai;
create table ai.grades as select '<query>' || query_text || '</query>' as query, title, column3
from read_csv('votes.txt', delim = ' ', header = false) as votes
join 'queries.csv' on query_id = column0 join 'docs.csv' on doc_id = column2;
create macro ai.ask(prompt) as '{"grade": ' || (
    select max(column3) from ai.grades where contains(prompt, query) and contains(prompt, title)
) || '}'
"""


def follow(reader, text):
    for block in blocks(text):
        reader.follow(*block)


def has_examples(text):
    return any(language in ("sh", "python", "sql", "yaml", "json") for language, _ in blocks(text))


@pytest.mark.parametrize(
    "name", [name for name, text in TEXTS.items() if has_examples(text) and name not in APART]
)
def test_a_page(reader, name):
    if name in AFTER_AN_EVALUATION:
        cli("evaluate", "--qrels", "qrels.txt", "--run", "live.run", "--run", "candidate.run")
    follow(reader, TEXTS[name])
    assert reader.n_steps


def add_the_package():
    write("packages.yml", f"packages: [local: {ROOT}]")
    Path("dbt_packages").mkdir()
    Path("dbt_packages/rankmart").symlink_to(ROOT)


def use_postgres():
    profiles = Path("profiles.yml")
    profiles.write_text(profiles.read_text().replace("target: duckdb", "target: postgres"))


def test_the_readme_and_its_output(reader, project):
    for kind, name in (("queries", "search_queries"), ("docs", "products")):
        write(f"models/{name}.sql", f"select * from '{kind}.csv'")
    with duckdb.connect("shop.duckdb") as client:
        client.execute(KNOWS_THE_GRADES)
    follow(reader, TEXTS["README.md"])
    (output,) = (content for language, content in blocks(TEXTS["README.md"]) if language == "text")
    assert reader.has_seen(output)
    judged = "select verdict, (select bool_and(is_validated) from rankmart__votes)"
    assert values(f"{judged} from rankmart__gate", *IN_PROJECT) == [("pass", True)]


def test_the_worked_example_has_the_figures_that_its_page_gives(reader):
    follow(reader, TEXTS["concepts.md"])
    scores = "select round(value, 2) from rankmart__query_metrics order by system_name, query_id"
    assert values(scores) == [(0.58,), (1.0,), (1.0,), (0.71,)]
    compared = values("select round(delta, 3), verdict from rankmart__comparisons")
    assert compared == [(-0.066, "no detectable difference")]
    assert values("select verdict, finding from rankmart__gate") == [("inconclusive", "few_labels")]


def test_the_page_on_warehouses(reader, project):
    # Its last example is a model, which must be there for the build before it.
    *steps, model = blocks(TEXTS["warehouses.md"])
    for block in (*steps[:-1], model, steps[-1]):
        reader.follow(*block)
    assert values("select count(distinct metric) from own_metrics", *IN_PROJECT) == [(2,)]


def test_the_page_on_ci(reader, project):
    add_the_package()
    relations = """  rankmart_runs: "{{ ref('shop', 'search_results') }}"
  rankmart_qrels: "{{ ref('shop', 'relevance_labels') }}"
"""
    follow(reader, TEXTS["ci.md"].replace("vars:\n", f"vars:\n{relations}"))
    assert 'tests="1" failures="0" errors="0"' in Path("gate.xml").read_text()


def test_from_a_quepid_export_to_a_gate(reader, shared):
    for name, file in [
        ("book", "quepid-book"),
        ("before", "quepid-snapshot-no-vector"),
        ("after", "quepid-snapshot-with-vector"),
    ]:
        Path(f"{name}.json").symlink_to(shared / "data" / "product-search" / f"{file}.json")
    follow(reader, WALKTHROUGHS[0])
    assert values("select count(*) from rankmart__coverage where coverage > 0.9") == [(2,)]
    assert values("select n_pairs from rankmart__judge_scorecard") == [(200,)]


def test_from_a_postgres_project_to_a_chart(reader, project, postgres):
    cursor = postgres.cursor()
    cursor.execute("create role bi")
    use_postgres()
    add_the_package()
    follow(reader, WALKTHROUGHS[1])
    cursor.execute(
        "select system_name, p_adjusted < 0.05 from analytics.quality_by_system order by 1"
    )
    assert cursor.fetchall() == [("candidate", True), ("live", None)]
    cursor.execute("grant usage on schema analytics_search_quality to bi; set role bi")
    cursor.execute("select count(*) from analytics_search_quality.rankmart__comparisons")
    assert cursor.fetchall() == [(6,)]


def test_from_packages_yml_to_a_pull_request_gate(reader, project, postgres):
    use_postgres()
    cli("init")
    reader.follow("sh", "dbt deps")
    seed = Path("seeds/raw_results.csv")
    results, keys = pl.read_csv(seed), ["ranker", "search_id"]
    searches = results[["ranker"]].unique().join(results[["search_id"]].unique(), how="cross")
    logged = searches.join(results, keys, how="left").with_columns(logged_on=pl.lit("2026-01-05"))
    logged.write_csv(seed)
    *nightly, pull_request, pruning = blocks(WALKTHROUGHS[2])
    for block in nightly:
        reader.follow(*block)
    model = Path("models/search_results.sql")
    model.write_text(model.read_text().replace(", score", ", 2 * score as score"))
    for block in (pull_request, pruning):
        reader.follow(*block)
    cursor = postgres.cursor()
    cursor.execute("select system_name, verdict, value from dev.rankmart__gate order by 1")
    assert cursor.fetchall() == [("candidate", "pass", 0), ("live", "pass", 0)]
    cursor.execute("select suite, as_of_date::text from analytics.rankmart__evaluations")
    assert cursor.fetchall() == [("site", "2026-01-05")]


def test_from_packages_yml_to_a_watch_on_one_live_system(reader, project, postgres):
    use_postgres()
    add_the_package()
    seed = Path("seeds/raw_results.csv")
    results = pl.read_csv(seed)
    searches = results[["search_id"]].unique().with_columns(ranker=pl.lit("live"))
    logged = searches.join(results, ["ranker", "search_id"], how="left")
    pl.concat(logged.with_columns(logged_on=pl.lit(f"2026-01-0{n}")) for n in (4, 5)).write_csv(
        seed
    )
    follow(reader, TEXTS["start.md"])
    cursor = postgres.cursor()
    cursor.execute("select as_of_date::text, verdict, value from analytics.rankmart__gate")
    assert cursor.fetchall() == [("2026-01-05", "pass", 0)]


def test_from_a_new_judge_to_the_leaderboard(reader, shared):
    for file in (shared / "data" / "llmjudge").iterdir():
        if file.name == "dev-qrels.txt":
            write(file.name, "\n".join(file.read_text().splitlines()[::50]))
        else:
            Path(file.name).symlink_to(file)
    follow(reader, WALKTHROUGHS[3])
    scored = "select count(*) from rankmart__judge_scorecard where n_pairs = 4423 and not is_panel"
    assert values(scored) == [(34,)]
    published = pl.read_csv("expected-judges.csv")
    columns = ", ".join(f"round({column}, 4)" for column in published.columns[1:])
    found = values(f"select judge_name, {columns} from rankmart__judge_scorecard")
    assert set(published.rows()) <= set(found)


def test_from_a_search_log_to_a_verdict(reader):
    follow(reader, WALKTHROUGHS[4])
    assert values("select system_name, verdict from rankmart__gate") == [("candidate", "pass")]


def test_from_a_judges_mistakes_to_a_better_prompt(reader):
    follow(reader, WALKTHROUGHS[5])
    lead = "select n_pairs from rankmart__agreement where comparison = 'gold_delta'"
    assert values(f"{lead} and judge_name = 'guided' and other_name = 'plain'") == [(200,)]


def test_from_quepids_files_to_a_list_of_fixes_and_a_hybrid(reader, shared):
    for name, file in [
        ("book", "quepid-book"),
        ("keyword", "quepid-snapshot-no-vector"),
        ("vector", "quepid-snapshot-with-vector"),
    ]:
        Path(f"{name}.json").symlink_to(shared / "data" / "product-search" / f"{file}.json")
    follow(reader, WALKTHROUGHS[6])
    assert reader.has_seen("Why keyword loses on ndcg@10\nWhy hybrid loses on ndcg@10")
    assert values("select count(title) > 10 from rankmart__opportunities") == [(True,)]
    assert values("select sources, method from rankmart__fusions") == [("keyword+vector", "rrf")]


def test_no_walkthrough_is_left_out():
    assert len(WALKTHROUGHS) == 7
