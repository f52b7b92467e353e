import pytest

from rankmart.errors import InputError
from rankmart.inputs import ReadOptions, find_sources, parse_columns, parse_grade_map, read


class Reader:
    """Reads text, bytes, a path or a frame through the public API."""

    def __init__(self, folder):
        self.path = folder / "input"

    def all(self, kind, content, columns=(), grade_map="", **others):
        if isinstance(content, str | bytes):
            self.path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = self.path
        (source,) = find_sources(kind, content)
        options = ReadOptions(parse_columns(columns), parse_grade_map(grade_map), **others)
        return list(read(kind, source, options))

    def one(self, kind, content, **options):
        (dataset,) = self.all(kind, content, **options)
        return dataset

    def ranking(self, content, **options):
        """Each query's documents, best first."""
        run = self.one("runs", content, **options)
        lists = {query_id: [] for query_id in run.lists["query_id"]}
        for query_id, doc_id, rank, _ in run.results.sort("rank").iter_rows():
            lists[query_id].append(doc_id)
            assert rank == len(lists[query_id])
        return lists

    def grades(self, content, kind="qrels", **options):
        return self.one(kind, content, **options).votes.select("query_id", "doc_id", "grade").rows()

    def refusal(self, kind, content, **options):
        with pytest.raises(InputError) as refused:
            self.all(kind, content, **options)
        return str(refused.value).replace(str(self.path), "input")


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("inputs"))
