"""Which commit an evaluation ran on."""

import subprocess
from pathlib import Path


def git_state(folder: Path) -> dict[str, str | bool | None]:
    """Returns the commit, or nothing outside a repository. Untracked files do not make it dirty."""

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=10)
        return done.stdout.decode(errors="replace").strip()

    try:
        return {
            "git_commit": git("rev-parse", "HEAD"),
            "git_branch": git("branch", "--show-current") or None,
            "git_dirty": bool(git("status", "--porcelain", "--untracked-files=no")),
        }
    except (OSError, subprocess.SubprocessError):
        return {}
