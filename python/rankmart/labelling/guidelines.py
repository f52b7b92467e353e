"""Shows the team's guidelines, which may be written in Markdown."""

from markdown_it import MarkdownIt
from markdown_it.token import Token

# HTML shows as it was typed. Images are off, since the page makes no request unless asked to.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_MARKDOWN.disable("image")


def as_html(guidelines: str) -> str:
    return str(_MARKDOWN.render(guidelines))


def as_lines(guidelines: str) -> list[str]:
    """Returns a line of plain text for each paragraph, heading, list item and row of a table."""
    lines: list[str] = []
    prefix, is_same_row = "", False
    for token in _MARKDOWN.parse(guidelines):
        if token.type == "list_item_open":
            prefix = f"{token.info}. " if token.info else "• "
        elif token.type in ("td_close", "th_close", "tr_close"):
            is_same_row = token.type != "tr_close"
        elif token.type in ("inline", "fence", "code_block"):
            text = "".join(map(_plain, token.children or [token]))
            lines.append(f"{lines.pop()} | {text}" if is_same_row else prefix + text)
            prefix = ""
    return lines


def _plain(token: Token) -> str:
    if token.type == "link_open":
        return f"({token.attrs['href']}) "
    return "\n" if token.type.endswith("break") else token.content
