"""The user's own dbt project, on any warehouse, through stock dbt."""
