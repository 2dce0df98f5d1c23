"""Working through the jobs of one kind. Tags and scores each have a worker of their own."""

import time
from collections.abc import Callable, Sequence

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
# More jobs in a step keep the threads busier, and make a new review wait longer.
_ROUNDS = 4


class Worker:
    """`on_job` is called after each job, however it ended."""

    def __init__(
        self, context: Context, kind: Kind, on_job: Callable[[], None] = lambda: None
    ) -> None:
        self._context = context
        self._kind = kind
        self._on_job = on_job
        self._pdfs = PdfFetcher(context)

    def step(self, paper: str | None = None) -> bool:
        """Do the next jobs, and say whether there were any. Raise if OpenReview is out of reach."""
        context = self._context
        reviews = 1 + _ROUNDS * (context.settings.jobs_at_once - 1)
        size = context.settings.pdf_batch if self._kind is Kind.SCORES else reviews
        jobs = context.jobs.due(self._kind, size, paper)
        if self._kind is Kind.SCORES:
            # A batch that failed is halved at each retry, until the PDF that spoils it is alone.
            jobs = jobs[: max(1, size >> max((job.attempts for job in jobs), default=0))]
        lacking_pdf: dict[Job, Submission] = {}

        def begin(job: Job) -> None:
            plan = context.fresh_plan(job.paper, job.kind)
            if submission := self._pdfs.wanted(plan):
                lacking_pdf[job] = submission
            else:
                self._settle(job, plan, None)

        def end(job: Job) -> None:
            self._settle(job, context.fresh_plan(job.paper, job.kind), failures.get(job.paper))

        self._each(begin, jobs)
        failures = self._pdfs.fetch(list(lacking_pdf.values())) if lacking_pdf else {}
        self._each(end, list(lacking_pdf))
        return bool(jobs)

    def _each(self, work: Callable[[Job], None], jobs: Sequence[Job]) -> None:
        """The jobs are of different papers, so no two threads ever touch one note."""

        def attempt(job: Job) -> None:
            try:
                work(job)
            except Exception as error:
                self._fail(job, reason_or_raise(error, self._context.link.connection))

        self._context.for_each(attempt, jobs)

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
