"""Statistics on per-query values and votes. Plain functions, with no database in sight."""
