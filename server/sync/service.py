"""The sync as it runs inside a server: a thread that watches, and one for each kind of job."""

import logging
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Literal

from plugin.adapter.errors import RateLimitError, UnavailableError
from plugin.venue.records import Kind
from server.logs import describe
from server.sync.context import Context
from server.sync.poll import Poller
from server.sync.scan import full_pass
from server.sync.worker import Worker

_IDLE_SECONDS = 0.25
_STOP_SECONDS = 20
_RUNS_KEPT = 100
_PACE_SECONDS, _JOBS_TIMED = 600, 500
_log = logging.getLogger(__name__)


@dataclass
class Run:
    """A full pass that someone asked for. It is done once the jobs that are due have been tried."""

    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["queued", "listing", "annotating", "done", "failed"] = "queued"
    error: str | None = None


class SyncService:
    """`trouble` says why the last poll or pass failed. No job is begun after a failed poll."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.trouble: str | None = None
        self.last_poll: float | None = None
        self.last_full_pass: float | None = None
        self._poller = Poller(context)
        self._in_touch = False
        self._full_pass_due = 0.0
        self._runs: dict[str, Run] = {}
        self._job_ends: deque[float] = deque(maxlen=_JOBS_TIMED)
        self._lock = threading.Lock()
        self._wake = threading.Event()
        self._stop = context.link.connection.stop
        self._threads = [threading.Thread(target=self._watch, daemon=True)]
        self._threads += [threading.Thread(target=self._work, args=[k], daemon=True) for k in Kind]

    @property
    def ready(self) -> bool:
        alive = all(thread.is_alive() for thread in self._threads)
        return alive and self._in_touch and self.trouble is None

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Let the papers in hand be finished. A job that is cut short is done at the next start."""
        self._stop.set()
        self._wake.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in filter(threading.Thread.is_alive, self._threads):
            thread.join(max(0, deadline - time.monotonic()))

    def request_run(self) -> Run:
        """Requests share a run that has not begun."""
        with self._lock:
            run = next((run for run in self._runs.values() if run.state == "queued"), Run())
            self._runs = dict([*self._runs.items(), (run.id, run)][-_RUNS_KEPT:])
        self._wake.set()
        return run

    def find_run(self, run_id: str) -> Run | None:
        self._close_runs()
        return self._runs.get(run_id)

    def seconds_for(self, jobs: int) -> float | None:
        """Estimate from the pace of the last minutes, if there has been one."""
        now = time.monotonic()
        ends = [end for end in self._job_ends.copy() if now - end < _PACE_SECONDS]
        return jobs * (now - ends[0]) / len(ends) if len(ends) > 2 else None

    def cycle(self) -> None:
        """Poll, and make a full pass if one is due."""
        with self._lock:
            asked = [run for run in self._runs.values() if run.state == "queued"]
            for run in asked:
                run.state = "listing"
        if asked:
            self._full_pass_due = 0.0
        try:
            self._poll()
            if time.monotonic() >= self._full_pass_due:
                self._make_full_pass(end_waits=bool(asked))
        except Exception as error:
            self.trouble = describe(error)
            for run in asked:
                run.state, run.error = "failed", self.trouble
            raise
        self.trouble = None
        for run in asked:
            run.state = "annotating"

    def _poll(self) -> None:
        try:
            if self.context.link.refresh(with_forms=time.monotonic() >= self._full_pass_due):
                self._full_pass_due = 0.0
            self.context.rules()  # raises if the settings no longer fit the venue
            self._poller.poll()
        except Exception as error:
            self._in_touch = False
            # Jobs that ran while the account lacked its role may have dropped papers.
            if not isinstance(error, UnavailableError):
                self._full_pass_due = 0.0
            raise
        self.last_poll, self._in_touch = time.time(), True

    def _make_full_pass(self, end_waits: bool) -> None:
        full_pass(self.context)
        if end_waits:
            self.context.jobs.end_waits()
        self.last_full_pass = time.time()
        self._full_pass_due = time.monotonic() + 60 * self.context.settings.full_pass_minutes
        _log.info("full pass", extra={"facts": {"jobs_due": self.context.jobs.count_due()}})

    def _close_runs(self) -> None:
        working = [run for run in self._runs.values() if run.state == "annotating"]
        if working and not self.context.jobs.count_due():
            for run in working:
                run.state = "done"

    def _watch(self) -> None:
        while not self._stop.is_set():
            self._wake.clear()
            try:
                self._close_runs()
                self.cycle()
                wait = self.context.settings.poll_seconds
            except Exception as error:
                wait = self._pause_for(error)
            if not self._stop.is_set():
                self._wake.wait(wait)

    def _work(self, kind: Kind) -> None:
        worker = Worker(self.context, kind, lambda: self._job_ends.append(time.monotonic()))
        while not self._stop.is_set():
            try:
                busy = self._in_touch and worker.step()
                self._stop.wait(0 if busy else _IDLE_SECONDS)
            except Exception as error:
                self._stop.wait(self._pause_for(error))

    def _pause_for(self, error: Exception) -> float:
        limit = error.wait_seconds if isinstance(error, RateLimitError) else 0
        wait = max(limit, self.context.settings.poll_seconds)
        if not self._stop.is_set():
            _log.error("paused", exc_info=error, extra={"facts": {"seconds": round(wait)}})
        return wait
