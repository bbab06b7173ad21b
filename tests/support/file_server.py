"""An HTTP server of files in memory, which misbehaves on request."""

import re
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def file_server():
    """`files[path]` is served with ranges. Each entry of `faults[path]` spoils one request.

    A fault is a status code, "cut", "corrupt", or "no range". `requests` has (path, first byte asked for).
    """
    state = SimpleNamespace(files={}, faults=defaultdict(list), requests=[], headers=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            first = int(re.match(r"bytes=(\d+)", self.headers.get("Range", "bytes=0"))[1])
            state.requests.append((self.path, first))
            state.headers.append(self.headers)
            fault, content = (state.faults[self.path] or [None]).pop(0), state.files.get(self.path)
            # As Zenodo does.
            fault = 403 if self.headers.get("User-Agent", "python").lower().startswith("python") else fault
            first = 0 if fault == "no range" else first
            refusal = (
                fault if isinstance(fault, int) else 404 if content is None else 416 if first >= len(content) else 0
            )
            self.send_response(refusal or (206 if first else 200))
            body = b"" if refusal else content[first:]
            headers = {
                "Retry-After": 0,
                "Accept-Ranges": "bytes",
                "Content-Type": "audio/wav",
                "Content-Length": len(body),
            }
            if body and first:
                headers["Content-Range"] = f"bytes {first}-{len(content) - 1}/{len(content)}"
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write({"cut": body[: len(body) // 2], "corrupt": body[::-1]}.get(fault, body))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # clients hang up once they have enough
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        state.address = f"http://127.0.0.1:{server.server_port}"
        yield state
        server.shutdown()
