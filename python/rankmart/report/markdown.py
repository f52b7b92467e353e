"""Markdown in which users' text stays text: no markup, no links and no mentions."""

import re
from collections.abc import Iterable, Sequence

from rankmart.common.formatting import printable

_MARKUP = re.compile(r"[\\`*_\[\]|~$!]")
# GitHub links these even when they are escaped, unless something comes between their parts.
# A metric's cutoff, as in ndcg@10, is neither a mention nor an address.
_LINKED = re.compile(
    r"((?<![a-z0-9])@(?=\w)|@(?=\w)(?!\d+(?![\w-]|\.\w))"
    r"|#(?=\d)|:(?=//|[a-z_+-]+:)|www(?=\.)|GH(?=-\d))",
    re.IGNORECASE,
)
_WORD_JOINER = "\u2060"


def text(value: str) -> str:
    """Escapes text for one line or one cell."""
    plain = _LINKED.sub(rf"\1{_WORD_JOINER}", " ".join(printable(value).split()))
    plain = plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d*)([#+.)=-])(?=[ #=-]|$)(?<=.)", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", plain))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [list(map(text, header)), ["---"] * len(header), *(list(map(text, r)) for r in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
