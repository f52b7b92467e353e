import io
import os
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

from rankmart.errors import InputError, SettingsError
from rankmart.inputs import ReadOptions, digest, find_sources, parse_columns, parse_grade_map, read

RUN = b"q1 Q0 a 1 2.5 sys\n"


def write(path, content=RUN):
    path.write_bytes(content)
    return path


def digest_of(kind, given, **options):
    return digest(kind, find_sources(kind, given)[0], ReadOptions(**options))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("input.bm25base_p.gz", "input.bm25base_p"),
        ("a.run.gz", "a"),
        ("llama3.2.txt", "llama3.2"),
        ("my.run.CSV", "my.run"),
        ("k1=0.9.run", "k1=0.9"),
        ("run [2]*.txt", "run [2]*"),
    ],
)
def test_default_name(tmp_path, file, name):
    (source,) = find_sources("runs", str(write(tmp_path / file)))
    assert (source.name, source.named, source.label) == (name, False, str(tmp_path / file))
    assert next(read("runs", source, ReadOptions())).results.height == 1


def test_name_before_the_path(tmp_path):
    path = write(tmp_path / "k=1.run")
    (source,) = find_sources("runs", f"new={path}")
    assert (source.name, source.named, source.label) == ("new", True, str(path))
    with pytest.raises(InputError, match=r"new=.*cannot be read"):
        find_sources("docs", f"new={path}")


def test_folder(tmp_path):
    with pytest.raises(InputError, match="no files"):
        find_sources("runs", tmp_path)
    for name in ("b.run", "a.run", ".DS_Store", "~$a.xlsx"):
        write(tmp_path / name)
    (tmp_path / "old").mkdir()
    assert [source.name for source in find_sources("runs", tmp_path)] == ["a", "b"]
    with pytest.raises(InputError, match="cannot be shared by the 2 files"):
        find_sources("runs", tmp_path, "one")
    with pytest.raises(InputError, match="is a folder"):
        find_sources("qrels", tmp_path)


def test_stdin_and_pipes_can_be_hashed_and_then_read(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(RUN)))
    reading, writing = os.pipe()
    os.write(writing, RUN)
    os.close(writing)
    sources = find_sources("runs", "-") + find_sources("runs", f"/dev/fd/{reading}")
    os.close(reading)
    assert sources[0].name == "stdin"
    for source in sources:
        assert digest("runs", source, ReadOptions()) == digest_of("runs", write(tmp_path / "a"))
        assert next(read("runs", source, ReadOptions())).results.rows() == [("q1", "a", 1, 2.5)]


def test_digest_follows_content_and_the_options_that_matter(tmp_path):
    path = write(tmp_path / "a.run")
    plain = digest_of("runs", path)
    assert plain == digest_of("runs", write(tmp_path / "b.txt"))
    assert plain == digest_of("runs", path, grade_map={"E": 3}, columns={"grade": "x"})
    assert plain == digest_of("runs", path, columns={"docs.doc_id": "sku"})
    assert plain != digest_of("runs", path, columns={"doc_id": "sku"})
    assert plain != digest_of("runs", write(tmp_path / "c", RUN.replace(b"2.5", b"2.6")))
    assert digest_of("qrels", path) != digest_of("qrels", path, grade_map={"E": 3})


def test_digest_of_a_frame_ignores_its_layout():
    frame = pl.DataFrame({"query_id": ["a", "b"], "doc_id": ["x", "y"], "score": [0.1, 0.2]})
    same = [pl.concat([frame[:1], frame[1:]]), frame.to_arrow(), pd.DataFrame(frame.to_dicts())]
    assert {digest_of("runs", other) for other in same} == {digest_of("runs", frame)}
    nudged = frame.with_columns(pl.col("score") + 1e-15)
    assert digest_of("runs", nudged) != digest_of("runs", frame)


def test_options():
    assert parse_grade_map(" E=3, S = 2,spam=-1") == {"E": 3, "S": 2, "spam": -1}
    assert parse_grade_map({100: 3, 0: 0}) == {"100": 3, "0": 0}
    assert parse_columns(["Doc_ID=Item No", "queries.query_id=a=b"]) == {
        "doc_id": "Item No",
        "queries.query_id": "a=b",
    }


@pytest.mark.parametrize(
    ("parse", "given", "words"),
    [
        (parse_grade_map, "E=2.5", "not a whole number"),
        (parse_grade_map, "E", "lacks one side"),
        (parse_grade_map, "E=3,e=2", "two different grades"),
        (parse_grade_map, "1=1,1.0=2", "two different grades"),
        (parse_columns, ["sku=doc_id"], "not one of our columns"),
        (parse_columns, ["docs.grade=x"], "not one of our columns"),
        (parse_columns, ["doc_id=a", "doc_id=b"], "mapped to both"),
    ],
)
def test_bad_options(parse, given, words):
    with pytest.raises(SettingsError, match=words):
        parse(given)


def test_import_is_light():
    code = "import sys, rankmart.inputs; print({'pandas','fastexcel','pyarrow'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
