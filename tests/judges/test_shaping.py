"""What a judge is shown and how it answers, and what helps to improve it."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

import rankmart
from rankmart import SettingsError
from rankmart.judges import Judge, Vote
from rankmart.judges.answers import read_formed_answer
from support.commands import cli, rows, values, write
from support.llm_server import completion

SHOE = {
    "text": "Laced.",
    "fields": json.dumps(
        {"Brand Name": "Veltrix", "margin": "0.4", "photo": "https://pictures.invalid/1"}
    ),
}


def test_fields_placeholders_guidelines_and_an_image(judging, server):
    guide = write("guide.txt", "Sandals are shoes.")
    judging([SHOE], judge=server.spec(fields="title+brand name", guidelines=guide, image="photo"))
    system, user = server.take()[0].body["messages"]
    assert system["content"].endswith("Sandals are shoes.")
    assert "<document>\nShoe 0001\nBrand Name: Veltrix\n</document>" in user["content"][0]["text"]
    assert user["content"][1]["image_url"] == {"url": "https://pictures.invalid/1"}

    judging(
        [SHOE], judge=server.spec(prompt=write("own.txt", "Is {brand_name} right for {query}?"))
    )
    assert (
        server.take()[0].prompt
        == "Is <document>Veltrix</document> right for <query>red shoes</query>?"
    )
    with pytest.raises(SettingsError, match="No document has the field brnad"):
        judging([SHOE], judge=server.spec(fields="brnad"))


def test_a_teams_scale_and_a_published_format(judging, server):
    server.script(completion({"grade": "s"}), completion({"grade": 2}))
    answers = judging(2, judge=server.spec(scale="E:3+S:2+C:1+I:0"), concurrency=1)
    assert answers["grade", "status"].rows() == [(2, "ok"), (None, "failed")]
    schema = server.take()[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["grade"]["enum"] == [*"ESCI"]

    server.script(completion("It fits.\n##final score: 3"))
    template = write("paper.txt", "Query: {query}\nPassage: {document}")
    assert (
        judging(judge=server.spec(prompt=template, answer="##final score: {grade}"))["grade"].item()
        == 3
    )
    (request,) = server.take()
    assert request.body["messages"] == [
        {"role": "user", "content": "Query: red shoes\nPassage: Shoe 0001"}
    ]
    assert "response_format" not in request.body
    with pytest.raises(SettingsError, match="each label once"):
        judging(judge=server.spec(scale="yes:3+YES:0"))


@pytest.mark.parametrize(
    ("text", "form", "grade"),
    [
        ("SCORE:2", "Score: {grade}", 2),
        ("<think>Score: 0</think>Score: 1.", "Score: {grade}", 1),
        ("<think>Score: 0", "Score: {grade}", None),
        ("Score: 1 or Score: 2", "Score: {grade}", None),
        ("Score: 1.5", "Score: {grade}", None),
        ("Score: 2/10", "Score: {grade}", None),
        ("Yes.", "{grade}", 3),
        ("No doubt yes", "{grade}", None),
        ("Not sure", "{grade}", None),
    ],
)
def test_only_a_clear_reply_in_the_form_is_a_grade(text, form, grade):
    scale = {"yes": 3, "no": 0} if form == "{grade}" else {}
    answer = read_formed_answer(text, form, scale)
    assert (answer.grade, answer.error is None) == (grade, grade is not None)


def test_examples_stay_out_of_the_scorecard_and_two_prompts_stand_side_by_side(server):
    gold = pl.DataFrame(
        [(f"q{q}", f"d{q}-{d}", d % 4) for q in range(8) for d in range(6)],
        ["query_id", "doc_id", "grade"],
        orient="row",
    )
    gold.write_csv("gold.csv")
    gold.select("doc_id", title="doc_id").write_csv("docs.csv")
    write(
        "queries.csv",
        "query_id,query_text,shelf\n" + "".join(f"q{q},find {q},{'ab'[q % 2]}\n" for q in range(8)),
    )

    def respond(request):
        grade = int(request.inside("document")[-1]) % 4
        has_examples = "People graded" in request.body["messages"][0]["content"]
        return completion({"reason": "<Keen>", "grade": grade if has_examples or grade else 3})

    server.respond = respond
    said = cli(
        *("evaluate", "--qrels", "gold.csv", "--docs", "docs.csv", "--queries", "queries.csv"),
        *("--judge", server.spec(name="plain"), "--judge", server.spec(name="taught", examples=4)),
        *("--calibrate", "--stratify", "shelf", "--price", "judge=5,0", "--output", "out"),
    ).stdout
    requests = server.take()
    instructions = max((request.body["messages"][0]["content"] for request in requests), key=len)
    assert [line[-1] for line in instructions.splitlines() if line.startswith("Grade")] == [*"3210"]
    assert not [request for request in requests if request.inside("document") in instructions]
    scorecard = "select n_pairs, cost_per_1000 from rankmart__judge_scorecard where not is_panel"
    assert values(scorecard) == [(44, pytest.approx(1))] * 2

    votes = pl.DataFrame(rows("select * from rankmart__votes where judge_name = 'plain'"))
    votes = votes.join(gold, ["query_id", "doc_id"], suffix="_gold")
    kappa = cohen_kappa_score(votes["grade"], votes["grade_gold"])
    assert f"{1 - kappa:+.4f}" in said and "$1.00" in said
    on_a = votes.filter(pl.col("query_id").is_in(["q0", "q2", "q4", "q6"]))
    assert values(
        "select kappa from rankmart__segment_agreement where judge_name = 'plain' and segment = 'a'"
    ) == [(pytest.approx(cohen_kappa_score(on_a["grade"], on_a["grade_gold"])),)]
    assert values(
        "select judge_name, gold_grade, judge_grade, reason, count(*) from rankmart__disagreements"
        " where judge_name <> 'panel' group by all"
    ) == [("plain", 0, 3, "<Keen>", 15)]
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "&lt;Keen&gt;" in page
    for text in (said, page, Path("out/report.md").read_text(encoding="utf-8")):
        assert "The judges are unanimous on 65% of 44 pairs" in text
    assert "fleiss_kappa" in Path("out/report.json").read_text(encoding="utf-8")


class Scoring(Judge):
    is_free = True
    batch_size = 50
    sizes = []  # noqa: RUF012

    def grade_batch(self, pairs):
        self.sizes.append(len(pairs))
        return [Vote(score=np.float32(pair.document.title) ** 3) for pair in pairs]


def test_scores_in_batches_become_grades():
    truth = np.random.default_rng(0).choice(4, 400, p=[0.6, 0.2, 0.1, 0.1])
    pairs = pl.DataFrame(
        {"query_id": np.arange(400) % 20, "doc_id": np.arange(400), "grade": truth}
    )
    given = {
        "pairs": pairs.drop("grade"),
        "qrels": pairs.head(240),
        "queries": pairs.select("query_id", query_text="query_id").unique(),
        "docs": pairs.select("doc_id", title=pl.col("grade") + pl.col("doc_id") * 137 % 400 / 1000),
        "judge": Scoring(),
    }
    with pytest.raises(SettingsError, match="--calibrate"):
        rankmart.evaluate(**given)
    rankmart.evaluate(**given, aggregate="calibrated")
    assert Scoring.sizes == [50] * 8
    found = rankmart.sql("select grade from rankmart__labels order by doc_id::int")["grade"]
    assert (found.to_numpy() == truth)[240:].mean() > 0.9
