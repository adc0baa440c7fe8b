"""A scripted OpenAI-compatible server on a free loopback port. Its replies say nothing about any model.

with ScriptedServer(lambda request: completion("hello")) as server:
    audit("probe", "--model", "m", "--base-url", server.url)
    assert server.requests[0].body["model"] == "m"
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@dataclass
class Request:
    path: str
    headers: dict
    body: dict | None
    # Counts chat requests, from 0.
    number: int

    @property
    def prompt(self):
        return "\n".join(str(message.get("content") or "") for message in self.body["messages"])


@dataclass
class Response:
    # JSON, or raw bytes.
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Close the connection without answering.
    drop: bool = False
    # Send line feeds for ever instead of a body.
    drip: bool = False


def completion(content='{"verdict": "true"}', finish_reason="stop", message=None, usage=None, **top_level):
    choice = {"message": {"role": "assistant", "content": content, **(message or {})}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 7, **(usage or {})}
    return Response({"choices": [choice], "usage": usage, **top_level})


def verdict(word, **more):
    return completion(json.dumps({"verdict": word}), **more)


def error(status, message="scripted fault", headers=None, **details):
    return Response({"error": {"message": message, **details}}, status, headers or {})


def in_turn(*responses):
    """A script that gives these responses in order, then repeats the last."""
    return lambda request: responses[min(request.number, len(responses) - 1)]


class ScriptedServer:
    """`script(request)` returns a Response, or text for a plain completion. It may be replaced at any time."""

    def __init__(self, script=None):
        self.script = script or (lambda request: completion())
        # JSON for GET requests, by path.
        self.pages = {}
        self.requests = []
        self.most_at_once = 0
        # A script can wait on this to hang until the test ends.
        self.closing = threading.Event()
        self._at_once = 0
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def answer(self, path, headers, body):
        with self._lock:
            request = Request(path, headers, body, len(self.requests))
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            response = self.script(request)
        finally:
            with self._lock:
                self._at_once -= 1
        return completion(response) if isinstance(response, str) else response


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # The client gave up or was killed, as the test intended.
            self.close_connection = True

    def do_GET(self):
        page = self.server.owner.pages.get(self.path)
        self._send(error(404, "no such page") if page is None else Response(page))

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        data = self.rfile.read(size)
        if len(data) < size:
            raise ConnectionError
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.owner.answer(self.path, headers, json.loads(data)))

    def _send(self, response):
        if response.drop:
            self.close_connection = True
            return
        data = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        length = 10**9 if response.drip else len(data)
        for name, value in {"Content-Type": "application/json", "Content-Length": length, **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        while response.drip and not self.server.owner.closing.wait(0.01):
            self.wfile.write(b"\n")
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Import this into a conftest.py. It also shortens the client's back-off."""
    monkeypatch.setattr("auditor.models.client.FIRST_BACKOFF_SECONDS", 0.001)
    with ScriptedServer() as running:
        yield running
