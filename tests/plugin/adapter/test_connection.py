import io
import zipfile
from dataclasses import replace

import pytest

from plugin.adapter.attachments import download_pdfs
from plugin.adapter.connection import Connection, Patience
from plugin.adapter.credentials import Credentials
from plugin.adapter.discovery import read_forms, read_venue
from plugin.adapter.errors import LoginError, PlatformError, UnavailableError
from plugin.adapter.reading import PAGE_SIZE, VenueReader
from server.sandbox.faults import Fault
from server.sandbox.host import Sandbox
from server.sandbox.queries import Query
from server.sandbox.styles import STYLES

QUICK = Patience(first_wait=0.01)


@pytest.fixture
def sandbox(style):
    with Sandbox(STYLES[style]) as sandbox:
        yield sandbox


def connect(sandbox, patience=QUICK, **credentials):
    account = sandbox.venue.service
    given = Credentials(username=account.email, password=account.password)
    return Connection(sandbox.url, replace(given, **credentials), patience)


def layout_of(sandbox):
    return read_forms(connect(sandbox), read_venue(connect(sandbox), sandbox.venue.id)[0])


def test_an_expired_token_is_renewed_with_password_and_totp(sandbox):
    sandbox.venue.service.second_factor = "totp"
    connection = connect(sandbox, totp_secret=sandbox.venue.service.totp_secret)
    for _ in range(2):
        assert connection.profile() == "~Service_Account1"
        sandbox.accounts.expire_tokens()
    assert sandbox.faults.requests["POST /mfa/verify"] == 2


def test_a_token_alone_works_until_it_expires(sandbox):
    connection = connect(sandbox, token=sandbox.accounts.token(sandbox.venue.author), password="")
    assert connection.profile() == "~Author1"
    sandbox.accounts.expire_tokens()
    with pytest.raises(LoginError, match="Get a new one"):
        connection.profile()


@pytest.mark.parametrize(
    ("factor", "secret", "says"),
    [
        ("totp", "", "OPENREVIEW_TOTP_SECRET"),
        ("totp", "123456!", "base32 key"),
        ("emailOtp", "", "cannot answer"),
        ("passkey", "", "cannot answer"),
    ],
)
def test_a_second_factor_never_waits_at_a_prompt(sandbox, monkeypatch, factor, secret, says):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda *_: pytest.fail("prompted"))
    sandbox.venue.service.second_factor = factor
    with pytest.raises(LoginError, match=says):
        connect(sandbox, totp_secret=secret).profile()


def test_missing_credentials_are_an_error_and_not_a_guest():
    with pytest.raises(LoginError, match="Set OPENREVIEW_USERNAME"):
        Credentials.from_environment()
    assert "hunter2" not in repr(Credentials(password="hunter2"))


def test_even_the_login_has_a_timeout(sandbox):
    sandbox.faults.inject(Fault.STALL, "POST /login")
    with pytest.raises(UnavailableError, match="Timeout"):
        connect(sandbox, Patience(timeout=0.2, attempts=1)).profile()


def test_the_client_never_repeats_a_post_by_itself(sandbox):
    sandbox.faults.inject(Fault.UNAVAILABLE, "POST /notes/edits", times=9)
    with pytest.raises(UnavailableError):
        connect(sandbox, Patience(attempts=1)).call(
            lambda client: client.post_note_edit("I", ["V"])
        )
    assert sandbox.faults.requests["POST /notes/edits"] == 1


@pytest.mark.parametrize(
    ("style", "prose", "scale"),
    [
        ("default", ("review",), (1, 10)),
        ("iclr", ("summary", "strengths", "weaknesses", "questions"), (1, 10)),
        ("icml", ("summary", "strengths_and_weaknesses", "questions", "limitations"), (1, 10)),
        (
            "arr",
            (
                "paper_summary",
                "summary_of_strengths",
                "summary_of_weaknesses",
                "comments_suggestions_and_typos",
            ),
            (1, 5),
        ),
        (
            "journal",
            ("summary_of_contributions", "strengths_and_weaknesses", "requested_changes"),
            None,
        ),
    ],
)
def test_forms_are_read_from_the_venue(sandbox, prose, scale):
    [form] = layout_of(sandbox).forms
    assert (form.prose, form.scale) == (prose, scale)


def test_a_form_is_still_read_after_its_deadline_and_a_missing_one_is_an_error(sandbox):
    invitation = sandbox.platform.invitations[f"{sandbox.venue.id}/-/Official_Review"]
    invitation["expdate"] = 1
    assert layout_of(sandbox).forms[0].prose == ("review",)
    invitation["readers"] = []
    with pytest.raises(PlatformError, match="cannot read"):
        layout_of(sandbox)


def test_long_lists_and_long_threads_are_read_whole(sandbox):
    papers = [sandbox.venue.add_paper("T", "A") for _ in range(2 * PAGE_SIZE + 1)]
    for _ in range(PAGE_SIZE + 1):
        sandbox.venue.add_review(papers[0], {"review": "Nul \0 and half \ud83d."})
    reader = VenueReader(connect(sandbox), layout_of(sandbox))
    assert len({thread.id for thread in reader.threads()}) == len(papers)
    reviews = reader.thread(papers[0]["id"]).reviews
    assert (len(reviews), reviews[0].prose) == (
        PAGE_SIZE + 1,
        {"review": "Nul \ufffd and half \ufffd."},
    )


def test_a_zip_with_unknown_names_never_gives_a_paper_anothers_pdf(sandbox, monkeypatch):
    for name in (b"one", b"two"):
        sandbox.venue.add_paper("T", "A", name)
    attachment, archive = Query.attachment, io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("a.pdf", "two")
        members.writestr("b.pdf", "one")

    def renamed(query):
        data, kind = attachment(query)
        return archive.getvalue() if kind == "application/zip" else data, kind

    monkeypatch.setattr(Query, "attachment", renamed)
    papers = [t.submission for t in VenueReader(connect(sandbox), layout_of(sandbox)).threads()]
    files = {paper.number: file for paper, file in download_pdfs(connect(sandbox), papers)}
    assert files == {1: b"one", 2: b"two"}
