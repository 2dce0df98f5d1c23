import io
import re

import pytest
from reportlab.pdfgen.canvas import Canvas

from plugin.errors import InputError, TooLargeError
from plugin.limits import MAX_PDF_PAGES
from plugin.text import pdf_process
from plugin.text.pdf import extract_paper
from plugin.text.pdf_process import extract_apart
from tests.support.rig import ROOT

BODY = "This made-up paper has just enough words in it to count as a paper with some text."
PAGES = [
    [
        "Made Up Author, Nowhere",
        "Abstract",
        "We study a long-",
        "standing matter.",
        "1 Introduction",
        BODY,
    ],
    ["The second page."],
    ["The third page.", "References", "[1] Not to be read."],
]


def drawn(pages, **options):
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for number, lines in enumerate(pages, start=1):
        if lines:
            canvas.setFont("Times-Roman", 9)
            canvas.drawString(72, 815, f"Under review, page {number}")
        if lines and number == 1:
            canvas.setFont("Times-Roman", 18)
            canvas.drawString(72, 740, "A Made-Up Title")
        canvas.setFont("Times-Roman", 10)
        for index, line in enumerate(lines):
            canvas.drawString(72, 700 - 14 * index, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def test_front_matter_running_heads_and_references_are_left_out():
    paper = extract_apart(drawn(PAGES))
    assert (paper.title, paper.abstract) == ("A Made-Up Title", "We study a longstanding matter.")
    assert paper.text == f"1 Introduction\n{BODY}\nThe second page.\nThe third page."


@pytest.mark.parametrize(
    ("make", "error", "says"),
    [
        (lambda: b"<html>", InputError, "not a PDF"),
        (lambda: drawn(PAGES)[:300], InputError, "cut short"),
        (lambda: drawn(PAGES, encrypt="secret"), InputError, "encrypted"),
        (lambda: drawn([[]]), InputError, "may be a scan"),
        (lambda: drawn([[]] * (MAX_PDF_PAGES + 1)), TooLargeError, "1,000 pages"),
    ],
)
def test_each_unreadable_file_gets_its_own_reason(make, error, says):
    with pytest.raises(error, match=says):
        extract_apart(make())


@pytest.mark.parametrize(
    ("parser", "says"),
    [
        ("import time; time.sleep(600)", "could not be read in"),
        ("import os; os.abort()", "crashed"),
    ],
)
def test_a_parser_that_hangs_or_crashes_costs_only_that_file(monkeypatch, parser, says):
    monkeypatch.setattr(pdf_process, "_START", parser)
    with pytest.raises(InputError, match=says):
        extract_apart(b"%PDF-", seconds=1 if "sleep" in parser else 60)


def test_real_papers_give_a_title_an_abstract_and_a_body():
    files = sorted((ROOT.parent / "shared/data/pdfs").glob("*.pdf"))
    if not files:
        pytest.skip("the sample PDFs are not part of the repository")
    for file in files:
        paper = extract_paper(file.read_bytes())
        assert 10 < len(paper.title) < 200, file.name
        assert len(paper.abstract) < 3000 < len(paper.text), file.name
        assert not paper.hidden, file.name
        assert not re.search(r"(?m)^0\d\d |^Proceedings of|^Published as", paper.text), file.name
        # The tutorial outline has no abstract.
        assert (len(paper.abstract) > 100) == ("tutorials" not in file.name), file.name
