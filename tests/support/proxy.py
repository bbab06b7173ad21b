"""A TCP relay in front of one of the tests' servers, so that a test can cut it off or count what passes."""

import socket
import threading
from contextlib import suppress


class Proxy:
    """`mode` is "open", "closed" (connections are reset) or "silent" (nothing is answered)."""

    def __init__(self, url):
        self._target, self._listener = (
            ("127.0.0.1", int(url.rpartition(":")[2])),
            socket.create_server(("127.0.0.1", 0)),
        )
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.mode, self.on_bytes, self._sockets = "open", lambda count: None, []

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in (self._listener, *self._sockets):
            _close(each)

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                try:
                    server = socket.create_connection(self._target)
                except OSError:
                    _close(client)
                    continue
                self._sockets += client, server
                for pair in ((client, server), (server, client)):
                    threading.Thread(target=self._relay, args=pair, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError):
            while (data := source.recv(2**16)) and self.mode != "closed":
                if self.mode == "open":
                    self.on_bytes(len(data))
                    target.sendall(data)
        _close(source)
        _close(target)


def _close(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
    connection.close()
