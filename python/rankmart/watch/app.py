"""The screen of `rankmart watch`."""

import asyncio
import signal
import sys
from contextlib import suppress
from itertools import islice
from typing import Any, ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import DataTable, Footer, Input, RichLog, Static

from rankmart.watch import cells
from rankmart.watch.board import Board
from rankmart.watch.detail import Detail
from rankmart.watch.messages import Printed, Row, Watched
from rankmart.watch.session import Session

# A table of thousands of rows would take seconds to draw. A search reaches the others.
_MOST_ROWS = 300
_SECONDS_BETWEEN_DRAWS = 0.2


class WatchApp(App[None]):
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = "#rows, Tree, #ranking"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        ("f", "toggle_failures", "Failures"),
        ("slash", "search", "Search"),
        ("o", "toggle_output", "Output"),
        ("r", "rerun", "Rerun"),
        ("q,ctrl+c", "quit", "Quit"),
        Binding("escape", "end_search", show=False),
    ]

    def __init__(self, watched: Watched) -> None:
        super().__init__()
        self.board = Board()
        self.session = Session(watched, self._take)
        self._failures_only = False
        self._is_drawn = False
        self._shown: list[Row] = []
        self._headline = Static(id="headline")
        self._error = Static(id="error")
        self._means: DataTable[Text] = DataTable(id="means", cursor_type="none")
        self._notes = Static(id="notes")
        self._search = Input(placeholder="Search ids, inputs, outputs and errors", compact=True)
        self._count = Static(id="count")
        self._rows: DataTable[Text] = DataTable(id="rows", cursor_type="row")
        self._output = RichLog(id="output", max_lines=1000, wrap=True)

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._error, self._means, self._notes, self._count)
        yield from (self._search, self._rows, self._output, Footer())

    def on_mount(self) -> None:
        self._means.can_focus = False
        self.set_interval(_SECONDS_BETWEEN_DRAWS, self._draw_if_due)
        self.run_worker(self.session.run())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (
            action in ("quit", "rerun", "pop_screen")
            or not isinstance(self.screen, Detail)
            or (action.startswith("focus"))
        )

    def action_toggle_failures(self) -> None:
        self._failures_only = not self._failures_only
        self._draw()

    def action_search(self) -> None:
        self._search.display = True
        self.screen.set_focus(self._search)

    def action_end_search(self) -> None:
        self._search.value, self._search.display = "", False
        self._rows.focus()

    def action_toggle_output(self) -> None:
        self._output.display = not self._output.display

    def action_rerun(self) -> None:
        self.session.rerun()

    def on_input_changed(self) -> None:
        self._draw()

    def on_input_submitted(self) -> None:
        self._rows.focus()

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        if event.data_table is self._rows:
            row = self._shown[event.cursor_row]
            self.push_screen(Detail(row, cells.scores_of(self.board, row), self.session.ranking))

    def _take(self, message: Any) -> None:
        if isinstance(message, Printed):
            if self.is_running:
                self._output.write(cells.paragraphs(message.text))
        else:
            self.board.take(message)
            self._is_drawn = False

    def _draw_if_due(self) -> None:
        if not self._is_drawn:
            self._draw()

    def _draw(self) -> None:
        self._is_drawn = True
        board = self.board
        self._headline.update(cells.headline(board))
        notes = "\n".join(board.results.notes) if board.results else ""
        for widget, text in ((self._error, board.error), (self._notes, notes)):
            widget.update(cells.paragraphs(text or ""))
            widget.display = bool(text)
        if board.results:
            means = [cells.mean_cells(board, mean) for mean in board.results.means]
            cells.fill(self._means, cells.MEAN_HEADER, means)
        # The last means stay up, dimmed, so that the rows below do not jump.
        self._means.set_class(not board.results or bool(board.error), "stale")
        self._draw_rows()

    def _draw_rows(self) -> None:
        matching = list(self.board.matching(self._search.value, self._failures_only))
        # Someone who has moved the cursor keeps their row, and anyone else sees the top.
        place = self._rows.cursor_row
        selected = self._shown[place].key if 0 < place < len(self._shown) else None
        self._shown = list(islice(matching, _MOST_ROWS))
        rows = [cells.row_cells(self.board, row) for row in self._shown]
        cells.fill(self._rows, cells.ROW_HEADER, rows)
        places = {row.key: place for place, row in enumerate(self._shown)}
        self._rows.move_cursor(row=places.get(selected, 0) if selected else 0)
        what = "failures" if self._failures_only else "rows"
        cut = f", the first {_MOST_ROWS} shown" if len(matching) > _MOST_ROWS else ""
        self._count.update(f"{len(matching):,} {what} of {len(self.board.rows):,}{cut}")


def watch(watched: Watched) -> int:
    return asyncio.run(_watch(watched))


async def _watch(watched: Watched) -> int:
    app = WatchApp(watched)
    try:
        await app.run_async()
    finally:
        closing = asyncio.create_task(app.session.close())
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, app.session.kill)
        if not (await asyncio.wait([closing], timeout=1))[0]:
            print(
                "Waiting to save the replies in flight. Press Ctrl-C to drop them.", file=sys.stderr
            )
        await closing
    return app.return_code or 0
