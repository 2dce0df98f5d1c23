"""Working through the jobs of one kind. Tags and scores each have a worker of their own."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plugin.adapter.errors import PlatformError
from plugin.venue.records import Kind, Submission
from server.store.jobs import Job
from server.sync.blame import reason_or_raise
from server.sync.context import Context
from server.sync.pdfs import PdfFetcher
from server.sync.plan import Plan
from server.sync.reconcile import Reconciliation
from server.sync.tally import Event

_LONGEST_RETRY_SECONDS = 3600


class Worker:
    """`on_job` is called after each job, however it ended."""

    def __init__(
        self, context: Context, kind: Kind, on_job: Callable[[], None] = lambda: None
    ) -> None:
        self._context = context
        self._kind = kind
        self._on_job = on_job
        self._pdfs = PdfFetcher(context)
        self._stop = context.link.connection.stop

    def step(self, paper: str | None = None) -> bool:
        """Do the next jobs, and say whether there were any. Raise if OpenReview is out of reach."""
        context = self._context
        size = context.settings.pdf_batch if self._kind is Kind.SCORES else 1
        jobs = context.jobs.due(self._kind, size, paper)
        # A batch that failed is halved at each retry, until the PDF that spoils it stands alone.
        jobs = jobs[: max(1, size >> max((job.attempts for job in jobs), default=0))]
        lacking_pdf: dict[Job, Submission] = {}
        for job in (job for job in jobs if not self._stop.is_set()):
            with self._isolated(job):
                plan = context.fresh_plan(job.paper, job.kind)
                if submission := self._pdfs.wanted(plan):
                    lacking_pdf[job] = submission
                else:
                    self._settle(job, plan, None)
        failures = self._pdfs.fetch(list(lacking_pdf.values())) if lacking_pdf else {}
        for job in (job for job in lacking_pdf if not self._stop.is_set()):
            with self._isolated(job):
                self._settle(job, context.fresh_plan(job.paper, job.kind), failures.get(job.paper))
        return bool(jobs)

    def _settle(self, job: Job, plan: Plan, download_failure: PlatformError | None) -> None:
        work = Reconciliation(self._context)
        work.run(plan)
        if download_failure and work.provisional:
            work.problems.append(f"Downloading the PDF: {download_failure}")
        if work.problems:
            self._fail(job, " ".join(work.problems))
            return
        if work.provisional:
            self._context.jobs.await_pdf(job, self._pdfs.blocked_until)
        else:
            self._context.jobs.finish(job)
        self._on_job()

    def _fail(self, job: Job, reason: str) -> None:
        first = self._context.settings.job_retry_seconds
        wait = min(first * 2 ** min(job.attempts, 20), _LONGEST_RETRY_SECONDS)
        self._context.jobs.fail(job, reason, time.time() + wait)
        # The reason stays out of the log, because OpenReview's refusals may quote the note.
        self._context.tally.record(Event.FAILED, job.kind, job.paper, retry_seconds=round(wait))
        self._on_job()

    @contextmanager
    def _isolated(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._fail(job, reason_or_raise(error, self._context.link.connection))
