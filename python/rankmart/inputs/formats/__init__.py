"""Turning bytes and frames into tables. Formats are told by content, never by file name."""
