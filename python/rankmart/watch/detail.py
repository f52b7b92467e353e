"""One row, opened: a case's trace tree, and a query's results."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static, Tree

from rankmart.common.formatting import count
from rankmart.report.wording import span_heading, span_texts
from rankmart.watch.cells import fill, paragraphs, short
from rankmart.watch.messages import Failed, Key, Record, Row

ReadRanking = Callable[[Key], Awaitable[list[Record] | Failed]]
Texts = Sequence[tuple[str, Any]]


class Detail(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "app.pop_screen", "Back")]

    def __init__(self, row: Row, scores: Text, read_ranking: ReadRanking) -> None:
        super().__init__()
        self._row, self._scores, self._read_ranking = row, scores, read_ranking

    def compose(self) -> ComposeResult:
        system, query_id, _ = self._row.key
        title = short(f"{system} / {query_id}: {self._row.text or ''}", 120, "bold")
        yield Static(title + "  " + self._scores, id="headline")
        if self._row.spans:
            with Horizontal(id="trace"):
                yield self._trace_tree()
                with VerticalScroll():
                    yield Static(id="texts")
        if self._row.is_ranking:
            yield Static("Waiting for the scores.", id="notes")
            yield DataTable(id="ranking", cursor_type="row")
        yield Footer()

    def on_mount(self) -> None:
        if self._row.is_ranking:
            self.run_worker(self._show_ranking())

    def on_tree_node_highlighted(self, event: Tree.NodeHighlighted[Texts]) -> None:
        parts = [
            Text(f"{short(name, 40)}\n", "bold") + paragraphs(str(text))
            for name, text in event.node.data or ()
            if text is not None
        ]
        self.query_one("#texts", Static).update(Text("\n\n").join(parts))

    def _trace_tree(self) -> Tree[Texts]:
        tree: Tree[Texts] = Tree("case", [*self._row.facts.items(), ("error", self._row.error)])
        parents = {span["parent_number"] for span in self._row.spans}
        nodes = {None: tree.root}
        for span in self._row.spans:
            nodes[span["span_number"]] = nodes[span["parent_number"]].add(
                short(span_heading(span), 120, "red" if span["error"] else ""),
                span_texts(span),
                allow_expand=span["span_number"] in parents,
            )
        tree.root.expand_all()
        tree.cursor_line = 0
        return tree

    async def _show_ranking(self) -> None:
        results = await self._read_ranking(self._row.key)
        notes = self.query_one("#notes", Static)
        if isinstance(results, Failed):
            notes.update(paragraphs(results.message))
            return
        absence = self._row.error or "No results."
        notes.update(
            paragraphs(
                "These are the results as last scored, down to the pool depth."
                if results
                else absence
            )
        )
        rows = [
            [
                *(Text(count(result[name])) for name in ("rank", "grade")),
                Text(result["label_source"] or "unlabelled"),
                short(result["doc_id"], 40),
                short(result["title"], 80),
            ]
            for result in results
        ]
        header = ("rank", "grade", "label", "document", "title")
        fill(self.query_one("#ranking", DataTable), header, rows)
