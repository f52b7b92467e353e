"""Writes a dashboard on the result tables, for Apache Superset to import."""
