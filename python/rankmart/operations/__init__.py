"""The work of each command, from its arguments to the target. The CLI and the API call it."""
