"""An OpenAI-compatible server on this machine, whose faults a test scripts.

    with LLMServer() as server:
        server.script(failure(503), DROPPED)    # the next two requests
        server.respond = lambda request: ...    # all the others; None is a fair answer
        rankmart.evaluate(..., judge=server.spec())

The statuses, codes and field names are OpenAI's.
"""

import json
import re
import threading
import time
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"prompt_tokens": 200, "completion_tokens": 20, "total_tokens": 220}


@dataclass(frozen=True)
class Request:
    # From 1, in the order of arrival.
    number: int
    arrived_at: float
    path: str
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    def inside(self, tag):
        return re.search(rf"<{tag}>(.*?)</{tag}>", self.prompt, re.DOTALL)[1].strip()


@dataclass(frozen=True)
class Response:
    # JSON data, or bytes that are sent as they are.
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


# The connection closes with no reply; or it stays open with none until the server stops.
DROPPED = Response(None, status=0)
SILENCE = Response(None, status=-1)


def completion(content, finish_reason="stop", usage=USAGE, model="judge-2025", **message):
    if isinstance(content, dict):
        content = json.dumps(content)
    message = {"role": "assistant", "content": content, "refusal": None, **message}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    body = {"id": "chatcmpl-1", "object": "chat.completion", "model": model, "choices": [choice]}
    return Response(body | ({"usage": usage} if usage else {}))


def failure(status, message="Something went wrong.", code=None, param=None, headers=None):
    kind = "server_error" if status >= 500 else "invalid_request_error"
    error = {"message": message, "type": kind, "param": param, "code": code}
    return Response({"error": error}, status, headers or {})


def unsupported(parameter):
    advice = " Use 'max_completion_tokens' instead." if parameter == "max_tokens" else ""
    message = f"Unsupported parameter: '{parameter}' is not supported with this model.{advice}"
    return failure(400, message, "unsupported_parameter", parameter)


def fair_answer(request):
    """It depends on the content alone, and so not on the order in which lists are shown."""
    if "<first>" in request.prompt:
        first, second = (zlib.crc32(request.inside(side).encode()) for side in ("first", "second"))
        return {"reason": "By checksum.", "winner": "first" if first > second else "second"}
    return {"reason": "By checksum.", "grade": zlib.crc32(request.prompt.encode()) % 4}


class LLMServer:
    def __init__(self, delay=0.0):
        self.delay = delay
        self.respond = lambda request: None
        self.requests = []
        self.most_in_flight = 0
        self._in_flight = 0
        self._scripted = deque()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._http = _HTTPServer(("127.0.0.1", 0), _Handler)
        self._http.answer = self._answer
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._http.shutdown()
        self._http.server_close()

    def spec(self, model="judge", **options):
        listed = "".join(f",{name}={value}" for name, value in options.items())
        return f"openai={model},base_url={self.url}{listed}"

    def script(self, *responses):
        self._scripted.extend(responses)

    def release(self):
        """Ends every silence, now and later, by dropping its connection."""
        self._closed.set()

    def take(self):
        """The requests since the last take."""
        with self._changed:
            taken, self.requests = self.requests, []
        return taken

    def wait_for(self, n_requests, seconds=120):
        with self._changed:
            has_come = self._changed.wait_for(lambda: len(self.requests) >= n_requests, seconds)
        assert has_come, f"only {len(self.requests)} of {n_requests} requests came"

    def _answer(self, path, headers, body):
        with self._changed:
            request = Request(len(self.requests) + 1, time.monotonic(), path, headers, body)
            self.requests.append(request)
            scripted = self._scripted.popleft() if self._scripted else None
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
            self._changed.notify_all()
        try:
            if path.partition("?")[0] != "/v1/chat/completions":
                return failure(404, f"Invalid URL (POST {path})")
            response = scripted or self.respond(request) or completion(fair_answer(request))
            left = request.arrived_at + self.delay - time.monotonic()
            self._closed.wait(None if response is SILENCE else max(left, 0))
            return response
        finally:
            with self._changed:
                self._in_flight -= 1


class _HTTPServer(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Clients time out, and are killed.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        sent = self.rfile.read(size)
        if len(sent) < size:
            raise ConnectionResetError
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.answer(self.path, headers, json.loads(sent))
        if response.status <= 0:
            raise ConnectionResetError
        body = response.body
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        fields = {"Content-Type": "application/json", "Content-Length": len(content)}
        lines = [f"HTTP/1.1 {response.status} Status"]
        lines += [f"{name}: {value}" for name, value in (fields | response.headers).items()]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + content)
