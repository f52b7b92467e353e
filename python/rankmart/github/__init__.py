"""The pull-request comment, and what a workflow step tells GitHub."""
