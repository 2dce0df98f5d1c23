"""Logging that never carries venue text or credentials."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path

from plugin.errors import ChairsideError


def describe(error: BaseException) -> str:
    """Only our own messages are known not to quote input. Of other errors, give type and place."""
    if isinstance(error, ChairsideError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    places = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"Unexpected {type(error).__name__} at {places}. Please report it."


class _Formatter(logging.Formatter):
    def __init__(self, structured: bool) -> None:
        super().__init__()
        self._structured = structured

    def format(self, record: logging.LogRecord) -> str:
        facts = dict(getattr(record, "facts", {}))
        if record.exc_info and record.exc_info[1]:
            facts["error"] = describe(record.exc_info[1])
        if not self._structured:
            return " ".join([record.getMessage(), *(f"{k}={v}" for k, v in facts.items())])
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname.lower(), "logger": record.name}
        return json.dumps({**head, "message": record.getMessage(), **facts})


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar swaps the stream while it shows.
        sys.stderr.write(self.format(record) + "\n")


def configure_logging(structured: bool) -> None:
    """A server logs each event as a JSON line. A command shows only warnings, as text.

    Give an event's fields as `extra={"facts": {...}}`.
    """
    handler = _Handler()
    handler.setFormatter(_Formatter(structured))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("plugin", "server"):
        logging.getLogger(package).setLevel(logging.INFO if structured else logging.WARNING)
