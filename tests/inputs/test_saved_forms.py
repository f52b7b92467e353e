"""The same data as Windows, spreadsheets and archivers save it, and the limits on all that."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile

import polars as pl
import pytest
import xlsxwriter

from rankmart.errors import InputError, SettingsError
from rankmart.inputs import checked_encoding, limits

TABLES = {
    "runs": [["query", "docid", "score"], ["café", "007", 1.5], ["café", "7", 12.25]],
    "qrels": [["query", "docid", "grade"], ["café", "007", 1], ["café", "7", 0]],
    "judgments": [["query", "docid", "grade"], ["café", "007", 1], ["café", "007", 1]],
    "queries": [["qid", "query", "weight"], ["01", "café", 1.5], ["1", "“thé”", 20]],
    "docs": [["sku", "title", "stock"], ["007", "café", 3], ["7", "“thé”", 20]],
}


def joined(rows, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(corner=(0, 0), number_format=None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        style = number_format and book.add_format({"num_format": number_format})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for n, row in enumerate(rows):
                sheet.write_row(corner[0] + n, corner[1], row, style)
                if "=NA()" in row:
                    column = corner[1] + row.index("=NA()")
                    sheet.write_formula(corner[0] + n, column, "=NA()", None, "#N/A")
    return file.getvalue()


def parquet(rows):
    file = io.BytesIO()
    pl.DataFrame(rows[1:], rows[0], orient="row").write_parquet(file)
    return file.getvalue()


SAVED = {
    "excel utf-8": lambda rows: joined(rows, end="\r\n").encode("utf-8-sig"),
    "excel unicode text": lambda rows: joined(rows, "\t", "\r\n").encode("utf-16"),
    "utf-16 without bom": lambda rows: joined(rows).encode("utf-16-be"),
    "german excel": lambda rows: joined(rows, ";", "\r\n").replace(".", ",").encode("cp1252"),
    "old mac": lambda rows: joined(rows, end="\r"),
    "title and gaps": lambda rows: "Export,,\n,,\n" + joined(rows, end="\n,,\n"),
    "sep line": lambda rows: "sep=|\n" + joined(rows, "|"),
    "padded": lambda rows: joined(rows, " , ", " \n  \n"),
    "spare separators": lambda rows: joined(rows, end=",,\n"),
    "all quoted": lambda rows: joined([[f'"{cell}"' for cell in row] for row in rows], "\t"),
    "gzip": lambda rows: gzip.compress(joined(rows).encode("utf-16")),
    "bzip2": lambda rows: bz2.compress(joined(rows).encode()),
    "xz": lambda rows: lzma.compress(joined(rows).encode()),
    "zip": lambda rows: zipped({"a/b.csv": joined(rows), "__MACOSX/a/._b.csv": "x"}),
    "parquet": parquet,
    "xlsx": lambda rows: workbook((2, 1), notes=[["Hello"]], data=[["Export"], [], *rows, []]),
}


def frames(dataset):
    return {name: v.rows() for name, v in vars(dataset).items() if isinstance(v, pl.DataFrame)}


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_read_like_the_clean_file(reader, kind, form):
    clean = reader.one(kind, joined(TABLES[kind]))
    assert frames(reader.one(kind, SAVED[form](TABLES[kind]))) == frames(clean)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("کفش ورزشي پسرانه nike", "cp1256"),
        ("حذاء رياضي، أسود", "cp1256"),
        ("große Kaffeemühle für 5 €", "cp1252"),
    ],
)
def test_windows_code_pages_are_guessed_and_shown(reader, text, encoding):
    queries = reader.one("queries", f"q1\t{text}\n".encode(encoding))
    assert queries.queries["query_text"][0] == text
    assert encoding in queries.notes[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("красный диван", "cp1251"),
        ("κόκκινος καναπές", "cp1253"),
        ("红色沙发和桌子", "gbk"),
        ("赤いソファ", "shift_jis"),
        ("빨간 소파 가격", "cp949"),
    ],
)
def test_other_encodings_are_never_read_in_silence_and_can_be_named(reader, text, encoding):
    content = f"q1\ta\nq2\t{text}\n"
    try:
        said = " ".join(reader.one("queries", content.encode(encoding)).notes)
    except InputError as error:
        said = str(error)
    assert "--encoding" in said
    for saved in (content.encode(encoding), content.encode()):
        assert reader.one("queries", saved, encoding=encoding).queries["query_text"][1] == text


@pytest.mark.parametrize("text", ["°", "it\u00e2\u0080\u0099s 5\u00c2\u00b0", "\x1b[31mé\x07"])
def test_valid_utf8_is_never_taken_for_another_encoding(reader, text):
    queries = reader.one("queries", f"1\t{text}\n")
    assert (queries.queries["query_text"][0], queries.notes) == (text, ())


def test_a_wrong_or_unknown_encoding_is_refused(reader):
    assert "not valid ascii" in reader.refusal("queries", b"q\t\xe9", encoding="ascii")
    assert "holds a NUL" in reader.refusal("qrels", b"q 0 a 1\nq 0 \0", encoding="utf-8")
    with pytest.raises(SettingsError, match="is not an encoding"):
        checked_encoding("base64")


@pytest.mark.parametrize(
    ("separator", "cells", "scores"),
    [
        (";", ["1.234,5", "2"], [1234.5, 2]),
        (";", ["12,345", "1,234"], [12.345, 1.234]),
        ("\t", ["1,234.5", "1,000"], [1234.5, 1000]),
        ("\t", ["۱۲٫۵", "\u200f٣"], [12.5, 3]),
        (";", ["1.234", "987"], None),
        ("\t", ["1,234", "987"], None),
        ("\t", ["1,5", "2.5"], None),
    ],
)
def test_separators_in_numbers(reader, separator, cells, scores):
    rows = [["qid", "docid", "score"], *(["q", n, cell] for n, cell in enumerate(cells))]
    if scores:
        assert reader.one("runs", joined(rows, separator)).results["score"].to_list() == scores
    else:
        assert "decimals or thousands" in reader.refusal("runs", joined(rows, separator))


def test_workbook_numbers_keep_their_precision_and_ids_their_form(reader):
    rows = [["qid", "docid", "score"], [1, 7, 2e-12], [1, "1234567890123456789", 1e-12]]
    assert reader.one("runs", workbook(run=rows)).results.rows() == [
        ("1", "7", 1, 2e-12),
        ("1", "1234567890123456789", 2, 1e-12),
    ]
    assert "leading zeros" in reader.one("runs", workbook(number_format="000", run=rows)).notes[0]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (["q", 1234567890123456789, 1], "row 4: the document id '1.23"),
        (["q", datetime.date(2024, 3, 1), 1], "row 4: the document id '2024-03-01"),
        (["q", "a", "=NA()"], "row 4: the grade '#N/A'"),
    ],
)
def test_what_excel_has_damaged_is_refused(reader, row, words):
    assert words in reader.refusal("qrels", workbook((2, 1), a=[["qid", "docid", "grade"], row]))


def test_choosing_a_sheet(reader):
    labels, queries = TABLES["qrels"], TABLES["queries"]
    assert reader.one("queries", workbook(a=labels, Queries=queries)).queries.height == 2
    assert "sheets 'a', 'b'" in reader.refusal("qrels", workbook(a=labels, b=labels))


BROKEN = {
    "empty": (b" \n", "is empty"),
    "header only": (b"qid,docid,grade\n", "is empty"),
    "cut gzip": (gzip.compress(b"q 0 a 1\n" * 99)[:-9], "cannot be unpacked"),
    "two in a zip": (zipped({"a": "x", "b": "y"}), "holds 'a', 'b'"),
    "cut parquet": (parquet(TABLES["qrels"])[:-9], "damaged Parquet"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as xlsx"),
    "nul": (b"q 0 a 1\nq 0 b\0 1\n", "holds a NUL byte"),
    "deep json": (b'{"q":' * 50_000 + b"1" + b"}" * 50_000, "nested too deeply"),
    "comments alone": (b"// a \n" * 60 + b"q", "line 1"),
    "gzip bomb": (gzip.compress(b"\n" * limits.MIB) * 500, "unpacks to more than"),
    "vast sheet": (workbook(a=[["x"] * 2000, *[[]] * 30_000, ["x"]]), "past the limit"),
}


@pytest.mark.parametrize("form", BROKEN)
def test_broken_and_oversized_files(reader, form):
    content, words = BROKEN[form]
    assert words in reader.refusal("qrels", content)


def test_brackets_in_json_strings_are_no_nesting(reader):
    text = '{"id": "a\\\\", "text": "\\"' + "[" * 500 + '"}'
    assert reader.one("docs", text).docs["text"][0] == '"' + "[" * 500
