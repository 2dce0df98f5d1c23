"""Downloading PDFs in batches, because OpenReview allows few downloads an hour."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from plugin.adapter.connection import Connection
from plugin.adapter.errors import PlatformError, RateLimitError, RefusedError, UnavailableError
from plugin.limits import MAX_PDF_BYTES
from plugin.venue.records import Submission

MAX_BATCH = 50
Download = tuple[Submission, bytes | PlatformError]


def download_pdfs(connection: Connection, papers: Sequence[Submission]) -> Iterator[Download]:
    """Yield each paper with its file or with why there is none. A long rate limit is raised."""
    ids = [paper.id for paper in papers]
    try:
        data = connection.call(lambda client: client.get_attachment("pdf", ids=ids))
    except RateLimitError:
        raise
    except (RefusedError, UnavailableError) as error:
        if len(papers) == 1 or isinstance(error, UnavailableError):
            yield from ((paper, error) for paper in papers)
        else:
            # One paper can spoil a batch. Halving finds it in few requests.
            yield from download_pdfs(connection, papers[: len(papers) // 2])
            yield from download_pdfs(connection, papers[len(papers) // 2 :])
        return
    if len(papers) == 1:
        yield papers[0], data
        return
    for paper in papers:
        if (file := _member(data, paper)) is not None:
            yield paper, file
        else:
            yield from download_pdfs(connection, [paper])


def _member(archive: bytes, paper: Submission) -> bytes | None:
    """The members' names are not documented, so take one only if it clearly names this paper."""
    pattern = re.compile(rf"{paper.number}_|.*{re.escape(paper.id)}")
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as files:
            names = [name for name in files.namelist() if pattern.match(PurePosixPath(name).name)]
            return files.open(names[0]).read(MAX_PDF_BYTES + 1) if len(names) == 1 else None
    except (zipfile.BadZipFile, zlib.error, EOFError):
        return None
