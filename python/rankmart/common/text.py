"""Makes text fit to store, and folds it for comparison by the table that the SQL models use."""

import re
import unicodedata

from rankmart.common.macros import macro_constant

_FOLDING = macro_constant("text_folding")
_FORMS = str.maketrans(_FOLDING["from"], _FOLDING["to"])
_DROPPED = re.compile(_FOLDING["drop"])
# Postgres stores no NUL, and nothing stores half of a surrogate pair.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def folding_table() -> dict[str, str]:
    return dict(zip(_FOLDING["from"], _FOLDING["to"], strict=True))


def normalise(text: str) -> str:
    return " ".join(_DROPPED.sub("", text).lower().translate(_FORMS).split())


def words(text: str) -> list[str]:
    """Splits at anything but letters, digits and the vowel marks of Indic scripts."""
    folded = normalise(unicodedata.normalize("NFKC", text))
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()
