"""The pull-request comment, and the Python half of action.yml."""
