"""Everything that talks to dbt or to a database."""
