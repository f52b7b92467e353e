"""A stand-in for GitHub's issue comments, on this machine, written from its REST reference."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

REPOSITORY = "shop/search"
TOKEN = "ghs_madeUpForTests"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
_FORBIDDEN = 403, {"message": "Resource not accessible by integration"}
_NOT_FOUND = 404, {"message": "Not Found"}


def person(login):
    return {"login": login, "type": "User"}


class GitHub:
    """It has one pull request, number 7."""

    def __init__(self):
        self.url = None
        self.comments = []
        self.requests = []
        self.token_owner = BOT
        self.may_write = True
        # Where Link headers point, if not here.
        self.link_url = None
        # May replace a reply, once the request has taken effect.
        self.intercept = lambda method, reply: reply

    def add(self, body, user=BOT):
        number = 1000 + len(self.comments)
        url = f"https://github.example/{REPOSITORY}/pull/7#issuecomment-{number}"
        self.comments.append({"id": number, "body": body, "user": user, "html_url": url})
        return self.comments[-1]

    def answer(self, method, url, headers, fields):
        self.requests.append((method, url))
        path = urlsplit(url).path
        if headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}
        if path == "/user":
            return _FORBIDDEN if self.token_owner == BOT else (200, self.token_owner)
        if method != "GET" and not self.may_write:
            return _FORBIDDEN
        if len(fields.get("body", "")) > 65536:
            return 422, {"message": "Body is too long (maximum is 65536 characters)"}
        if path == f"/repos/{REPOSITORY}/issues/7/comments":
            if method == "GET":
                return self._page(path, dict(parse_qsl(urlsplit(url).query)))
            if method == "POST":
                return 201, self.add(fields["body"], self.token_owner)
        found = re.fullmatch(rf"/repos/{REPOSITORY}/issues/comments/(\d+)", path)
        for comment in self.comments:
            if method == "PATCH" and found and comment["id"] == int(found[1]):
                comment["body"] = fields["body"]
                return 200, comment
        return _NOT_FOUND

    def _page(self, path, query):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        link = f'<{self.link_url or self.url}{path}?per_page={size}&page={page + 1}>; rel="next"'
        headers = {"Link": link} if page * size < len(self.comments) else {}
        return 200, self.comments[(page - 1) * size : page * size], headers


@contextmanager
def github_server():
    github = GitHub()

    class Handler(BaseHTTPRequestHandler):
        def reply(self):
            fields = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            answer = github.answer(self.command, self.path, self.headers, fields)
            status, body, *headers = github.intercept(self.command, answer)
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_GET = do_POST = do_PATCH = reply

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        github.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield github
        finally:
            server.shutdown()
