"""Running the application and its sync on waitress, until SIGTERM or Ctrl-C."""

import logging
import signal
import socket
from collections.abc import Mapping
from typing import Any

from waitress.server import create_server

from plugin.errors import InputError
from plugin.limits import MAX_PDF_BYTES
from server.sync.service import SyncService
from server.web.app import create_app

_log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Take the port before any slow work, so that a port in use is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host} port {port} ({error}). "
            "Stop what uses it, or choose another with --port."
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(
    sync: SyncService, listener: socket.socket, links: Mapping[str, str] | None = None
) -> None:
    proxy: dict[str, Any] = {}
    if trusted := sync.context.settings.trusted_proxy:
        proxy = {
            "trusted_proxy": trusted,
            "trusted_proxy_headers": "x-forwarded-proto x-forwarded-for",
        }
    server = create_server(
        create_app(sync, links),
        sockets=[listener],
        threads=8,
        ident="Chairside",
        # Past this, waitress answers 413 itself, in plain text, without reading the body.
        max_request_body_size=2 * MAX_PDF_BYTES,
        **proxy,
    )
    try:
        sync.start()
        _log.info("listening", extra={"facts": {"address": address_of(listener)}})
        server.run()  # on KeyboardInterrupt it lets running requests finish, and returns
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sync.stop()
        _log.info("stopped")
