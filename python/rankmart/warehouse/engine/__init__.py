"""Renders the models with plain Jinja and runs them, without dbt."""
