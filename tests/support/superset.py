"""A real Apache Superset, from the environment that `make test-superset` installs."""

import json
import os
import re
import secrets
import subprocess
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

from support.browser import chromium
from support.commands import ROOT

BIN = Path(os.environ.get("RANKMART_SUPERSET", ROOT / ".venv-superset")).absolute() / "bin"


@contextmanager
def signed_in(home):
    """A page of Chromium, whose paths lead to the server."""
    password, log = secrets.token_hex(8), home / "server.log"
    env = os.environ | {"SUPERSET_HOME": str(home), "SUPERSET_SECRET_KEY": secrets.token_hex(20)}
    env.pop("PYTHONPATH", None)
    admin = "--username admin --firstname A --lastname B --email admin@example.invalid"
    for command in ("db upgrade", f"fab create-admin {admin} --password {password}", "init"):
        subprocess.run(
            [BIN / "superset", *command.split()], env=env, check=True, capture_output=True
        )
    serve = [BIN / "gunicorn", "--bind=127.0.0.1:0", "--threads=4", "--timeout=300"]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*serve, "superset.app:create_app()"], env=env, stdout=output, stderr=output
        ) as server,
        chromium() as browser,
    ):
        try:
            while not (found := re.search(r"Listening at: (\S+)", log.read_text())):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            context = browser.new_context(
                base_url=found[1], viewport={"width": 1500, "height": 2750}
            )
            # Its pages have a tracking pixel.
            context.route(lambda url: not url.startswith(found[1]), lambda route: route.abort())
            context.set_default_timeout(120_000)
            page = context.new_page()
            page.goto("/login/")
            page.fill("#username", "admin")
            page.fill("#password", password)
            page.keyboard.press("Enter")
            page.wait_for_url("**/welcome/")
            yield page
        finally:
            server.terminate()


def import_bundle(page, file, database_password):
    """As Superset's own dialog does. Returns the dashboard's path."""
    with zipfile.ZipFile(file) as bundle:
        names = [name.partition("/")[2] for name in bundle.namelist()]
    (database,), (dashboard,) = ([n for n in names if n.startswith(k)] for k in ("datab", "dashb"))
    token = page.request.get("/api/v1/security/csrf_token/").json()["result"]
    content = {"name": file.name, "mimeType": "application/zip", "buffer": file.read_bytes()}
    passwords = {database: database_password} if database_password else {}
    form = {"formData": content, "passwords": json.dumps(passwords), "overwrite": "true"}
    reply = page.request.post(
        "/api/v1/dashboard/import/", multipart=form, headers={"X-CSRFToken": token}
    )
    assert reply.ok, reply.text()
    return f"/superset/dashboard/{Path(dashboard).stem}/"
