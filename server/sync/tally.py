"""A count and a log line for each thing that a sync does."""

import logging
import threading
from collections import Counter
from enum import StrEnum

from plugin.venue.records import Kind

_log = logging.getLogger(__name__)


class Event(StrEnum):
    ANALYSED = "analysed"
    POSTED = "posted"
    UPDATED = "updated"
    REMOVED = "removed"
    FAILED = "failed"


class Tally:
    def __init__(self) -> None:
        self._counts: Counter[tuple[Event, Kind]] = Counter()
        self._lock = threading.Lock()

    def record(self, event: Event, kind: Kind, paper: str, **facts: object) -> None:
        with self._lock:
            self._counts[event, kind] += 1
        level = logging.WARNING if event is Event.FAILED else logging.INFO
        _log.log(level, event.value, extra={"facts": {"kind": kind, "paper": paper, **facts}})

    def count(self, event: Event, *kinds: Kind) -> int:
        return sum(self._counts[event, kind] for kind in kinds or Kind)
