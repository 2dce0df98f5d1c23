"""The stand-in, running on loopback."""

import threading
from typing import Self

from werkzeug.serving import WSGIRequestHandler, make_server

from server.sandbox.accounts import Accounts
from server.sandbox.app import Api
from server.sandbox.faults import Faults
from server.sandbox.platform import Platform
from server.sandbox.styles import Style
from server.sandbox.venue import SandboxVenue


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: object) -> None:
        """Requests are counted in `Faults.requests` instead."""


class Sandbox:
    """A context manager. Werkzeug's server is used because it lets a fault drop the connection."""

    def __init__(self, style: Style, port: int = 0) -> None:
        self.platform, self.accounts, self.faults = Platform(), Accounts(), Faults()
        self.venue = SandboxVenue(self.platform, self.accounts, style)
        app = Api(self.platform, self.accounts, self.faults).app
        self._server = make_server("127.0.0.1", port, app, True, request_handler=_QuietHandler)
        self.url = f"http://127.0.0.1:{self._server.port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._server.shutdown()
        self._server.server_close()
