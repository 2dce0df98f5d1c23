"""Switches that make the stand-in misbehave in the ways that the platform does."""

import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    RATE_LIMIT = "rate-limit"
    RATE_LIMIT_NO_HEADER = "rate-limit-no-header"
    UNAVAILABLE = "unavailable"
    BAD_GATEWAY = "bad-gateway"
    HTML_PAGE = "html-page"
    DROPPED_REQUEST = "dropped-request"
    LOST_REPLY = "lost-reply"
    STALL = "stall"
    EXPIRED_TOKEN = "expired-token"


@dataclass
class _Rule:
    fault: Fault
    route: str
    skip: int
    times: int


class Faults:
    """A route is a method and a path, such as `POST /notes/edits`."""

    def __init__(self) -> None:
        self.requests: Counter[str] = Counter()
        self.strikes: Counter[Fault] = Counter()
        self.random_faults: tuple[Fault, ...] = ()
        self.random_share = 0.0
        self.random = random.Random(0)
        self.rate_limit_seconds = 1
        self.stall_seconds = 90.0
        self.downloads_per_hour: int | None = None
        self.on_request: Callable[[str], None] = lambda _route: None
        self._rules: list[_Rule] = []
        self._downloads: list[float] = []
        self._lock = threading.Lock()

    def inject(self, fault: Fault, route: str = "", times: int = 1, skip: int = 0) -> None:
        """Strike the next `times` requests whose route starts so, after letting `skip` pass."""
        self._rules.append(_Rule(fault, route, skip, times))

    def clear(self) -> None:
        self._rules.clear()
        self.random_faults, self.downloads_per_hour = (), None

    def strike(self, route: str) -> Fault | None:
        """Count a request, and say what goes wrong with it."""
        with self._lock:
            self.requests[route] += 1
            if fault := self._choose(route):
                self.strikes[fault] += 1
            return fault

    def download_wait(self) -> float:
        """Count a download, or give the seconds until one is allowed."""
        now = time.time()
        self._downloads = [moment for moment in self._downloads if moment > now - 3600]
        if self.downloads_per_hour is not None and len(self._downloads) >= self.downloads_per_hour:
            return min(self._downloads, default=now) + 3600 - now
        self._downloads.append(now)
        return 0

    def _choose(self, route: str) -> Fault | None:
        for rule in self._rules:
            if rule.times and route.startswith(rule.route):
                if rule.skip:
                    rule.skip -= 1
                    continue
                rule.times -= 1
                return rule.fault
        if self.random_faults and self.random.random() < self.random_share:
            return self.random.choice(self.random_faults)
        return None
