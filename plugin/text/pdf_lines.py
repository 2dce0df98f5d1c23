"""The lines of a PDF with their places on the page. The only module that knows pdfium."""

import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import pypdfium2 as pdfium

from plugin.errors import InputError, TooLargeError
from plugin.limits import MAX_PDF_BYTES, MAX_PDF_PAGES, check_text_length

# pdfium joins a word broken at a line's end, and leaves this in place of the hyphen.
SOFT_HYPHEN = "\ufffe"
_PDFIUM_LOCK = threading.Lock()  # pdfium must never be entered by two threads
_EDGE_SHARE = 0.09


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    height: float
    at_top_or_bottom: bool


def read_lines(data: bytes) -> list[Line]:
    if len(data) > MAX_PDF_BYTES:
        raise TooLargeError(f"The PDF is larger than {MAX_PDF_BYTES >> 20} MB. Use a smaller copy.")
    if b"%PDF-" not in data[:1024]:
        raise InputError("The file is not a PDF. Save the paper as PDF.")
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(data)) as document:
            return _document_lines(document)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise InputError("The PDF is encrypted. Use a copy without a password.") from error
        raise InputError("The PDF is damaged or cut short. Get a whole copy.") from error


def _document_lines(document: pdfium.PdfDocument) -> list[Line]:
    if len(document) > MAX_PDF_PAGES:
        raise TooLargeError(f"The PDF has more than {MAX_PDF_PAGES:,} pages. Use the main part.")
    lines: list[Line] = []
    characters = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            check_text_length(characters, f"The PDF, up to page {number + 1},")
            lines += _page_lines(text, number, page.get_height())
    return lines


def _page_lines(text: pdfium.PdfTextPage, page: int, page_height: float) -> Iterator[Line]:
    offset = 0
    for line in text.get_text_range().split("\r\n"):
        last = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(text, offset + len(line.rstrip()) - 1)
        if line.strip() and last >= 0:
            _, bottom, _, top = text.get_charbox(last, loose=True)
            at_edge = not _EDGE_SHARE < bottom / max(page_height, 1) < 1 - _EDGE_SHARE
            yield Line(line.strip(), page, top - bottom, at_edge)
        offset += len(line.encode("utf-16-le")) // 2 + 2
