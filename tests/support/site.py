"""A real HTTP server on loopback whose pages a test can change, or make misbehave."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes


def reply(status=200, body=b"", **headers):
    def send(handler):
        data = body.encode() if isinstance(body, str) else body
        handler.send_response(status)
        for key, value in {"Content_Length": len(data), **headers}.items():
            handler.send_header(key.replace("_", "-"), str(value))
        handler.end_headers()
        handler.wfile.write(data)

    return send


def in_turn(*replies):
    """Each request gets the next reply; the last one repeats."""
    waiting = list(replies)
    return lambda handler: (waiting.pop(0) if len(waiting) > 1 else waiting[0])(handler)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site.requests.append(Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        page = site.pages.get(self.path.partition("?")[0], site.otherwise)
        if isinstance(page, str):
            etag = f'"{hashlib.sha256(page.encode()).hexdigest()[:12]}"'
            kind = "text/html" if self.path.endswith(".html") else "text/markdown"
            unchanged = self.headers.get("If-None-Match") == etag
            page = reply(304) if unchanged else reply(200, page, ETag=etag, Content_Type=kind)
        page(self)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests, self.otherwise = {}, [], reply(404)
        self.closing = threading.Event()
        self.scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def url(self, path, host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.server_port}{path}"

    def asked(self, path):
        return [request for request in self.requests if request.path.partition("?")[0] == path]

    def hang(self, handler):
        self.closing.wait(20)

    def handle_error(self, *_):
        """Clients hang up on purpose here."""

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
