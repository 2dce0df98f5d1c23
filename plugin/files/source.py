"""A file's bytes and text, whatever its compression and encoding."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from plugin.errors import InputError, TooLargeError
from plugin.limits import MAX_FILE_BYTES

_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error)
_DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}


@dataclass(frozen=True)
class Source:
    """`stem` and `suffix` are those of the name without its compression ending."""

    name: str
    stem: str
    suffix: str
    data: bytes

    @property
    def is_pdf(self) -> bool:
        return self.suffix == ".pdf" or self.data.startswith(b"%PDF-")

    def text(self) -> str:
        try:
            text = self.data.decode(_wide_encoding(self.data) or "utf-8")
        except UnicodeDecodeError:
            text = self.data.decode("cp1252", errors="replace")
        if "\0" in text:
            raise InputError(
                f"{self.name} is not a text file. Save it as text, Markdown, JSON or CSV."
            )
        return text.lstrip("\ufeff").removesuffix("\x1a")


def read_source(path: Path) -> Source:
    """`-` is standard input."""
    if str(path) == "-":
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        return Source("standard input", "stdin", "", _unpacked(data, "standard input"))
    try:
        _check_size(path.stat().st_size, str(path))
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
    if data.startswith(b"PK\x03\x04"):
        inner, data = _only_member(data, str(path))
        return Source(str(path), inner.stem, inner.suffix.lower(), data)
    inner = path.with_suffix("") if path.suffix.lower() in (".gz", ".xz", ".bz2") else path
    return Source(str(path), inner.stem, inner.suffix.lower(), _unpacked(data, str(path)))


def _unpacked(data: bytes, name: str) -> bytes:
    for magic, decompressor in _DECOMPRESSORS.items():
        if data.startswith(magic):
            try:
                data = decompressor(io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
            except _DAMAGE as error:
                raise InputError(f"{name} is damaged or cut short. Get a whole copy.") from error
    _check_size(len(data), name)
    return data


def _only_member(data: bytes, name: str) -> tuple[Path, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files = [m for m in archive.infolist() if not m.is_dir() and "/._" not in m.filename]
            if len(files) != 1:
                raise InputError(
                    f"{name} is not a text file, nor a zip of one. Save a spreadsheet as CSV and "
                    "a document as text, and unpack an archive of several files."
                )
            _check_size(files[0].file_size, name)
            with archive.open(files[0]) as member:
                return Path(files[0].filename), member.read(MAX_FILE_BYTES)
    except (zipfile.BadZipFile, RuntimeError, ValueError, *_DAMAGE) as error:
        raise InputError(f"{name} is damaged or has a password. Unpack it first.") from error


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(f"{name} holds more than {MAX_FILE_BYTES >> 20} MB. Split it.")


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a byte-order mark, UTF-16 shows by the zero in every other byte of Latin text.
    head = data[:200]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes):
            return encoding
    return None
