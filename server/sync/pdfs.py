"""Filling the cache of PDF texts, within OpenReview's download limit."""

import logging
import time
from collections.abc import Sequence

from plugin.adapter.attachments import download_pdfs
from plugin.adapter.convert import storable
from plugin.adapter.errors import PlatformError, RateLimitError
from plugin.errors import InputError
from plugin.text.pdf_process import extract_apart
from plugin.venue.records import Submission
from server.store.records import PdfText
from server.sync.context import Context
from server.sync.plan import Plan

_log = logging.getLogger(__name__)


class PdfFetcher:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.blocked_until = 0.0

    def wanted(self, plan: Plan) -> Submission | None:
        """Give the plan's paper if its PDF is needed and may be fetched now."""
        paper = next((item.source for item in plan.goal.items), None)
        if not isinstance(paper, Submission) or not paper.pdf or time.time() < self.blocked_until:
            return None
        return None if self._context.catalog.pdf_text(paper.id, paper.pdf) else paper

    def fetch(self, papers: Sequence[Submission]) -> dict[str, PlatformError]:
        """Give, by paper, the downloads that failed for a reason other than the rate limit."""
        context, failures, files = self._context, {}, []
        try:
            for paper, file in download_pdfs(context.link.connection, papers):
                if isinstance(file, PlatformError):
                    failures[paper.id] = file
                else:
                    files.append((paper, file))
        except RateLimitError as limit:
            wait = max(limit.wait_seconds, self._context.settings.job_retry_seconds)
            self.blocked_until = time.time() + wait
            self._context.jobs.postpone_pdfs(self.blocked_until)
            _log.warning("%s Until then, papers are scored from their abstracts.", limit)
        finally:  # downloads are scarce, so those that came are kept whatever went wrong
            context.for_each(lambda pair: self._read(*pair), files)
        return failures

    def _read(self, paper: Submission, file: bytes) -> None:
        self._context.catalog.save_pdf_text(paper.id, pdf_text(paper.pdf or "", file))


def pdf_text(path: str, file: bytes) -> PdfText:
    try:
        paper = extract_apart(file)
        return PdfText(path, storable(paper.text), None, storable(paper.hidden))
    except InputError as error:
        return PdfText(path, "", str(error))
