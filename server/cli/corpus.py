"""`chairside corpus`: a venue's papers and review scores, for `python -m training.gamma`."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from plugin.adapter.attachments import download_pdfs
from plugin.adapter.errors import PlatformError, RateLimitError
from plugin.counting import counted
from plugin.errors import InputError
from plugin.notes.audience import tag_audience
from plugin.venue.records import Submission
from server.cli.terminal import progress_bars, show
from server.cli.venue import open_database, open_link
from server.settings import Settings
from server.store.catalog import Catalog
from server.sync.link import VenueLink, check_opt_out_field
from server.sync.pdfs import pdf_text
from server.sync.plan import reason_to_skip

_Entry = tuple[Submission, list[dict[str, float]]]


def save_corpus(settings: Settings, file: Path, with_pdfs: bool) -> None:
    if file.exists() or not file.parent.is_dir():
        raise InputError(f"{file} exists, or its folder does not. Name a new file.")
    link = open_link(settings)
    check_opt_out_field(settings.opt_out_field, link.layout)
    with progress_bars(transient=True) as progress:
        entries = list(progress.track(_entries(link), description="Listing papers"))
    with_text = 0
    with closing(open_database(settings)) as database:
        catalog = Catalog(database, settings.venue, settings)
        if with_pdfs:
            _fetch_pdfs(link, catalog, [paper for paper, _ in entries])
        # A temporary file is its owner's alone, and a failure leaves no half of a corpus.
        with tempfile.NamedTemporaryFile("w", dir=file.parent, suffix=".partial") as partial:
            for paper, reviews in entries:
                known = catalog.pdf_text(paper.id, paper.pdf or "")
                text = known.text if known else ""
                about = {"id": paper.id, "venue": settings.venue, "title": paper.title}
                record = {**about, "abstract": paper.abstract, "text": text, "reviews": reviews}
                print(json.dumps(record), file=partial, flush=True)
                with_text += bool(text)
            file.hardlink_to(partial.name)
    reviewed = sum(bool(reviews) for _, reviews in entries)
    show(
        f"Saved {counted(len(entries), 'paper')} in {file}: {reviewed:,} with scores, and "
        f"{with_text:,} with their text. The file is as confidential as the venue."
    )
    show(f"To learn from it: python -m training.gamma --corpus {file}")


def _entries(link: VenueLink) -> Iterator[_Entry]:
    """Only what would be annotated is taken, and of a review only its numbers."""
    for thread in link.reader.threads():
        paper = thread.submission
        if paper and not reason_to_skip(paper, link.settings, link.account.authored):
            reviews = (r for r in thread.reviews if tag_audience(r, paper, link.layout))
            yield paper, [dict(review.scores) for review in reviews if review.scores]


def _fetch_pdfs(link: VenueLink, catalog: Catalog, papers: Sequence[Submission]) -> None:
    missing = [paper for paper in papers if paper.pdf and not catalog.pdf_text(paper.id, paper.pdf)]
    size = link.settings.pdf_batch
    try:
        with progress_bars() as progress:
            task = progress.add_task("Reading PDFs", total=len(missing))
            for at in range(0, len(missing), size):
                for paper, found in download_pdfs(link.connection, missing[at : at + size]):
                    if not isinstance(found, PlatformError):
                        catalog.save_pdf_text(paper.id, pdf_text(paper.pdf or "", found))
                    progress.advance(task)
    except RateLimitError as limit:
        show(f"{limit} The PDFs read so far are kept, and a later run adds the rest.")
