"""Reading runs, labels, queries and documents from the files and frames that people have.

A source is unpacked and decoded. A module of `known` or else of `formats` turns it into a `Table`,
and the module for its kind (`runs`, `votes`, `texts`) checks that table and yields `Dataset`s.
"""

from rankmart.inputs.dataset import Dataset, Kind, ReadOptions
from rankmart.inputs.options import checked_encoding, parse_columns, parse_grade_map
from rankmart.inputs.reading import digest, read, scale_of
from rankmart.inputs.sources import Source, find_sources

__all__ = [
    "Dataset",
    "Kind",
    "ReadOptions",
    "Source",
    "checked_encoding",
    "digest",
    "find_sources",
    "parse_columns",
    "parse_grade_map",
    "read",
    "scale_of",
]
