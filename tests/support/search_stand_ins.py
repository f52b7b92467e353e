"""Stand-ins for search engines, with the requests, replies, limits and errors of their references.

    with StandIn(typesense) as server:
        server.fault = lambda request: ...    # a Response, or None to let the engine answer

Whatever the query, each finds `server.documents`, in that order and all with one score.
"""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl

from support.llm_server import DROPPED, SILENCE, Response

KEY = "s3cret/key+1"


class Request(NamedTuple):
    path: str
    parameters: dict
    headers: dict
    body: dict | None


def documents(n):
    return [{"id": f"d{i}", "title": f"Title {i}", "brand": "Aurvo"} for i in range(n)]


def elasticsearch(server, request):
    def error(status, kind, reason):
        cause = {"type": kind, "reason": reason}
        return Response({"error": {"root_cause": [cause], **cause}, "status": status}, status)

    if request.headers.get("authorization") != f"ApiKey {KEY}":
        return error(401, "security_exception", "unable to authenticate")
    if request.path != "/shop/_search":
        return error(404, "index_not_found_exception", "no such index")
    start = request.body.get("from", 0)
    end = start + request.body.get("size", 10)
    if end > server.limit:
        reason = (
            "Result window is too large, from + size must be less than or equal to:"
            f" [{server.limit}] but was [{end}]."
        )
        return error(400, "illegal_argument_exception", reason)
    hits = [{"_id": d["id"], "_score": 1.5, "_source": d} for d in server.documents[start:end]]
    shards = {"total": 2, "successful": 2, "skipped": 0, "failed": 0}
    return Response({"took": 1, "timed_out": False, "_shards": shards, "hits": {"hits": hits}})


def solr(server, request):
    def error(status, message):
        return Response({"error": {"msg": message, "code": status}}, status)

    if not request.headers.get("authorization", "").startswith("Basic "):
        return Response(b"<html>Error 401 require authentication</html>", 401)
    if request.path != "/solr/shop/select":
        return Response(b"<html>Searching for Solr?</html>", 404)
    parameters = request.parameters
    query = parameters.get("q") or request.body["query"]
    if re.sub(r"\\.", "", query).count('"') % 2:
        return error(400, "org.apache.solr.search.SyntaxError: Cannot parse")
    start = int(parameters.get("start", 0))
    found = server.documents[start : start + min(int(parameters.get("rows", 10)), server.limit)]
    score = {"score": 1.5} if "score" in parameters.get("fl", "") else {}
    docs = [d | {"title": [d["title"]], "_version_": 17} | score for d in found]
    response = {"numFound": len(server.documents), "start": start, "docs": docs}
    return Response({"responseHeader": {"status": 0, "QTime": 1}, "response": response})


def typesense(server, request):
    if request.headers.get("x-typesense-api-key") != KEY:
        return Response({"message": "Forbidden - a valid `x-typesense-api-key` header."}, 401)
    if request.path == "/collections/shop":
        kinds = {"title": "string", "brand": "string", "price": "float", ".*": "string"}
        fields = [{"name": name, "type": kind, "index": True} for name, kind in kinds.items()]
        return Response({"fields": [*fields, {"name": "image", "type": "string", "index": False}]})
    if request.path != "/collections/shop/documents/search":
        return Response({"message": "Not found."}, 404)
    if not set(request.parameters.get("query_by", "").split(",")) <= {"title", "brand"}:
        return Response({"message": "No search fields specified for the query."}, 400)
    size, page = int(request.parameters.get("per_page", 10)), int(request.parameters.get("page", 1))
    if size > 250:
        return Response({"message": "Only upto 250 hits can be fetched per page."}, 422)
    if page * size > server.limit:
        return Response({"message": f"Only upto {server.limit} hits can be fetched. Ensure"}, 422)
    found = server.documents[(page - 1) * size : page * size]
    hits = [{"document": d, "highlights": [], "text_match": 1.5} for d in found]
    return Response({"found": len(server.documents), "hits": hits, "search_cutoff": False})


def algolia(server, request):
    sent = [request.headers.get(f"x-algolia-{name}") for name in ("application-id", "api-key")]
    if sent != ["APP", KEY]:
        return Response({"message": "Invalid Application-ID or API key", "status": 403}, 403)
    if request.path != "/1/indexes/shop/query":
        return Response({"message": "Index does not exist", "status": 404}, 404)
    size = min(request.body.get("hitsPerPage", 20), 1000)
    start = request.body.get("page", 0) * size
    if start >= server.limit:
        message = f"you can only fetch the {server.limit} hits. See paginationLimitedTo."
        return Response({"hits": [], "nbHits": 0, "nbPages": 0, "message": message})
    found = server.documents[: server.limit][start : start + size]
    marks = {"_highlightResult": {"title": {"value": "<em>Title</em>"}}}
    hits = [{"objectID": d["id"], "title": d["title"], "brand": d["brand"]} | marks for d in found]
    exhaustive = {"nbHits": False, "typo": True}
    return Response({"hits": hits, "nbHits": len(server.documents), "exhaustive": exhaustive})


def shop_api(server, request):
    """A home-made API, whose pages hold at most `server.limit` hits whatever is asked for."""
    asked = request.parameters | (request.body or {})
    size = min(int(asked.get("n", 10)), server.limit)
    start = int(asked.get("from") or 0) + (int(asked.get("page", 1)) - 1) * size
    following = str(start + size) if start + size < len(server.documents) else None
    return Response({"hits": server.documents[start : start + size], "next": following})


class StandIn(ThreadingHTTPServer):
    def __init__(self, engine, n_documents=3, limit=10_000):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.engine, self.documents, self.limit = engine, documents(n_documents), limit
        self.fault = lambda request: None
        self.requests = []
        self.closed = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()

    def take(self):
        """The requests since the last take."""
        taken, self.requests = self.requests, []
        return taken

    def amend(self, **changes):
        """Adds these keys to every reply."""
        self.fault = lambda request: Response(self.engine(self, request).body | changes)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(path, dict(parse_qsl(query)), headers, json.loads(content or "null"))
        self.server.requests.append(request)
        response = self.server.fault(request) or self.server.engine(self.server, request)
        if response is SILENCE:
            self.server.closed.wait()
        elif response is not DROPPED:
            with suppress(ConnectionError):
                self._send(response)

    do_POST = do_GET

    def _send(self, response):
        body = response.body
        self.send_response_only(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())
