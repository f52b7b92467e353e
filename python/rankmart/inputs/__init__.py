"""Reading runs, labels, queries and documents from the files and frames that people have.

A source is unpacked and decoded, a module of `formats` turns it into a `Table`, and the module for
its kind (`runs`, `votes`, `texts`) checks that table and yields `Dataset`s.
"""

from rankmart.inputs.dataset import Dataset, Kind, ReadOptions
from rankmart.inputs.options import parse_columns, parse_grade_map
from rankmart.inputs.reading import digest, read
from rankmart.inputs.sources import Source, find_sources

__all__ = [
    "Dataset",
    "Kind",
    "ReadOptions",
    "Source",
    "digest",
    "find_sources",
    "parse_columns",
    "parse_grade_map",
    "read",
]
