"""Topic files in XML and SGML, as TREC, CLEF and NTCIR have them. SGML closes few of its tags."""

import html
import re
from itertools import zip_longest

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.records import Record, rows_table
from rankmart.inputs.formats.text import TextFile
from rankmart.inputs.known.format import Format
from rankmart.inputs.table import PLACE, Table, refusal

# The first of these that occurs holds each topic.
_TOPIC_TAGS = ("top|topic", "doc", "query")
# The first of a column's tags that a topic has fills it.
_COLUMNS = {
    "query_id": "number|num|docno|id|qid|identifier|topic_?id",
    "query_text": "([a-z]{1,2}-)?title|query|text",
    "description": "([a-z]{1,2}-)?desc|description|question",
    "narrative": "([a-z]{1,2}-)?narr|narrative",
}
_TAG = re.compile(r"<(/?[A-Za-z][\w:-]*)[^<>]*>")
_INLINE = re.compile(r"(?i)</?(b|i|u|em|strong|span|sub|sup)( [^<>]*)?>")
_CAPTION = re.compile(r"(?i)^(number|topic|description|narrative):\s*")


def _is_markup(text: TextFile, vocabulary: Vocabulary) -> bool:
    start = text.start()
    if re.match(r"(?i)<(\?xml|!doctype|!--|html|top|webtrack|doc>)", start):
        return True
    return _TAG.match(_INLINE.sub("", start)) is not None and "</" in start


def _read(text: TextFile, vocabulary: Vocabulary) -> Table:
    if vocabulary.kind == "queries":
        markup = re.sub(r"(?s)<!--.*?-->", "", "".join(text.lines()))
        markup = re.sub(r"(?s)<!\[CDATA\[(.*?)\]\]>", lambda data: html.escape(data[1]), markup)
        for tags in _TOPIC_TAGS:
            if topics := re.split(rf"(?i)<(?:{tags})(?=[\s>])", markup)[1:]:
                rows = (_topic(topic, tags) | {PLACE: n} for n, topic in enumerate(topics, 1))
                return rows_table(rows, text.label, "topic")
    raise refusal(text.label, "is XML or HTML markup. Save the data as CSV, TSV, JSON or xlsx.")


def _topic(markup: str, tags: str) -> Record:
    """Its attributes and tags. Those that fill none of our columns keep their own names."""
    attributes, _, content = re.split(rf"(?i)</(?:{tags})\s*>", markup)[0].partition(">")
    fields = {k.lower(): v for k, _, v in re.findall(r"""([\w-]+)=(["'])(.*?)\2""", attributes)}
    untagged, *pieces = _TAG.split(_INLINE.sub("", content))
    for tag, inner in zip_longest(pieces[::2], pieces[1::2]):
        if tag.startswith("/"):
            untagged += f" {inner}"
        else:
            fields.setdefault(tag.lower(), inner)
    fields = {name: _plain(value) for name, value in fields.items()}
    row = {}
    for column, names in _COLUMNS.items():
        name = next((name for name in fields if re.fullmatch(names, name)), None)
        row[column] = fields.pop(name) if name else None
    row["query_text"] = row["query_text"] or _plain(untagged) or row["description"]
    return fields | row


def _plain(text: str) -> str:
    return _CAPTION.sub("", html.unescape(" ".join(text.split())))


TOPICS = Format("a file of topics", TextFile, _is_markup, _read)
