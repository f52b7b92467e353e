"""Writes a fetched run so that every reader arrives at the engine's order."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rankmart.common.files import UNFIT_FOR_TREC, replacing
from rankmart.connectors.journal import Journal
from rankmart.connectors.queries import Query
from rankmart.errors import InputError, SettingsError

_TREC_ENDINGS = (".run", ".trec", ".txt", ".res")
_OTHER_FORMATS = (".csv", ".tsv", ".parquet", ".xlsx", ".gz", ".bz2", ".xz", ".zip", ".duckdb")


def output_format(output: Path, given: str | None) -> str:
    if given not in (None, "jsonl", "trec"):
        raise SettingsError(f"--format must be jsonl or trec, not {given!r}.")
    if output.is_dir() or str(output) == "-":
        raise SettingsError(f"--output {output} is not a file. Name one, such as run.jsonl.")
    ending = output.suffix.lower()
    if not given and ending in _OTHER_FORMATS:
        raise SettingsError(f"A run cannot be written as {ending}. End --output in .jsonl or .run.")
    return given or ("trec" if ending in _TREC_ENDINGS else "jsonl")


def check_trec_ids(what: str, ids: Iterable[str]) -> None:
    unfit = re.compile(UNFIT_FOR_TREC[what])
    if found := next(filter(unfit.search, ids), None):
        raise InputError(f"A TREC run cannot hold the {what} id {found!r}. Write a .jsonl file.")


def write_jsonl(
    path: Path, queries: Sequence[Query], journal: Journal, problems: Mapping[str, str]
) -> None:
    def line(query: Query) -> str:
        record: dict[str, Any] = {"query_id": query.id, "query_text": query.text}
        if query.language:
            record["language"] = query.language
        if query.id in problems:
            record |= {"status": "failed", "error": problems[query.id]}
        else:
            answer = journal.answer(query)
            record |= {"status": "ok", "latency_ms": answer.latency_ms, "results": answer.hits}
        return json.dumps(record, ensure_ascii=False)

    _write_lines(path, map(line, queries))


def write_trec(path: Path, queries: Sequence[Query], journal: Journal, name: str) -> None:
    """Writes a TREC run. Its readers sort by score, so the scores simply count down."""
    tag = "_".join(name.split())

    def lines() -> Iterable[str]:
        for query in queries:
            ids = [hit["doc_id"] for hit in journal.answer(query).hits]
            check_trec_ids("document", ids)
            for rank, doc_id in enumerate(ids, start=1):
                yield f"{query.id} Q0 {doc_id} {rank} {len(ids) + 1 - rank} {tag}"

    _write_lines(path, lines())


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    # Half an emoji has no UTF-8 form, and this writes it as JSON's own escape.
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file,
    ):
        file.writelines(f"{line}\n" for line in lines)
