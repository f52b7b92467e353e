"""Watch mode: `app` shows what `session` runs in child processes when `changes` sees an edit."""
