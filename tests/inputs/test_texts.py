import pandas as pd
import pytest

QUERIES = {
    "topics": "q1\tred sofa, large\nq2\tkeyword\n",
    "headerless csv": 'q1,"red sofa, large"\nq2,keyword\n',
    "colons": "q1:red sofa, large\nq2:keyword\n",
    "titled": "Query\n\nID;Search term\nq1;red sofa, large\nq2;keyword\n",
    "beir": '{"_id": "q1", "text": "red sofa, large", "metadata": {}}\n'
    '{"_id": "q2", "text": "keyword", "metadata": {}}\n',
    "map": '{"q1": "red sofa, large", "q2": "keyword"}',
    "tagged": "<top>\n<num> Number: q1\n<title> red sofa,\nlarge\n</top>\n"
    "<top><num>q2</num><title>keyword</title></top>",
}


@pytest.mark.parametrize("form", QUERIES)
def test_every_form_gives_the_same_queries(reader, form):
    queries = reader.one("queries", QUERIES[form])
    assert queries.queries.rows() == [("q1", "red sofa, large"), ("q2", "keyword")]
    assert queries.query_fields.is_empty()


@pytest.mark.parametrize(
    "content",
    [
        "4k tv\nkeyword\nsofa\n",
        "4k tv\n\nkeyword\nsofa\n",
        "My queries\n\nquery\n4k tv\nkeyword\nsofa\nsofa\n",
        '["4k tv", "keyword", "sofa"]',
        '{"name": "x", "querySetQueries": '
        '[{"queryText": "4k tv"}, {"queryText": "keyword"}, {"queryText": "sofa"}]}',
    ],
)
def test_text_is_the_id_when_there_is_no_other(reader, content):
    expected = [(text, text) for text in ("4k tv", "keyword", "sofa")]
    assert reader.one("queries", content).queries.rows() == expected


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"open', 'closed"'], ['"open', 'closed"']),
        (['"star wars"', "star wars"], ['"star wars"', "star wars"]),
        (['"27"" monitor"', "lamp"], ['27" monitor', "lamp"]),
        (['"two\nlines"', "lamp"], ["two\nlines", "lamp"]),
    ],
)
def test_quotes_in_tsv_are_text_unless_a_writer_put_them_there(reader, cells, texts):
    content = "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))
    for header in ("", "qid\tquery\n"):
        assert reader.one("queries", header + content).queries["query_text"].to_list() == texts


@pytest.mark.parametrize(
    ("cells", "values", "value_type"),
    [
        (["۱۲", "3.0", ""], ["12", "3"], "integer"),
        (["1.234,5", "2"], ["1234.5", "2"], "number"),
        (["1,250", "0,5"], ["1.25", "0.5"], "number"),
        (["007", "7"], ["007", "7"], "text"),
        (["1.234", "987"], ["1.234", "987"], "text"),
        (["1.1", "1.10"], ["1.1", "1.10"], "text"),
        (["1", "NaN"], ["1", "NaN"], "text"),
    ],
)
def test_field_types(reader, cells, values, value_type):
    content = "qid;query;Hit Count\n" + "".join(f"q{n};x;{cell}\n" for n, cell in enumerate(cells))
    fields = reader.one("queries", content).query_fields.drop("query_id")
    assert fields.rows() == [("hit_count", value, value_type) for value in values]


def test_pandas_bins_and_periods_become_their_labels(reader):
    months = pd.period_range("2020-01", periods=1, freq="M")
    frame = pd.DataFrame({"query": ["a"], "band": pd.cut([1], [0, 2]), "month": months})
    assert reader.one("queries", frame).query_fields["value"].to_list() == ["(0, 2]", "2020-01"]


def test_language_and_weight_get_our_names(reader):
    queries = reader.one("queries", "query,Locale,hits\nx,fa,3\n", columns=["weight=hits"])
    assert queries.query_fields.select("field", "value").rows() == [
        ("language", "fa"),
        ("weight", "3"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        'sku,Name,description,price,colour\n007,Café,"A\r\nB",1.50,\n',
        '{"id": "007", "_source": {"title": "Cafe\\u0301", "body": "A\\nB\\u0000", "price": 1.50}}',
        '{"007": {"title": "Café", "text": "A\\nB", "price": "1.50", "tags": []}}',
    ],
)
def test_documents(reader, content):
    assert reader.one("docs", content).docs.rows() == [("007", "Café", "A\nB", '{"price": "1.50"}')]


def test_headerless_collection_and_half_an_emoji(reader):
    assert reader.one("docs", "0\tA text\n").docs.rows() == [("0", None, "A text", None)]
    assert reader.one("docs", '{"id": 1, "text": "a\\ud83d"}').docs["text"][0] == "a\ufffd"


def test_carried_texts_do_not_depend_on_row_order(reader):
    rows = ["q1,sofa,d,Sofa,1\n", "q2,couch,d,Red sofa,2\n"]
    for body in (rows, rows[::-1]):
        gold = reader.one("qrels", "qid,query,docid,name,grade\n" + "".join(body))
        assert gold.docs.rows() == [("d", "Red sofa", None, None)]
        assert gold.queries.rows() == [("q1", "sofa"), ("q2", "couch")]


@pytest.mark.parametrize(
    ("kind", "content", "words"),
    [
        ("queries", "q1\ta\nq1\tb\n", "line 2: query 'q1' is also at line 1"),
        ("queries", "nr\tfrage\n1\tsofa\n2\tlampe\n", "among 'nr', 'frage'"),
        ("queries", "sofa\t120\nlamp\t30\n", "--column"),
        ("queries", "sofa\tq1\nlamp\tq2\n", "--column"),
        ("queries", "query,hits\na,1\nb,2\nTotal,3\n", "line 4: this row is the total"),
        ("queries", "qid,query\nq1,sofa, grey\n", "line 2: has 3 fields"),
        ("queries", "qid,query,lang\nq1,sofa,en\nq2,lamp\n", "line 3: has 2 fields"),
        ("queries", "qid,query,query\nq1,a,b\n", "2 columns are named 'query'"),
        ("docs", "id,title\n1,a\n1,b\n", "line 3: document '1' is also at line 2"),
        ("docs", '{"id": 1, "id": 2}', "the key 'id' occurs twice"),
        ("docs", "<html><body>Sign in</body></html>", "is XML or HTML"),
    ],
)
def test_refusals(reader, kind, content, words):
    assert words in reader.refusal(kind, content)
