"""What a module of this package says about its format."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.table import Table

Content = TypeVar("Content")


@dataclass(frozen=True)
class Format(Generic[Content]):
    # As it follows "is" in a message.
    name: str
    # What it is recognised by: a TextFile, its Records if it is JSON, or the Table read from it.
    content: type[Content]
    recognises: Callable[[Content, Vocabulary], object]
    read: Callable[[Content, Vocabulary], Table]
    # Set where it holds only one of the two. It then also serves as pairs or as queries.
    holds: Literal["runs", "qrels"] | None = None
