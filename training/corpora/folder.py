"""Finding a corpus in the data folder, unpacked or as an archive."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from plugin.errors import InputError

SOURCES = {
    "pragtag": "https://github.com/UKPLab/pragtag2023",
    "disapere": "https://github.com/nnkennard/DISAPERE",
    "arr": "https://github.com/yuningDING/pragtag2023",
    "peerread": "https://github.com/allenai/PeerRead",
    "scisummnet": "https://github.com/WING-NUS/scisumm-corpus",
}


def missing_corpus(data: Path, corpus: str, expected: str) -> InputError:
    return InputError(
        f"{data} has no {expected}. Get it from {SOURCES[corpus]}, "
        "lay it out as docs/training.md shows, and name that folder with --data."
    )


def corpus_files(data: Path, corpus: str, suffix: str) -> Iterator[tuple[Path, bytes]]:
    """Yield the files of `data/corpus/` or `data/corpus.tar.xz`, with their relative paths."""
    folder, archive = data / corpus, data / f"{corpus}.tar.xz"
    if folder.is_dir():
        for path in folder.rglob(f"*{suffix}"):
            yield path.relative_to(folder), path.read_bytes()
    elif archive.is_file():
        yield from _archived_files(archive, suffix)
    else:
        raise missing_corpus(data, corpus, f"{folder.name}/ or {archive.name}")


def _archived_files(archive: Path, suffix: str) -> Iterator[tuple[Path, bytes]]:
    try:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.name.endswith(suffix) and (file := tar.extractfile(member)):
                    yield Path(member.name), file.read()
    except (tarfile.TarError, EOFError) as error:
        raise InputError(f"{archive} is damaged ({error}). Download it again.") from error
