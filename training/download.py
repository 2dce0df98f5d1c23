"""`python -m training.download`: the public corpora that are published in the form we read."""

import gzip
import re
import tarfile
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import requests
import urllib3
from rich.console import Console
from rich.progress import DownloadColumn, Progress, SpinnerColumn, TextColumn
from typer import Argument, Option

from plugin.command import run_function
from plugin.errors import InputError
from plugin.limits import MAX_FILE_BYTES
from training.corpora.folder import SOURCES

_TIMEOUT_SECONDS = 60
_NAME = r"\w[\w.-]*"


@dataclass(frozen=True)
class Download:
    """`wanted` matches a path in the repository's archive. Its group is the path to write."""

    corpus: str
    wanted: str


_DOWNLOADS = (
    Download(
        "peerread",
        rf".*/data/((?:acl_2017|conll_2016)/\w+/(?:reviews|parsed_pdfs)/{_NAME}\.json)",
    ),
    Download("scisummnet", rf"(?i).*scisummnet[^/]*/(?:.*/)?({_NAME}\.xml)"),
)


def main(
    data: Annotated[Path, Argument(help="The folder to fill.")] = Path("data"),
    mirror: Annotated[
        str, Option(help="A host with the same archives as GitHub.")
    ] = "https://github.com",
) -> None:
    """Download PeerRead and ScisummNet, which `python -m training.gamma` needs."""
    data.mkdir(parents=True, exist_ok=True)
    for download in _DOWNLOADS:
        target = data / download.corpus
        if target.exists() or target.with_suffix(".tar.xz").exists():
            print(f"{download.corpus} is already in {data}.")
            continue
        url = f"{mirror.rstrip('/')}{urlsplit(SOURCES[download.corpus]).path}/archive/HEAD.tar.gz"
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            count = _fetch(url, download, Path(scratch) / download.corpus)
            (Path(scratch) / download.corpus).replace(target)
        print(f"Saved {count:,} files in {target}.")
    print("The other corpora need converting. docs/training.md says where each is published.")


def _fetch(url: str, download: Download, folder: Path) -> int:
    """The archives also hold PDFs, so they are read as they arrive and never stored."""
    count, columns = 0, (SpinnerColumn(), TextColumn(download.corpus), DownloadColumn())
    fix = f"Try again, or get it from {SOURCES[download.corpus]} as docs/training.md shows."
    try:
        with (
            requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as reply,
            Progress(*columns, console=Console(stderr=True), transient=True) as progress,
        ):
            reply.raise_for_status()
            task = progress.add_task("", total=None)
            # Unlike tarfile's own, this reader notices an archive that is cut short.
            with gzip.open(reply.raw) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
                for member in tar:
                    progress.update(task, completed=reply.raw.tell())
                    match = re.fullmatch(download.wanted, member.name)
                    if match and member.isfile() and (file := tar.extractfile(member)):
                        (folder / match[1]).parent.mkdir(parents=True, exist_ok=True)
                        (folder / match[1]).write_bytes(file.read(MAX_FILE_BYTES))
                        count += 1
    except (OSError, EOFError, zlib.error, tarfile.TarError, urllib3.exceptions.HTTPError) as error:
        raise InputError(f"{url} could not be downloaded ({error}). {fix}") from error
    if not count:
        raise InputError(f"{url} does not hold the files that were expected. {fix}")
    return count


if __name__ == "__main__":
    run_function(main, "python -m training.download")
