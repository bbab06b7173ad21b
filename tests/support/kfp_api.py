"""A stand-in for KFP's API, whose backend cannot be built here."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def kfp_api(state_of=lambda posted: "SUCCEEDED"):
    """Yields its address, and what was posted by path. `state_of` answers each question about the run."""
    posted = {}

    class Handler(BaseHTTPRequestHandler):
        def answer(self, content):
            self.send_response(200 if self.headers["Authorization"] == "Bearer hunter2" else 401)
            self.end_headers()
            self.wfile.write(json.dumps(content).encode())

        def do_GET(self):
            is_run = self.path.startswith("/apis/v2beta1/runs/")
            self.answer(
                {"state": state_of(posted)} if is_run else {"multi_user": True} if "healthz" in self.path else {}
            )

        def do_POST(self):
            posted[self.path.partition("?")[0]] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.answer({"experiment_id": "e1", "run_id": "r1"})

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", posted
        server.shutdown()
