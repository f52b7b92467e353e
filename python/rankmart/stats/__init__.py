"""Statistics on per-query values and votes, as plain functions that need no database."""
