import polars as pl

import rankmart
from rankmart.common.text import normalise
from support.collections import grades, ranked

EXAMPLES = {
    "کفش ورزشی": "fa",
    "كفش ورزشي براي دويدن": "fa",
    "گوشی Samsung Galaxy S24 Ultra": "fa",
    "قيمت Kindle Paperwhite": "fa",
    "حذاء رياضي للرجال": "ar",
    "ثلاجة": "ar",
    "مردوں کے جوتے": "ur",
    "مبل": "und",
    "running shoes": "en",
    "α-amylase": "en",
    "кроссовки Nike": "ru",
    "кросівки": "uk",
    "ランニング靴": "ja",
    "跑鞋": "zh",
    "운동화": "ko",
    "जूते": "hi",
    "נעלי ריצה": "he",
    '27" ۴۲ 🙂': "und",
}


def score(texts, columns=None, **settings):
    queries = pl.DataFrame({"query_id": list(map(str, range(len(texts)))), "query_text": texts})
    rankmart.evaluate(
        queries=queries.with_columns(**columns or {}),
        runs=ranked(**{"0": "a"}),
        qrels=grades(**{"0": {"a": 2}}),
        metric="mrr",
        **settings,
    )
    return rankmart.sql("select * from rankmart__queries order by query_id::int")


def test_languages_and_folding():
    messy = ["عليّ‌الك‏تـــاب  ۱۲٣", "CAFE\u0301\u00a0Noir"]
    queries = score([*EXAMPLES, *messy])
    assert dict(queries.head(len(EXAMPLES))["query_text", "language"].rows()) == EXAMPLES
    assert queries["normalised_text"].to_list()[-2:] == ["علی الکتاب 123", "cafe noir"]
    assert queries["normalised_text"].to_list() == [normalise(t) for t in queries["query_text"]]


def test_a_column_beats_detection_and_latin_script_is_a_setting():
    queries = score(["Schuhe", "zapatos"], {"lang": pl.Series([None, "ES"])}, latin_language="de")
    assert queries["language"].to_list() == ["de", "es"]


def test_miracl(shared):
    def texts(language):
        lines = (shared / "data" / "miracl" / f"{language}.tsv").read_text(encoding="utf-8")
        return [line.split("\t", 1)[1] for line in lines.splitlines()]

    sets = [(language, texts(language), 0.98) for language in ("fa", "ar", "en", "ru", "ko", "hi")]
    sets.append(("fa", [text.replace("ی", "ي").replace("ک", "ك") for text in texts("fa")], 0.85))
    detected = iter(score([text for _, given, _ in sets for text in given])["language"])
    for language, given, floor in sets:
        assert sum(next(detected) == language for _ in given) / len(given) >= floor, language
