"""The labelling page: one HTML file that needs no server."""

import hashlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from rankmart.common.html import embedded, policy_hash
from rankmart.labelling.tasks import SCALE, Task


def write_page(tasks: Sequence[Task], guidelines: str, file: Path, name: str) -> list[str]:
    """What it saves is called after `name`."""
    template, styles, script = (
        (files("rankmart.labelling") / "assets" / f"page.{ending}").read_text(encoding="utf-8")
        for ending in ("html", "css", "js")
    )
    # The browser keeps the work under this, so the same pairs find it again in any file.
    key = hashlib.sha256(repr([task[:2] for task in tasks]).encode()).hexdigest()[:16]
    data = {"name": name, "key": key, "tasks": [task._asdict() for task in tasks]}
    page = jinja2.Template(template, autoescape=True).render(
        scale=SCALE,
        guidelines=guidelines,
        has_images=any(task.image for task in tasks),
        styles=Markup(styles),
        data=Markup(embedded(data)),
        script=Markup(script),
        script_hash=policy_hash(script),
    )
    file.write_text(page, encoding="utf-8")
    return []
