"""The labelling page: one HTML file that needs no server."""

import hashlib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import jinja2
from markupsafe import Markup

from rankmart.common.html import direction_script, embedded, policy_hash
from rankmart.labelling.guidelines import as_html
from rankmart.labelling.scale import CANNOT_TELL, Choice, Scale
from rankmart.labelling.tasks import Task


def write_page(
    tasks: Sequence[Task], scale: Scale, guidelines: str, file: Path, name: str
) -> list[str]:
    """Writes the page. The files that raters save from it are called after `name`."""
    template, styles, script = (
        (files("rankmart.labelling") / "assets" / f"page.{ending}").read_text(encoding="utf-8")
        for ending in ("html", "css", "js")
    )
    script = direction_script() + script
    # The browser keeps the work under this key, so the same pairs find it again in any file.
    identity = repr([[task[:2] for task in tasks], [choice.label for choice in scale.choices]])
    keys = _keys(scale.choices)
    # A grade such as "no" may take the usual key of another action.
    undo_key, note_key = (next((k for k in ks if k not in keys), "") for ks in ("uz", "nt"))
    data = {
        "name": name,
        "key": hashlib.sha256(identity.encode()).hexdigest()[:16],
        "gradeMap": scale.grade_map,
        "undoKey": undo_key,
        "noteKey": note_key,
        "tasks": [task._asdict() for task in tasks],
    }
    page = jinja2.Template(template, autoescape=True).render(
        choices=[*zip(keys, scale.choices, strict=True), ("?", CANNOT_TELL)],
        undo_key=undo_key,
        note_key=note_key,
        guidelines=Markup(as_html(guidelines)),
        has_images=any(task.image for task in tasks),
        styles=Markup(styles),
        data=Markup(embedded(data)),
        script=Markup(script),
        script_hash=policy_hash(script),
    )
    file.write_text(page, encoding="utf-8")
    return []


def _keys(choices: Sequence[Choice]) -> list[str]:
    """Returns the key for each choice: its initial if the initials differ, and else its place."""
    labels = [choice.label.lower() for choice in choices]
    if all(label.isdigit() for label in labels):
        # Pressing 1 must never give the grade 10.
        return [label if len(label) == 1 else "" for label in labels]
    initials = [label[0] for label in labels]
    if len(set(initials)) == len(labels) and all("a" <= initial <= "z" for initial in initials):
        return initials
    is_numeric = any(initial in "-0123456789" for initial in initials)
    return ["" if is_numeric or place > 9 else str(place) for place in range(1, len(labels) + 1)]
