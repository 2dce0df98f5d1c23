"""The words of a PDF with their places on the page. The only module that knows pdfium."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from plugin.errors import InputError, TooLargeError
from plugin.limits import MAX_PDF_BYTES, MAX_PDF_PAGES, check_text_length
from plugin.text.pdf_sight import Box, Picture, Style

_PDFIUM_LOCK = threading.Lock()  # pdfium must never be entered by two threads
# pdfium joins a word that is broken at a line's end, and leaves this in place of the hyphen.
_HYPHEN = "\x02"
_WORD = re.compile(rf"[^\s\0{_HYPHEN}]+{_HYPHEN}?|{_HYPHEN}")
_LONGEST_SIDE = 1200
_INKLESS = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@dataclass(frozen=True, slots=True)
class Word:
    """A change of type within a word gives several of these, all but the first `joined`."""

    text: str
    box: Box
    baseline: float
    style: Style
    joined: bool


@dataclass(frozen=True)
class Page:
    """Both lists are in the order of drawing."""

    height: float
    seen: list[Word]
    unseen: list[Word]


def read_pages(data: bytes) -> list[Page]:
    if len(data) > MAX_PDF_BYTES:
        raise TooLargeError(f"The PDF is larger than {MAX_PDF_BYTES >> 20} MB. Use a smaller copy.")
    if b"%PDF-" not in data[:1024]:
        raise InputError("The file is not a PDF. Save the paper as PDF.")
    try:
        with _PDFIUM_LOCK, closing(pdfium.PdfDocument(data)) as document:
            return list(_pages(document))
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError("The PDF is encrypted. Use a copy without a password.") from error
        raise InputError("The PDF is damaged or cut short. Get a whole copy.") from error


def _pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    if len(document) > MAX_PDF_PAGES:
        raise TooLargeError(f"The PDF has more than {MAX_PDF_PAGES:,} pages. Use the main part.")
    characters = 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as text:
            characters += text.count_chars()
            check_text_length(characters, f"The PDF, up to page {number + 1},")
            words = list(_Reader(page, text).words())
            yield _sorted_by_sight(page, words) if words else Page(page.get_height(), [], [])


def _sorted_by_sight(page: pdfium.PdfPage, words: list[Word]) -> Page:
    scale = min(1.5, _LONGEST_SIDE / max(1, *page.get_size()))
    with closing(page.render(scale, grayscale=True, draw_annots=False)) as bitmap:
        picture = Picture(bitmap.to_numpy().reshape(bitmap.height, bitmap.width).copy(), scale)
    # A scanner may stamp a few words on the page.
    scanned = sum(word.style.grey is not None for word in words) <= min(15, len(words) / 5)
    found = Page(page.get_height(), [], [])
    for word in words:
        (found.seen if picture.shows(word.box, word.style, scanned) else found.unseen).append(word)
    return found


class _Reader:
    def __init__(self, page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> None:
        self._text = text.raw
        left, bottom, right, top = page.get_bbox()
        self._shown = pdfium.PdfMatrix(
            *{
                0: (1, 0, 0, -1, -left, top),
                90: (0, 1, 1, 0, -bottom, -left),
                180: (-1, 0, 0, 1, right, -bottom),
                270: (0, -1, -1, 0, top, right),
            }[page.get_rotation()]
        )
        self._styles: dict[bytes, Style] = {}

    def words(self) -> Iterator[Word]:
        count = raw.FPDFText_CountChars(self._text)
        codes = (raw.FPDFText_GetUnicode(self._text, at) for at in range(count))
        text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        for match in _WORD.finditer(text):
            for style, run in groupby(range(*match.span()), self._style):
                places = list(run)
                first, last = places[0], places[-1]
                # A character beyond the basic plane comes as two halves.
                letters = text[first : last + 1].encode("utf-16-le", "surrogatepass")
                word = letters.decode("utf-16-le", "ignore").replace(_HYPHEN, "-")
                if place := self._place(first, last):
                    yield Word(word, *place, style, first > match.start())

    def _place(self, first: int, last: int) -> tuple[Box, float] | None:
        corners, edges = [], raw.FS_RECTF()
        for at in (first, last):
            raw.FPDFText_GetLooseCharBox(self._text, at, edges)
            corners += [(edges.left, edges.top), (edges.right, edges.bottom)]
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._text, first, x, y)
        xs, ys = zip(*(self._shown.on_point(*corner) for corner in corners), strict=True)
        if not math.isfinite(sum(xs) + sum(ys) + x.value + y.value):
            return None
        return Box(min(xs), min(ys), max(xs), max(ys)), self._shown.on_point(x.value, y.value)[1]

    def _style(self, at: int) -> Style:
        drawn = raw.FPDFText_GetTextObject(self._text, at)
        if (key := bytes(drawn)) not in self._styles:
            found = raw.FS_MATRIX()
            raw.FPDFText_GetMatrix(self._text, at, found)
            m = pdfium.PdfMatrix.from_raw(found).multiply(self._shown)
            size = raw.FPDFText_GetFontSize(self._text, at)
            across, up = math.hypot(m.a, m.b), math.hypot(m.c, m.d)
            # Text that is squeezed to a sliver is as hard to see as small text.
            points = abs(size) * min(up, 3 * across)
            self._styles[key] = Style(points, self._grey(at, drawn), m.a * size > abs(m.b * size))
        return self._styles[key]

    def _grey(self, at: int, drawn: Any) -> float | None:
        mode = raw.FPDFTextObj_GetTextRenderMode(drawn)
        outlined = mode == raw.FPDF_TEXTRENDERMODE_STROKE
        colour = [ctypes.c_uint() for _ in range(4)]
        read = raw.FPDFText_GetStrokeColor if outlined else raw.FPDFText_GetFillColor
        read(self._text, at, *colour)
        red, green, blue, alpha = (part.value for part in colour)
        if mode in _INKLESS or not alpha:
            return None
        return 255 - (255 - (0.3 * red + 0.59 * green + 0.11 * blue)) * alpha / 255
