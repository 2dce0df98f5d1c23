"""A mapping whose entries run out."""

import threading
import time
from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")

_MOST_ENTRIES = 10_000


class Expiring(Generic[T]):
    """Safe to share between threads. When it is full, the oldest entry goes."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._entries: OrderedDict[str, tuple[float, T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> T | None:
        stored_at, value = self._entries.get(key, (0.0, None))
        return value if time.time() < stored_at + self.seconds else None

    def put(self, key: str, value: T) -> T:
        with self._lock:
            self._entries.pop(key, None)
            self._entries[key] = time.time(), value
            if len(self._entries) > _MOST_ENTRIES:
                self._entries.popitem(last=False)
        return value

    def drop(self, key: str) -> None:
        with self._lock:
            self._entries.pop(key, None)
