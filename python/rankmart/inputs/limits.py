"""Bounds far above real use, so that a broken file is refused before it fills memory or disk."""

MIB = 1 << 20

CELL_CHARACTERS = 16 * MIB
# A JSON file, unless it is JSONL, has to be parsed in one piece.
JSON_BYTES = 1024 * MIB
UNPACKED_BYTES = 16 * 1024 * MIB
# Real files shrink 3 to 30 times. Small ones may shrink by any factor.
UNPACKED_RATIO = 200
UNPACKED_BYTES_AT_ANY_RATIO = 64 * MIB
SHEET_CELLS = 50_000_000
# How far down a header may be, below titles and export details.
HEADER_ROWS = 30


def size_text(n_bytes: int) -> str:
    return f"{n_bytes // MIB:,} MiB"
