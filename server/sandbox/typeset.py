"""A plain PDF of a paper, for venues that are given only text."""

import textwrap

from plugin.records import Paper

_TOP, _BOTTOM, _LEFT, _LINE_WIDTH = 700, 90, 72, 88


def typeset(paper: Paper) -> bytes:
    blocks = [(16, paper.title), (10, "Anonymous authors"), (12, "Abstract"), (10, paper.abstract)]
    blocks += [(10, paragraph) for paragraph in paper.text.splitlines()]
    pages: list[list[bytes]] = [[]]
    height = _TOP
    for size, text in blocks:
        for line in textwrap.wrap(text, _LINE_WIDTH * 10 // size, break_on_hyphens=False):
            if height < _BOTTOM:
                pages.append([])
                height = _TOP
            shown = _encoded(line)
            pages[-1].append(b"BT /F %d Tf %d %d Td <%s> Tj ET" % (size, _LEFT, height, shown))
            height -= size + 3
        height -= 6
    if paper.hidden:
        white = b"1 g BT /F 8 Tf %d 75 Td <%s> Tj ET 0 g" % (_LEFT, _encoded(paper.hidden))
        pages[0].append(white)
    return _document([b"\n".join(page) for page in pages])


def _encoded(line: str) -> bytes:
    return line.encode("cp1252", errors="replace").hex().encode()


def _document(pages: list[bytes]) -> bytes:
    kids = b" ".join(b"%d 0 R" % (4 + 2 * index) for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%s] /Count %d /MediaBox [0 0 612 792] >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Times-Roman /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        resources = b"/Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R" % (len(objects) + 2)
        objects.append(b"<< /Type /Page /Parent 2 0 R %s >>" % resources)
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(page), page))
    body, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer << /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return bytes(body) + b"xref\n0 %d\n" % size + table + trailer
