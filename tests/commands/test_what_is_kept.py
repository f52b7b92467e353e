"""Settings and human grades outlive the command that gave them."""

from pathlib import Path

import pytest

import rankmart
from support.commands import cli, refusal, values, write

RUNS = ("--run", "new.run", "--run", "old.run")


@pytest.fixture(autouse=True)
def files():
    write("gold.csv", "query_id,doc_id,grade\nq1,a,3\nq1,b,0\nq2,a,2\nq2,b,1")
    write("old.run", "q1 Q0 a 1 2 old\nq1 Q0 b 2 1 old\nq2 Q0 a 1 2 old\nq2 Q0 b 2 1 old")
    write("new.run", "q1 Q0 b 1 2 new\nq1 Q0 a 2 1 new\nq2 Q0 b 1 2 new\nq2 Q0 a 2 1 new")


def sheet(path, *rows):
    return write(path, "query_id,doc_id,grade,rater\n" + "\n".join(rows))


def labels():
    return dict(values("select query_id || doc_id, grade from rankmart__labels"))


def test_build_keeps_the_settings_and_says_which_changed():
    cli("evaluate", "--qrels", "gold.csv", *RUNS, "--baseline", "old", "--max-drop", 0.01, code=1)
    said = cli("build", "--gain", "linear", code=1).output
    assert "kept from the last evaluation: baseline, max_drop." in said
    assert "gain was exponential and is now linear" in said
    write("rankmart.yml", "max_drop: 0.9")
    assert rankmart.build().settings["gain"] == "linear"
    assert values("select baseline_name from rankmart__settings") == [("old",)]
    assert rankmart.build(fresh=True).settings["baseline"] == "new"


def test_each_suite_keeps_its_own_settings_and_the_demo_leaves_none():
    cli("evaluate", "--qrels", "gold.csv", *RUNS, "--preset", "trec")
    cli("evaluate", "--qrels", "gold.csv", *RUNS, "--suite", "other", "--depth", 1)
    cli("demo", "--metric", "mrr")
    kept = rankmart.build().settings
    assert (kept["preset"], kept["depth"], kept["stratify"]) == ("trec", None, [])


def test_an_acceptance_is_not_kept():
    rules = ("--baseline", "old", "--min", 0.99)
    cli("evaluate", "--qrels", "gold.csv", *RUNS, *rules, "--accept")
    cli("build", code=1)


def test_added_grades_outlive_a_file_of_the_same_path_and_another_evaluate():
    cli("evaluate", "--qrels", "gold.csv", *RUNS)
    cli("build", "--qrels", sheet("queue.csv", "q1,c,2,ann"))
    cli("build", "--qrels", sheet("queue.csv", "q1,d,1,ann"))
    for more in ([], ["--qrels", "queue.csv"], []):
        said = cli("evaluate", "--qrels", "gold.csv", *more, "--run", "old.run").output
        assert "added from queue.csv" in said
        assert labels().items() >= {"q1c": 2, "q1d": 1}.items()
    cli("evaluate", "--qrels", "gold.csv", *RUNS, "--fresh")
    assert "q1c" not in labels()


def test_edited_gold_replaces_its_earlier_version_and_keeps_the_added_grades():
    cli("load", "--qrels", "gold.csv", *RUNS)
    cli("build", "--qrels", sheet("queue.csv", "q1,c,2,ann"))
    write("gold.csv", "query_id,doc_id,grade\nq1,a,2")
    cli("evaluate", "--qrels", "gold.csv", *RUNS)
    assert labels() == {"q1a": 2, "q1c": 2}


def test_grades_for_other_gold_are_left_out_with_a_warning():
    cli("evaluate", "--qrels", "gold.csv", *RUNS)
    cli("build", "--qrels", sheet("queue.csv", "q1,c,2,ann"))
    said = cli("evaluate", "--qrels", sheet("other.csv", "q1,a,3,bo"), *RUNS).output
    assert "grades from gold.csv, queue.csv counted in the last evaluation" in said
    assert labels() == {"q1a": 3}


def test_a_later_file_corrects_only_the_same_rater():
    cli("evaluate", "--qrels", "gold.csv", *RUNS)
    cli("build", "--qrels", sheet("first.csv", "q1,c,3,ann", "q1,d,3,ann", "q1,d,3,bo"))
    said = cli("build", "--qrels", sheet("second.csv", "q1,c,0,ann", "q1,d,1,ann")).output
    assert "second.csv corrects 2 grades" in said
    assert labels().items() >= {"q1c": 0, "q1d": 2}.items()
    cli("evaluate", "--qrels", "gold.csv", *RUNS)
    assert labels()["q1c"] == 0


def test_grades_on_another_scale_do_not_move_the_threshold():
    write("yes.csv", "query_id,doc_id,grade\nq1,a,1\nq1,b,0")
    cli("evaluate", "--qrels", "yes.csv", "--run", "old.run", "--metric", "precision@2")
    said = refusal("build", "--qrels", sheet("queue.csv", "q1,c,3,ann"))
    assert "yes.csv end at 1, and those of queue.csv reach 3" in said
    cli("build", "--qrels", "yes.csv", "--grade-map-for", "yes.csv=0=0,1=2")
    assert values("select mean from rankmart__system_metrics") == [(0.5,)]
    assert labels()["q1c"] == 3


def test_a_small_file_of_low_grades_is_on_the_same_scale():
    cli("evaluate", "--qrels", "gold.csv", *RUNS)
    cli("build", "--qrels", sheet("queue.csv", "q1,c,1,ann"))
    assert values("select threshold from rankmart__settings") == [(2,)]


def test_an_evaluation_that_can_score_nothing_is_refused():
    write("queries.csv", "query_id,query_text\nQ1x,sofa")
    assert "No query can be scored" in refusal(
        "evaluate", "--qrels", "gold.csv", *RUNS, "--queries", "queries.csv"
    )
    assert "No query can be scored" in refusal(
        "evaluate", "--qrels", sheet("zeros.csv", "q1,a,0,ann"), *RUNS
    )


def test_a_column_named_weight_counts_unless_it_is_turned_off():
    write("queries.csv", "query_id,query_text,weight\nq1,sofa,3\nq2,lamp,1")
    given = {"qrels": "gold.csv", "runs": "old.run", "queries": "queries.csv", "threshold": 3}
    given |= {"metric": "success@1", "nothing_relevant": "zero"}
    assert rankmart.evaluate(**given).system_metrics["mean"].item() == 0.75
    assert rankmart.evaluate(**given, weight="none").system_metrics["mean"].item() == 0.5


def test_columns_that_nobody_named_are_in_no_report_or_export():
    write("queries.csv", "query_id,query_text,band,user\nq1,sofa,x,SECRET\nq2,lamp,y,SECRET")
    write("docs.csv", "doc_id,title,cost\na,A sofa,SECRET\nb,A lamp,SECRET")
    texts = ("--queries", "queries.csv", "--docs", "docs.csv", "--stratify", "band")
    said = cli("evaluate", "--qrels", "gold.csv", *RUNS, *texts, "--output", "out").output
    assert "judges: cost." in said and "BI: user." in said
    cli("export", "--output", "out", "--format", "csv")
    assert not [file for file in Path("out").iterdir() if "SECRET" in file.read_text()]
    assert values("select distinct band from rankmart__query_facts order by 1") == [("x",), ("y",)]

    cli("build", "--query-column", "user", "--doc-column", "cost")
    assert values('select distinct "user" from rankmart__query_facts') == [("SECRET",)]
    assert values("select distinct fields from rankmart__docs") == [('{"cost": "SECRET"}',)]
