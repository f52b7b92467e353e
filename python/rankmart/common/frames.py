"""Hands polars frames to DuckDB."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


class ArrowStream:
    """Passes a frame as a stream. Given the frame itself, DuckDB would first copy its text."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__()

    def release(self) -> None:
        """DuckDB holds on to this object until its transaction ends."""
        self._frame = self._frame.clear()
